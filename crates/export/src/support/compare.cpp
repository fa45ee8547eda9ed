// An output validator that compares an output with the answer as one of Tumble's built-in checkers does.
//
//     compare INPUT ANSWER FEEDBACK_FOLDER/ < OUTPUT
#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <sstream>
#include <string>
#include <vector>

enum Mode { TOKENS, LINES, EXACT, FLOAT };
const Mode MODE = LINES;
const double ERROR = 0;
const bool IGNORES_CASE = false;

static const char BLANKS[] = " \t\n\v\f\r";

// Splits a text into the items that must match.
static std::vector<std::string> items_of(std::istream &file) {
    std::stringstream whole;
    whole << file.rdbuf();
    std::string text = whole.str();
    if (IGNORES_CASE)
        for (char &letter : text) letter = char(std::tolower((unsigned char)letter));
    if (MODE == EXACT) return {text};
    if (text.compare(0, 3, "\xEF\xBB\xBF") == 0) text.erase(0, 3);
    text.erase(text.find_last_not_of(BLANKS) + 1);
    std::istringstream rest(text);
    std::vector<std::string> items;
    for (std::string item; MODE == LINES ? bool(std::getline(rest, item)) : bool(rest >> item);)
        items.push_back(item.erase(item.find_last_not_of(BLANKS) + 1));
    return items;
}

static bool read_number(const std::string &word, double &number) {
    char *end;
    number = std::strtod(word.c_str(), &end);
    return word.find_first_not_of("0123456789+-.eE") == word.npos && !*end && std::isfinite(number);
}

static bool matches(const std::string &wanted, const std::string &found) {
    double a, b;
    if (wanted == found) return true;
    return MODE == FLOAT && read_number(wanted, a) && read_number(found, b) &&
           std::fabs(a - b) <= (ERROR + 1e-15) * std::max(1.0, std::fabs(a));
}

int main(int count, char **paths) {
    if (count < 4) return 1;
    std::ios::sync_with_stdio(false);
    std::ifstream answer(paths[2], std::ios::binary);
    if (!answer) return 1;
    std::vector<std::string> wanted = items_of(answer), found = items_of(std::cin);
    size_t at = 0;
    while (at < wanted.size() && at < found.size() && matches(wanted[at], found[at])) at++;
    if (at == wanted.size() && at == found.size()) return 42;
    auto shown = [&](const std::vector<std::string> &items) { return at < items.size() ? items[at].substr(0, 80) : "the end"; };
    std::ofstream(std::string(paths[3]) + "/judgemessage.txt")
        << (MODE == LINES ? "line " : "item ") << at + 1 << ": expected " << shown(wanted) << ", got " << shown(found) << "\n";
    return 43;
}
