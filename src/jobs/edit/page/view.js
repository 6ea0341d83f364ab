// One view of the linkage. It draws a scene, and turns, pans and zooms.

import { ANGLES, Camera } from "./camera.js";
import { draw, drawEach, polyline, set, setText } from "./dom.js";

/** @import { Handle, Line, Scene, Vector } from "./types" */
/**
 * @typedef {object} Picture
 * @property {Scene} scene
 * @property {Line[]} [baseline]
 * @property {Line[]} [fixtures]
 * @property {string} [selected] The key of the selected point.
 * @property {string[]} [free] The keys of the points that a fit may move.
 * @property {(item: { axle: number, is_left: boolean }) => boolean} shows
 */

/** The length of the arrows on the selected point, in pixels. */
export const ARROW = 44;
const AXES = ["x", "y", "z"];

export class View {
  camera = new Camera();
  /** @type {Picture | null} */
  picture = null;
  /** Whether the camera has been fitted to the picture since the view last changed its size. */
  isFramed = false;
  /** @type {Handle[]} */
  handles = [];
  /** @type {Handle | undefined} The handle under the pointer. */
  hovered;
  /** Whether the selected point's arrows are on the left corner. */
  isOnLeft = false;

  /** @param {Element} parent @param {keyof typeof ANGLES} name */
  constructor(parent, name) {
    this.name = name;
    this.svg = set(draw(parent, "svg", "view"), { tabindex: 0, "aria-label": `${name} view` });
    const names = ["fixtures", "baseline", "lines", "marks", "arrows", "handles", "labels"];
    this.layers = Object.fromEntries(names.map((layer) => [layer, draw(this.svg, "g", layer)]));
    this.triad = draw(this.svg, "path", "triad");
    this.camera.turnTo(ANGLES[name]);
    new ResizeObserver(() => this.reset(false)).observe(this.svg);
    this.svg.addEventListener("dblclick", () => this.reset());
    this.svg.addEventListener("contextmenu", (event) => event.preventDefault());
    this.svg.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.camera.zoom(event.deltaY < 0 ? 1.15 : 1 / 1.15, this.pixelOf(event));
      this.redraw();
    });
  }

  /** Fits the picture into the view again. */
  reset(turnsBack = true) {
    if (turnsBack) this.camera.turnTo(ANGLES[this.name]);
    this.camera.size = [this.svg.clientWidth, this.svg.clientHeight];
    this.isFramed = false;
    this.redraw();
  }

  /** @param {MouseEvent} event */
  pixelOf(event) {
    const { left, top } = this.svg.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  /**
   * Follows the pointer from a press until it is let go.
   * @param {PointerEvent} press
   * @param {(by: number[], event: PointerEvent) => void} moved It is given the pixels from the press.
   * @param {() => void} [released]
   */
  follow(press, moved, released) {
    this.svg.setPointerCapture(press.pointerId);
    this.svg.onpointermove = (event) => moved([event.clientX - press.clientX, event.clientY - press.clientY], event);
    this.svg.onlostpointercapture = () => {
      this.svg.onpointermove = null;
      released?.();
    };
  }

  /** The left button turns the 3D view. Any other, or the left with Shift or in a flat view, pans. @param {PointerEvent} press */
  steer(press) {
    const { camera } = this;
    const [{ center, angles }, turns] = [camera, this.name === "3D" && press.button === 0 && !press.shiftKey];
    this.follow(press, ([x, y]) => {
      camera.center = center;
      if (turns) camera.turnTo([angles[0] + 0.4 * x, angles[1] + 0.4 * y]);
      else camera.pan([x, y]);
      this.redraw();
    });
  }

  /** @param {Picture} picture */
  show(picture) {
    this.picture = picture;
    this.redraw();
  }

  /** The handle that carries the arrows. */
  chosen() {
    const own = this.handles.filter((handle) => handle.key === this.picture?.selected);
    return own.find((handle) => handle.is_left === this.isOnLeft) ?? own[0];
  }

  /** Each axis that has an arrow from a pixel, with the pixel at its tip. @param {number[]} from */
  arrows([x, y], length = ARROW) {
    const tips = [0, 1, 2].map((axis) => ({ axis, way: this.camera.along(axis) }));
    return tips.filter(({ way }) => Math.hypot(...way) > 0.25).map(({ axis, way }) => ({ axis, tip: [x + length * way[0], y + length * way[1]] }));
  }

  redraw() {
    const { camera, layers, picture } = this;
    if (!picture || !camera.size[0]) return;
    const { scene, shows, selected } = picture;
    // A center that holds in one view only is left out of the others.
    const holds = (/** @type {{ kind: string }} */ { kind }) => !kind.endsWith("_view") || kind === `${this.name.toLowerCase()}_view`;
    const isShown = (/** @type {Line} */ line) => holds(line) && (shows(line) || (line.kind === "front_view" && shows({ ...line, is_left: false })));
    this.handles = scene.handles.filter(shows);
    if (!this.isFramed && this.handles.length) {
      const tires = scene.lines.filter((line) => line.kind === "tire" && shows(line)).flatMap((line) => line.strokes.flat());
      const centers = scene.marks.filter((mark) => holds(mark) && shows(mark) && mark.name === "roll center");
      camera.frame([...tires, ...[...this.handles, ...centers].map((item) => item.at)]);
      this.isFramed = true;
    }
    const project = (/** @type {Vector} */ point) => camera.project(point);
    /** @type {(layer: Element, lines: Line[] | undefined) => void} */
    const drawLines = (layer, lines = []) =>
      drawEach(layer, "path", lines.filter(isShown), (node, { kind, name, is_at_fault, strokes }) => {
        const d = strokes.map((stroke) => polyline(stroke.map(project))).join("");
        set(node, { d, "data-name": name, class: `${kind}${is_at_fault ? " at-fault" : ""}${name === selected ? " chosen" : ""}` });
      });
    drawLines(layers.fixtures, picture.fixtures);
    drawLines(layers.baseline, picture.baseline);
    drawLines(layers.lines, scene.lines);

    /** @type {{ text: string, at: number[], style: string }[]} */
    const labels = [{ text: this.name, at: [8, 15], style: "" }];
    drawEach(layers.marks, "path", scene.marks.filter((mark) => holds(mark) && shows(mark)), (node, { kind, name, at }) => {
      const [x, y] = project(at);
      set(node, { class: kind, d: `M${x - 5} ${y}h10m-5 -5v10` });
      labels.push({ text: name, at: [x + 6, y - 5], style: "" });
    });
    const [chosen, radius] = [this.chosen(), Math.min(...camera.size) < 260 ? 2.4 : 3.6];
    drawEach(layers.handles, "circle", this.handles, (node, handle) => {
      const [cx, cy] = project(handle.at).map((pixel) => pixel.toFixed(1));
      const styles = [handle === chosen && "chosen", picture.free?.includes(handle.key) && "free", handle.is_at_fault && "at-fault"];
      set(node, { cx, cy, r: handle === chosen ? radius + 1.4 : radius, class: styles.filter(Boolean).join(" "), "data-key": handle.key });
    });
    const hovered = this.handles.find(({ key, is_left }) => key === this.hovered?.key && is_left === this.hovered.is_left);
    for (const { key, at } of new Set([chosen, hovered].filter((handle) => handle !== undefined))) {
      const [x, y] = project(at);
      // The arrows leave the lower left free, unless the view ends there.
      const hasRoom = x > 100;
      labels.push({ text: key.replace(/.*points\./, ""), at: hasRoom ? [x - 6, y + 17] : [4, y + 36], style: hasRoom ? "name leftward" : "name" });
    }

    /** Arrows along the axes from a pixel, with their letters. @type {(from: number[], length: number) => string} */
    const arrowsFrom = (from, length) => {
      for (const { axis, tip } of this.arrows(from, length + 9)) labels.push({ text: AXES[axis], at: [tip[0] - 3, tip[1] + 4], style: "" });
      return this.arrows(from, length).map(({ tip }) => `${polyline([from, tip])}m-2 -2h4v4h-4z`).join("");
    };
    drawEach(layers.arrows, "path", chosen ? [arrowsFrom(project(chosen.at), ARROW)] : [], (node, d) => set(node, { d }));
    set(this.triad, { d: arrowsFrom([camera.size[0] - 40, 36], 16) });
    drawEach(layers.labels, "text", labels, (node, { text, at, style }) => {
      setText(set(node, { x: at[0].toFixed(0), y: at[1].toFixed(0), class: style }), text);
    });
  }
}
