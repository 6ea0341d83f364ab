// Plays a drive back from above, from behind and from the side.
"use strict";

/**
 * @typedef {object} Recording
 * @property {Vector[]} centers Each wheel center at rest, forward, left and up from the body's center, in m.
 * @property {number} radius
 * @property {Record<string, number[]>} channels
 */

/** @param {HTMLElement} node */
// biome-ignore lint/correctness/noUnusedVariables: page.js calls it.
function replayView(node) {
  /** @type {Recording} */
  const { centers, radius, channels } = JSON.parse(node.dataset.replay ?? "");
  const [svg, slider, button] = [one(node, "svg", SVGSVGElement), one(node, "input", HTMLInputElement), one(node, "button", HTMLButtonElement)];
  const [times, wheels] = [channels.time_s, ["fl", "fr", "rl", "rr"]];
  const [road, tire, [body, ...ofWheels]] = [themeColor("baseline"), themeColor("ink"), SERIES_COLORS];
  const [front, rear, halfTrack] = [centers[0][0], centers[2][0], centers[0][1]];
  const meanLoad = wheels.reduce((sum, wheel) => sum + channels[`${wheel}_fz_N`][0], 0) / 4;
  Object.assign(slider, { min: 0, max: times.length - 1, step: 1, value: 0 });

  /** @type {(name: string) => number} */
  const now = (name) => channels[name][slider.valueAsNumber];
  /** @type {(point: Vector, degrees: number) => Vector} */
  const turned = ([x, y], degrees) => {
    const [sin, cos] = [Math.sin((degrees * Math.PI) / 180), Math.cos((degrees * Math.PI) / 180)];
    return [x * cos - y * sin, x * sin + y * cos];
  };
  /** @type {(a: Vector, b: Vector) => Vector} */
  const plus = (a, b) => [a[0] + b[0], a[1] + b[1]];
  /** @type {(left: number, right: number, low: number, high: number) => Vector[]} */
  const box = (left, right, low, high) => [[left, low], [right, low], [right, high], [left, high], [left, low]];
  /** @type {(points: Vector[], color: string, opacity?: number) => void} */
  const stroke = (points, color, opacity = 0) => {
    add(svg, "path", { d: polyline(points), stroke: color, "stroke-width": 2, fill: color, "fill-opacity": opacity });
  };

  // The view follows the car and keeps the first heading to the right. A tire's arrow is its force.
  function drawFromAbove() {
    const [scale, heading, at] = [130 / (front - rear), now("heading_deg"), [now("x_m"), now("y_m")]];
    /** @type {(point: Vector) => Vector} */
    const screen = ([x, y]) => [220 + scale * x, 170 - scale * y];
    const path = times.map((_, frame) => screen([channels.x_m[frame] - at[0], channels.y_m[frame] - at[1]]));
    const nearby = path.filter(([x, y], frame) => x > 0 && x < 440 && Math.abs(y - 170) < 170 && Math.abs(times[frame] - now("time_s")) < 2);
    if (nearby.length > 1) stroke(nearby, road);
    stroke(box(rear - 2 * radius, front + 2 * radius, -0.8 * halfTrack, 0.8 * halfTrack).map((it) => screen(turned(it, heading))), body, 0.12);
    wheels.forEach((wheel, index) => {
      const [center, angle] = [turned(centers[index], heading), heading + (index < 2 ? now("steer_deg") : 0)];
      const force = turned([now(`${wheel}_fx_N`), now(`${wheel}_fy_N`)].map((it) => (it / meanLoad) * 1.5 * halfTrack), angle);
      stroke(box(-radius, radius, -0.3 * radius, 0.3 * radius).map((it) => screen(plus(center, turned(it, angle)))), tire, 0.2);
      stroke([center, plus(center, force)].map(screen), ofWheels[index]);
    });
  }

  /**
   * The view from behind (`axis` 1) or from the right (`axis` 0). The bar under a wheel is its load.
   * @param {number} axis
   * @param {number} ground The road's height on the screen.
   */
  function drawUpright(axis, ground) {
    const [scale, height] = [220 / (front - rear), now("height_mm") / 1000];
    const [sense, lean] = axis ? [-1, -now("roll_deg")] : [1, -now("pitch_deg")];
    /** @type {(point: Vector) => Vector} */
    const screen = (point) => {
      const [x, y] = turned(point, lean);
      return [680 + scale * x, ground - scale * (y + height)];
    };
    const ends = axis ? [-0.8 * halfTrack, 0.8 * halfTrack] : [rear - 2 * radius, front + 2 * radius];
    stroke([[470, ground], [890, ground]], road);
    stroke(box(ends[0], ends[1], centers[0][2] - 0.3 * radius, radius).map(screen), body, 0.12);
    for (const index of axis ? [2, 3] : [1, 3]) {
      const [x, y] = screen([sense * centers[index][axis], centers[index][2] + now(`${wheels[index]}_travel_mm`) / 1000]);
      const [width, size] = [(axis ? 0.3 : 1) * radius * scale, radius * scale];
      add(svg, "rect", { x: x - width, y: y - size, width: 2 * width, height: 2 * size, rx: axis ? 3 : size, fill: tire, "fill-opacity": 0.2, stroke: tire });
      stroke(box(x - 4, x + 4, ground + 3, ground + 3 + (20 * now(`${wheels[index]}_fz_N`)) / meanLoad), ofWheels[index], 1);
    }
  }

  function draw() {
    svg.replaceChildren();
    drawFromAbove();
    drawUpright(1, 110);
    drawUpright(0, 285);
    add(svg, "text", { x: 14, y: 20 }, "From above, with each tire's force");
    add(svg, "text", { x: 470, y: 20 }, "From behind, with each tire's load");
    add(svg, "text", { x: 470, y: 190 }, "From the right");
    one(node, "output", HTMLOutputElement).value = `${now("time_s").toFixed(2)} s, ${now("speed_km_per_h").toFixed(0)} km/h`;
  }

  /** The clock's reading at the drive's time zero, in ms, while it plays. */
  let started = Number.NaN;
  function play() {
    const next = times.findIndex((time) => 1000 * time > performance.now() - started);
    if (!Number.isNaN(started)) slider.valueAsNumber = next < 0 ? times.length - 1 : next;
    if (next < 0) started = Number.NaN;
    else requestAnimationFrame(play);
    button.textContent = next < 0 ? "Play" : "Pause";
    draw();
  }
  button.onclick = () => {
    const from = slider.valueAsNumber === times.length - 1 ? 0 : now("time_s");
    started = Number.isNaN(started) ? performance.now() - 1000 * from : Number.NaN;
    play();
  };
  slider.oninput = () => {
    started = Number.NaN;
    draw();
  };
  draw();
}
