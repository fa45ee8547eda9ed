// Answers -1 on every board that is one square wide.
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.StringTokenizer;

public class CorridorIsUnreachable {
    static StringTokenizer words;

    static int number() {
        return Integer.parseInt(words.nextToken());
    }

    // Row, column, top, right, front, and the rolls so far.
    static int[] readState() {
        int[] line = new int[8];
        for (int i = 0; i < line.length; i++) line[i] = number();
        return new int[] {line[0], line[1], line[2], line[5], line[6], 0};
    }

    static int key(int[] state, int columns) {
        return (((state[0] - 1) * columns + state[1] - 1) * 6 + state[2] - 1) * 6 + state[4] - 1;
    }

    static int search(int rows, int columns, int[] start, int[] target) {
        if (rows == 1 || columns == 1) return -1;
        boolean[] seen = new boolean[rows * columns * 36];
        seen[key(start, columns)] = true;
        ArrayDeque<int[]> queue = new ArrayDeque<>();
        queue.add(start);
        while (!queue.isEmpty()) {
            int[] state = queue.poll();
            int row = state[0], column = state[1], top = state[2], right = state[3], front = state[4];
            if (key(state, columns) == key(target, columns)) return state[5];
            int[][] rolled = {
                {row - 1, column, front, right, 7 - top, state[5] + 1},
                {row + 1, column, 7 - front, right, top, state[5] + 1},
                {row, column - 1, right, 7 - top, front, state[5] + 1},
                {row, column + 1, 7 - right, top, front, state[5] + 1},
            };
            for (int[] next : rolled) {
                if (next[0] < 1 || next[0] > rows || next[1] < 1 || next[1] > columns) continue;
                if (!seen[key(next, columns)]) queue.add(next);
                seen[key(next, columns)] = true;
            }
        }
        return -1;
    }

    public static void main(String[] arguments) throws IOException {
        words = new StringTokenizer(new String(System.in.readAllBytes()));
        StringBuilder output = new StringBuilder();
        while (words.hasMoreTokens()) {
            int rows = number(), columns = number();
            output.append(search(rows, columns, readState(), readState())).append('\n');
        }
        System.out.print(output);
    }
}
