import math


def on_circle(count, radius):
    turns = (2 * math.pi * at / count for at in range(count))
    return [(round(radius * math.cos(turn)), round(radius * math.sin(turn))) for turn in turns]


def turn(a, b, c):
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
