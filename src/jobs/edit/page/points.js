// The table of hard points, and what the selected one moves most.

import { byId, cell, heading, make, rounded, table } from "./dom.js";
import { field, rebuild, sendFrom } from "./fields.js";
import { stepOf } from "./grip.js";
import { ask, select } from "./link.js";
import { inTab, on, state } from "./state.js";

/** @import { PointRow } from "./types" */

const AXES = ["x", "y", "z"];

/** @type {{ row: HTMLTableRowElement, inputs: HTMLInputElement[] }[]} One for each of the sheet's points. */
let rows = [];

/** @type {(value: number) => string} */
const shown = (value) => String(Number(value.toFixed(2)));

/** @type {(key: string, axis: number) => HTMLInputElement} */
function coordinate(key, axis) {
  const request = (/** @type {string} */ text) => ({ request: "paste", key, axis, text });
  const input = field(`${key} ${AXES[axis]}`, "", request);
  input.addEventListener("paste", (event) => {
    const text = event.clipboardData?.getData("text/plain") ?? "";
    if (!/\S[\s;]+\S|,.*,/.test(text)) return;
    event.preventDefault();
    sendFrom(input, request(text));
  });
  input.addEventListener("keydown", (event) => {
    const way = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (!way) return;
    event.preventDefault();
    sendFrom(input, { request: "nudge", key, by: AXES.map((_, own) => (own === axis ? way * stepOf(event) : 0)) });
  });
  return input;
}

/** How far a fit may move a point either way. @type {(point: PointRow) => HTMLInputElement} */
function freedom({ key, bounds }) {
  const halves = (bounds ?? []).map(([lower, upper]) => shown((upper - lower) / 2));
  const text = new Set(halves).size > 1 ? halves.join(" ") : (halves[0] ?? "");
  const request = (/** @type {string} */ within) => (/^\s*0?\s*$/.test(within) ? { request: "fix", key } : { request: "free", key, within });
  const title = `How far a fit may move it either way, in mm: one number, or one each for x, y and z. Now: ${text || "fixed"}`;
  return field(`${key} within`, text, request, { placeholder: "fixed", title });
}

function build() {
  const { points, axles } = state.sheet;
  rows = points.map((point) => {
    const inputs = AXES.map((_, axis) => coordinate(point.key, axis));
    const row = make("tr", { onclick: () => select(point.key) }, cell(point.name), ...inputs.map((input) => cell(input)), cell(freedom(point)));
    row.addEventListener("focusin", () => select(point.key));
    return { row, inputs };
  });
  update();
  const ofAxle = (/** @type {string} */ name, /** @type {number} */ axle) => [
    heading(name ? `${name === "front" ? "Front" : "Rear"} (mm)` : "Point (mm)", ...AXES, "Free ±"),
    ...rows.filter((_, index) => points[index].axle === axle).map(({ row }) => row),
  ];
  rebuild(byId("point-table"), table([0, 66, 62, 62, 52], axles.flatMap(ofAxle)));
}

function update() {
  const { sheet, frame, selected } = state;
  if (state.tab !== "points") return;
  rows.forEach(({ row, inputs }, index) => {
    const { key, baseline } = sheet.points[index];
    row.classList.toggle("selected", key === selected);
    inputs.forEach((input, axis) => {
      const value = frame.points[index][axis];
      const change = value - (baseline?.[axis] ?? value);
      if (input.defaultValue !== shown(value)) {
        const isBeingTyped = input.value !== input.defaultValue;
        input.defaultValue = shown(value);
        if (!isBeingTyped) input.value = input.defaultValue;
      }
      input.classList.toggle("moved", change !== 0);
      input.title = change ? `${change > 0 ? "+" : ""}${shown(change)} mm from the baseline` : "";
    });
  });
}

function showEffects() {
  const point = state.sheet.points.find(({ key }) => key === state.selected);
  const effects = state.effects.map(({ label, unit, per_mm }) => {
    const size = 30 * Math.max(...per_mm.map((rate) => Math.abs(rate ?? 0)));
    return make("tr", {}, cell(label), ...per_mm.map((rate) => cell(rounded(rate, size))), cell(unit, "unit"));
  });
  const help =
    "Drag a point in a view, or by one of its arrows. Shift keeps to one axis, Alt is fine, and Esc gives up. " +
    "Arrow keys nudge by 1 mm. You can paste cells from a spreadsheet into this table.";
  const title = make("tr", {}, make("th", { colSpan: 5 }, `What ${point?.name} moves most`));
  const shownRows = [title, heading("Per mm of", ...AXES, ""), ...effects];
  byId("effects").replaceChildren(point ? table([0, 60, 60, 60, 56], shownRows) : make("p", { className: "hint" }, help));
  rows.find((_, index) => state.sheet.points[index] === point)?.row.scrollIntoView({ block: "nearest" });
}

inTab("points", () => {
  build();
  showEffects();
});
on(["frame", "selection"], update);
on(["selection"], showEffects);
// A point's effects change with the design.
on(["sheet"], () => {
  if (!state.sheet.points.some(({ key }) => key === state.selected)) state.selected = "";
  if (state.selected && !state.isDragging) ask({ request: "select", key: state.selected }, { stream: "select" });
});
