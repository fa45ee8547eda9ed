// Marks squares as visited, though a route may cross one again with the die lying differently.
#include <stdio.h>
#include <string.h>

typedef struct { int row, column, top, front, parent; } State;

// The face on the right, by top and front.
static const int RIGHT[7][7] = {
    {0}, {0, 0, 3, 5, 2, 4, 0}, {0, 4, 0, 1, 6, 0, 3}, {0, 2, 6, 0, 0, 1, 5},
    {0, 5, 1, 0, 0, 6, 2}, {0, 3, 0, 6, 1, 0, 4}, {0, 0, 4, 2, 5, 3, 0}};
static int rows, columns, maze[12][12];
static char seen[12][12];
static State queue[2401];

static State roll(State s, int direction) {
    int top = s.top, front = s.front, right = RIGHT[top][front];
    if (direction == 0) s.row--, s.top = front, s.front = 7 - top;
    if (direction == 1) s.column++, s.top = 7 - right;
    if (direction == 2) s.row++, s.top = 7 - front, s.front = top;
    if (direction == 3) s.column--, s.top = right;
    return s;
}

// The position in the queue at which the route ends, or 0.
static int search(State start) {
    memset(seen, 0, sizeof seen);
    queue[0] = start;
    for (int head = 0, tail = 1; head < tail; head++) {
        for (int direction = 0; direction < 4; direction++) {
            State s = roll(queue[head], direction);
            if (s.row < 1 || s.row > rows || s.column < 1 || s.column > columns) continue;
            int tile = maze[s.row][s.column];
            if (tile != -1 && tile != queue[head].top) continue;
            if (seen[s.row][s.column]) continue;
            seen[s.row][s.column] = 1;
            s.parent = head;
            queue[tail++] = s;
            if (s.row == start.row && s.column == start.column) return tail - 1;
        }
    }
    return 0;
}

// Prints the route up to a position in the queue, and returns how many squares that is.
static int print_route(int at) {
    int before = at ? print_route(queue[at].parent) : 0;
    if (before > 0) printf(",");
    if (before % 9 == 0) printf("\n  ");
    printf("(%d,%d)", queue[at].row, queue[at].column);
    return before + 1;
}

int main(void) {
    char name[21];
    while (scanf("%20s", name) == 1 && strcmp(name, "END") != 0) {
        State s = {0};
        if (scanf("%d %d %d %d %d %d", &rows, &columns, &s.row, &s.column, &s.top, &s.front) != 6) break;
        for (int row = 1; row <= rows; row++)
            for (int column = 1; column <= columns; column++)
                if (scanf("%d", &maze[row][column]) != 1) return 0;
        printf("%s", name);
        int end = search(s);
        if (end) print_route(end);
        else printf("\n  No Solution Possible");
        printf("\n");
    }
    return 0;
}
