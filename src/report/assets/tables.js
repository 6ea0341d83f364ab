// Cuts a table that is wider than its card into pieces, one under the other, so that every column
// can be seen and printed. Each piece repeats the names of the rows.
"use strict";

/**
 * The columns that stay together: all of a layer's, or one of the table's own with the text that
 * follows it, such as a number and its unit.
 * @param {HTMLTableElement} table
 * @returns {(cell: HTMLTableCellElement) => string}
 */
function grouping(table) {
  const sample = [...table.tBodies[0].rows[0].cells];
  /** @type {(index: number) => number} */
  const leader = (index) => (index > 0 && sample[index].classList.contains("text") ? leader(index - 1) : index);
  return (cell) => (cell.dataset.layer === undefined ? `column ${leader(cell.cellIndex)}` : `layer ${cell.dataset.layer}`);
}

/**
 * Lets a dotted key wrap after its dots.
 * @param {HTMLElement} cell
 */
function allowBreaks(cell) {
  if (cell.textContent.includes(" ")) return;
  const parts = cell.textContent.split(/(?<=[a-z]\.)(?=[a-z]{2})/);
  cell.replaceChildren(...parts.flatMap((part, index) => (index ? [document.createElement("wbr"), part] : [part])));
}

/**
 * Deals groups of columns, in their order, into pieces that are at most `space` wide.
 * @param {[string, number][]} groups Each with its width.
 * @param {number} space
 */
function deal(groups, space) {
  /** @type {string[][]} */
  const pieces = [];
  let filled = Number.POSITIVE_INFINITY;
  for (const [group, width] of groups) {
    if (filled + width > space) {
      pieces.push([]);
      filled = 0;
    }
    pieces[pieces.length - 1].push(group);
    filled += width;
  }
  return pieces;
}

/**
 * The groups of columns in each piece of a table that is laid out as narrow as it can be.
 * @param {HTMLTableElement} table
 * @param {number} space
 */
function piecesOf(table, space) {
  const groupOf = grouping(table);
  /** @type {Map<string, number>} */
  const widths = new Map();
  for (const cell of table.tBodies[0].rows[0].cells) {
    if (!cell.hidden) widths.set(groupOf(cell), (widths.get(groupOf(cell)) ?? 0) + cell.getBoundingClientRect().width);
  }
  /** @type {(groups: [string, number][]) => number} */
  const total = (groups) => groups.reduce((sum, [, width]) => sum + width, 0);
  // A layer's numbers need the units and limits beside the names, if those leave enough space.
  const own = [...widths].filter(([group]) => group.startsWith("column"));
  const repeated = own.length < widths.size && total(own) < 0.5 * space ? own : own.slice(0, 1);
  const rest = [...widths].slice(repeated.length);
  let left = space - total(repeated);
  // The least width that takes no more pieces makes them about equal.
  const count = deal(rest, left).length;
  while (left > 0 && deal(rest, left - 8).length === count) left -= 8;
  return deal(rest, left).map((piece) => [...repeated.map(([group]) => group), ...piece]);
}

/**
 * @param {HTMLElement} card
 * @returns {() => void} Fits the layers that are shown to the card's present width.
 */
// biome-ignore lint/correctness/noUnusedVariables: page.js calls it.
function tableView(card) {
  const whole = one(card, "table", HTMLTableElement);
  const groupOf = grouping(whole);
  all("td.long:not(:has(*))", whole).forEach(allowBreaks);
  const overflows = () => [...card.children].some((table) => table.clientWidth > card.clientWidth + 1);
  return () => {
    card.classList.remove("tight", "cut", "scrolls");
    if (whole.parentNode !== card) card.replaceChildren(whole);
    if (!overflows()) return;
    // A table that is only a little too wide reads better squeezed than cut.
    card.classList.add("tight");
    if (!overflows()) return;
    const squeezed = piecesOf(whole, card.clientWidth);
    card.classList.remove("tight");
    const spacious = piecesOf(whole, card.clientWidth);
    const isTight = squeezed.length < spacious.length;
    const pieces = (isTight ? squeezed : spacious).map((groups) => {
      const piece = /** @type {HTMLTableElement} */ (whole.cloneNode(true));
      const others = [...piece.rows].flatMap((row) => [...row.cells]).filter((cell) => !groups.includes(groupOf(cell)));
      for (const cell of others) cell.remove();
      return piece;
    });
    card.classList.add("cut");
    if (pieces.length > 1) card.replaceChildren(...pieces);
    card.classList.toggle("tight", isTight || overflows());
    // On a phone, even the names and one layer may be too wide.
    card.classList.toggle("scrolls", overflows());
  };
}
