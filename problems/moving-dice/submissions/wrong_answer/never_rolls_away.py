# Only ever rolls towards the target.
import sys
from collections import deque


def distance(a, b):
    return abs(a[0] - b[0]) + abs(a[1] - b[1])


def search(start, target):
    rolls = {start: 0}
    queue = deque([start])
    while queue:
        state = queue.popleft()
        if state == target:
            return rolls[state]
        row, column, top, right, front = state
        for rolled in (
            (row - 1, column, front, right, 7 - top),
            (row + 1, column, 7 - front, right, top),
            (row, column - 1, right, 7 - top, front),
            (row, column + 1, 7 - right, top, front),
        ):
            if distance(rolled, target) < distance(state, target) and rolled not in rolls:
                rolls[rolled] = rolls[state] + 1
                queue.append(rolled)
    return -1


def state_of(row, column, top, bottom, left, right, front, back):
    return row, column, top, right, front


def main():
    numbers = [int(word) for word in sys.stdin.read().split()]
    for at in range(0, len(numbers), 18):
        case = numbers[at:at + 18]
        print(search(state_of(*case[2:10]), state_of(*case[10:])))


main()
