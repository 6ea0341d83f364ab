// Fields that send what is typed in them, and that show a refusal right where it belongs.

import { make, present, prose } from "./dom.js";
import { ask } from "./link.js";

/** @import { Child } from "./dom.js" */
/** @import { Refusal } from "./types" */

/** Taking a focused field off the page makes it blur, which must not send it. */
let isRebuilding = false;

/**
 * A field that sends its text on Enter, or when it is left. Escape puts the old text back.
 * @param {string} name It says what the field is, and finds it again in a rebuilt panel.
 * @param {string} text
 * @param {(text: string) => object} request
 * @param {Partial<HTMLInputElement>} properties
 */
export function field(name, text, request, properties = {}) {
  const input = make("input", { name, ariaLabel: name, defaultValue: text, autocomplete: "off", spellcheck: false, ...properties });
  let sent = text;
  const send = () => {
    if (isRebuilding) return;
    if (input.value === input.defaultValue) mark(input, null);
    else if (input.value !== sent) sendFrom(input, request(input.value));
    sent = input.value;
  };
  input.addEventListener("blur", send);
  input.addEventListener("keydown", (event) => {
    if (event.key === "Escape") input.value = input.defaultValue;
    if (event.key === "Enter" || event.key === "Escape") send();
  });
  return input;
}

/** A field for a key of one of the files. @type {(file: string, key: string, text: string, properties?: Partial<HTMLInputElement>) => HTMLInputElement} */
export const valueField = (file, key, text, properties = {}) =>
  field(`${file} ${key}`, text, (typed) => ({ request: "type", changes: [{ file, key, text: typed }] }), properties);

/**
 * Sends a request that was typed in a field. Once it is taken, the field shows the file's own text.
 * @type {(input: HTMLInputElement, request: object) => Promise<void>}
 */
export async function sendFrom(input, request) {
  const typed = input.value;
  const { refusal } = await ask(request, { isMarked: true });
  const successor = document.getElementsByName(input.name)[0];
  if (!(successor instanceof HTMLInputElement)) return;
  if (refusal) successor.value = typed;
  else if (successor.value === typed) successor.value = successor.defaultValue;
  mark(successor, refusal);
}

/** Shows a refusal under a field's row, or takes that away. @type {(input: HTMLElement, refusal: Refusal | null) => void} */
export function mark(input, refusal) {
  const row = input.closest("tr");
  const next = (row ?? input).nextElementSibling;
  if (next?.classList.contains("fault-row")) next.remove();
  input.ariaInvalid = refusal && "true";
  if (!refusal) return;
  const isOwn = refusal.key !== null && (input.ariaLabel ?? "").includes(refusal.key);
  const words = isOwn ? prose(refusal.message) : placed(refusal);
  const fault = row
    ? make("tr", { className: "fault-row" }, make("td", { className: "fault", colSpan: row.cells.length }, ...words))
    : make("p", { className: "fault-row fault" }, ...words);
  (row ?? input).after(Object.assign(fault, { role: "alert" }));
}

/** A refusal with its key and its line. @type {(refusal: Refusal) => Child[]} */
export const placed = ({ message, key, line }) =>
  key ? [make("code", {}, key), line ? `, line ${line}: ` : ": ", ...prose(` ${message}`)] : prose(line ? `line ${line}: ${message}` : message);

/**
 * Replaces a panel's contents. The field that has the focus keeps it, with any text being typed.
 * @type {(panel: HTMLElement, ...children: Child[]) => void}
 */
export function rebuild(panel, ...children) {
  const [active, { scrollTop }] = [document.activeElement, panel];
  const old = active instanceof HTMLInputElement && panel.contains(active) ? active : null;
  const [start, end] = [old?.selectionStart ?? null, old?.selectionEnd ?? null];
  isRebuilding = true;
  panel.replaceChildren(...present(children));
  isRebuilding = false;
  panel.scrollTop = scrollTop;
  const successor = old && document.getElementsByName(old.name)[0];
  if (!old || !(successor instanceof HTMLInputElement)) return;
  successor.focus({ preventScroll: true });
  if (successor.type === "checkbox") return;
  if (old.value !== old.defaultValue) successor.value = old.value;
  if (start === 0 && end === old.value.length) successor.select();
  else successor.setSelectionRange(start, end);
}
