// Numbers squares by the height of the board instead of its width, so some share a number.
#include <array>
#include <cstdio>
#include <queue>
#include <vector>

// Row, column, top, bottom, left, right, front, back.
using State = std::array<int, 8>;

static int search(int rows, int columns, const State &from, const State &to) {
    std::vector<short> rolls((rows * rows + columns) * 36, -1);
    auto rolls_to = [&](const State &s) -> short & {
        return rolls.at((((s[0] - 1) * rows + s[1] - 1) * 6 + s[2] - 1) * 6 + s[6] - 1);
    };
    std::queue<State> queue;
    rolls_to(from) = 0;
    for (queue.push(from); !queue.empty() && rolls_to(to) < 0; queue.pop()) {
        auto [x, y, t, b, l, r, f, k] = queue.front();
        for (const State &next : {State{x, y + 1, l, r, b, t, f, k}, State{x + 1, y, k, f, l, r, t, b},
                                  State{x, y - 1, r, l, t, b, f, k}, State{x - 1, y, f, k, l, r, b, t}}) {
            if (next[0] < 1 || next[0] > rows || next[1] < 1 || next[1] > columns) continue;
            if (rolls_to(next) >= 0) continue;
            rolls_to(next) = rolls_to(queue.front()) + 1;
            queue.push(next);
        }
    }
    return rolls_to(to);
}

int main() {
    int rows, columns;
    while (std::scanf("%d %d", &rows, &columns) == 2) {
        State start, target;
        for (State *state : {&start, &target})
            for (int &value : *state)
                if (std::scanf("%d", &value) != 1) return 0;
        std::printf("%d\n", search(rows, columns, target, start));
    }
}
