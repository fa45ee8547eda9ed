// Breadth-first search over (row, column, top, right, front).
"use strict";

// Five numbers for each state.
const queue = new Uint8Array(100 * 100 * 24 * 5);
const rolls = new Int16Array(100 * 100 * 36);

function search(rows, columns, start, target) {
  const key = (row, column, top, front) => (((row - 1) * columns + column - 1) * 6 + top - 1) * 6 + front - 1;
  rolls.fill(-1, 0, rows * columns * 36);
  let tail = 0;
  function reach(row, column, top, right, front, count) {
    if (row < 1 || row > rows || column < 1 || column > columns) return;
    if (rolls[key(row, column, top, front)] >= 0) return;
    rolls[key(row, column, top, front)] = count;
    queue[tail++] = row, queue[tail++] = column;
    queue[tail++] = top, queue[tail++] = right, queue[tail++] = front;
  }
  reach(start[0], start[1], start[2], start[5], start[6], 0);
  const goal = key(target[0], target[1], target[2], target[6]);
  for (let head = 0; head < tail && rolls[goal] < 0; ) {
    const row = queue[head++], column = queue[head++];
    const top = queue[head++], right = queue[head++], front = queue[head++];
    const count = rolls[key(row, column, top, front)] + 1;
    reach(row - 1, column, front, right, 7 - top, count);
    reach(row + 1, column, 7 - front, right, top, count);
    reach(row, column - 1, right, 7 - top, front, count);
    reach(row, column + 1, 7 - right, top, front, count);
  }
  return rolls[goal];
}

const numbers = require("fs").readFileSync(0, "utf8").trim().split(/\s+/).map(Number);
const answers = [];
for (let at = 0; at < numbers.length; at += 18) {
  const [start, target] = [numbers.slice(at + 2, at + 10), numbers.slice(at + 10, at + 18)];
  answers.push(search(numbers[at], numbers[at + 1], start, target));
}
console.log(answers.join("\n"));
