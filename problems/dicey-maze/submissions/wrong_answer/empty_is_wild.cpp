// Takes every square below 1 for wild, the empty ones too.
#include <algorithm>
#include <iostream>
#include <string>
#include <vector>

struct State { int row, column, top, front, right, parent; };

static int rows, columns;

static int right_of(int top, int front) {
    // The four side faces around each of 1, 2 and 3, each followed by the one to its right.
    const std::string rings[] = {"23542", "14631", "12651"};
    std::string ring = rings[std::min(top, 7 - top) - 1];
    if (top > 3) std::reverse(ring.begin(), ring.end());
    return ring[ring.find('0' + front) + 1] - '0';
}

static std::vector<State> search(const std::vector<std::vector<int>> &maze, State start) {
    std::vector<bool> seen(12 * 12 * 7 * 7);
    std::vector<State> queue{start};
    for (int head = 0; head < (int)queue.size(); head++) {
        auto [row, column, top, front, right, parent] = queue[head];
        for (State s : {State{row + 1, column, 7 - front, top, right, head},
                        State{row, column - 1, right, front, 7 - top, head},
                        State{row - 1, column, front, 7 - top, right, head},
                        State{row, column + 1, 7 - right, front, top, head}}) {
            if (s.row < 1 || s.row > rows || s.column < 1 || s.column > columns) continue;
            int tile = maze.at(s.row).at(s.column);
            if (tile > 0 && tile != top) continue;
            if (s.row == start.row && s.column == start.column) {
                std::vector<State> route{s};
                while (route.back().parent >= 0) route.push_back(queue[route.back().parent]);
                std::reverse(route.begin(), route.end());
                return route;
            }
            int key = ((s.row * 12 + s.column) * 7 + s.top) * 7 + s.front;
            if (!seen[key]) seen[key] = true, queue.push_back(s);
        }
    }
    return {};
}

int main() {
    std::ios::sync_with_stdio(false);
    std::cin.tie(nullptr);
    for (std::string name; std::cin >> name && name != "END";) {
        State start{};
        std::cin >> rows >> columns >> start.row >> start.column >> start.top >> start.front;
        start.right = right_of(start.top, start.front);
        start.parent = -1;
        std::vector<std::vector<int>> maze(12, std::vector<int>(12));
        for (int row = 1; row <= rows; row++)
            for (int column = 1; column <= columns; column++) std::cin >> maze.at(row).at(column);
        std::vector<State> route = search(maze, start);
        std::cout << name << (route.empty() ? "\n  No Solution Possible" : "");
        for (size_t i = 0; i < route.size(); i++)
            std::cout << (i ? "," : "") << (i % 9 ? "" : "\n  ") << '(' << route[i].row << ','
                      << route[i].column << ')';
        std::cout << '\n';
    }
}
