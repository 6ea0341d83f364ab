// The view in which the reader turns a linkage and moves it through its travel.
"use strict";

/**
 * What `linkage.rs` writes. A list of vectors has one for each pose, of nulls past a lock-up.
 * @typedef {{parts: Record<string, Record<string, Vector[]>>, spin_axis: Vector[], radius: number}} Corner
 * @typedef {{name: string, keeps_in: boolean, lines: Vector[][]}} Region
 * @typedef {{travel: number[], corners: Corner[], regions: Region[], rim: Vector[][]}} Linkage
 */

/**
 * @typedef {{right: Vector, up: Vector, scale: number, project: (point: Vector) => Vector}} Camera
 * @typedef {{name: string, x: number, y: number}} NamedPoint
 */

/** @type {(a: Vector, b: Vector) => number} */
const dot = (a, b) => a.reduce((sum, value, axis) => sum + value * b[axis], 0);
/** @type {(point: Vector, direction: Vector, distance: number) => Vector} */
const along = (point, direction, distance) => point.map((value, axis) => value + distance * direction[axis]);
/** @type {(a: Vector, b: Vector) => Vector} */
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
/** @type {(vector: Vector) => Vector} */
const unit = (vector) => vector.map((value) => value / Math.hypot(...vector));

/**
 * The eye's bearing from straight ahead toward the right-hand side, and its height, in degrees.
 * @type {Record<string, number[]>}
 */
const VIEWS = { oblique: [-32, 20], front: [0, 0], side: [90, 0], top: [180, 90] };

/**
 * The outline of points on the screen, by Andrew's monotone chain.
 * @param {Vector[]} points
 */
