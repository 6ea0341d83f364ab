// The header's buttons and their keys, and the tabs.

import { byId, find, make, setText } from "./dom.js";
import { ask, command, longCommand, post } from "./link.js";
import { on, showTab, state } from "./state.js";

const [undo, redo, save] = ["#undo", "#redo", "#save"].map((id) => find(id, HTMLButtonElement));
const hold = find("#hold", HTMLInputElement);
const exports = find("#export", HTMLSelectElement);
const dialog = find("#product", HTMLDialogElement);

async function fit() {
  if ((await longCommand({ command: "fit" })).refusal) return;
  showTab("designs");
  ask({ request: "preview", choice: 0 });
}

/** Shows a report, or lets the browser save an export. @type {(wanted: string) => Promise<void>} */
async function produce(wanted) {
  const { product } = await longCommand({ command: "make", wanted, axle: state.axle });
  if (!product) return;
  const [href, axle] = [`product/${product}`, state.sheet.axles[state.axle]];
  if (!product.endsWith(".html")) return make("a", { href, download: axle && ["csv", "workbook", "adams"].includes(wanted) ? `${axle}-${product}` : product }).click();
  find("#product-link", HTMLAnchorElement).href = href;
  find("#product iframe", HTMLIFrameElement).src = href;
  dialog.showModal();
}

undo.onclick = () => ask({ request: "undo" });
redo.onclick = () => ask({ request: "redo" });
hold.onchange = () => ask({ request: "hold", on: hold.checked });
save.onclick = () => command({ command: "save" });
byId("fit").onclick = fit;
byId("yield").onclick = () => produce("yield");
byId("loads").onclick = () => produce("loads");
byId("report").onclick = () => produce(state.sheet.axles.length > 1 ? "handling" : "analysis");
byId("stop").onclick = () => post("command", { command: "stop" });
byId("close-product").onclick = () => dialog.close();
exports.onchange = () => {
  produce(exports.value);
  exports.value = "";
};

addEventListener("keydown", (event) => {
  if (state.status?.stage !== "editing" || state.isDragging || dialog.open) return;
  const [key, { target }] = [event.key.toLowerCase(), event];
  const isInField = target instanceof HTMLTextAreaElement || target instanceof HTMLSelectElement || (target instanceof HTMLInputElement && ["text", "search"].includes(target.type));
  // While text is being typed, undo is that text's own.
  const isTyping = target instanceof HTMLTextAreaElement || (target instanceof HTMLInputElement && isInField && target.value !== target.defaultValue);
  if (!event.ctrlKey && !event.metaKey) {
    if (!isInField && key === "h") hold.click();
    if (!isInField && key === "f") fit();
  } else if (key === "s") {
    event.preventDefault();
    // Leaving a field sends what was typed in it.
    if (target instanceof HTMLInputElement) target.blur();
    command({ command: "save" });
  } else if (!isTyping && (key === "z" || key === "y")) {
    event.preventDefault();
    ask({ request: key === "y" || event.shiftKey ? "redo" : "undo" });
  }
});

on(["sheet"], () => {
  const { sheet } = state;
  Object.assign(undo, { disabled: !sheet.undo, title: `Undo ${sheet.undo ?? ""} (Ctrl+Z)` });
  Object.assign(redo, { disabled: !sheet.redo, title: `Redo ${sheet.redo ?? ""} (Ctrl+Y)` });
  hold.checked = sheet.holds;
});

on(["sheet", "status"], () => {
  const { status, sheet } = state;
  if (status?.stage !== "editing" || !sheet.files) return;
  const names = sheet.files.map(({ name }) => (status.unsaved.includes(name) ? `${name} (unsaved)` : name));
  setText(byId("names"), names.join("  ·  "));
  document.title = `${status.unsaved.length ? "• " : ""}${sheet.files[0].name} – Jounce`;
  save.classList.toggle("primary", status.unsaved.length > 0);
  byId("work").hidden = status.work === null;
  setText(find("#work span", HTMLElement), status.work || "Working");
});

const tabs = [...byId("tabs").querySelectorAll("button")];
for (const tab of tabs) tab.onclick = () => showTab(tab.value);
on(["tab"], () => {
  for (const tab of tabs) {
    tab.ariaSelected = String(tab.value === state.tab);
    byId(tab.value).hidden = tab.value !== state.tab;
  }
});
showTab("points");
