// Sorts and filters the scoreboard. Rows are shown in batches, which keeps a large one fast.

const ROWS_AT_FIRST = 200;
/** The view is kept under this key, so that it is the same after a visit to another page. */
const VIEW_KEY = `view of ${location.pathname}`;

/**
 * @template {HTMLElement} T
 * @param {string} selector
 * @param {new () => T} type
 */
function element(selector, type) {
  const found = document.querySelector(selector);
  if (!(found instanceof type)) throw new Error(`the page has no ${selector}`);
  return found;
}

const body = element("#scoreboard tbody", HTMLTableSectionElement);
const headings = [...element("#scoreboard thead tr", HTMLTableRowElement).cells];
const find = element("#find", HTMLInputElement);
const verdict = element("#verdict", HTMLSelectElement);
const more = element("#more", HTMLButtonElement);
const collator = new Intl.Collator(undefined, { numeric: true });

/**
 * Drops letter case, accents and punctuation.
 * @param {string} text
 */
function plain(text) {
  return text.normalize("NFD").replace(/[\p{M}\p{P}´`ʼ]/gu, "").toLowerCase();
}

const byRank = [...body.rows].map((row) => {
  const cells = [...row.cells];
  const texts = cells.map((cell) => (cell.textContent ?? "").trim());
  return {
    row,
    values: cells.map((cell, at) => cell.dataset.value ?? texts[at]),
    verdicts: cells.map((cell) => cell.dataset.verdict),
    words: plain(`${texts[1]} ${row.dataset.ascii ?? ""}`),
  };
});
let sorted = byRank;
let room = ROWS_AT_FIRST;

function show() {
  const wanted = plain(find.value).split(/\s+/);
  const kept = sorted.filter(
    (entry) =>
      wanted.every((word) => entry.words.includes(word)) &&
      (verdict.value === "" || entry.verdicts.includes(verdict.value)),
  );
  const shown = kept.slice(0, room).map((entry) => entry.row);
  for (const row of shown) row.className = "";
  body.replaceChildren(...shown);
  more.hidden = shown.length === kept.length;
  const first = more.hidden ? "" : `, the first ${shown.length} shown`;
  element("#count", HTMLOutputElement).value = `${kept.length} of ${byRank.length}${first}`;
}

/** @param {HTMLTableCellElement} heading */
function nextOrder(heading) {
  const opposite = heading.ariaSort === "ascending" ? "descending" : "ascending";
  return heading.ariaSort ? opposite : (heading.dataset.sort ?? opposite);
}

/**
 * @param {HTMLTableCellElement} heading
 * @param {string} order
 */
function sortBy(heading, order) {
  for (const other of headings) other.ariaSort = other === heading ? order : null;
  const sign = order === "ascending" ? 1 : -1;
  const isNumber = heading.classList.contains("number");
  sorted = [...byRank].sort((first, second) => {
    const [a, b] = [first.values[heading.cellIndex], second.values[heading.cellIndex]];
    // Empty cells come last in either order.
    if (a === "" || b === "") return Number(a === "") - Number(b === "");
    return sign * (isNumber ? Number(a) - Number(b) : collator.compare(a, b));
  });
  show();
}

for (const heading of headings) {
  const button = document.createElement("button");
  button.textContent = (heading.textContent ?? "").trim();
  button.addEventListener("click", () => sortBy(heading, nextOrder(heading)));
  heading.replaceChildren(button);
}
find.addEventListener("input", show);
verdict.addEventListener("change", show);
more.addEventListener("click", () => {
  const firstNew = room;
  room *= 5;
  show();
  body.rows[firstNew].querySelector("a")?.focus();
});
// A printout cannot use "Show more", so it gets every row.
addEventListener("beforeprint", () => {
  room = byRank.length;
  show();
});
addEventListener("pagehide", () => {
  const column = headings.findIndex((heading) => heading.ariaSort);
  const view = { find: find.value, verdict: verdict.value, column, order: headings[column].ariaSort, room, scrollY };
  sessionStorage.setItem(VIEW_KEY, JSON.stringify(view));
});
element("#filters", HTMLDivElement).hidden = false;
show();

// This comes last, because it fails in a browser that forbids storage.
const view = JSON.parse(sessionStorage.getItem(VIEW_KEY) ?? "null");
if (view) {
  find.value = view.find;
  // A later grading may have other verdicts and columns.
  verdict.selectedIndex = Math.max(0, [...verdict.options].findIndex((option) => option.value === view.verdict));
  room = view.room;
  sortBy(headings[view.column] ?? headings[0], view.order);
  if (!location.hash) scrollTo(0, view.scrollY);
}
