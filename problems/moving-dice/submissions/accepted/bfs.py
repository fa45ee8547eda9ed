# Breadth-first search over (row, column, top, right, front).
import sys
from collections import deque


def search(rows, columns, start, target):
    # By row and column, a flag for each top and front.
    seen = [[bytearray(49) for _ in range(columns + 1)] for _ in range(rows + 1)]
    seen[start[0]][start[1]][start[2] * 7 + start[4]] = True
    queue = deque([(start, 0)])
    while queue:
        state, rolls = queue.popleft()
        if state == target:
            return rolls
        row, column, top, right, front = state
        for rolled in (
            (row - 1, column, front, right, 7 - top),
            (row + 1, column, 7 - front, right, top),
            (row, column - 1, right, 7 - top, front),
            (row, column + 1, 7 - right, top, front),
        ):
            x, y, t, _, f = rolled
            if 1 <= x <= rows and 1 <= y <= columns and not seen[x][y][t * 7 + f]:
                seen[x][y][t * 7 + f] = True
                queue.append((rolled, rolls + 1))
    return -1


def state_of(row, column, top, bottom, left, right, front, back):
    return row, column, top, right, front


def main():
    numbers = [int(word) for word in sys.stdin.read().split()]
    for at in range(0, len(numbers), 18):
        case = numbers[at:at + 18]
        print(search(case[0], case[1], state_of(*case[2:10]), state_of(*case[10:])))


main()
