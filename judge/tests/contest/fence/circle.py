import sys

from shapes import on_circle

corners = on_circle(int(sys.argv[1]), int(sys.argv[2]))
print(len(corners))
for x, y in corners:
    print(x, y)
