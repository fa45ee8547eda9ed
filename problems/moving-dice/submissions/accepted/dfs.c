// Depth-first search that revisits a state when it finds a shorter way there. No shortest route is
// more than 12 rolls longer than the Manhattan distance, which bounds the depth.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int rows, columns, target_row, target_column, limit;
static unsigned char fewest[101][101][7][7];

static void visit(int row, int column, int top, int front, int right, int rolls) {
    if (row < 1 || row > rows || column < 1 || column > columns) return;
    if (rolls + abs(row - target_row) + abs(column - target_column) > limit) return;
    if (rolls >= fewest[row][column][top][front]) return;
    fewest[row][column][top][front] = rolls;
    visit(row, column + 1, 7 - right, front, top, rolls + 1);
    visit(row + 1, column, 7 - front, top, right, rolls + 1);
    visit(row, column - 1, right, front, 7 - top, rolls + 1);
    visit(row - 1, column, front, 7 - top, right, rolls + 1);
}

int main(void) {
    int row, column, top, right, front, target_top, target_front;
    while (scanf("%d %d", &rows, &columns) == 2 &&
           scanf("%d %d %d %*d %*d %d %d %*d", &row, &column, &top, &right, &front) == 5 &&
           scanf("%d %d %d %*d %*d %*d %d %*d", &target_row, &target_column, &target_top, &target_front) == 4) {
        for (int r = 1; r <= rows; r++) memset(fewest[r][1], 255, columns * sizeof fewest[0][0]);
        limit = abs(row - target_row) + abs(column - target_column) + 12;
        visit(row, column, top, front, right, 0);
        int rolls = fewest[target_row][target_column][target_top][target_front];
        printf("%d\n", rolls == 255 ? -1 : rolls);
    }
    return 0;
}
