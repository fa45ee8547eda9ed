#include <algorithm>
#include <climits>
#include <cstdio>
#include <functional>
#include <map>
#include <numeric>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_set>
#include <vector>

namespace rules {

// An exact integer, with `/` and `%` that round down. It is undefined after an overflow or a division
// by zero. A real number is held without its point, so 1.50 is 150. A condition is 1 or 0.
struct Int {
    __int128 value = 0;
    bool defined = true;
    Int(__int128 value = 0, bool defined = true) : value(defined ? value : 0), defined(defined) {}
    static Int undefined() { return Int(0, false); }
};
inline Int operator+(Int a, Int b) {
    bool overflows = __builtin_add_overflow(a.value, b.value, &a.value);
    return Int(a.value, a.defined && b.defined && !overflows);
}
inline Int operator-(Int a, Int b) {
    bool overflows = __builtin_sub_overflow(a.value, b.value, &a.value);
    return Int(a.value, a.defined && b.defined && !overflows);
}
inline Int operator*(Int a, Int b) {
    bool overflows = __builtin_mul_overflow(a.value, b.value, &a.value);
    return Int(a.value, a.defined && b.defined && !overflows);
}
inline Int operator/(Int a, Int b) {
    if (!a.defined || b.value == 0) return Int::undefined();
    if (b.value == -1) return 0 - a;
    return a.value / b.value - (a.value % b.value != 0 && (a.value < 0) != (b.value < 0));
}
inline Int operator%(Int a, Int b) { return a - a / b * b; }
inline Int operator<=(Int a, Int b) { return Int(a.value <= b.value, a.defined && b.defined); }
inline Int operator==(Int a, Int b) { return Int(a.value == b.value, a.defined && b.defined); }
inline Int operator&&(Int a, Int b) { return a.value ? Int(b.value != 0, b.defined) : a; }
inline Int operator||(Int a, Int b) { return a.value ? 1 : Int(b.value != 0, a.defined && b.defined); }
// Unlike `||`, this needs both sides to be defined.
inline Int operator|(Int a, Int b) { return Int(a.value || b.value, a.defined && b.defined); }
inline Int between(Int x, Int low, Int high) {
    return Int(low.value <= x.value && x.value <= high.value, low.defined && high.defined);
}
inline Int between(Int x, Int low, Int high, Int step) { return between(x, low, high) && (x - low) % step == 0; }

using Text = std::string_view;

// The input, and how far it has been read.
inline std::string input;
struct Position {
    size_t at = 0, token_start = 0;
    bool needs_space = false;
};
inline Position here;

// After the first failure, nothing more is read.
inline bool failed;
inline std::string reason;
// While a branch is only being tried, a failure needs no reason.
inline bool is_trying;

inline void fail(Text rule, Text more = "") {
    if (!failed && !is_trying) {
        size_t start = here.token_start, shown = std::min<size_t>(here.at - start, 40);
        reason = "line " + std::to_string(1 + std::count(input.begin(), input.begin() + start, '\n'));
        if (shown > 0) reason += ", at `" + input.substr(start, shown) + "`";
        reason.append(": ").append(rule).append(more);
        std::replace_if(reason.begin(), reason.end(), [](char c) { return c < ' ' || c > '~'; }, ' ');
    }
    failed = true;
}
inline void require(Int condition, const char *rule) {
    if (!condition.value) fail(rule);
}
inline Int known(Int value, const char *text) {
    if (!value.defined) fail(text, " overflows, divides by zero or indexes outside an array");
    return value;
}

inline Text rest() { return Text(input).substr(here.at); }
inline bool is_blank(char c) { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; }
inline bool is_token_end(size_t at) { return at >= input.size() || is_blank(input[at]); }
inline size_t next_token_start() { return here.at + (here.needs_space && input[here.at] == ' '); }
inline Text next_token() {
    size_t start = next_token_start(), end = start;
    while (!is_token_end(end)) end++;
    return Text(input).substr(start, end - start);
}

// Reads the space before an item, unless the item starts its line.
inline bool start_item(const char *name) {
    if (here.needs_space && input[here.at] != ' ') fail("a space must come next, and then ", name);
    if (failed) return false;
    here.token_start = here.at += here.needs_space;
    return here.needs_space = true;
}
inline void join_next() { here.needs_space = false; }
inline void read_line_end() {
    if (input[here.at] != '\n') fail("a line feed must come next");
    if (!failed) here.at++, here.needs_space = false;
}
inline void read_input_end() {
    if (!failed && here.at < input.size()) here.token_start = here.at, fail("the input must end here");
}
inline void read_prefix(const char *text) {
    if (!start_item(text)) return;
    if (rest().substr(0, Text(text).size()) != text) return fail("this must come next: ", text);
    here.at += Text(text).size();
    join_next();
}
inline void read_word(const char *text) {
    read_prefix(text);
    here.needs_space = true;
    if (!is_token_end(here.at)) fail("this must come next: ", text);
}

// A choice that several readings fit. If the input fails later, it is read again with the next one.
struct Fork {
    size_t taken, options;
};
inline std::vector<Fork> forks;
inline size_t forks_passed;
inline long long empty_passes;

// The counters and lists of the function that is running. A failed try restores them.
inline std::vector<Int *> counters;
inline std::vector<struct List *> lists;

struct Counter : Int {
    Counter() { counters.push_back(this); }
    void operator=(Int other) { Int::operator=(other); }
    void operator=(const Counter &other) { Int::operator=(other); }
};

// The values that a field has had in the current loop. The number of a text is its length.
struct List {
    std::vector<long long> numbers;
    std::vector<Text> texts;
    List() { lists.push_back(this); }
    void add(Int number) { numbers.push_back((long long)number.value); }
    void add(Text text) { numbers.push_back((long long)text.size()), texts.push_back(text); }
    void clear() { truncate(0); }
    void truncate(size_t size) {
        numbers.resize(std::min(size, numbers.size()));
        texts.resize(std::min(size, texts.size()));
    }
    Int operator[](Int at) const {
        bool exists = at.defined && 0 <= at.value && at.value < (__int128)numbers.size();
        return exists ? Int(numbers[(size_t)at.value]) : Int::undefined();
    }
};

inline bool is_legal(void (*read)()) {
    long long effort = 20000000 + 4 * (long long)input.size();
    std::pair<size_t, std::string> furthest;
    for (forks.clear();;) {
        here = Position(), failed = false, forks_passed = 0, empty_passes = 0;
        counters.clear(), lists.clear();
        read();
        read_input_end();
        if (!failed) return true;
        if (furthest.second.empty() || here.at > furthest.first) furthest = {here.at, reason};
        while (!forks.empty() && ++forks.back().taken >= forks.back().options) forks.pop_back();
        if (forks.empty() || (effort -= (long long)here.at + 500) <= 0) break;
    }
    std::fprintf(stderr, "%s\n", furthest.second.c_str());
    return false;
}

inline int validate(int count, char **arguments, void (*problem)(), std::map<std::string, void (*)()> groups) {
    void (*group)() = nullptr;
    for (int at = 1; at + 1 < count; at++) {
        if (Text(arguments[at]) != "--group") continue;
        // A group that is not listed has no rules of its own.
        if (groups.count(arguments[at + 1])) group = groups[arguments[at + 1]];
    }
    char buffer[1 << 16];
    for (size_t size; (size = std::fread(buffer, 1, sizeof buffer, stdin)) > 0;) input.append(buffer, size);
    return (!problem || is_legal(problem)) && (!group || is_legal(group)) ? 42 : 43;
}

// part: read_number(
struct Form {
    size_t decimals;
    bool may_trim;
    size_t padding;
};
inline Form integer() { return {0, false, 0}; }
inline Form decimals(size_t count) { return {count, false, 0}; }
inline Form decimals_at_most(size_t count) { return {count, true, 0}; }
inline Form padded(size_t width) { return {0, false, width}; }
constexpr bool JOINED = true;

inline Int read_number(const char *name, Form form, bool is_joined = false) {
    if (!start_item(name)) return 0;
    const __int128 too_large = (__int128)1 << 64;
    __int128 value = 0;
    auto read_digits = [&] {
        size_t start = here.at;
        for (; '0' <= input[here.at] && input[here.at] <= '9'; here.at++)
            value = std::min(too_large, 10 * value + (input[here.at] - '0'));
        return here.at - start;
    };
    bool is_negative = !form.padding && input[here.at] == '-';
    bool starts_with_zero = input[here.at += is_negative] == '0';
    size_t width = std::max<size_t>(form.padding, 1), whole = read_digits(), fraction = 0;
    bool fits = whole == width || (whole > width && !starts_with_zero);
    if (form.decimals > 0 || form.may_trim) {
        // In a joined token, a point with no digit after it may belong to the next part.
        bool has_fraction = input[here.at] == '.' && '0' <= input[here.at + 1] && input[here.at + 1] <= '9';
        if (has_fraction) here.at++, fraction = read_digits();
        fits = fits && (fraction == form.decimals || (form.may_trim && fraction < form.decimals));
    }
    for (; fraction < form.decimals; fraction++) value = std::min(too_large, 10 * value);
    if (is_negative) value = -value;
    if (!fits || (is_negative && value == 0) || !(is_joined || is_token_end(here.at))) {
        here.at = here.token_start, here.needs_space = false;
        if (!is_trying) here.at += next_token().size();
        fail(name, " must be a number in the stated form, with no plus sign or extra zero");
    } else if (value < LLONG_MIN || value > LLONG_MAX) {
        fail(name, " is too large");
    }
    return failed ? 0 : value;
}

// part: Loop
struct Loop {
    Int count, first;
    long long pass = -1;
    size_t pass_start = 0, text_start = 0;
    std::unordered_set<Text> texts;
    std::unordered_set<std::string> keys;

