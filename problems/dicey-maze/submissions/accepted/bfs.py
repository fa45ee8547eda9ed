# Breadth-first search over (row, column, top, front).
import sys
from collections import deque

# The four side faces around each top face, each followed by the one to its right.
RINGS = {1: "23542", 2: "14631", 3: "12651", 4: "15621", 5: "13641", 6: "24532"}


def rolls(row, column, top, front):
    ring = RINGS[top]
    right = int(ring[ring.index(str(front)) + 1])
    yield row - 1, column, front, 7 - top
    yield row, column + 1, 7 - right, front
    yield row + 1, column, 7 - front, top
    yield row, column - 1, right, front


def search(maze, start):
    parent = {start: None}
    queue = deque([start])
    while queue:
        state = queue.popleft()
        for rolled in rolls(*state):
            row, column = rolled[:2]
            if not (1 <= row <= len(maze) and 1 <= column <= len(maze[0])):
                continue
            if maze[row - 1][column - 1] not in (-1, state[2]):
                continue
            if (row, column) == start[:2]:
                route = [rolled]
                while state:
                    route.append(state)
                    state = parent[state]
                return route[::-1]
            if rolled not in parent:
                parent[rolled] = state
                queue.append(rolled)
    return None


def main():
    words = iter(sys.stdin.read().split())
    for name in words:
        if name == "END":
            break
        rows, columns, *start = (int(next(words)) for _ in range(6))
        maze = [[int(next(words)) for _ in range(columns)] for _ in range(rows)]
        route = search(maze, tuple(start))
        print(name)
        if route is None:
            print("  No Solution Possible")
            continue
        squares = ["(%d,%d)" % state[:2] for state in route]
        lines = [",".join(squares[i:i + 9]) for i in range(0, len(squares), 9)]
        print("  " + ",\n  ".join(lines))


main()
