// Parallel coordinates, in which the reader filters a table's designs and picks one.
"use strict";

/**
 * What `chart.rs` writes.
 * @typedef {{title: string, range: number[] | null, values: number[]}} Coordinate
 * @typedef {{key: string, given: number[], variables: (number | null)[]}} VariedValue
 * @typedef {{rows: number[][], values: VariedValue[], file: [string, number | null][]}} PickableDesigns
 * @typedef {{table: string, panels: Coordinate[][], layer_rows: (number | null)[], designs: PickableDesigns}} Parallel
 */

/**
 * A coordinate as it is drawn, in pixels.
 * @typedef {object} DrawnAxis
 * @property {string} title
 * @property {number[]} range The values at its bottom and its top.
 * @property {number} x
 * @property {number[]} y Where each row crosses it.
 * @property {number[] | null} filter The stretch that the reader has dragged along.
 */

/**
 * Lists one design's values under parallel coordinates, and lets the reader save it as a file.
 * @param {HTMLElement} node
 * @param {PickableDesigns} designs
 * @param {number} row
 */
function showDesign(node, { rows, values, file }, row) {
  const body = one(node, ".pick tbody", HTMLTableSectionElement);
  body.replaceChildren();
  for (const { key, given, variables } of values) {
    const numbers = variables.map((variable, axis) => (variable === null ? given[axis] : rows[row][variable]));
    const moved = Math.hypot(...numbers.map((number, axis) => number - given[axis]));
    const line = body.insertRow();
    line.insertCell().textContent = key;
    for (const number of [numbers[0], numbers[1], numbers[2], moved]) {
      const text = number === undefined ? "" : String(Number(number.toPrecision(6))).replace("-", "−");
      Object.assign(line.insertCell(), { className: "number", textContent: text });
    }
  }
  one(node, ".pick button", HTMLButtonElement).onclick = () => {
    const text = file.map(([piece, variable]) => piece + (variable === null ? "" : rows[row][variable])).join("");
    const href = URL.createObjectURL(new Blob([text], { type: "application/toml" }));
    Object.assign(document.createElement("a"), { href, download: `design-${row + 1}.toml` }).click();
  };
}

/**
 * @param {HTMLElement} node
 * @returns {() => void} Draws it at its present width, and marks the rows of the layers that are shown.
 */
