// Draws a page's charts, parallel coordinates and linkage views from their data attributes.
// Users' text reaches the page only as a text node, or through `plain` on its way to Plotly.
"use strict";

/** @typedef {number[]} Vector A point or a direction: in space in mm, or on the screen in pixels. */

const PALETTE = ["#1663c7", "#d9700a", "#9a3fb5", "#0b8f8a", "#c23a64", "#7a6a12"];
const [INK, MUTED, BASELINE, RULE] = ["#1b2430", "#5d6877", "#737d8b", "#eceff3"];

/** @type {(selector: string, parent?: ParentNode) => HTMLElement[]} */
const all = (selector, parent = document) => [.../** @type {NodeListOf<HTMLElement>} */ (parent.querySelectorAll(selector))];
/** @type {(values: number[]) => number[]} */
const extent = (values) => [Math.min(...values), Math.max(...values)];
/** @type {(value: number, low: number, high: number) => number} */
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
/** @type {(points: Vector[]) => string} */
const polyline = (points) => `M${points.map(([x, y]) => `${x.toFixed(1)} ${y.toFixed(1)}`).join("L")}`;

/**
 * An element that the page's template always has.
 * @template {Element} T
 * @param {ParentNode} parent
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T}
 */
function one(parent, selector, type) {
  const node = parent.querySelector(selector);
  if (!(node instanceof type)) throw new Error(`The page has no ${selector}`);
  return node;
}

/**
 * Appends an SVG element.
 * @param {Element} parent
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 */
function add(parent, tag, attributes = {}, text = "") {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.textContent = text;
  return parent.appendChild(node);
}

/**
 * Calls `moved(start, now)` with points of the SVG's own frame while the pointer is held down.
 * @param {SVGElement} target
 * @param {SVGSVGElement} svg
 * @param {(start: DOMPoint, now: DOMPoint) => void} moved
 */
function onDrag(target, svg, moved) {
  /** @type {(event: PointerEvent) => DOMPoint} */
  const at = (event) => new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM()?.inverse());
  target.onpointerdown = (down) => {
    const start = at(down);
    target.setPointerCapture(down.pointerId);
    target.onpointermove = (event) => moved(start, at(event));
    target.onlostpointercapture = () => {
      target.onpointermove = null;
    };
    moved(start, start);
  };
}

// Layers

/**
 * One of the things that a page compares, with the box that shows or hides it.
 * @typedef {{index: number, name: string, baseline: boolean, color: string, box: HTMLInputElement}} Layer
 */

let colorsTaken = 0;
/** @type {Layer[]} */
const layers = all(".layers label").map((label, index) => {
  const baseline = label.classList.contains("baseline");
  const color = baseline ? BASELINE : PALETTE[colorsTaken++ % PALETTE.length];
  for (const node of [label, ...all(`[data-layer="${index}"]`)]) node.style.setProperty("--color", color);
  return { index, name: label.textContent, baseline, color, box: one(label, "input", HTMLInputElement) };
});
const shownLayers = () => layers.filter((layer) => layer.box.checked);

// Charts

/**
 * What `chart.rs` writes. A missing value is null.
 * @typedef {object} Series
 * @property {"line" | "steps" | "points" | "cloud" | "bars" | "band" | "spread"} kind
 * @property {string} name
 * @property {number | null} layer
 * @property {number[]} x
 * @property {(number | null)[]} y
 * @typedef {{title: string, logarithmic: boolean, range: number[] | null}} Axis
 * @typedef {{x: Axis, y: Axis, series: Series[]}} Plot
 */

/**
 * Plotly reads tags and links in its labels.
 * @type {(text: string) => string}
 */
const plain = (text) => text.replace(/&/g, "&amp;").replace(/</g, "&lt;").replace(/>/g, "&gt;");

/**
 * @param {Series} own
 * @param {number} _
 * @param {Series[]} series All of the chart's series.
 */