    Loop(Int count = 0, Int first = 1) : count(count), first(first) {
        if (count.value < 0) fail("a count must not be negative");
    }
    bool next() { return advance(pass + 1 >= count.value, false); }
    bool next_unless(bool is_over) { return advance(is_over, true); }
    Int passes() const { return pass + 1; }
    bool advance(bool is_over, bool is_open) {
        bool read_nothing = pass >= 0 && here.at == pass_start;
        if (read_nothing && (is_open || ++empty_passes > 30000000)) fail("a loop reads nothing, and does not end");
        if (failed || is_over) return false;
        pass++, pass_start = here.at, text_start = next_token_start();
        return true;
    }
    bool has_new_text() {
        size_t start = std::min(text_start, here.at);
        return texts.insert(Text(input).substr(start, here.at - start)).second;
    }
    bool has_new_key(const std::string &key) { return keys.insert(key).second; }
};

// part: as_text(
inline std::string as_text(Int number) { return std::to_string((long long)number.value) + '\n'; }
inline std::string as_text(Text text) { return std::string(text) + '\n'; }

// part: next_unless(at_
inline bool at_input_end() { return rest().empty(); }
inline bool at_line_end() {
    size_t at = input.find_first_not_of(' ', here.at);
    return at == input.npos || input[at] == '\n' || input[at] == '\r';
}
inline bool at_text(Text text) { return Text(input).substr(next_token_start(), text.size()) == text; }
inline bool at_word(Text word) {
    return at_input_end() || input[here.at] == '\n' || (at_text(word) && is_token_end(next_token_start() + word.size()));
}
inline bool at_line(Text line) {
    size_t end = next_token_start() + line.size();
    return at_input_end() || (at_text(line) && (end == input.size() || input[end] == '\n' || input[end] == '\r'));
}

// part: wide(
inline Int wide(Text digits) {
    Int value;
    for (char digit : digits.substr(digits[0] == '-')) value = value * 10 + (digit - '0') * (digits[0] == '-' ? -1 : 1);
    return value;
}

// part: min( max( abs(
inline Int min(Int a, Int b) { return Int(std::min(a.value, b.value), a.defined && b.defined); }
inline Int max(Int a, Int b) { return Int(std::max(a.value, b.value), a.defined && b.defined); }
inline Int abs(Int a) { return a.value < 0 ? 0 - a : a; }

// part: gcd(
inline Int gcd(Int a, Int b) {
    if (!b.defined) return b;
    return b.value == 0 ? abs(a) : gcd(b, a % b);
}

// part: power(
inline Int power(Int base, Int exponent) {
    if (!between(exponent, 0, UINT_MAX).value || !exponent.defined) return Int::undefined();
    if (exponent.value == 0) return Int(1, base.defined);
    Int half = power(base, exponent / 2);
    return exponent.value % 2 ? half * base * half : half * half;
}

// part: prime(
// The Miller-Rabin test, which these witnesses make exact for 64 bits.
inline Int prime(Int number) {
    if (!number.defined || number.value > ULLONG_MAX) return Int::undefined();
    if (number.value < 2) return 0;
    unsigned __int128 n = number.value, odd = n - 1;
    while (odd % 2 == 0) odd /= 2;
    for (unsigned witness : {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37}) {
        if (n % witness == 0) return n == witness;
        unsigned __int128 x = 1, square = witness;
        for (auto bits = odd; bits > 0; bits /= 2, square = square * square % n)
            if (bits % 2) x = x * square % n;
        bool passes = x == 1;
        for (auto exponent = odd; exponent < n - 1; exponent *= 2, x = x * x % n) passes = passes || x == n - 1;
        if (!passes) return 0;
    }
    return 1;
}

// part: ascends( descends(
constexpr bool STRICTLY = true;
// These compare the last value with the one before it.
inline bool is_ordered(const List &list, int direction, bool is_strict) {
    size_t last = list.numbers.size() - 1;
    if (last == 0) return true;
    auto sign = [](auto before, auto after) { return (before < after) - (after < before); };
    int step = list.texts.empty() ? sign(list.numbers[last - 1], list.numbers[last]) : sign(list.texts[last - 1], list.texts[last]);
    return step == direction || (step == 0 && !is_strict);
}
inline bool ascends(const List &list, bool is_strict = false) { return is_ordered(list, 1, is_strict); }
inline bool descends(const List &list, bool is_strict = false) { return is_ordered(list, -1, is_strict); }

// part: are_distinct( has_repeat(
template <class Item>
bool has_repeat(std::vector<Item> items) {
    std::sort(items.begin(), items.end());
    return std::adjacent_find(items.begin(), items.end()) != items.end();
}
inline bool are_distinct(const List &list) { return list.texts.empty() ? !has_repeat(list.numbers) : !has_repeat(list.texts); }

// part: mirrors(
// Whether the next entry of a matrix equals the one across the diagonal.
inline bool mirrors(const List &matrix, Int entry, long long row, long long column) {
    if (column >= row) return true;
    Int across = matrix[column * (((long long)matrix.numbers.size() - column) / row) + row];
    return !across.defined || across.value == entry.value;
}

// part: all_earlier(
template <class Condition>
Int all_earlier(const List &list, Condition holds) {
    for (size_t earlier = 0; earlier + 1 < list.numbers.size() && !failed; earlier++) {
        Int result = holds(Int(earlier));
        if (!result.value) return result;
    }
    return 1;
}

// part: read_token( read_letters( read_rest_of_line(
// A set of letters is written with ranges, as in "0-9a-f".
inline bool is_among(char letter, Text letters) {
    for (size_t at = 0; at < letters.size(); at++) {
        char first = letters[at];
        if (at + 2 < letters.size() && letters[at + 1] == '-') at += 2;
        if (first <= letter && letter <= letters[at]) return true;
    }
    return false;
}
template <class Belongs>
Text read_text(const char *name, Belongs belongs) {
    if (!start_item(name)) return {};
    while (here.at < input.size() && belongs(input[here.at])) here.at++;
    if (here.at == here.token_start) fail("this must come next: ", name);
    return Text(input).substr(here.token_start, here.at - here.token_start);
}
inline Text read_token(const char *name) {
    return read_text(name, [](char c) { return !is_blank(c); });
}
inline Text read_letters(const char *name, Text letters) {
    return read_text(name, [&](char c) { return !is_blank(c) && is_among(c, letters); });
}
inline Text read_rest_of_line(const char *name) {
    return read_text(name, [](char c) { return c != '\n' && c != '\r'; });
}
inline bool at_line_break() { return rest().empty() || input[here.at] == '\n' || input[here.at] == '\r'; }
inline Int length(Text text) { return text.size(); }
inline Int order(Text a, Text b) { return (b < a) - (a < b); }
inline bool consists_of(Text text, Text letters) {
    return std::all_of(text.begin(), text.end(), [&](char c) { return is_among(c, letters); });
}

// part: occurrences(
inline Int occurrences(Text text, Text part) {
    long long count = 0;
    for (size_t at = text.find(part); at != text.npos; at = text.find(part, at + part.size())) count++;
    return count;
}

// part: is_balanced(
inline bool is_balanced(Text text) {
    const Text opening = "([{<", closing = ")]}>";
    std::string awaited;
    for (char letter : text) {
        if (opening.find(letter) != Text::npos) {
            awaited += closing[opening.find(letter)];
        } else if (closing.find(letter) != Text::npos) {
            if (awaited.empty() || awaited.back() != letter) return false;
            awaited.pop_back();
        }
    }
    return awaited.empty();
}

// part: matches(
// A pattern maps the sorted places in a text where it may start to those where it may end.
using Places = std::vector<size_t>;
using Pattern = std::function<Places(Text, const Places &)>;
constexpr long long UNLIMITED = LLONG_MAX;

inline Places tidied(Places places) {
    std::sort(places.begin(), places.end());
    places.erase(std::unique(places.begin(), places.end()), places.end());
    return places;
}
inline Pattern letter(Text letters) {
    return [=](Text text, const Places &starts) {
        Places ends;
        for (size_t at : starts)
            if (at < text.size() && is_among(text[at], letters)) ends.push_back(at + 1);
        return ends;
    };
}
inline Pattern sequence(std::vector<Pattern> parts) {
    return [=](Text text, Places places) {
        for (const Pattern &part : parts) places = part(text, places);
        return places;
    };
}
inline Pattern any_of(std::vector<Pattern> parts) {
    return [=](Text text, const Places &starts) {
        Places ends;
        for (const Pattern &part : parts)
            for (size_t end : part(text, starts)) ends.push_back(end);
        return tidied(ends);
    };
}
inline Pattern times(Pattern part, Int least, Int most) {
    return [=](Text text, Places places) {
        __int128 done = 0, needed = std::max<__int128>(least.value, 0);
        if (!least.defined || !most.defined || needed > most.value) return Places();
        // A part that can be empty meets any least count.
        if (!part(text, {text.size()}).empty()) needed = 0;
        for (; done < needed && !places.empty(); done++) places = part(text, places);
        std::unordered_set<size_t> seen(places.begin(), places.end());
        for (; done < most.value && !places.empty(); done++) {
            places = part(text, places);
            auto is_old = [&](size_t end) { return !seen.insert(end).second; };
            places.erase(std::remove_if(places.begin(), places.end(), is_old), places.end());
        }
        return tidied(Places(seen.begin(), seen.end()));
    };
}
inline bool matches(Text text, const Pattern &pattern) {
    Places ends = failed ? Places() : pattern(text, {0});
    return !ends.empty() && ends.back() == text.size();
}

// part: either( hidden(
struct Attempt {
    bool fits, has_fork;
    size_t reach;
};
// Reads on, and then goes back to where it started.
template <class Read>
Attempt attempt(const Read &read) {
    auto before = std::make_tuple(here, is_trying, forks_passed);
    std::vector<Int> values;
    std::vector<size_t> sizes;
    for (Int *counter : counters) values.push_back(*counter);
    for (List *list : lists) sizes.push_back(list->numbers.size());
    is_trying = true;
    read();
    Attempt result{!failed, forks_passed > std::get<2>(before), here.at};
    std::tie(here, is_trying, forks_passed) = before;
    for (size_t at = 0; at < values.size(); at++) *counters[at] = values[at];
    for (size_t at = 0; at < sizes.size(); at++) lists[at]->truncate(sizes[at]);
    failed = false;
    return result;
}

// part: either(
// Prefers the branch that reads the most.
inline void either(std::vector<std::function<void()>> branches) {
    if (failed) return;
    std::vector<std::tuple<bool, bool, size_t, long>> ranking;
    size_t options = 0, taken = 0;
    bool has_inner_fork = false;
    for (size_t at = 0; at < branches.size(); at++) {
        Attempt tried = attempt(branches[at]);
        ranking.emplace_back(tried.fits, tried.has_fork, tried.reach, -(long)at);
        options += tried.fits || tried.has_fork;
        has_inner_fork = has_inner_fork || tried.has_fork;
    }
    std::sort(ranking.rbegin(), ranking.rend());
    if (is_trying) {
        forks_passed += options > 1 || has_inner_fork;
    } else if (options > 1) {
        if (forks_passed == forks.size()) forks.push_back({0, options});
        taken = forks[forks_passed++].taken;
    }
    branches[-std::get<3>(ranking[taken])]();
}

// part: hidden(
// Gives the field the lowest value with which `read` succeeds.
inline void hidden(Int &field, std::vector<std::pair<Int, Int>> ranges, long long step, std::function<void()> read) {
    if (failed) return;
    std::vector<__int128> values;
    for (auto [low, high] : ranges)
        for (__int128 value = low.value; value <= high.value && values.size() < 1000000; value += step) values.push_back(value);
    std::sort(values.begin(), values.end());
    if (values.empty()) return fail("a hidden field has no possible value");
    if (!is_trying && forks_passed == forks.size()) forks.push_back({0, values.size()});
    size_t at = is_trying ? 0 : std::min(forks[forks_passed].taken, values.size() - 1), best = at, reach = 0;
    for (; at < values.size(); at++) {
        field = values[at];
        Attempt tried = attempt(read);
        if (tried.fits || tried.has_fork || tried.reach > reach) best = at, reach = tried.reach;
        if (tried.fits || tried.has_fork) break;
    }
    if (!is_trying) forks[forks_passed].taken = at;
    forks_passed += !is_trying || at < values.size();
    field = values[best];
    read();
}

// part: require_graph(
enum { DIRECTED = 1, SIMPLE = 2, ACYCLIC = 4, CONNECTED = 8, BIPARTITE = 16, ROOTED = 32 };

struct Components {
    std::vector<size_t> parent;
    explicit Components(size_t size) : parent(size) { std::iota(parent.begin(), parent.end(), 0); }
    size_t root(size_t v) {
        while (parent[v] != v) v = parent[v] = parent[parent[v]];
        return v;
    }
    // Returns whether the two were apart.
    bool join(size_t u, size_t v) {
        u = root(u), v = root(v), parent[u] = v;
        return u != v;
    }
};

inline void require_graph(Int vertices, long long first_vertex, const List &from, const List &to, int shape) {
    require(0 <= vertices, "the number of vertices must not be negative");
    if (failed) return;
    // Only the vertices that have an edge get a number, since there may be far more of the others.
    std::vector<long long> used = from.numbers;
    used.insert(used.end(), to.numbers.begin(), to.numbers.end());
    std::sort(used.begin(), used.end());
    used.erase(std::unique(used.begin(), used.end()), used.end());
    auto number = [&](long long v) { return size_t(std::lower_bound(used.begin(), used.end(), v) - used.begin()); };

    Components components(used.size()), sides(2 * used.size());
    std::vector<std::pair<size_t, size_t>> edges;
    std::vector<size_t> incoming(used.size());
    long long joins = 0;
    for (size_t at = 0; at < from.numbers.size(); at++) {
        size_t u = number(from.numbers[at]), v = number(to.numbers[at]);
        bool joins_two = components.join(u, v);
        joins += joins_two, incoming[v]++;
        sides.join(2 * u, 2 * v + 1), sides.join(2 * u + 1, 2 * v);
        if (shape & SIMPLE) require(u != v, "no edge may join a vertex to itself");
        if (shape & ACYCLIC && !(shape & DIRECTED)) require(joins_two, "the edges must not form a cycle");
        if (shape & BIPARTITE) require(sides.root(2 * u) != sides.root(2 * u + 1), "the graph must be bipartite");
        if (shape & ROOTED) require(incoming[v] == 1 && used[v] != first_vertex, "each edge must lead from parent to child");
        edges.push_back(shape & DIRECTED || u < v ? std::make_pair(u, v) : std::make_pair(v, u));
    }
    if (shape & SIMPLE) require(!has_repeat(edges), "no edge may be repeated");
    if (shape & CONNECTED) require(vertices <= joins + 1, "the graph must be connected");
    if (!(shape & ACYCLIC && shape & DIRECTED)) return;
    std::sort(edges.begin(), edges.end());
    std::vector<size_t> sorted;
    for (size_t v = 0; v < used.size(); v++)
        if (incoming[v] == 0) sorted.push_back(v);
    for (size_t at = 0; at < sorted.size(); at++) {
        auto edge = std::lower_bound(edges.begin(), edges.end(), std::make_pair(sorted[at], size_t(0)));
        for (; edge != edges.end() && edge->first == sorted[at]; ++edge)
            if (--incoming[edge->second] == 0) sorted.push_back(edge->second);
    }
    require(sorted.size() == used.size(), "the edges must not form a directed cycle");
}