// biome-ignore lint/correctness/noUnusedVariables: page.js calls it.
function parallelCoordinates(node) {
  /** @type {Parallel} */
  const { table, panels, layer_rows: layerRows, designs } = JSON.parse(node.dataset.parallel ?? "");
  const choice = one(node, ".pick select", HTMLSelectElement);
  const holder = one(node, ".panels", HTMLElement);
  const [TOP, BOTTOM, LEFT, RIGHT] = [22, 222, 110, 30];
  const rows = panels[0][0].values.map((_, row) => row);
  const axesOfPanels = panels.map((coordinates) => coordinates.map(/** @returns {DrawnAxis} */ ({ title, range, values }) => {
    const [low, high] = range ?? extent(values);
    const y = values.map((value) => BOTTOM - (BOTTOM - TOP) * (high > low ? (value - low) / (high - low) : 0.5));
    return { title, range: [low, high], x: 0, y, filter: null };
  }));
  /** @type {(value: number) => string} */
  const short = (value) => String(Number(value.toPrecision(Math.abs(value) < 100 ? 3 : 5)));
  let width = 0;
  /** @type {ReturnType<typeof drawStrip>[]} */
  let drawn = [];

  /**
   * A panel's axes in as few equal strips as leave space for their numbers.
   * @param {DrawnAxis[]} axes
   */
  function strips(axes) {
    const leastStep = Math.max(35, ...axes.flatMap(({ range }) => range.map((limit) => 6.2 * short(limit).length)));
    const count = Math.ceil(axes.length / Math.max(2, Math.floor((width - LEFT - RIGHT) / leastStep)));
    const length = Math.ceil(axes.length / count);
    return Array.from({ length: count }, (_, strip) => axes.slice(strip * length, (strip + 1) * length)).filter((strip) => strip.length);
  }

  /** @param {DrawnAxis[]} axes */
  function drawStrip(axes) {
    // The names are slanted, so the longest sets the height, and the first must not leave on the left.
    const label = 3.9 * Math.min(45, Math.max(...axes.map(({ title }) => title.length)));
    const svg = /** @type {SVGSVGElement} */ (add(holder, "svg", { viewBox: `0 0 ${width} ${BOTTOM + 42 + label}` }));
    const step = (width - LEFT - RIGHT) / axes.length;
    const first = clamp(4.8 * axes[0].title.length, LEFT + step / 2, width / 2);
    const spacing = (width - RIGHT - step / 2 - first) / Math.max(1, axes.length - 1);
    axes.forEach((axis, index) => {
      axis.x = first + spacing * index;
    });
    /** @type {(row: number) => string} */
    const path = (row) => polyline(axes.map((axis) => [axis.x, axis.y[row]]));
    const group = add(svg, "g", { class: "rows" });
    const lines = rows.map((row) => add(group, "path", { d: path(row) }));
    for (const row of rows) lines[row].onclick = () => pick(row);
    const marked = add(svg, "g");
    const picked = add(svg, "path", { class: "picked" });
    for (const axis of axes) drawAxis(svg, axis);
    return { group, lines, marked, picked, path };
  }

  /**
   * @param {SVGSVGElement} svg
   * @param {DrawnAxis} axis
   */
  function drawAxis(svg, axis) {
    const { x, title, range } = axis;
    add(svg, "path", { class: "axis", d: polyline([[x, TOP], [x, BOTTOM]]) });
    add(svg, "text", { class: "limit", x, y: TOP - 6 }, short(range[1]));
    add(svg, "text", { class: "limit", x, y: BOTTOM + 13 }, short(range[0]));
    add(svg, "text", { "text-anchor": "end", transform: `translate(${x + 3} ${BOTTOM + 26}) rotate(-40)` }, title);
    const brush = add(svg, "rect", { class: "brush", x: x - 6, width: 12 });
    const showFilter = () => {
      const [from, to] = axis.filter ?? [0, 0];
      brush.setAttribute("y", String(from));
      brush.setAttribute("height", String(to - from));
    };
    showFilter();
    const handle = add(svg, "rect", { class: "handle", x: x - 12, y: TOP - 12, width: 24, height: BOTTOM - TOP + 24 });
    onDrag(handle, svg, (start, now) => {
      const [from, to] = extent([start.y, now.y].map((y) => clamp(y, TOP - 4, BOTTOM + 4)));
      axis.filter = to - from > 2 ? [from, to] : null;
      showFilter();
      filter();
    });
  }

  function filter() {
    const active = axesOfPanels.flat().flatMap(({ y, filter }) => (filter ? [{ y, filter }] : []));
    const passes = rows.map((row) => active.every(({ y, filter: [from, to] }) => from <= y[row] && y[row] <= to));
    const kept = rows.filter((row) => passes[row]);
    for (const { group, lines } of drawn) {
      group.setAttribute("stroke-opacity", String(clamp(2 / Math.sqrt(kept.length), 0.05, 0.5)));
      for (const row of rows) lines[row].classList.toggle("out", !passes[row]);
    }
    const ids = kept.slice(0, 12).map((row) => row + 1).join(", ") + (kept.length > 12 ? ", …" : "");
    one(node, "output", HTMLOutputElement).value = active.length
      ? `${kept.length} of the ${rows.length} designs in ${table}${kept.length ? `, with the id ${ids}` : ""}`
      : `All ${rows.length} designs in ${table}`;
    const before = Number(choice.value) - 1;
    choice.replaceChildren(...kept.map((row) => new Option(String(row + 1))));
    pick(kept.includes(before) ? before : kept[0]);
  }

  /** @param {number | undefined} row There is none if the filters leave no design. */
  function pick(row) {
    one(node, ".pick", HTMLElement).hidden = row === undefined;
    for (const { picked, path } of drawn) picked.setAttribute("d", row === undefined ? "" : path(row));
    if (row === undefined) return;
    choice.value = String(row + 1);
    showDesign(node, designs, row);
  }

  choice.onchange = () => pick(Number(choice.value) - 1);
  return () => {
    if (holder.clientWidth !== width) {
      width = holder.clientWidth;
      holder.replaceChildren();
      drawn = axesOfPanels.flatMap(strips).map(drawStrip);
      filter();
    }
    for (const { marked, path } of drawn) {
      marked.replaceChildren();
      for (const { index, color } of shownLayers()) {
        const row = layerRows[index];
        if (row !== null) add(marked, "path", { class: "marked", style: `--color: ${color}`, d: path(row) });
      }
    }
  };
}
