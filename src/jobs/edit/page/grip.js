// Moves hard points in a view, by the pointer and by the keys.

import { ask, select } from "./link.js";
import { state } from "./state.js";

/** @import { Handle, Maybe } from "./types" */
/** @import { View } from "./view.js" */

/** A press this near a handle or an arrow's tip takes it, in pixels. */
const REACH = 10;
/** A press that moves less than this is a click. */
const CLICK = 3;

/** @type {(a: number[], b: number[]) => number} */
const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
/** A left corner's y grows toward the left. @type {(handle: Handle, move: number[]) => number[]} */
const inFile = (handle, [x, y, z]) => [x, handle.is_left ? -y : y, z];

/** @type {(() => void) | null} Gives up the drag that is going on. */
let cancel = null;
addEventListener("keydown", (event) => event.key === "Escape" && cancel?.());

/** The handles near a pixel, the nearest first. @type {(view: View, pixel: number[]) => Handle[]} */
function handlesAt(view, pixel) {
  const from = (/** @type {Handle} */ handle) => distance(view.camera.project(handle.at), pixel);
  return view.handles.filter((handle) => from(handle) < REACH).sort((a, b) => from(a) - from(b));
}

/** @type {(view: View, handle: Handle) => void} */
function choose(view, handle) {
  view.isOnLeft = handle.is_left;
  select(handle.key);
  view.redraw();
}

/** Lets a view's points be selected and moved. @param {View} view */
export function addGrip(view) {
  view.svg.addEventListener("pointermove", (event) => {
    const [nearest] = event.buttons ? [] : handlesAt(view, view.pixelOf(event));
    if (nearest?.key === view.hovered?.key) return;
    view.hovered = nearest;
    view.redraw();
  });
  view.svg.addEventListener("pointerdown", (press) => {
    const [pixel, chosen] = [view.pixelOf(press), view.chosen()];
    const arrow = chosen && view.arrows(view.camera.project(chosen.at)).find(({ tip }) => distance(tip, pixel) < REACH);
    const near = handlesAt(view, pixel);
    if (press.button !== 0 || !(arrow || near.length)) {
      view.steer(press);
    } else if (arrow) {
      drag(view, press, chosen, [arrow.axis]);
    } else if (chosen && near.includes(chosen)) {
      // Points may hide each other. The selected one is dragged, and a click goes on to the next.
      drag(view, press, chosen, view.camera.axes().slice(0, 2), () => choose(view, near[(near.indexOf(chosen) + 1) % near.length]));
    } else {
      choose(view, near[0]);
      drag(view, press, near[0], view.camera.axes().slice(0, 2));
    }
  });
  view.svg.addEventListener("keydown", (event) => nudge(view, event));
}

/**
 * Drags a point along one axis, or in the plane of two. Shift keeps it to one, and Alt slows it tenfold.
 * @param {View} view
 * @param {PointerEvent} press
 * @param {Handle} handle
 * @param {number[]} axes
 * @param {() => void} [clicked]
 */
function drag(view, press, handle, axes, clicked) {
  const { key } = handle;
  const start = state.frame.points[state.sheet.points.findIndex((point) => point.key === key)];
  /** @type {Maybe[] | null} */
  let to = null;
  let isOver = false;
  const send = async () => {
    const { reply } = await ask({ request: "drag", key, to }, { stream: "drag" });
    // With held targets, the fit goes on while the pointer rests.
    if (reply && !reply.frame.is_settled && !isOver) send();
  };
  /** @type {(request: object | null) => Promise<void>} */
  const end = async (request) => {
    if (isOver) return;
    isOver = true;
    cancel = null;
    state.isDragging = false;
    if (!to) return clicked?.();
    if (!request || (await ask(request)).refusal) ask({ request: "show" });
  };
  cancel = () => end(null);
  state.isDragging = true;
  const moved = (/** @type {number[]} */ pixels, /** @type {PointerEvent} */ event) => {
    if (isOver || (!to && Math.hypot(...pixels) < CLICK)) return;
    const move = inFile(handle, view.camera.unproject(pixels, axes));
    const longest = axes.reduce((a, b) => (Math.abs(move[a]) >= Math.abs(move[b]) ? a : b));
    const [share, stepsInMm] = event.altKey ? [0.1, 100] : [1, 10];
    const place = (/** @type {number} */ axis) => Math.round((start[axis] + share * move[axis]) * stepsInMm) / stepsInMm;
    to = [0, 1, 2].map((axis) => ((event.shiftKey ? axis === longest : axes.includes(axis)) ? place(axis) : null));
    send();
  };
  view.follow(press, moved, () => end({ request: "drop", key, to }));
}

/** The step of a key: 1 mm, or 10 with Shift, or 0.1 with Alt. @type {(event: KeyboardEvent) => number} */
export const stepOf = (event) => (event.shiftKey ? 10 : event.altKey ? 0.1 : 1);

/** The arrow keys move the selected point as they point, and Page Up and Down along the third axis. @type {(view: View, event: KeyboardEvent) => void} */
function nudge(view, event) {
  const [handle, { camera }] = [view.chosen(), view];
  const [across, upward, third] = camera.axes();
  const [right, up] = [Math.sign(camera.right[across]), Math.sign(camera.up[upward])];
  /** @type {Record<string, number[] | undefined>} */
  const ways = { ArrowRight: [across, right], ArrowLeft: [across, -right], ArrowUp: [upward, up], ArrowDown: [upward, -up], PageUp: [third, 1], PageDown: [third, -1] };
  const way = ways[event.key];
  if (!handle || !way || state.isDragging) return;
  event.preventDefault();
  const by = inFile(handle, [0, 1, 2].map((axis) => (axis === way[0] ? way[1] * stepOf(event) : 0)));
  ask({ request: "nudge", key: handle.key, by });
}
