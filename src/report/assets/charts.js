// Draws the charts with Plotly.
"use strict";

/**
 * What `chart.rs` writes. A missing value is null.
 * @typedef {object} Series
 * @property {"line" | "steps" | "points" | "cloud" | "bars" | "band" | "spread"} kind
 * @property {string} name
 * @property {number | null} layer
 * @property {keyof typeof STROKES} stroke
 * @property {boolean} labeled
 * @property {number[]} x
 * @property {(number | null)[]} y
 * @typedef {{title: string, logarithmic: boolean, range: number[] | null}} Axis
 * @typedef {{x: Axis, y: Axis, series: Series[]}} Plot
 */

/** For each of a series' strokes: a line's width and dashes, a cloud's size of point, and its opacity. */
const STROKES = {
  usual: { width: 2.2, dash: "solid", size: 5, opacity: 1 },
  wide: { width: 5, dash: "solid", size: 8, opacity: 0.55 },
  thin: { width: 1.3, dash: "solid", size: 3, opacity: 1 },
  dotted: { width: 1.3, dash: "2px,2px", size: 3, opacity: 1 },
};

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
function trace({ kind, name, layer: index, stroke, x, y }, _, series) {
  const layer = index === null ? undefined : layers[index];
  const color = layer?.color ?? themeColor("ink");
  const { width, dash, size: pointSize, opacity } = STROKES[stroke];
  const common = {
    x, y, name: plain(name), mode: "lines", visible: layer?.box.checked ?? true,
    hovertemplate: "%{fullData.name}<br>%{x:.6~g}, %{y:.5~g}<extra></extra>",
  };
  if (kind === "band" || kind === "spread") {
    const fillcolor = kind === "band" ? themeColor("band", 0.17) : faded(color, 0.25);
    // A band needs an edge to show through a spread.
    const edge = kind === "band" && series.some((other) => other.kind === "spread") ? 1.2 : 0;
    return { ...common, fill: "toself", fillcolor, line: { width: edge, color: themeColor("band") }, hoveron: "points" };
  }
  if (kind === "bars") return { ...common, type: "bar", marker: { color } };
  if (kind === "cloud") return { ...common, mode: "markers", marker: { color, size: pointSize, opacity: stroke === "thin" ? 1 : 0.6 * opacity } };
  if (kind === "points") {
    const marker = layer ? { color, size: 12, line: { color: themeColor("surface"), width: 1.5 } } : { color: themeColor("muted"), size: 5, opacity: 0.45 };
    return { ...common, mode: "markers", marker };
  }
  const line = {
    color: opacity < 1 ? faded(color, opacity) : color, shape: kind === "steps" ? "hv" : "linear",
    ...(layer?.baseline ? { width: 1.6, dash: "5px,3px" } : { width, dash }),
  };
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
  // In a curve that is traced by a third quantity, x is missing too, and a gap has no place.
  if (!x.every(Number.isFinite)) return shapes;
  y.forEach((value, row) => {
    if (value !== null) return;
    if (y[row - 1] !== null) {
      shapes.push({ type: "rect", layer: "below", yref: "paper", y0: 0, y1: 1, x0: x[row - 1] ?? x[row], fillcolor: themeColor("bad", 0.09), line: { width: 0 } });
    }
    shapes[shapes.length - 1].x1 = x[row + 1] ?? x[row];
  });
  return shapes;
}

/**
 * A series' name, at the middle of the points that it has.
 * @param {Series} series
 */
function label({ name, x, y }) {
  const rows = y.flatMap((value, row) => (value === null ? [] : [row]));
  const middle = rows[Math.floor(rows.length / 2)];
  return rows.length ? [{ text: plain(name), x: x[middle], y: y[middle], showarrow: false, borderpad: 0, bgcolor: themeColor("surface", 0.85) }] : [];
}

/**
 * Left to itself, Plotly labels every digit of a decade, in type that is too small to print.
 * @param {(number | null)[]} values
 */
function logAxis(values) {
  const [low, high] = extent(values.map(Number).filter((value) => value > 0));
  if (high < 5 * low) return {};
  if (high >= 300 * low) return { type: "log", dtick: 1 };
  const lowest = Math.floor(Math.log10(low));
  const tickvals = [-1, 0, 1, 2, 3, 4].flatMap((decade) => [1, 2, 5].map((digit) => Number(`${digit}e${lowest + decade}`)));
  return { type: "log", tickvals, ticktext: tickvals.map(String) };
}

/** @param {HTMLElement} node */
function drawChart(node) {
  /** @type {Plot} */
  const { x, y, series } = JSON.parse(node.dataset.plot ?? "");
  const { fontFamily: family, fontSize } = getComputedStyle(node);
  const size = Number.parseFloat(fontSize);
  /** @type {(axis: Axis, values: (number | null)[]) => object} */
  const axis = ({ title, logarithmic, range }, values) => ({
    title: { text: plain(title), standoff: 5, font: { size } },
    type: "linear", ...(range && { range }), ...(logarithmic && logAxis(values)),
    gridcolor: themeColor("grid"), zerolinecolor: themeColor("baseline", 0.4), exponentformat: "none", automargin: true,
    nticks: 7, ticklabelstandoff: 3,
  });
  const traces = series.map(trace);
  const layout = {
    width: node.clientWidth, height: node.clientHeight, margin: { l: 52, r: 16, t: 8, b: 38 },
    font: { family, size, color: themeColor("muted") },
    xaxis: axis(x, series.flatMap((each) => each.x)), yaxis: axis(y, series.flatMap((each) => each.y)),
    showlegend: false, hovermode: "closest", paper_bgcolor: themeColor("surface", 0), plot_bgcolor: themeColor("surface"),
    // While this stays the same, Plotly keeps the reader's zoom through a redraw.
    uirevision: "kept",
    annotations: series.filter((each, index) => each.labeled && traces[index].visible).flatMap(label),
    shapes: series.filter((each, index) => each.kind === "line" && traces[index].visible).flatMap(gaps),
  };
  if (series.some((each) => each.kind === "bars")) {
    Object.assign(layout.xaxis, { dtick: 1, showgrid: false, zeroline: false });
    // A count of one must stand above the foot of a logarithmic axis.
    const tallest = Math.max(1, ...series.flatMap((each) => each.y).map(Number));
    if (y.logarithmic) Object.assign(layout.yaxis, { type: "log", tickmode: "linear", dtick: 1, range: [-0.3, Math.log10(tallest) + 0.15] });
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

// biome-ignore lint/correctness/noUnusedVariables: page.js calls it.
function redrawCharts() {
  waiting = all("[data-plot]");
  drawWaiting();
}

/** Draws at once the charts that still wait. */
// biome-ignore lint/correctness/noUnusedVariables: page.js calls it.
function finishCharts() {
  waiting.splice(0).forEach(drawChart);
}
