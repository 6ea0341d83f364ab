// The first screen: the examples, and the place to drop a file.

import { button, byId, find } from "./dom.js";
import { startImport } from "./importing.js";
import { command, post } from "./link.js";
import { on, state, tell } from "./state.js";

/** @type {(file: File | undefined) => Promise<void>} */
async function take(file) {
  if (!file) return;
  const { status, refusal } = await post("dropped", new Blob([`${file.name}\n`, file]));
  const wasImporting = state.status?.stage === "importing";
  Object.assign(state, { status, refusal });
  tell("status");
  if (wasImporting && !refusal) startImport();
}

const chooser = find("#drop input", HTMLInputElement);
chooser.onchange = () => take(chooser.files?.[0]);
// Left to itself, the browser would leave the page to show a dropped file.
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  if (!event.dataTransfer?.files.length) return;
  event.preventDefault();
  take(event.dataTransfer.files[0]);
});

on(["status"], () => {
  const examples = state.status?.examples ?? [];
  byId("examples").replaceChildren(...examples.map((name) => button(name, () => command({ command: "example", name }))));
});
