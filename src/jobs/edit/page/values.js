// The tab of every other value of the files.

import { byId, cell, find, heading, make, table } from "./dom.js";
import { rebuild, sendFrom, valueField } from "./fields.js";
import { ask } from "./link.js";
import { inTab, state } from "./state.js";

/** @import { FileView, ValueRow } from "./types" */

const filter = find("#value-filter", HTMLInputElement);

/** The box that lets a fit move a value. @type {(key: string) => HTMLInputElement} */
function freeBox(key) {
  const box = make("input", { type: "checkbox", name: `${key} free`, ariaLabel: `${key} free`, checked: state.sheet.free.includes(key) });
  box.title = "A fit may move this. Its bounds are among the study's values";
  box.onchange = async () => {
    const { refusal } = await ask(box.checked ? { request: "free", key, within: "" } : { request: "fix", key });
    if (refusal) box.checked = !box.checked;
  };
  return box;
}

/** A value is named by the last part of its key, under a heading with the rest. @type {(key: string) => string[]} */
const split = (key) => [key.slice(0, Math.max(key.lastIndexOf("."), 0)), key.slice(key.lastIndexOf(".") + 1)];

/** @type {(file: string, value: ValueRow) => HTMLTableRowElement} */
function row(file, { key, text, unit, is_default, parameter }) {
  const title = is_default ? `${text}, by default` : text;
  const input = valueField(file, key, text, { className: is_default ? "default" : "", title });
  const name = unit && !key.startsWith("variables.") ? split(key)[1].replace(/_(mm|m|m2|km|N|Nm|Nmm|Ns|deg|kg|kPa|s|g|pct)(_.*)?$/, "") : split(key)[1];
  return make("tr", {}, make("td", { title: key }, name.replaceAll("_", " ")), cell(input), cell(unit, "unit"), cell(parameter && freeBox(parameter)));
}

/** The row in which a key that the file lacks is typed, as it would stand there. @type {(file: string) => HTMLTableRowElement} */
function newKeyRow(file) {
  const input = make("input", { name: `${file} new key`, ariaLabel: `New key of the ${file} file`, className: "boxed", placeholder: "Add: table.key = value" });
  input.onkeydown = (event) => {
    const [key, ...text] = input.value.split("=");
    if (event.key === "Enter" && text.length) sendFrom(input, { request: "type", changes: [{ file, key, text: text.join("=") }] });
  };
  return make("tr", {}, make("td", { colSpan: 4 }, input));
}

/** @type {(file: FileView) => HTMLTableRowElement[]} */
function rowsOf({ role, name, values }) {
  const words = filter.value.toLowerCase().split(/\s+/);
  const found = values.filter(({ key }) => words.every((word) => `${name} ${key}`.toLowerCase().includes(word)));
  const tables = [...new Set(found.map(({ key }) => split(key)[0]))].flatMap((own) => [
    ...(own ? [make("tr", {}, make("td", { colSpan: 4, title: own }, make("b", {}, own)))] : []),
    ...found.filter(({ key }) => split(key)[0] === own).map((value) => row(role, value)),
  ]);
  return [heading(name, "", "", "Free"), ...tables, newKeyRow(role)];
}

const build = () => rebuild(byId("value-table"), table([0, 124, 58, 40], state.sheet.files.flatMap(rowsOf)));
inTab("values", build);
filter.oninput = build;
