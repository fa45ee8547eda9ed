// Unmarks states as it backs out, and so tries every path of a maze with no route.
#include <stdio.h>
#include <string.h>

static int maze[12][12], start_row, start_column, length, route[2402][2];
static char seen[12][12][7][7];

// The face on the right is the cross product of top and front, with 1, 2 and 3 as the axes.
static int right_of(int top, int front) {
    int a = top > 3 ? 7 - top : top, b = front > 3 ? 7 - front : front;
    int flipped = (top > 3) ^ (front > 3) ^ (b != a % 3 + 1);
    return flipped ? 1 + a + b : 6 - a - b;
}

static int visit(int row, int column, int top, int front);

static int enter(int row, int column, int old_top, int top, int front) {
    int tile = maze[row][column];
    return (tile == -1 || tile == old_top) && visit(row, column, top, front);
}

static int visit(int row, int column, int top, int front) {
    if (seen[row][column][top][front]) return 0;
    route[length][0] = row, route[length][1] = column;
    if (length++ > 0) {
        if (row == start_row && column == start_column) return 1;
        seen[row][column][top][front] = 1;
    }
    int right = right_of(top, front);
    if (enter(row, column - 1, top, right, front) || enter(row + 1, column, top, 7 - front, top) ||
        enter(row, column + 1, top, 7 - right, front) || enter(row - 1, column, top, front, 7 - top))
        return 1;
    seen[row][column][top][front] = 0;
    length--;
    return 0;
}

int main(void) {
    char name[21];
    while (scanf("%20s", name) == 1 && strcmp(name, "END") != 0) {
        int rows, columns, top, front;
        if (scanf("%d %d %d %d %d %d", &rows, &columns, &start_row, &start_column, &top, &front) != 6) break;
        memset(maze, 0, sizeof maze);
        memset(seen, 0, sizeof seen);
        for (int row = 1; row <= rows; row++)
            for (int column = 1; column <= columns; column++)
                if (scanf("%d", &maze[row][column]) != 1) return 0;
        puts(name);
        length = 0;
        if (!visit(start_row, start_column, top, front)) puts("  No Solution Possible");
        for (int i = 0; i < length; i++) {
            const char *after = i == length - 1 ? "\n" : i % 9 == 8 ? ",\n" : ",";
            printf("%s(%d,%d)%s", i % 9 == 0 ? "  " : "", route[i][0], route[i][1], after);
        }
    }
    return 0;
}
