// What the page knows, and who hears when it changes.

/** @import { EffectRow, Frame, Refusal, Scene, Sheet, Status } from "./types" */
/** @typedef {"sheet" | "frame" | "selection" | "status" | "tab"} Topic */

export const state = {
  // The editing panels hear of nothing until the first reply has filled in these two.
  sheet: /** @type {Sheet} */ ({}),
  frame: /** @type {Frame} */ ({}),
  /** The revision of that sheet. */
  revision: -1,
  /** @type {Scene | null} */
  baselineScene: null,
  /** @type {Status | null} It is null while the program does not answer. */
  status: null,
  /** @type {Refusal | null} The last one that no field shows. */
  refusal: null,
  /** The key of the selected hard point. */
  selected: "",
  /** @type {EffectRow[]} */
  effects: [],
  /** The index of the axle whose loads and exports are meant. */
  axle: 0,
  tab: "points",
  /** Whether the pointer is dragging a point or a band. */
  isDragging: false,
};

/** @type {Record<Topic, (() => void)[]>} */
const listeners = { sheet: [], frame: [], selection: [], status: [], tab: [] };

/** @type {(topics: Topic[], listener: () => void) => void} */
export function on(topics, listener) {
  for (const topic of topics) listeners[topic].push(listener);
}

/** @type {(topic: Topic) => void} */
export function tell(topic) {
  for (const listener of listeners[topic]) listener();
}

/** @type {(tab: string) => void} */
export function showTab(tab) {
  state.tab = tab;
  tell("tab");
}

/**
 * Builds a tab's contents whenever it is open and the sheet has changed.
 * @type {(tab: string, build: () => void) => void}
 */
export const inTab = (tab, build) => on(["sheet", "tab"], () => state.tab === tab && state.revision >= 0 && build());

/** Whether the band with this index is met in the frame that is shown. @type {(band: number) => boolean} */
export const isMet = (band) => (state.frame.residuals[band] ?? Infinity) <= 1;
