// What the page has to say: banners about the files and the program, and the verdict on the design.

import { button, byId, make, present, prose, setText } from "./dom.js";
import { placed } from "./fields.js";
import { ask, command } from "./link.js";
import { isMet, on, state, tell } from "./state.js";

/** @import { Child } from "./dom.js" */

/** @type {(tone: string, words: Child[], ...buttons: HTMLElement[]) => HTMLElement} */
const banner = (tone, words, ...buttons) => make("div", { className: `banner ${tone}`, role: "alert" }, make("span", {}, ...words), ...buttons);

function dismissRefusal() {
  if (!state.refusal) return;
  state.refusal = null;
  tell("status");
}

on(["status"], () => {
  const { status, refusal } = state;
  const resolve = (/** @type {string} */ label, /** @type {string} */ resolution) => button(label, () => command({ command: "resolve", resolution }));
  const conflict = `${status?.conflicting.join(" and ")} changed on disk, and cannot simply be taken. The version that gives way is kept as a snapshot.`;
  const banners = [
    !status && banner("bad", prose("the program has ended. Run `jounce edit` again: your unsaved edits are kept.")),
    !!status?.conflicting.length && banner("warning", [conflict], resolve("Merge my changes into it", "merge"), resolve("Keep mine", "mine"), resolve("Take the disk's", "theirs")),
    !!status?.notice && banner("warning", prose(`${status.notice}.`), button("OK", () => command({ command: "dismiss" }))),
    refusal && banner("bad", placed(refusal), button("OK", dismissRefusal)),
  ];
  byId("banners").replaceChildren(...present(banners));
});
// A refusal stays until something has been changed.
let revision = -1;
on(["sheet"], () => {
  if (revision !== state.revision) dismissRefusal();
  revision = state.revision;
});

/** The names of the bands that the frame misses. */
function missed() {
  const { charts, figures } = state.sheet;
  const named = [...charts.map(({ band, title, group }) => ({ band, name: `${title} (${group.toLowerCase()})` })), ...figures.map(({ band, label }) => ({ band, name: label }))];
  return named.filter(({ band }) => band !== null && !isMet(band)).map(({ name }) => name);
}

/** What the notices were last built from. */
let shown = "";

on(["frame"], () => {
  const { sheet, frame } = state;
  const [out, verdict] = [missed(), byId("verdict")];
  verdict.hidden = !sheet.bands.length;
  verdict.className = out.length || frame.broken.length ? "tag bad" : "tag good";
  const constraints = frame.broken.length ? `, ${frame.broken.length} broken` : "";
  setText(verdict, `${out.length || constraints ? "✕" : "✓"} ${sheet.bands.length - out.length} of ${sheet.bands.length} bands met${constraints}`);
  const notices = [
    ...(sheet.holds && out.length ? [["bad", `${frame.is_settled ? "giving way" : "being fitted"}: ${out.join(", ")}`]] : []),
    ...frame.scene.stopped_by.map((part) => ["bad", `the linkage locks before this pose: \`${part}\` is at the end of its reach`]),
    ...frame.troubles.map((trouble) => ["bad", trouble]),
    ...(frame.broken.length ? [["bad", `broken: ${frame.broken.join("; ")}`]] : []),
    ...sheet.notices.map((notice) => ["warning", notice]),
  ];
  const { previewed } = frame;
  if (shown === `${notices} ${previewed}`) return;
  shown = `${notices} ${previewed}`;
  const actions = [button("Take it", () => ask({ request: "take", choice: previewed }), { className: "primary" }), " ", button("Back to my design", () => ask({ request: "show" }))];
  const preview = previewed !== null && make("p", {}, make("b", {}, "You are looking at one of the fit's choices. "), ...actions);
  byId("notices").replaceChildren(...present([preview, ...notices.map(([tone, text]) => make("p", { className: tone }, ...prose(`${text}.`)))]));
});
