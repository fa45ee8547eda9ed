import math

corners = [tuple(map(int, input().split())) for _ in range(int(input()))]
print(sum(math.dist(corners[at - 1], corners[at]) for at in range(len(corners))))
