// The input validator that `judge export` puts in packages. It exits with 42 if the input is legal.
#include <algorithm>
#include <array>
#include <cstdlib>
#include <iostream>
#include <iterator>
#include <map>
#include <sstream>
#include <string>
#include <vector>

static std::istringstream input;
static int line_number;

static void require(bool holds, const char *rule) {
    if (holds) return;
    std::cerr << "line " << line_number << ": " << rule << "\n";
    std::exit(43);
}

static std::string read_line() {
    std::string line;
    line_number++;
    require(std::getline(input, line) && !input.eof(), "a line with a line feed must come next");
    return line;
}

// Reads a line of integers with single spaces, no plus sign and no leading zero.
static std::vector<int> read_numbers(int count) {
    std::string line = read_line(), plain;
    std::istringstream words(line);
    std::vector<int> numbers(count);
    for (int &number : numbers) {
        words >> number;
        plain += (plain.empty() ? "" : " ") + std::to_string(number);
    }
    require(line == plain, "the line must have the stated number of plain integers");
    return numbers;
}

static bool within(int value, int low, int high) { return low <= value && value <= high; }

// The face on the right, by top and front. It is 0 if no die lies that way.
static const int RIGHT[7][7] = {{0}, {0, 0, 3, 5, 2, 4, 0}, {0, 4, 0, 1, 6, 0, 3}, {0, 2, 6, 0, 0, 1, 5},
                                {0, 5, 1, 0, 0, 6, 2}, {0, 3, 0, 6, 1, 0, 4}, {0, 0, 4, 2, 5, 3, 0}};

static bool is_die(int top, int front) { return within(top, 1, 6) && within(front, 1, 6) && RIGHT[top][front] != 0; }

// A row, a column, and the faces on the top and the front. All ends of a route count as one state.
using State = std::array<int, 4>;
using Route = std::vector<State>;
static const State END = {};

struct Maze {
    int squares[12][12] = {};
    State start;

    // Finds a shortest route that does not roll from `banned[0]` to `banned[1]`.
    Route route_without(std::array<State, 2> banned) const {
        std::map<State, State> before = {{start, start}};
        Route queue = {start}, route;
        for (size_t head = 0; head < queue.size() && !before.count(END); head++) {
            auto [row, column, top, front] = queue[head];
            int right = RIGHT[top][front];
            for (State next : {State{row - 1, column, front, 7 - top}, State{row + 1, column, 7 - front, top},
                               State{row, column - 1, right, front}, State{row, column + 1, 7 - right, front}}) {
                int square = squares[next[0]][next[1]];
                if (next[0] == start[0] && next[1] == start[1]) next = END;
                if ((square != top && square != -1) || banned == std::array{queue[head], next}) continue;
                if (before.emplace(next, queue[head]).second) queue.push_back(next);
            }
        }
        if (before.count(END))
            for (route = {END}; route.back() != start;) route.push_back(before[route.back()]);
        std::reverse(route.begin(), route.end());
        return route;
    }

    // A second route that repeats no state must leave out some roll of the first.
    bool has_two_routes() const {
        Route route = route_without({END, END});
        for (size_t at = 1; at < route.size(); at++)
            if (!route_without({route[at - 1], route[at]}).empty()) return true;
        return false;
    }
};

int main() {
    input.str(std::string(std::istreambuf_iterator<char>(std::cin), {}));
    int mazes = 0;
    for (std::string name; (name = read_line()) != "END";) {
        require(++mazes <= 200, "there may be at most 200 mazes");
        require(within(name.size(), 1, 20), "a name must have from 1 to 20 characters");
        for (char letter : name) require(within(letter, '!', '~'), "a name must be visible ASCII");
        std::vector<int> head = read_numbers(6);
        require(within(head[0], 1, 10) && within(head[1], 1, 10), "R and C must be from 1 to 10");
        require(within(head[2], 1, head[0]) && within(head[3], 1, head[1]), "the start must be on the board");
        require(is_die(head[4], head[5]), "top and front must be neighbouring faces");
        Maze maze;
        maze.start = {head[2], head[3], head[4], head[5]};
        for (int row = 1; row <= head[0]; row++) {
            std::vector<int> squares = read_numbers(head[1]);
            for (int square : squares) require(within(square, -1, 6), "a square must be from -1 to 6");
            std::copy(squares.begin(), squares.end(), maze.squares[row] + 1);
        }
        require(!maze.has_two_routes(), "the maze must have at most one route");
    }
    require(mazes > 0 && input.peek() == EOF, "END must come after at least one maze, and be the last line");
    return 42;
}
