// One chart: a curve against its baseline and its band, whose edges can be dragged.

import { draw, drawEach, polyline, rounded, set, setText } from "./dom.js";
import { ask } from "./link.js";
import { state } from "./state.js";

/** @import { BandView, Chart, Curve, Maybe } from "./types" */
/** @typedef {{ edge: "lower" | "upper", corner: number | null }} Grip An edge, and one of its corners or else all of it. */

/** The room for the axes' numbers, in pixels. */
const MARGIN = { left: 40, right: 14, top: 5, bottom: 15 };
/** A press this near an edge or its corner takes it, in pixels. */
const REACH = 7;
/** No rig resolves a smaller change, in any unit, so a chart is never scaled to one. */
const LEAST_RANGE = 0.01;

/** Round numbers within a range: as many as fit, up to `count`, and at least two. @type {(range: number[], count: number) => number[]} */
function ticks([low, high], count) {
  const decade = 10 ** Math.floor(Math.log10(high - low));
  const multiplesOf = (/** @type {number} */ step) => {
    const first = Math.ceil(low / step);
    return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, index) => Number(((first + index) * step).toPrecision(10)));
  };
  const choices = [5, 2, 1, 0.5, 0.2, 0.1].map((factor) => multiplesOf(factor * decade)).filter((own) => own.length >= 2);
  const coarsest = choices[0] ?? [];
  return choices.findLast((own) => own.length <= count) ?? coarsest.filter((_, index) => coarsest.length < 4 || index % 2 === 0);
}

/** @type {(values: Maybe[]) => number[]} */
const known = (values) => values.filter((value) => value !== null);

export class Plot {
  size = [0, 0];
  xRange = [0, 1];
  yRange = [0, 1];
  /** What the axes and the band were last drawn for. */
  drawnFor = "";
  /** @type {Curve} */
  curve = { x: [], y: [] };
  /** @type {Curve | null} */
  baseline = null;
  /** @type {BandView | null} */
  band = null;
  /** Whether the scales are to be fitted anew. Otherwise they only grow, so that a curve is seen to move. */
  rescales = true;

  /** @param {Element} parent @param {Chart} chart */
  constructor(parent, chart) {
    this.chart = chart;
    this.svg = draw(parent, "svg");
    this.paths = Object.fromEntries(["grid", "band", "edges", "before", "curve", "corners"].map((name) => [name, draw(this.svg, "path", name)]));
    this.numbers = draw(this.svg, "g");
    this.readout = set(draw(this.svg, "text", "readout"), { x: MARGIN.left + 4, y: MARGIN.top + 9 });
    new ResizeObserver(() => {
      this.size = [this.svg.clientWidth, this.svg.clientHeight];
      this.show(this.curve);
    }).observe(this.svg);
    this.svg.addEventListener("pointerdown", (press) => this.dragEdge(press));
    this.svg.addEventListener("pointermove", (event) => this.hover(event));
    this.svg.addEventListener("pointerleave", () => setText(this.readout, ""));
  }

  /** @param {number} x @param {number} y */
  pixel(x, y) {
    const [[left, right], [low, high], [width, height]] = [this.xRange, this.yRange, this.size];
    const across = MARGIN.left + ((x - left) / (right - left)) * (width - MARGIN.left - MARGIN.right);
    return [across, MARGIN.top + ((high - y) / (high - low)) * (height - MARGIN.top - MARGIN.bottom)];
  }

  /** A curve's path, with a gap wherever it has no value. @param {Curve | null} curve */
  path(curve) {
    /** @type {number[][][]} */
    const pieces = [[]];
    curve?.y.forEach((y, index) => {
      if (y === null) pieces.push([]);
      else pieces.at(-1)?.push(this.pixel(curve.x[index], y));
    });
    return pieces.map(polyline).join("");
  }

  /** @param {Curve} curve */
  show(curve) {
    this.curve = curve;
    if (!this.size[0]) return;
    this.fitScales();
    const drawnFor = `${this.size} ${this.xRange} ${this.yRange}`;
    if (drawnFor !== this.drawnFor) this.drawBackground();
    this.drawnFor = drawnFor;
    set(this.paths.curve, { d: this.path(curve) });
  }

  fitScales() {
    const outline = this.band?.outline ?? [];
    const xs = [...this.curve.x, ...(this.baseline?.x ?? [])];
    const ys = known([...this.curve.y, ...(this.baseline?.y ?? []), ...outline.flatMap((corner) => corner.slice(1))]);
    if (xs.length > 1) this.xRange = [Math.min(...xs), Math.max(...xs)];
    if (!ys.length) return;
    const [low, high] = [Math.min(...ys), Math.max(...ys)];
    const spare = 0.12 * Math.max(high - low, LEAST_RANGE / (this.chart.unit.includes(" per ") ? 100 : 1));
    const [oldLow, oldHigh] = this.rescales ? [Infinity, -Infinity] : this.yRange;
    this.yRange = [low < oldLow ? low - spare : oldLow, high > oldHigh ? high + spare : oldHigh];
    this.rescales = false;
  }

