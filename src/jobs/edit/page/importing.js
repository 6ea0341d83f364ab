// The screen on which an import is checked and corrected, before any file is written.

import { byId, cell, choice, find, heading, make, present, prose, table } from "./dom.js";
import { command } from "./link.js";
import { View } from "./view.js";

/** @import { ImportView, ListedRow } from "./types" */

const DIRECTIONS = ["forward", "rearward", "left", "right", "up", "down"];
const AUTOMATIC = ["", "from the file"];

const views = /** @type {const} */ (["3D", "Front", "Side", "Top"]).map((name) => new View(byId("import-views"), name));
for (const view of views) view.svg.addEventListener("pointerdown", (press) => view.steer(press));
const nameField = find("#import-name", HTMLInputElement);

/** What the user has chosen. An empty text leaves the matter to the file. */
const fresh = () => ({ units: "", sheet: "", axes: ["", "", ""], names: /** @type {Map<string, string>} */ (new Map()), suspension: 0, point: "" });
let chosen = fresh();
/** @type {string[]} A workbook's sheets, which a preview of one of them no longer lists. */
let sheets = [];

/** Axes count once all three are chosen, and run along different lines. */
const hasAxes = () => new Set(chosen.axes.map((way) => Math.floor(DIRECTIONS.indexOf(way) / 2))).size === 3 && !chosen.axes.includes("");

const corrections = () => ({
  units: chosen.units || null,
  sheet: chosen.sheet || null,
  axes: hasAxes() ? chosen.axes.join() : null,
  names: [...chosen.names].map(([theirs, ours]) => `${theirs}=${ours}`),
});

/** Makes a correction, and shows what comes of it. @type {(change?: () => unknown) => Promise<void>} */
async function correct(change) {
  change?.();
  const view = (await command({ command: "preview", corrections: corrections() })).import;
  if (!view) return;
  if (!chosen.sheet) sheets = view.sheets;
  nameField.value ||= view.name.replace(/\.[^.]*$/, ".toml");
  byId("names").textContent = `Importing ${view.name}`;
  showControls();
  const rows = view.rows.map((row) => rowOf(view, row));
  const advice = !rows.length && make("p", { className: "hint" }, view.fault ? "No rows of coordinates were found." : "This format names its points itself.");
  byId("rows").replaceChildren(...present([table([84, 0, 62, 62, 62, 140], [heading("Where", "Their name", "x", "y", "z", "Becomes"), ...rows]), advice]));
  showResult(view);
}

export function startImport() {
  [chosen, nameField.value] = [fresh(), ""];
  correct();
}

function showControls() {
  /** @type {(label: string, options: string[], value: string, choose: (value: string) => unknown) => HTMLElement} */
  const control = (label, options, value, choose) =>
    make("label", {}, label, choice(label, [AUTOMATIC, ...options.map((option) => [option])], value, (own) => correct(() => choose(own))));
  const axes = ["x points", "y points", "z points"].map((label, axis) => control(label, DIRECTIONS, chosen.axes[axis], (way) => chosen.axes.splice(axis, 1, way)));
  const controls = [
    control("Units", ["mm", "cm", "m", "in"], chosen.units, (units) => Object.assign(chosen, { units })),
    ...axes,
    sheets.length > 1 && control("Sheet", sheets, chosen.sheet, (sheet) => Object.assign(chosen, { sheet, names: new Map() })),
    chosen.axes.some(Boolean) && !hasAxes() && make("small", {}, "Axes count once all three are chosen, each along its own line."),
  ];
  byId("corrections").replaceChildren(...present(controls));
}

/** @type {(view: ImportView, row: ListedRow) => HTMLTableRowElement} */
function rowOf(view, { place, name, at, point }) {
  const options = [["none", "not used"], ...new Set([...view.points, point ?? "none"])].flatMap((own) => (own === "none" ? [] : [[own].flat()]));
  const list = choice(`${name} becomes`, options, chosen.names.get(name) ?? point ?? "none", (ours) => correct(() => chosen.names.set(name, ours)));
  const row = make("tr", { className: point ? "" : "default" }, cell(place), cell(name, "words"), ...at.map((own) => cell(String(Number(own.toPrecision(6))))), cell(list));
  row.onpointerenter = () => {
    chosen.point = `points.${point}`;
    showPicture(view);
  };
  return row;
}

/** @type {(view: ImportView) => void} */
function showPicture({ suspensions }) {
  const scene = suspensions[chosen.suspension]?.scene ?? { lines: [], handles: [], marks: [], stopped_by: [] };
  for (const view of views) view.show({ scene, selected: chosen.point, shows: (item) => !item.is_left });
}

/** @type {(view: ImportView) => void} */
function showResult(view) {
  const { suspensions, fault, warnings, has_vehicle } = view;
  if (chosen.suspension >= suspensions.length) chosen.suspension = 0;
  for (const own of views) own.isFramed = false;
  showPicture(view);
  const corners = choice("Suspension", suspensions.map(({ corner }, index) => [String(index), corner]), String(chosen.suspension), (index) => {
    chosen.suspension = Number(index);
    showResult(view);
  });
  const summary = has_vehicle ? "This gives both axles and a vehicle file." : "The right corner, in Jounce's axes: x rearward, y right, z up.";
  byId("import-bar").replaceChildren(...present([suspensions.length > 1 && corners, fault ? "No picture yet." : summary]));
  const { conclusions = [], assumed = [] } = suspensions[chosen.suspension] ?? {};
  const lists = Object.entries({ Warnings: warnings, Concluded: conclusions, "Assumed, to be changed in the editor": assumed }).flatMap(([title, lines]) =>
    lines.length ? [make("h2", {}, title), make("ul", {}, ...lines.map((line) => make("li", {}, ...prose(line.replace(/^[\w.]+ = [^:]+/, "`$&`")))))] : [],
  );
  byId("import-notes").replaceChildren(...present([!!fault && make("p", { className: "fault", role: "alert" }, ...prose(`the file ${fault}.`)), ...lists]));
  find("#accept button", HTMLButtonElement).disabled = fault !== null;
}

find("#accept", HTMLFormElement).onsubmit = (event) => {
  event.preventDefault();
  command({ command: "import", corrections: corrections(), name: nameField.value });
};
