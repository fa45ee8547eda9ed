// A* search, guided by the Manhattan distance to the target.
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <vector>

struct State { int row, column, top, front, right, rolls; };

static bool read(State &s) {
    return std::scanf("%d %d %d %*d %*d %d %d %*d", &s.row, &s.column, &s.top, &s.right, &s.front) == 5;
}

static int search(int rows, int columns, State start, State target) {
    auto key = [&](State s) { return (((s.row - 1) * columns + s.column - 1) * 6 + s.top - 1) * 6 + s.front - 1; };
    auto distance = [&](State s) { return std::abs(s.row - target.row) + std::abs(s.column - target.column); };
    std::vector<bool> done(rows * columns * 36);
    // A roll keeps the estimate or raises it by 2, so a deque serves as the priority queue.
    std::deque<State> open{start};
    while (!open.empty()) {
        State s = open.front();
        open.pop_front();
        if (key(s) == key(target)) return s.rolls;
        if (done[key(s)]) continue;
        done[key(s)] = true;
        for (State next : {State{s.row - 1, s.column, s.front, 7 - s.top, s.right, s.rolls + 1},
                           State{s.row + 1, s.column, 7 - s.front, s.top, s.right, s.rolls + 1},
                           State{s.row, s.column - 1, s.right, s.front, 7 - s.top, s.rolls + 1},
                           State{s.row, s.column + 1, 7 - s.right, s.front, s.top, s.rolls + 1}}) {
            if (next.row < 1 || next.row > rows || next.column < 1 || next.column > columns) continue;
            if (distance(next) < distance(s)) open.push_front(next);
            else open.push_back(next);
        }
    }
    return -1;
}

int main() {
    int rows, columns;
    State start{}, target{};
    while (std::scanf("%d %d", &rows, &columns) == 2 && read(start) && read(target))
        std::printf("%d\n", search(rows, columns, start, target));
}