  /** Draws the axes, the band and the baseline. */
  drawBackground() {
    const [[left, right], [low, high], { paths }] = [this.xRange, this.yRange, this];
    const labelWidth = Math.max(-left, right) >= 1000 ? 50 : 34;
    const [across, upward] = [ticks(this.xRange, this.size[0] / labelWidth), ticks(this.yRange, this.size[1] / 17)];
    const lines = [...across.map((x) => [this.pixel(x, low), this.pixel(x, high)]), ...upward.map((y) => [this.pixel(left, y), this.pixel(right, y)])];
    set(paths.grid, { d: lines.map(polyline).join("") });
    const numbers = [
      ...across.map((value) => ({ value, x: this.pixel(value, low)[0], y: this.size[1] - 4, anchor: "middle" })),
      ...upward.map((value) => ({ value, x: MARGIN.left - 3, y: this.pixel(left, value)[1] + 3, anchor: "end" })),
    ];
    drawEach(this.numbers, "text", numbers, (node, { value, x, y, anchor }) => {
      setText(set(node, { x, y, "text-anchor": anchor }), String(value).replace("-", "−"));
    });
    // A band with one edge reaches to the end of the chart on its other side.
    const outline = this.band?.outline ?? [];
    const [lower, upper] = [low, high].map((end, side) => outline.map((corner) => this.pixel(corner[0] ?? 0, corner[side + 1] ?? end)));
    set(paths.band, { d: polyline([...lower, ...upper.toReversed()]) });
    set(paths.edges, { d: [lower, upper].filter((_, side) => outline[0]?.[side + 1] !== null).map(polyline).join("") });
    set(paths.corners, { d: this.corners().map(({ at: [x, y] }) => `M${x - 2.5} ${y - 2.5}h5v5h-5z`).join("") });
    set(paths.before, { d: this.path(this.baseline) });
  }

  /** The corners of the band that can be dragged, with their pixels. */
  corners() {
    const { band } = this;
    return /** @type {const} */ (["lower", "upper"]).flatMap((edge) => {
      const values = band?.key && band[edge];
      return Array.isArray(values) ? values.map((y, corner) => ({ edge, corner, at: this.pixel(band?.at[corner] ?? 0, y) })) : [];
    });
  }

  /** @param {PointerEvent} event */
  pointer(event) {
    const { left, top } = this.svg.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  /** What a press at a pixel would take. @param {number[]} pixel @returns {Grip | undefined} */
  gripAt([x, y]) {
    const from = (/** @type {{ at: number[] }} */ { at }) => Math.hypot(at[0] - x, at[1] - y);
    const [corner] = this.corners().filter((own) => from(own) < REACH).sort((a, b) => from(a) - from(b));
    if (corner || !this.band?.key) return corner;
    const places = this.band.outline.flatMap(([at, ...limits]) =>
      limits.flatMap((limit, side) => (limit === null ? [] : [{ side, at: this.pixel(at ?? 0, limit) }])),
    );
    const [nearest] = places.sort((a, b) => from(a) - from(b));
    return from(nearest) < 1.5 * REACH ? { edge: nearest.side ? "upper" : "lower", corner: null } : undefined;
  }

  /** Shows the curve's value nearest the pointer. @param {PointerEvent} event */
  hover(event) {
    const [pixel, { curve, chart }] = [this.pointer(event), this];
    if (event.buttons || !curve.x.length) return;
    this.svg.style.cursor = this.gripAt(pixel) ? "ns-resize" : "";
    const offsets = curve.x.map((x) => Math.abs(this.pixel(x, 0)[0] - pixel[0]));
    const row = offsets.indexOf(Math.min(...offsets));
    setText(this.readout, `${rounded(curve.y[row])} ${chart.unit} at ${Number(curve.x[row].toFixed(2))} ${chart.input_unit}`);
  }

  /** The whole drag is one step to undo. @param {PointerEvent} press */
  dragEdge(press) {
    const [grip, { band }] = [this.gripAt(this.pointer(press)), this];
    if (!grip || !band || press.button !== 0) return;
    const [start, gesture] = [band[grip.edge] ?? 0, Math.floor(Math.random() * 2 ** 31)];
    const perPixel = 1 / (this.pixel(0, 1)[1] - this.pixel(0, 0)[1]);
    const decimals = Math.max(0, Math.ceil(-Math.log10(Math.abs(perPixel))));
    this.svg.setPointerCapture(press.pointerId);
    state.isDragging = true;
    this.svg.onpointermove = (event) => {
      const moved = (/** @type {number} */ value) => Number((value + (event.clientY - press.clientY) * perPixel).toFixed(decimals));
      const edge = Array.isArray(start) ? start.map((value, corner) => ((grip.corner ?? corner) === corner ? moved(value) : value)) : moved(start);
      setText(this.readout, `${grip.edge} edge: ${[edge].flat().join(", ")} ${this.chart.unit}`);
      // An edge that would cross the other is refused, and simply stays where it was.
      const changes = [{ file: "study", key: `${band.key}.${grip.edge}`, text: JSON.stringify(edge) }];
      ask({ request: "type", changes, gesture }, { stream: "band", isMarked: true });
    };
    this.svg.onlostpointercapture = () => {
      this.svg.onpointermove = null;
      state.isDragging = false;
      ask({ request: "show" });
    };
  }
}
