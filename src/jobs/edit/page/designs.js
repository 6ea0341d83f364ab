// The tab of other designs: a fit's choices, and the snapshots.

import { button, byId, cell, heading, make, rounded, table } from "./dom.js";
import { rebuild } from "./fields.js";
import { ask } from "./link.js";
import { inTab, on, state } from "./state.js";

/** @import { Choice } from "./types" */

/** @type {HTMLTableRowElement[]} */
let choiceRows = [];

/** @type {(choice: Choice, index: number) => HTMLTableRowElement} */
function choiceRow({ roles, bands_met, is_feasible, least_margin, moved_mm }, choice) {
  const name = roles.join(", ") || `choice ${choice + 1}`;
  const margin = is_feasible ? `${Math.round(100 * (least_margin ?? 0))}%` : "infeasible";
  const take = button("Take", () => ask({ request: "take", choice }), { ariaLabel: `Take ${name}` });
  const row = make("tr", { tabIndex: 0 }, cell(name), cell(`${bands_met}/${state.sheet.bands.length}`), cell(margin), cell(rounded(moved_mm, 100)), cell(take));
  row.onfocus = () => ask({ request: "preview", choice }, { stream: "preview" });
  return row;
}

/** @type {(name: string) => HTMLTableRowElement} */
function snapshotRow(name) {
  const action = (/** @type {string} */ label, /** @type {string} */ request, /** @type {string} */ title) =>
    button(label, () => ask({ request, name }), { title, className: "quiet", ariaLabel: `${title}: ${name}` });
  const actions = [action("Compare", "compare", "Make it the baseline"), action("Go back", "restore", "Go back to it"), action("✕", "forget", "Forget it")];
  return make("tr", {}, cell(name, name === state.sheet.baseline ? "moved" : ""), make("td", {}, ...actions));
}

function showPreviewed() {
  choiceRows.forEach((row, index) => {
    row.classList.toggle("selected", index === state.frame.previewed);
  });
}

inTab("designs", () => {
  const { choices, snapshots } = state.sheet;
  choiceRows = choices.map(choiceRow);
  showPreviewed();
  const name = make("input", { name: "snapshot name", ariaLabel: "Snapshot's name", placeholder: "Name" });
  const form = make("form", { className: "bar" }, name, make("button", { type: "submit" }, "Keep a snapshot"));
  form.onsubmit = (event) => {
    event.preventDefault();
    ask({ request: "snapshot", name: name.value });
    name.value = "";
  };
  const advice = choices.length
    ? "Click a choice to see it. Margin is the least room left in any band, and Moved is the points' RMS move in mm."
    : "Fit moves the free values until the bands are met, and lists its choices here.";
  rebuild(
    byId("design-table"),
    table([0, 54, 58, 56, 58], [heading("Fit's choices", "Bands", "Margin", "Moved", ""), ...choiceRows]),
    make("p", { className: "hint" }, advice),
    table([0, 160], [heading("Snapshots", ""), ...snapshots.map(snapshotRow)]),
    form,
  );
});
on(["frame"], showPreviewed);