function trace({ kind, name, layer: index, x, y }, _, series) {
  const layer = index === null ? undefined : layers[index];
  const color = layer?.color ?? INK;
  const common = {
    x, y, name: plain(name), mode: "lines", visible: layer?.box.checked ?? true,
    hovertemplate: "%{fullData.name}<br>%{x:.6~g}, %{y:.5~g}<extra></extra>",
  };
  if (kind === "band" || kind === "spread") {
    const fillcolor = kind === "band" ? "rgba(52,160,96,.17)" : `${color}40`;
    // A band needs an edge to show through a spread.
    const width = kind === "band" && series.some((other) => other.kind === "spread") ? 1.2 : 0;
    return { ...common, fill: "toself", fillcolor, line: { width, color: "#2c8a52" }, hoveron: "points" };
  }
  if (kind === "bars") return { ...common, type: "bar", marker: { color } };
  if (kind === "cloud") return { ...common, mode: "markers", marker: { color, size: 5, opacity: 0.6 } };
  if (kind === "points") {
    const marker = layer ? { color, size: 12, line: { color: "#fff", width: 1.5 } } : { color: MUTED, size: 5, opacity: 0.45 };
    return { ...common, mode: "markers", marker };
  }
  const line = { color, shape: kind === "steps" ? "hv" : "linear", ...(layer?.baseline ? { width: 1.6, dash: "5px,3px" } : { width: 2.2 }) };
  // A value between two gaps has no line to show it.
  const size = y.map((value, row) => (value !== null && y[row - 1] == null && y[row + 1] == null ? 6 : 0));
  return { ...common, line, ...(size.some(Boolean) && { mode: "lines+markers", marker: { color, size, opacity: 1 } }) };
}

/**
 * A shaded stretch for each run of missing values in a line.
 * @param {Series} series
 */
function gaps({ x, y }) {
  /** @type {Record<string, unknown>[]} */
  const shapes = [];
  y.forEach((value, row) => {
    if (value !== null) return;
    if (y[row - 1] !== null) {
      shapes.push({ type: "rect", layer: "below", yref: "paper", y0: 0, y1: 1, x0: x[row - 1] ?? x[row], fillcolor: "rgba(173,35,35,.09)", line: { width: 0 } });
    }
    shapes[shapes.length - 1].x1 = x[row + 1] ?? x[row];
  });
  return shapes;
}

/**
 * Left to itself, Plotly labels every digit of a decade, and the labels overlap.
 * @param {(number | null)[]} values
 */
function logAxis(values) {
  const [low, high] = extent(values.map(Number).filter((value) => value > 0));
  return high < 5 * low ? {} : { type: "log", dtick: high < 300 * low ? "D2" : 1 };
}

/** @param {HTMLElement} node */
function drawChart(node) {
  /** @type {Plot} */
  const { x, y, series } = JSON.parse(node.dataset.plot ?? "");
  /** @type {(axis: Axis, values: (number | null)[]) => object} */
  const axis = ({ title, logarithmic, range }, values) => ({
    title: { text: plain(title), standoff: 5, font: { size: 11 } },
    type: "linear", ...(range && { range }), ...(logarithmic && logAxis(values)),
    gridcolor: RULE, zerolinecolor: "#c9cfd8", exponentformat: "none", minorloglabels: "complete", automargin: true,
    nticks: 7, ticklabelstandoff: 3,
  });
  const traces = series.map(trace);
  const layout = {
    width: node.clientWidth, height: node.clientHeight, margin: { l: 52, r: 16, t: 8, b: 38 },
    font: { family: getComputedStyle(node).fontFamily, size: 10.5, color: MUTED },
    xaxis: axis(x, series.flatMap((each) => each.x)), yaxis: axis(y, series.flatMap((each) => each.y)),
    showlegend: false, hovermode: "closest", paper_bgcolor: "rgba(0,0,0,0)",
    shapes: series.filter((each, index) => each.kind === "line" && traces[index].visible).flatMap(gaps),
  };
  if (series.some((each) => each.kind === "bars")) {
    Object.assign(layout.xaxis, { dtick: 1, showgrid: false, zeroline: false });
    // A count of one must stand above the foot of a logarithmic axis.
    const tallest = Math.max(1, ...series.flatMap((each) => each.y).map(Number));
    if (y.logarithmic) Object.assign(layout.yaxis, { type: "log", dtick: 1, range: [-0.3, Math.log10(tallest) + 0.15] });
  }
  Plotly.react(node, traces, layout, { displayModeBar: false, showTips: false });
}

