// What the page's other scripts share: the theme's colors, and helpers for the DOM and for SVG.
// Users' text reaches the page only as a text node, or through `plain` on its way to Plotly.
// biome-ignore-all lint/correctness/noUnusedVariables: The scripts after this one use them.
"use strict";

/** @typedef {number[]} Vector A point or a direction: in space in mm, or on the screen in pixels. */

const themeStyle = getComputedStyle(document.documentElement);

/**
 * A color of theme.css, where each has six hexadecimal digits. Plotly cannot read CSS variables.
 * @param {string} name
 */
function themeColor(name, opacity = 1) {
  const color = themeStyle.getPropertyValue(`--${name}`).trim();
  return opacity < 1 ? faded(color, opacity) : color;
}

/** @type {(color: string, opacity: number) => string} */
const faded = (color, opacity) => color + Math.round(255 * opacity).toString(16).padStart(2, "0");

/** @type {string[]} */
const SERIES_COLORS = [];
while (themeColor(`series-${SERIES_COLORS.length}`)) SERIES_COLORS.push(themeColor(`series-${SERIES_COLORS.length}`));

/** @type {(selector: string, parent?: ParentNode) => HTMLElement[]} */
const all = (selector, parent = document) => [.../** @type {NodeListOf<HTMLElement>} */ (parent.querySelectorAll(selector))];
/** @type {(values: number[]) => number[]} */
const extent = (values) => [Math.min(...values), Math.max(...values)];
/** @type {(value: number, low: number, high: number) => number} */
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
/** @type {(points: Vector[]) => string} */
const polyline = (points) => `M${points.map(([x, y]) => `${x.toFixed(1)} ${y.toFixed(1)}`).join("L")}`;

/**
 * An element that the page's template always has.
 * @template {Element} T
 * @param {ParentNode} parent
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T}
 */
function one(parent, selector, type) {
  const node = parent.querySelector(selector);
  if (!(node instanceof type)) throw new Error(`The page has no ${selector}`);
  return node;
}

/**
 * Appends an SVG element.
 * @param {Element} parent
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 */
function add(parent, tag, attributes = {}, text = "") {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.textContent = text;
  return parent.appendChild(node);
}

/**
 * Calls `moved(start, now)` with points of the SVG's own frame while the pointer is held down.
 * @param {SVGElement} target
 * @param {SVGSVGElement} svg
 * @param {(start: DOMPoint, now: DOMPoint) => void} moved
 */
function onDrag(target, svg, moved) {
  /** @type {(event: PointerEvent) => DOMPoint} */
  const at = (event) => new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM()?.inverse());
  target.onpointerdown = (down) => {
    const start = at(down);
    target.setPointerCapture(down.pointerId);
    target.onpointermove = (event) => moved(start, at(event));
    target.onlostpointercapture = () => {
      target.onpointermove = null;
    };
    moved(start, start);
  };
}
