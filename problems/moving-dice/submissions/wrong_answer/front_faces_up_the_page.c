// Takes the front face to point at the row before.
#include <stdio.h>
#include <string.h>

typedef struct { int row, column, top, front, right, rolls; } State;

static int rows, columns;
static char seen[101][101][6][6];
static State queue[100 * 100 * 24];

static int read_state(State *s) {
    s->rolls = 0;
    return scanf("%d %d %d %*d %*d %d %d %*d", &s->row, &s->column, &s->top, &s->right, &s->front) == 5;
}

static int is_target(State s, State target) {
    return s.row == target.row && s.column == target.column && s.top == target.top && s.front == target.front;
}

static int search(State start, State target) {
    for (int row = 1; row <= rows; row++) memset(seen[row][1], 0, columns * sizeof seen[0][0]);
    seen[start.row][start.column][start.top - 1][start.front - 1] = 1;
    queue[0] = start;
    for (int head = 0, tail = 1; head < tail; head++) {
        State s = queue[head];
        if (is_target(s, target)) return s.rolls;
        State next[4] = {
            {s.row + 1, s.column, s.front, 7 - s.top, s.right, s.rolls + 1},
            {s.row - 1, s.column, 7 - s.front, s.top, s.right, s.rolls + 1},
            {s.row, s.column - 1, s.right, s.front, 7 - s.top, s.rolls + 1},
            {s.row, s.column + 1, 7 - s.right, s.front, s.top, s.rolls + 1},
        };
        for (State *n = next; n < next + 4; n++) {
            if (n->row < 1 || n->row > rows || n->column < 1 || n->column > columns) continue;
            char *mark = &seen[n->row][n->column][n->top - 1][n->front - 1];
            if (*mark) continue;
            *mark = 1;
            queue[tail++] = *n;
        }
    }
    return -1;
}

int main(void) {
    State start, target;
    while (scanf("%d %d", &rows, &columns) == 2 && read_state(&start) && read_state(&target))
        printf("%d\n", search(start, target));
    return 0;
}
