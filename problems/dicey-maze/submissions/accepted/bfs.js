// Breadth-first search over (row, column, top, front).
"use strict";

// The four side faces around each top face, each followed by the one to its right.
const RINGS = ["", "23542", "14631", "12651", "15621", "13641", "24532"];

function search(maze, start) {
  const seen = new Uint8Array(12 * 12 * 7 * 7);
  const queue = [start];
  for (const parent of queue) {
    const { row, column, top, front } = parent;
    const right = Number(RINGS[top][RINGS[top].indexOf(front) + 1]);
    for (const next of [
      { row: row - 1, column, top: front, front: 7 - top, parent },
      { row, column: column + 1, top: 7 - right, front, parent },
      { row: row + 1, column, top: 7 - front, front: top, parent },
      { row, column: column - 1, top: right, front, parent },
    ]) {
      const cell = next.row * 12 + next.column;
      if (maze[cell] !== -1 && maze[cell] !== top) continue;
      if (next.row === start.row && next.column === start.column) return next;
      const key = (cell * 7 + next.top) * 7 + next.front;
      if (!seen[key]) queue.push(next);
      seen[key] = 1;
    }
  }
  return null;
}

const words = require("fs").readFileSync(0, "utf8").trim().split(/\s+/);
let position = 0;
const number = () => Number(words[position++]);
const output = [];
while (words[position] !== "END") {
  output.push(words[position++]);
  const rows = number(), columns = number();
  const start = { row: number(), column: number(), top: number(), front: number(), parent: null };
  const maze = new Int8Array(12 * 12);
  for (let row = 1; row <= rows; row++)
    for (let column = 1; column <= columns; column++) maze[row * 12 + column] = number();
  const route = [];
  for (let at = search(maze, start); at; at = at.parent) route.unshift(`(${at.row},${at.column})`);
  if (route.length === 0) output.push("  No Solution Possible");
  for (let i = 0; i < route.length; i += 9)
    output.push("  " + route.slice(i, i + 9).join(",") + (i + 9 < route.length ? "," : ""));
}
console.log(output.join("\n"));
