import sys

from shapes import turn

corners = [tuple(map(int, input().split())) for _ in range(int(input()))]
if any(turn(corners[at - 2], corners[at - 1], corners[at]) <= 0 for at in range(len(corners))):
    sys.exit("the fence must turn left at every corner")
