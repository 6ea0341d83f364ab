// The tab in which a file's whole text is edited, for what no field reaches.

import { button, byId, choice, make } from "./dom.js";
import { mark } from "./fields.js";
import { ask } from "./link.js";
import { inTab, state } from "./state.js";

const area = make("textarea", { spellcheck: false, ariaLabel: "The file's text" });
const bar = make("div", { className: "bar" });
byId("text").append(bar, area);

/** The file that is shown, and the text that the typing began from. */
let [file, from] = ["", ""];

async function apply() {
  const { refusal } = await ask({ request: "rewrite", file, from, text: area.value }, { isMarked: true });
  if (!refusal) return load();
  mark(area, refusal);
  if (refusal.line === null || refusal.file !== file) return;
  const lines = area.value.split("\n");
  const start = lines.slice(0, refusal.line - 1).reduce((length, line) => length + line.length + 1, 0);
  area.focus();
  area.setSelectionRange(start, start + (lines[refusal.line - 1]?.length ?? 0));
}

/** Shows a file as the editor has it, and drops any typing. */
function load(role = file) {
  const { files } = state.sheet;
  ({ role: file, text: from } = files.find((own) => own.role === role) ?? files[0]);
  if (area.value !== from) area.value = from;
  mark(area, null);
  const list = choice("File", files.map((own) => [own.role, own.name]), file, load);
  const actions = [button("Apply", apply, { className: "apart", title: "Ctrl+Enter" }), button("Discard", () => load())];
  bar.replaceChildren(list, ...actions);
  area.oninput = () => {
    list.disabled = area.value !== from;
    for (const action of actions) action.disabled = area.value === from;
  };
  area.oninput(new InputEvent("input"));
}

area.onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) apply();
};
// Text that is typed and not yet applied is only in the page.
addEventListener("beforeunload", (event) => area.value !== from && event.preventDefault());
inTab("text", () => area.value === from && load());
