// The table of figures, each against its baseline and its band.

import { button, byId, cell, heading, make, rounded, setText, table } from "./dom.js";
import { rebuild, valueField } from "./fields.js";
import { ask } from "./link.js";
import { isMet, on, state } from "./state.js";

/** @import { FigureRow } from "./types" */

/** @type {{ value: HTMLElement, change: HTMLElement, verdict: HTMLElement }[]} One for each of the sheet's figures. */
let cells = [];

/** The cells of a figure's two edges, or of the button that gives it a band. @type {(figure: FigureRow) => HTMLElement[]} */
function bandCells({ id, band }) {
  if (band === null) {
    return [make("td", { colSpan: 2 }, button("Add band", () => ask({ request: "add_band", id }), { className: "quiet on-hover" }))];
  }
  const { key, outline, lower, upper } = state.sheet.bands[band];
  if (key === null) return outline[0].slice(1).map((limit) => cell(rounded(limit)));
  return Object.entries({ lower, upper }).map(([edge, value]) =>
    cell(valueField("study", `${key}.${edge}`, [value ?? ""].flat().join(", "), { name: `figure ${key}.${edge}`, placeholder: "none" })),
  );
}

on(["sheet"], () => {
  const { figures } = state.sheet;
  cells = figures.map(() => ({ value: make("td"), change: make("td", { className: "change" }), verdict: make("td") }));
  const rows = figures.flatMap((figure, index) => {
    const { value, change, verdict } = cells[index];
    const row = make("tr", {}, cell(figure.label), value, cell(figure.unit, "unit"), change, ...bandCells(figure), verdict);
    row.dataset.id = figure.id;
    return figure.group === figures[index - 1]?.group ? [row] : [heading(figure.group, "Now", "", "Change", "Lower", "Upper", ""), row];
  });
  rebuild(byId("figure-table"), table([0, 62, 58, 62, 52, 52, 20], rows));
});

on(["frame"], () => {
  const { sheet, frame } = state;
  cells.forEach(({ value, change, verdict }, index) => {
    const [now, before, { band, usual_size }] = [frame.figures[index], sheet.baseline_figures[index], sheet.figures[index]];
    // The decimals follow the baseline, so that they do not jump during a drag.
    const size = Math.max(Math.abs(before ?? now ?? 0), Math.abs(now ?? 0) / 10, usual_size / 5);
    setText(value, rounded(now, size));
    const difference = now === null || before === null ? "" : rounded(now - before, size);
    setText(change, /[1-9]/.test(difference) ? difference.replace(/^\d/, "+$&") : "");
    if (band === null) return;
    setText(verdict, isMet(band) ? "✓" : "✕");
    verdict.className = value.className = isMet(band) ? "met" : "missed";
  });
});