/**
 * A page may have a hundred charts. They are drawn one at a time, nearest the window first, so that
 * the page can be read at once; it is `aria-busy` until the last.
 * @type {HTMLElement[]}
 */
let waiting = [];
function drawWaiting() {
  const distances = waiting.map((node) => Math.abs(node.getBoundingClientRect().top));
  waiting.splice(distances.indexOf(Math.min(...distances)), 1).forEach(drawChart);
  document.body.ariaBusy = String(waiting.length > 0);
  if (waiting.length) setTimeout(drawWaiting);
}
addEventListener("beforeprint", () => waiting.splice(0).forEach(drawChart));

// Parallel coordinates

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
 * @returns {() => void} Marks the rows of the layers that are shown.
 */
function parallelCoordinates(node) {
  /** @type {Parallel} */
  const { table, panels, layer_rows: layerRows, designs } = JSON.parse(node.dataset.parallel ?? "");
  const choice = one(node, ".pick select", HTMLSelectElement);
  const [WIDTH, TOP, BOTTOM] = [1234, 22, 222];
  const rows = panels[0][0].values.map((_, row) => row);
  const drawn = panels.map((coordinates) => {
    const label = 3.9 * Math.min(45, Math.max(...coordinates.map(({ title }) => title.length)));
    const svg = /** @type {SVGSVGElement} */ (add(one(node, ".panels", HTMLElement), "svg", { viewBox: `0 0 ${WIDTH} ${BOTTOM + 42 + label}` }));
    const step = (WIDTH - 150) / coordinates.length;
    /** @type {DrawnAxis[]} */
    const axes = coordinates.map(({ title, range, values }, index) => {
      const [low, high] = range ?? extent(values);
      const y = values.map((value) => BOTTOM - (BOTTOM - TOP) * (high > low ? (value - low) / (high - low) : 0.5));
      return { title, range: [low, high], x: 110 + step * (index + 0.5), y, filter: null };
    });
    /** @type {(row: number) => string} */
    const path = (row) => polyline(axes.map((axis) => [axis.x, axis.y[row]]));
    const group = add(svg, "g", { class: "rows" });
    const lines = rows.map((row) => add(group, "path", { d: path(row) }));
    for (const row of rows) lines[row].onclick = () => pick(row);
    const marked = add(svg, "g");
    const picked = add(svg, "path", { class: "picked" });
    for (const axis of axes) drawAxis(svg, axis);
    return { axes, group, lines, marked, picked, path };
  });

  /**
   * @param {SVGSVGElement} svg
   * @param {DrawnAxis} axis
   */
  function drawAxis(svg, axis) {
    const { x, title, range } = axis;
    /** @type {(value: number) => string} */
    const short = (value) => String(Number(value.toPrecision(Math.abs(value) < 100 ? 3 : 5)));
    add(svg, "path", { class: "axis", d: polyline([[x, TOP], [x, BOTTOM]]) });
    add(svg, "text", { class: "limit", x, y: TOP - 6 }, short(range[1]));
    add(svg, "text", { class: "limit", x, y: BOTTOM + 13 }, short(range[0]));
    add(svg, "text", { "text-anchor": "end", transform: `translate(${x + 3} ${BOTTOM + 26}) rotate(-40)` }, title);
    const brush = add(svg, "rect", { class: "brush", x: x - 6, width: 12 });
    const handle = add(svg, "rect", { class: "handle", x: x - 12, y: TOP - 12, width: 24, height: BOTTOM - TOP + 24 });
    onDrag(handle, svg, (start, now) => {
      const [from, to] = extent([start.y, now.y].map((y) => clamp(y, TOP - 4, BOTTOM + 4)));
      axis.filter = to - from > 2 ? [from, to] : null;
      brush.setAttribute("y", String(from));
      brush.setAttribute("height", String(axis.filter ? to - from : 0));
      filter();
    });
  }

  function filter() {
    const active = drawn.flatMap(({ axes }) => axes).flatMap(({ y, filter }) => (filter ? [{ y, filter }] : []));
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
  filter();
  return () => {
    for (const { marked, path } of drawn) {
      marked.replaceChildren();
      for (const { index, color } of shownLayers()) {
        const row = layerRows[index];
        if (row !== null) add(marked, "path", { class: "marked", style: `--color: ${color}`, d: path(row) });
      }
    }
  };
}

// Linkage

/**
 * What `linkage.rs` writes. A list of vectors has one for each pose, of nulls past a lock-up.
 * @typedef {{parts: Record<string, Record<string, Vector[]>>, spin_axis: Vector[], radius: number}} Corner
 * @typedef {{travel: number[], corners: Corner[]}} Linkage
 */

/**
 * @typedef {{right: Vector, up: Vector, scale: number, project: (point: Vector) => Vector}} Camera
 * @typedef {{name: string, x: number, y: number}} NamedPoint
 */

/** @type {(a: Vector, b: Vector) => number} */
const dot = (a, b) => a.reduce((sum, value, axis) => sum + value * b[axis], 0);
/** @type {(point: Vector, direction: Vector, distance: number) => Vector} */
const along = (point, direction, distance) => point.map((value, axis) => value + distance * direction[axis]);
/** @type {(a: Vector, b: Vector) => Vector} */
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
/** @type {(vector: Vector) => Vector} */
const unit = (vector) => vector.map((value) => value / Math.hypot(...vector));

/**
 * The eye's bearing from straight ahead toward the right-hand side, and its height, in degrees.
 * @type {Record<string, number[]>}
 */
const VIEWS = { oblique: [-32, 20], front: [0, 0], side: [90, 0], top: [180, 90] };

/**
 * The outline of points on the screen, by Andrew's monotone chain.
 * @param {Vector[]} points
 */
function hull(points) {
  /** @type {(a: Vector, b: Vector, c: Vector) => number} */
  const turn = (a, b, c) => (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
  /** @type {(sorted: Vector[]) => Vector[]} */
  const half = (sorted) => {
    const chain = [];
    for (const point of sorted) {
      while (chain.length > 1 && turn(chain[chain.length - 2], chain[chain.length - 1], point) <= 0) chain.pop();
      chain.push(point);
    }
    return chain;
  };
  const sorted = points.toSorted((a, b) => a[0] - b[0] || a[1] - b[1]);
  return [...half(sorted), ...half(sorted.toReversed())];
}

/**
 * The wheel's rim, starting at the contact patch.
 * @param {Corner} corner
 * @param {number} pose
 */
function rim({ parts, spin_axis: axes, radius }, pose) {
  const down = unit(along([0, 0, -1], axes[pose], axes[pose][2]));
  const ahead = cross(axes[pose], down);
  return Array.from({ length: 48 }, (_, step) => {
    const angle = (step * Math.PI) / 24;
    return along(along(parts.upright.wheel_center[pose], down, radius * Math.cos(angle)), ahead, radius * Math.sin(angle));
  });
}

/**
 * A helix with straight ends.
 * @param {Vector} from
 * @param {Vector} to
 */
function coil(from, to) {
  const axis = along(to, from, -1);
  const across = unit(cross(axis, Math.abs(axis[0]) < Math.abs(axis[2]) ? [1, 0, 0] : [0, 0, 1]));
  const [other, radius] = [unit(cross(axis, across)), 24];
  const turns = Array.from({ length: 97 }, (_, step) => {
    const [center, angle] = [along(from, axis, 0.14 + (0.72 * step) / 96), (step * Math.PI) / 6];
    return along(along(center, across, radius * Math.cos(angle)), other, radius * Math.sin(angle));
  });
  return [from, along(from, axis, 0.14), ...turns, along(from, axis, 0.86), to];
}

/**
 * @param {HTMLElement} node
 * @returns {() => void} Draws the layers that are shown.
 */
function linkageView(node) {
  /** @type {Linkage} */
  const { travel, corners } = JSON.parse(node.dataset.linkage ?? "");
  const svg = one(node, "svg", SVGSVGElement);
  const slider = one(node, "[type=range]", HTMLInputElement);
  const names = one(node, "[type=checkbox]", HTMLInputElement);
  const { width, height } = svg.viewBox.baseVal;
  /** @type {(corner: Corner, pose: number) => boolean} */
  const reached = (corner, pose) => corner.spin_axis[pose][0] !== null;
  /** @type {(corner: Corner, pose: number) => [string, Vector][]} */
  const pointsOf = (corner, pose) => Object.values(corner.parts).flatMap((part) => Object.entries(part)).map(([name, path]) => [name, path[pose]]);
  // The frame holds every layer in every pose, so that it stands still as they move.
  const cloud = corners.flatMap((corner) => travel.flatMap((_, pose) =>
    reached(corner, pose) ? [...rim(corner, pose), ...pointsOf(corner, pose).map(([, point]) => point)] : []));
  let view = VIEWS.oblique;
  Object.assign(slider, { max: travel.length - 1, value: travel.findIndex((value) => value >= 0) });

  /**
   * A parallel projection with one scale for every axis.
   * @returns {Camera}
   */
  function camera() {
    const [bearing, lift] = view.map((degrees) => (degrees * Math.PI) / 180);
    const right = [-Math.sin(bearing), -Math.cos(bearing), 0];
    const up = cross([-Math.cos(bearing) * Math.cos(lift), Math.sin(bearing) * Math.cos(lift), Math.sin(lift)], right);
    const [[left, far], [low, high]] = [right, up].map((direction) => extent(cloud.map((point) => dot(point, direction))));
    const scale = Math.min((width - 170) / (far - left), (height - 40) / (high - low));
    /** @type {Camera["project"]} */
    const project = (point) => [width / 2 + scale * (dot(point, right) - (left + far) / 2), height / 2 - scale * (dot(point, up) - (low + high) / 2)];
    return { right, up, scale, project };
  }

  /** @param {Camera} camera */
  function drawAxes({ right, up, scale }) {
    const origin = [44, height - 62];
    ["x", "y", "z"].forEach((name, axis) => {
      const direction = [right[axis], -up[axis]];
      if (Math.hypot(...direction) < 0.1) return;
      const [x, y] = along(origin, direction, 34);
      add(svg, "path", { class: "axis", d: polyline([origin, along(origin, direction, 25)]) });
      add(svg, "text", { x: x - 3, y: y + 4 }, name);
    });
    add(svg, "path", { class: "axis scale", d: `M${width - 20} ${height - 16}v5h${-100 * scale}v-5` });
    add(svg, "text", { x: width - 20, y: height - 21, "text-anchor": "end" }, "100 mm");
  }

  /**
   * @param {Layer} layer
   * @param {number} pose
   * @param {Camera["project"]} project
   * @returns {NamedPoint[]}
   */
  function drawCorner({ index, color, baseline }, pose, project) {
    const corner = corners[index];
    const group = add(svg, "g", { class: baseline ? "corner baseline" : "corner", style: `--color: ${color}` });
    const [center, wheel] = [corner.parts.upright.wheel_center[pose], rim(corner, pose)];
    add(group, "path", { class: "wheel", d: `${polyline(wheel.map(project))}Z` });
    add(group, "path", { class: "wheel", d: polyline([center, along(center, corner.spin_axis[pose], corner.radius / 5)].map(project)) });
    for (const [name, part] of Object.entries(corner.parts)) {
      const points = Object.values(part).map((path) => path[pose]);
      const outline = name === "spring" ? coil(points[0], points[1]).map(project) : hull(points.map(project));
      add(add(group, "path", { class: name === "spring" ? name : "part", d: polyline(outline) }), "title", {}, name);
    }
    const points = new Map([...pointsOf(corner, pose), ["contact patch", wheel[0]]]);
    return [...points].map(([name, point]) => {
      const [cx, cy] = project(point);
      const place = point.map((value) => value.toFixed(1)).join(", ");
      add(add(group, "circle", { cx, cy, r: baseline ? 2.5 : 4 }), "title", {}, `${name}: ${place}`);
      return { name, x: cx, y: cy };
    });
  }

  /**
   * Each name takes the first corner of its point that is clear of points and of earlier names.
   * @param {NamedPoint[]} points
   */
  function drawNames(points) {
    const taken = points.map(({ x, y }) => ({ x: x - 4, y: y + 4, length: 8 }));
    for (const { name, x, y } of points) {
      const length = 6 * name.length;
      const places = [-8, 17, -20, 29].flatMap((rise) => [x + 6, x - 6 - length].map((left) => ({ x: left, y: y + rise, length })));
      /** @type {(place: {x: number, y: number, length: number}) => boolean} */
      const clear = (a) => taken.every((b) => Math.abs(a.y - b.y) > 11 || a.x > b.x + b.length || b.x > a.x + a.length);
      const place = places.find(clear) ?? places[0];
      taken.push(place);
      add(svg, "text", place.x > x ? { x: place.x, y: place.y } : { x: x - 6, y: place.y, "text-anchor": "end" }, name);
    }
  }

  function draw() {
    const pose = slider.valueAsNumber;
    svg.replaceChildren();
    one(node, "output", HTMLOutputElement).value = `${travel[pose].toFixed(1).replace("-", "−")} mm`;
    for (const button of node.querySelectorAll("button")) button.ariaPressed = String(VIEWS[button.value] === view);
    const solved = shownLayers().filter(({ index }) => reached(corners[index], pose));
    if (cloud.length) {
      const eye = camera();
      drawAxes(eye);
      const points = solved.map((layer) => drawCorner(layer, pose, eye.project));
      if (names.checked) drawNames(points.at(-1) ?? []);
    }
    shownLayers().filter((layer) => !solved.includes(layer)).forEach(({ name }, line) => {
      const whose = layers.length > 1 ? `${name}: lock-up` : "Lock-up";
      add(svg, "text", { class: "locked", x: 14, y: 20 + 20 * line }, `${whose}; this travel is out of reach.`);
    });
  }

  let grabbed = view;
  onDrag(svg, svg, (start, now) => {
    if (now === start) grabbed = view;
    view = [grabbed[0] + 0.4 * (now.x - start.x), clamp(grabbed[1] + 0.4 * (now.y - start.y), -90, 90)];
    draw();
  });
  for (const button of node.querySelectorAll("button")) {
    button.onclick = () => {
      view = VIEWS[button.value];
      draw();
    };
  }
  slider.oninput = names.onchange = draw;
  return draw;
}

// The page

const views = [...all("[data-parallel]").map(parallelCoordinates), ...all("[data-linkage]").map(linkageView)];

function refresh() {
  for (const node of all("[data-layer]")) node.hidden = !layers[Number(node.dataset.layer)].box.checked;
  for (const draw of views) draw();
  waiting = all("[data-plot]");
  drawWaiting();
}
for (const { box } of layers) box.onchange = refresh;
refresh();
