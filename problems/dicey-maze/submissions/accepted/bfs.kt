// Breadth-first search over (row, column, top, front).
import java.util.StringTokenizer

// The four side faces around each top face, each followed by the one to its right.
val RINGS = arrayOf("", "23542", "14631", "12651", "15621", "13641", "24532")

class State(val row: Int, val column: Int, val top: Int, val front: Int, val parent: State?) {
    fun rolls(): Array<State> {
        val right = RINGS[top][RINGS[top].indexOf('0' + front) + 1] - '0'
        return arrayOf(
            State(row - 1, column, front, 7 - top, this),
            State(row, column + 1, 7 - right, front, this),
            State(row + 1, column, 7 - front, top, this),
            State(row, column - 1, right, front, this)
        )
    }
}

fun search(maze: Array<IntArray>, start: State): State? {
    val seen = BooleanArray(12 * 12 * 7 * 7)
    val queue = java.util.ArrayDeque<State>()
    queue.add(start)
    while (true) {
        val state = queue.poll() ?: return null
        for (next in state.rolls()) {
            val tile = maze[next.row][next.column]
            if (tile != -1 && tile != state.top) continue
            if (next.row == start.row && next.column == start.column) return next
            val key = ((next.row * 12 + next.column) * 7 + next.top) * 7 + next.front
            if (!seen[key]) queue.add(next)
            seen[key] = true
        }
    }
}

// Appends the route up to a state, and returns how many squares that is.
fun appendRoute(output: StringBuilder, state: State?): Int {
    if (state == null) return 0
    val before = appendRoute(output, state.parent)
    if (before > 0) output.append(',')
    if (before % 9 == 0) output.append("\n  ")
    output.append('(').append(state.row).append(',').append(state.column).append(')')
    return before + 1
}

fun main() {
    val words = StringTokenizer(System.`in`.bufferedReader().readText())
    fun number() = words.nextToken().toInt()
    val output = StringBuilder()
    while (true) {
        val name = words.nextToken()
        if (name == "END") break
        val rows = number()
        val columns = number()
        val start = State(number(), number(), number(), number(), null)
        val maze = Array(12) { IntArray(12) }
        for (row in 1..rows) for (column in 1..columns) maze[row][column] = number()
        output.append(name)
        if (appendRoute(output, search(maze, start)) == 0) output.append("\n  No Solution Possible")
        output.append('\n')
    }
    print(output)
}