function hull(points) {
  /** @type {(a: Vector, b: Vector, c: Vector) => number} */
  const turn = (a, b, c) => (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
  /** @type {(sorted: Vector[]) => Vector[]} */
  const half = (sorted) => {
    const chain = [];
    for (const point of sorted) {
      while (chain.length > 1 && turn(chain[chain.length - 2], chain[chain.length - 1], point) <= 0) chain.pop();
      chain.push(point);
    }
    return chain;
  };
  const sorted = points.toSorted((a, b) => a[0] - b[0] || a[1] - b[1]);
  return [...half(sorted), ...half(sorted.toReversed())];
}

/**
 * Places points that are given from the wheel center: x level, y along the spin axis, and z up.
 * @param {Corner} corner
 * @param {number} pose
 * @returns {(point: Vector) => Vector}
 */
function onWheel({ parts, spin_axis: axes }, pose) {
  const [center, spin] = [parts.upright.wheel_center[pose], axes[pose]];
  const up = unit(along([0, 0, 1], spin, -spin[2]));
  const level = cross(spin, up);
  return ([x, y, z]) => along(along(along(center, level, x), spin, y), up, z);
}

/**
 * The tire's outline, starting at the contact patch.
 * @param {Corner} corner
 * @param {number} pose
 */
function tread(corner, pose) {
  const angles = Array.from({ length: 48 }, (_, step) => (step * Math.PI) / 24);
  return angles.map((angle) => [corner.radius * Math.sin(angle), 0, -corner.radius * Math.cos(angle)]).map(onWheel(corner, pose));
}

/**
 * The regions' points, each brought to within a quarter of the size of a cloud of points from it.
 * A region may be as large as the road, and must not shrink the linkage to a dot.
 * @param {Region[]} regions
 * @param {Vector[]} cloud
 */
function nearCloud(regions, cloud) {
  const spans = [0, 1, 2].map((axis) => extent(cloud.map((point) => point[axis])));
  const reach = Math.max(...spans.map(([low, high]) => high - low)) / 4;
  return regions.flatMap(({ lines }) => lines.flat()).map((point) => point.map((value, axis) => clamp(value, spans[axis][0] - reach, spans[axis][1] + reach)));
}

/**
 * A helix with straight ends.
 * @param {Vector} from
 * @param {Vector} to
 */
function coil(from, to) {
  const axis = along(to, from, -1);
  const across = unit(cross(axis, Math.abs(axis[0]) < Math.abs(axis[2]) ? [1, 0, 0] : [0, 0, 1]));
  const [other, radius] = [unit(cross(axis, across)), 24];
  const turns = Array.from({ length: 97 }, (_, step) => {
    const [center, angle] = [along(from, axis, 0.14 + (0.72 * step) / 96), (step * Math.PI) / 6];
    return along(along(center, across, radius * Math.cos(angle)), other, radius * Math.sin(angle));
  });
  return [from, along(from, axis, 0.14), ...turns, along(from, axis, 0.86), to];
}

/**
 * @param {HTMLElement} node
 * @returns {() => void} Draws the layers that are shown, at its present size.
 */
// biome-ignore lint/correctness/noUnusedVariables: page.js calls it.
function linkageView(node) {
  /** @type {Linkage} */
  const { travel, corners, regions, rim } = JSON.parse(node.dataset.linkage ?? "");
  const svg = one(node, "svg", SVGSVGElement);
  const slider = one(node, "[type=range]", HTMLInputElement);
  const [names, packaging] = ["names", "packaging"].map((name) => one(node, `[name=${name}]`, HTMLInputElement));
  if (regions.length || rim.length) packaging.parentElement?.removeAttribute("hidden");
  let [width, height] = [0, 0];
  /** @type {(corner: Corner, pose: number) => boolean} */
  const reached = (corner, pose) => corner.spin_axis[pose][0] !== null;
  /** @type {(corner: Corner, pose: number) => [string, Vector][]} */
  const pointsOf = (corner, pose) => Object.values(corner.parts).flatMap((part) => Object.entries(part)).map(([name, path]) => [name, path[pose]]);
  const atRest = travel.findIndex((value) => value >= 0);
  // The frame holds every layer in every pose, so that it stands still as they move.
  const cloud = corners.flatMap((corner) => travel.flatMap((_, pose) =>
    reached(corner, pose) ? [...tread(corner, pose), ...pointsOf(corner, pose).map(([, point]) => point)] : []));
  const rimAtRest = corners.flatMap((corner) => (reached(corner, atRest) ? rim.flat().map(onWheel(corner, atRest)) : []));
  const cloudWithPackaging = cloud.length ? [...cloud, ...rimAtRest, ...nearCloud(regions, cloud)] : [];
  let view = VIEWS.oblique;
  Object.assign(slider, { max: travel.length - 1, value: atRest });

  /**
   * A parallel projection with one scale for every axis.
   * @returns {Camera}
   */
  function camera() {
    const [bearing, lift] = view.map((degrees) => (degrees * Math.PI) / 180);
    const right = [-Math.sin(bearing), -Math.cos(bearing), 0];
    const up = cross([-Math.cos(bearing) * Math.cos(lift), Math.sin(bearing) * Math.cos(lift), Math.sin(lift)], right);
    const framed = packaging.checked ? cloudWithPackaging : cloud;
    const [[left, far], [low, high]] = [right, up].map((direction) => extent(framed.map((point) => dot(point, direction))));
    const scale = Math.min((0.8 * width) / (far - left), (height - 40) / (high - low));
    /** @type {Camera["project"]} */
    const project = (point) => [width / 2 + scale * (dot(point, right) - (left + far) / 2), height / 2 - scale * (dot(point, up) - (low + high) / 2)];
    return { right, up, scale, project };
  }

  /** @param {Camera} camera */
  function drawAxes({ right, up, scale }) {
    const origin = [44, height - 62];
    ["x", "y", "z"].forEach((name, axis) => {
      const direction = [right[axis], -up[axis]];
      if (Math.hypot(...direction) < 0.1) return;
      const [x, y] = along(origin, direction, 34);
      add(svg, "path", { class: "axis", d: polyline([origin, along(origin, direction, 25)]) });
      add(svg, "text", { x: x - 3, y: y + 4 }, name);
    });
    add(svg, "path", { class: "axis scale", d: `M${width - 20} ${height - 16}v5h${-100 * scale}v-5` });
    add(svg, "text", { x: width - 20, y: height - 21, "text-anchor": "end" }, "100 mm");
  }

  /**
   * @param {Region} region
   * @param {Camera["project"]} project
   * @returns {NamedPoint[]} Its highest point in view, if it has one.
   */
  function drawRegion({ name, keeps_in: keepsIn, lines }, project) {
    const group = add(svg, "g", { class: `region ${keepsIn ? "good" : "bad"}` });
    const [edges, title] = [lines.map((line) => line.map(project)), `${keepsIn ? "keep in" : "keep out"}: ${name}`];
    add(group, "title", {}, title);
    if (!keepsIn) add(group, "path", { class: "body", d: polyline(hull(edges.flat())) });
    add(group, "path", { class: "edges", d: edges.map(polyline).join("") });
    const inView = edges.flat().filter(([x, y]) => x > 0 && x < width && y > 0 && y < height);
    return inView.toSorted((a, b) => a[1] - b[1]).slice(0, 1).map(([x, y]) => ({ name: title, x, y }));
  }

  /**
   * @param {Layer} layer
   * @param {number} pose
   * @param {Camera["project"]} project
   * @returns {NamedPoint[]}
   */
  function drawCorner({ index, color, baseline }, pose, project) {
    const corner = corners[index];
    const group = add(svg, "g", { class: baseline ? "corner baseline" : "corner", style: `--color: ${color}` });
    const [center, wheel] = [corner.parts.upright.wheel_center[pose], tread(corner, pose)];
    add(group, "path", { class: "wheel", d: `${polyline(wheel.map(project))}Z` });
    add(group, "path", { class: "wheel", d: polyline([center, along(center, corner.spin_axis[pose], corner.radius / 5)].map(project)) });
    if (rim.length && packaging.checked) {
      const edges = rim.map((line) => polyline(line.map(onWheel(corner, pose)).map(project)));
      add(add(group, "path", { class: "rim", d: edges.join("") }), "title", {}, "rim");
    }
    for (const [name, part] of Object.entries(corner.parts)) {
      const points = Object.values(part).map((path) => path[pose]);
      const outline = name === "spring" ? coil(points[0], points[1]).map(project) : hull(points.map(project));
      // A subframe or an axle housing spans most of the view, and is drawn lightly so that the links stand out.
      const kind = `${name} center` in part && points.length > 2 ? "part shared" : "part";
      add(add(group, "path", { class: name === "spring" ? name : kind, d: polyline(outline) }), "title", {}, name);
    }
    const points = new Map([...pointsOf(corner, pose), ["contact patch", wheel[0]]]);
    return [...points].map(([name, point]) => {
      const [cx, cy] = project(point);
      const place = point.map((value) => value.toFixed(1)).join(", ");
      add(add(group, "circle", { cx, cy, r: baseline ? 2.5 : 4 }), "title", {}, `${name}: ${place}`);
      return { name, x: cx, y: cy };
    });
  }

  /**
   * Each name takes the first corner of its point that is in view, and clear of points and of earlier names.
   * @param {NamedPoint[]} points
   */
  function drawNames(points) {
    const taken = points.map(({ x, y }) => ({ x: x - 4, y: y + 4, length: 8 }));
    for (const { name, x, y } of points) {
      const length = 6.3 * name.length;
      const places = [-8, 17, -20, 29, -32, 41].flatMap((rise) => [x + 6, x - 6 - length].map((left) => ({ x: left, y: y + rise, length })));
      /** @type {(place: {x: number, y: number, length: number}) => boolean} */
      const clear = (a) => taken.every((b) => Math.abs(a.y - b.y) > 11 || a.x > b.x + b.length || b.x > a.x + a.length);
      const inView = places.filter((place) => place.x > 0 && place.x + length < width && place.y > 10 && place.y < height);
      const place = inView.find(clear) ?? inView[0] ?? places[0];
      taken.push(place);
      // A name that is a line or more away could be taken for another point's.
      if (Math.abs(place.y - y) > 17) add(svg, "path", { class: "leader", d: polyline([[x, y], [x + (place.x > x ? 5 : -5), place.y - 4]]) });
      add(svg, "text", place.x > x ? { x: place.x, y: place.y } : { x: x - 6, y: place.y, "text-anchor": "end" }, name);
    }
  }

  function draw() {
    const pose = slider.valueAsNumber;
    [width, height] = [svg.clientWidth, svg.clientHeight];
    svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
    svg.replaceChildren();
    one(node, "output", HTMLOutputElement).value = `${travel[pose].toFixed(1).replace("-", "−")} mm`;
    for (const button of node.querySelectorAll("button")) button.ariaPressed = String(VIEWS[button.value] === view);
    const solved = shownLayers().filter(({ index }) => reached(corners[index], pose));
    if (cloud.length) {
      const eye = camera();
      drawAxes(eye);
      const regionNames = packaging.checked ? regions.flatMap((region) => drawRegion(region, eye.project)) : [];
      const points = solved.map((layer) => drawCorner(layer, pose, eye.project));
      const named = points[solved.findLastIndex((layer) => !layer.baseline)] ?? points[0] ?? [];
      if (names.checked) drawNames([...named, ...regionNames]);
    }
    shownLayers().filter((layer) => !solved.includes(layer)).forEach(({ name }, line) => {
      const whose = layers.length > 1 ? `${name}: lock-up` : "Lock-up";
      add(svg, "text", { class: "locked", x: 14, y: 20 + 20 * line }, `${whose}; this travel is out of reach.`);
    });
  }

  let grabbed = view;
  onDrag(svg, svg, (start, now) => {
    if (now === start) grabbed = view;
    view = [grabbed[0] + 0.4 * (now.x - start.x), clamp(grabbed[1] + 0.4 * (now.y - start.y), -90, 90)];
    draw();
  });
  for (const button of node.querySelectorAll("button")) {
    button.onclick = () => {
      view = VIEWS[button.value];
      draw();
    };
  }
  slider.oninput = names.onchange = packaging.onchange = draw;
  return draw;
}
