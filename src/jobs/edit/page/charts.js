// The panel of charts.

import { button, byId, make, setText } from "./dom.js";
import { ask } from "./link.js";
import { Plot } from "./plot.js";
import { isMet, on, showTab, state } from "./state.js";

/** @import { Chart } from "./types" */
/** @typedef {{ figure: HTMLElement, tag: HTMLElement, plot: Plot }} Card */

/** @type {Map<string, Card>} A card outlives a change of the sheet, so that a drag in it goes on. */
let cards = new Map();

/** @type {(chart: Chart) => string} */
const identity = (chart) => `${chart.id} ${chart.band !== null}`;

/** @type {(chart: Chart) => Card} */
function card(chart) {
  const { id, title, unit, group, input, input_unit, definition } = chart;
  const tag = make("span", { hidden: chart.band === null });
  const editBand = () => {
    showTab("bands");
    document.getElementById(`band ${id}`)?.querySelector("table")?.querySelector("input")?.focus();
  };
  const actions = make(
    "span",
    { className: "on-hover" },
    chart.band !== null && button("Edit band", editBand, { className: "quiet" }),
    chart.takes_band && button("Add band", () => ask({ request: "add_band", id }), { className: "quiet" }),
    chart.band === null && button("✕", () => ask({ request: "watch", id, on: false }), { className: "quiet", ariaLabel: "Take this chart away" }),
  );
  const name = unit ? `${title} (${unit})` : title;
  const caption = make("figcaption", { title: `${name} against ${input} (${input_unit}). ${definition}` }, make("b", {}, name), make("small", {}, `${group} (${input_unit})`), tag);
  const figure = make("figure", {}, caption, actions);
  figure.dataset.id = id;
  return { figure, tag, plot: new Plot(figure, chart) };
}

/** The list of the curves that have no chart yet, by their load cases. */
function offers() {
  const groups = [...new Set(state.sheet.offers.map((offer) => offer.group))].map((label) => {
    const own = state.sheet.offers.filter((offer) => offer.group === label);
    return make("optgroup", { label }, ...own.map(({ id, title }) => make("option", { value: id }, title)));
  });
  const list = make("select", { ariaLabel: "Add a chart", className: "apart" }, make("option", { value: "" }, "Add a chart"), ...groups);
  list.onchange = async () => {
    await ask({ request: "watch", id: list.value, on: true });
    byId("charts").lastElementChild?.scrollIntoView({ block: "nearest" });
  };
  return list;
}

on(["sheet"], () => {
  const { sheet, isDragging } = state;
  const order = [...cards.keys()].join();
  cards = new Map(sheet.charts.map((chart) => [identity(chart), cards.get(identity(chart)) ?? card(chart)]));
  if (order !== [...cards.keys()].join()) byId("charts").replaceChildren(...[...cards.values()].map(({ figure }) => figure));
  [...cards.values()].forEach(({ plot }, index) => {
    const { band } = sheet.charts[index];
    Object.assign(plot, { band: band === null ? null : sheet.bands[band], baseline: sheet.baseline_curves[index], rescales: !isDragging, drawnFor: "" });
  });
  if (isDragging) return;
  const legend = make("span", {}, make("i", { className: "key" }), "Now", make("i", { className: "key before" }), `Baseline: ${sheet.baseline}`);
  byId("chart-bar").replaceChildren(legend, button("Pin", () => ask({ request: "pin" }), { title: "Make the design as it is the baseline" }), offers());
});

on(["frame"], () => {
  [...cards.values()].forEach(({ figure, tag, plot }, index) => {
    plot.show(state.frame.curves[index]);
    const { band } = state.sheet.charts[index];
    if (band === null) return;
    figure.classList.toggle("out", !isMet(band));
    tag.className = isMet(band) ? "tag good" : "tag bad";
    setText(tag, isMet(band) ? "✓" : "✕ out");
  });
});
