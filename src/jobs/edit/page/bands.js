// The tab in which bands are typed.

import { button, byId, cell, make, table } from "./dom.js";
import { field, rebuild } from "./fields.js";
import { ask } from "./link.js";
import { inTab, state } from "./state.js";

/** @import { BandView, Chart, Edge, FigureRow } from "./types" */

/** @type {(value: Edge) => string} */
const typed = (value) => [value ?? []].flat().join(", ");

/**
 * The lists of a band must be equally long. So a list of another length is sent with the others
 * as they stand in their fields, and the band changes once all of them agree.
 * @type {(key: string, band: BandView, subject: Chart | FigureRow) => HTMLTableElement}
 */
function fields(key, band, subject) {
  const along = "input_unit" in subject ? subject.input_unit : null;
  const rows = [
    { name: "at", label: "At", value: band.at, unit: along, placeholder: "the whole sweep" },
    { name: "upper", label: "Upper", value: band.upper, unit: subject.unit, placeholder: "none" },
    { name: "lower", label: "Lower", value: band.lower, unit: subject.unit, placeholder: "none" },
    { name: "over", label: "Only over", value: band.over, unit: along, placeholder: "the whole sweep" },
  ].filter(({ unit }) => unit !== null);
  /** @type {() => object} */
  const request = () => {
    const edited = inputs.flatMap((input, index) => (input.value === input.defaultValue ? [] : [{ file: "study", key: `${key}.${rows[index].name}`, text: input.value }]));
    return { request: "type", changes: edited };
  };
  const inputs = rows.map(({ name, value, placeholder }) => field(`study ${key}.${name}`, typed(value), request, { className: "boxed", placeholder }));
  return table([62, 0, 70], rows.map(({ label, unit }, index) => make("tr", {}, cell(label), cell(inputs[index]), cell(unit, "unit"))));
}

/** @type {(band: BandView, subject: Chart | FigureRow) => HTMLElement} */
function form(band, subject) {
  const { key } = band;
  const title = make("h2", {}, "title" in subject ? subject.title : subject.label, " ", "title" in subject && make("small", {}, subject.group));
  const properties = { className: "band-form", id: `band ${subject.id}` };
  if (key === null) return make("div", properties, title, make("small", {}, "This band comes from the study's measured curves or held figures."));
  const must = make("input", { type: "checkbox", name: `${key} must`, checked: band.is_must });
  must.onchange = () => ask({ request: "type", changes: [{ file: "study", key: `${key}.must`, text: must.checked ? "true" : "" }] });
  const remove = button("Remove", () => ask({ request: "remove_band", key }), { className: "quiet" });
  const top = make("div", {}, title, make("label", { title: "It never gives way to another band" }, must, "Must"), remove);
  return make("div", properties, top, fields(key, band, subject));
}

inTab("bands", () => {
  const { bands, charts, figures, files } = state.sheet;
  const forms = [...charts, ...figures].flatMap((subject) => (subject.band === null ? [] : [form(bands[subject.band], subject)]));
  const advice = "To add a band, point at a chart or a figure and choose Add band. Drag a band's edges or corners in its chart.";
  const start = button("Start a study", () => ask({ request: "start_study" }), { className: "primary" });
  const introduction = "A study holds the bands that the design should meet, and says which values a fit may move. A new one has bands around the main figures as they are. ";
  const hasStudy = files.some((file) => file.role === "study");
  rebuild(byId("band-table"), ...forms, hasStudy ? make("p", { className: "hint" }, advice) : make("p", { className: "hint" }, introduction, start));
});
