// The panel of the linkage: its views, what they show, and the sliders that move it.

import { button, byId, choice, make } from "./dom.js";
import { addGrip } from "./grip.js";
import { ask } from "./link.js";
import { on, state } from "./state.js";
import { View } from "./view.js";

/** @import { Pose } from "./types" */

const NAMES = /** @type {const} */ (["3D", "Front", "Side", "Top"]);
/** Each slider's key in a pose, its name, its unit and its step. */
const SLIDERS = /** @type {const} */ ([["travel_mm", "Travel", "mm", 0.5], ["roll_deg", "Roll", "deg", 0.05], ["rack_mm", "Rack", "mm", 0.5]]);
/** The baseline is drawn by its parts alone. */
const PARTS = ["body", "upright", "rod"];

const views = NAMES.map((name) => new View(byId("views"), name));
views.forEach(addGrip);
let showsLeft = false;
let showsBothAxles = false;
/** The axle that the cameras were fitted to. */
let framedAxle = 0;

function redraw() {
  const { sheet, frame, baselineScene, selected, axle } = state;
  /** @type {(item: { axle: number, is_left: boolean }) => boolean} */
  const shows = (item) => (showsBothAxles || item.axle === axle) && (showsLeft || !item.is_left);
  const baseline = baselineScene?.lines.filter((line) => PARTS.includes(line.kind));
  for (const view of views) {
    view.isFramed &&= showsBothAxles || axle === framedAxle;
    view.show({ scene: frame.scene, baseline, fixtures: sheet.fixtures, free: sheet.free, selected, shows });
  }
  framedAxle = axle;
  axleList.value = showsBothAxles ? "both" : String(axle);
}

function reframe() {
  for (const view of views) view.isFramed = false;
  redraw();
}

/** @type {(name: string) => void} */
function showView(name) {
  for (const view of views) view.svg.toggleAttribute("hidden", name !== "All" && name !== view.name);
  for (const own of viewButtons) own.ariaPressed = String(own.textContent === name);
  byId("views").classList.toggle("all", name === "All");
}

const viewButtons = [...NAMES, "All"].map((name) => button(name, () => showView(name)));
const axleList = choice("Axle", [["0", "Front axle"], ["1", "Rear axle"], ["both", "Both axles"]], "0", (value) => {
  showsBothAxles = value === "both";
  if (!showsBothAxles) state.axle = Number(value);
  reframe();
});
const sideList = choice("Sides", [["right", "Right side"], ["both", "Both sides"]], "right", (value) => {
  showsLeft = value === "both";
  reframe();
});
byId("view-bar").append(...viewButtons, make("span", { className: "apart" }), axleList, sideList);
showView("3D");

/** @type {Pose} */
let pose = { travel_mm: 0, roll_deg: 0, rack_mm: 0 };

/** @type {(change: Partial<Pose>) => void} */
function moveTo(change) {
  pose = { ...pose, ...change };
  showPose();
  ask({ request: "pose", ...pose }, { stream: "pose" });
}

const sliders = SLIDERS.map(([key, name, unit, step]) => {
  const range = make("input", { type: "range", step: String(step), ariaLabel: name });
  const typed = make("input", { ariaLabel: `${name} (${unit})`, autocomplete: "off" });
  range.oninput = () => moveTo({ [key]: range.valueAsNumber });
  typed.onchange = () => moveTo({ [key]: Number(typed.value.replace(",", ".")) || 0 });
  byId("sliders").append(make("div", {}, name, typed, make("small", {}, unit), range));
  return { key, step, range, typed };
});
byId("sliders").append(button("Rest", () => moveTo({ travel_mm: 0, roll_deg: 0, rack_mm: 0 }), { title: "Back to the design position" }));

function showPose() {
  for (const { key, range, typed } of sliders) [range.value, typed.value] = [String(pose[key]), String(pose[key])];
}

on(["sheet"], () => {
  const { sheet } = state;
  axleList.hidden = sheet.axles.length < 2;
  for (const { key, step, range, typed } of sliders) {
    const [min, max] = sheet.pose_limits.map((limit) => String(Number((Math.trunc(limit[key] / step) * step).toFixed(2))));
    Object.assign(range, { min, max, disabled: min === max });
    typed.disabled = range.disabled;
  }
  pose = state.frame.pose;
  showPose();
});
on(["frame", "selection"], redraw);
