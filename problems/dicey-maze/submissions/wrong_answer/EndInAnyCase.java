// Stops at the name "end" too.
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.StringTokenizer;

public class EndInAnyCase {
    // The four side faces around each top face, each followed by the one to its right.
    static final String[] RINGS = {"", "23542", "14631", "12651", "15621", "13641", "24532"};
    static StringTokenizer words;

    static class State {
        final int row, column, top, front;
        final State parent;

        State(int row, int column, int top, int front, State parent) {
            this.row = row;
            this.column = column;
            this.top = top;
            this.front = front;
            this.parent = parent;
        }

        State[] rolls() {
            int right = RINGS[top].charAt(RINGS[top].indexOf('0' + front) + 1) - '0';
            return new State[] {
                new State(row - 1, column, front, 7 - top, this),
                new State(row, column + 1, 7 - right, front, this),
                new State(row + 1, column, 7 - front, top, this),
                new State(row, column - 1, right, front, this),
            };
        }
    }

    static State search(int[][] maze, State start) {
        boolean[] seen = new boolean[12 * 12 * 7 * 7];
        ArrayDeque<State> queue = new ArrayDeque<>();
        queue.add(start);
        while (!queue.isEmpty()) {
            State state = queue.poll();
            for (State next : state.rolls()) {
                int tile = maze[next.row][next.column];
                if (tile != -1 && tile != state.top) continue;
                if (next.row == start.row && next.column == start.column) return next;
                int key = ((next.row * 12 + next.column) * 7 + next.top) * 7 + next.front;
                if (!seen[key]) queue.add(next);
                seen[key] = true;
            }
        }
        return null;
    }

    // Appends the route up to a state, and returns how many squares that is.
    static int appendRoute(StringBuilder output, State state) {
        int before = state.parent == null ? 0 : appendRoute(output, state.parent);
        if (before > 0) output.append(',');
        if (before % 9 == 0) output.append("\n  ");
        output.append('(').append(state.row).append(',').append(state.column).append(')');
        return before + 1;
    }

    static int number() {
        return Integer.parseInt(words.nextToken());
    }

    public static void main(String[] arguments) throws IOException {
        words = new StringTokenizer(new String(System.in.readAllBytes()));
        StringBuilder output = new StringBuilder();
        for (String name = words.nextToken(); !name.equalsIgnoreCase("END"); name = words.nextToken()) {
            int rows = number(), columns = number();
            State start = new State(number(), number(), number(), number(), null);
            int[][] maze = new int[12][12];
            for (int row = 1; row <= rows; row++)
                for (int column = 1; column <= columns; column++) maze[row][column] = number();
            State end = search(maze, start);
            output.append(name);
            if (end == null) output.append("\n  No Solution Possible");
            else appendRoute(output, end);
            output.append('\n');
        }
        System.out.print(output);
    }
}
