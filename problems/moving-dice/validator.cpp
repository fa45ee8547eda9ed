// The input validator that `judge export` puts in packages. It exits with 42 if the input is legal.
#include <cstdlib>
#include <iostream>
#include <iterator>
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

int main() {
    input.str(std::string(std::istreambuf_iterator<char>(std::cin), {}));
    int cases = 0, area = 0;
    do {
        std::vector<int> board = read_numbers(2);
        require(++cases <= 1000, "there may be at most 1000 cases");
        require(within(board[0], 1, 100) && within(board[1], 1, 100), "n and m must be from 1 to 100");
        require((area += board[0] * board[1]) <= 100000, "the sum of n * m must be at most 100000");
        for (int line = 0; line < 2; line++) {
            std::vector<int> pose = read_numbers(8);
            require(within(pose[0], 1, board[0]) && within(pose[1], 1, board[1]), "the square must be on the board");
            int top = pose[2], front = pose[6];
            require(is_die(top, front) && pose[3] == 7 - top && pose[7] == 7 - front && pose[5] == RIGHT[top][front] &&
                        pose[4] == 7 - pose[5],
                    "the faces must be a rotation of 1 6 4 3 2 5");
        }
    } while (input.peek() != EOF);
    return 42;
}
