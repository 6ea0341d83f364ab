// Builds the page's elements. Users' text reaches the page only as text nodes and attribute values.

/** @import { Maybe } from "./types" */
/** @typedef {Node | string | null | false | undefined} Child Anything but a node or a text is left out. */

/**
 * An element that the page always has.
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T}
 */
export function find(selector, type) {
  const node = document.querySelector(selector);
  if (!(node instanceof type)) throw new Error(`The page has no ${selector}`);
  return node;
}

/** @type {(id: string) => HTMLElement} */
export const byId = (id) => find(`#${id}`, HTMLElement);

/** @type {(children: Child[]) => (Node | string)[]} */
export const present = (children) => children.filter((child) => typeof child === "string" || child instanceof Node);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...present(children));
  return node;
}

/**
 * Appends an SVG element.
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Element} parent
 * @param {Tag} tag
 */
export function draw(parent, tag, className = "") {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return parent.appendChild(set(node, { class: className }));
}

/**
 * Sets those attributes that differ, since setting even an equal one costs a new layout.
 * @template {Element} T
 * @param {T} node
 * @param {Record<string, string | number>} attributes
 */
export function set(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (node.getAttribute(name) !== String(value)) node.setAttribute(name, String(value));
  }
  return node;
}

/** @type {(node: Node, text: string) => void} */
export const setText = (node, text) => {
  if (node.textContent !== text) node.textContent = text;
};

/**
 * Gives an SVG group one child for each item, and reuses the children that it has.
 * @template T
 * @param {Element} group
 * @param {keyof SVGElementTagNameMap} tag
 * @param {T[]} items
 * @param {(node: Element, item: T) => void} update
 */
export function drawEach(group, tag, items, update) {
  while (group.children.length > items.length) group.lastElementChild?.remove();
  items.forEach((item, index) => {
    update(group.children[index] ?? draw(group, tag), item);
  });
}

/** @type {(points: number[][]) => string} */
export const polyline = (points) => (points.length ? `M${points.map(([x, y]) => `${x.toFixed(1)} ${y.toFixed(1)}`).join("L")}` : "");

/** @type {(label: string, onclick: () => unknown, properties?: Partial<HTMLButtonElement>) => HTMLButtonElement} */
export const button = (label, onclick, properties = {}) => make("button", { type: "button", onclick, ...properties }, label);

/**
 * A list to choose from.
 * @param {string} label
 * @param {string[][]} options Each one's value and its text.
 * @param {string} chosen
 * @param {(value: string) => unknown} choose
 */
export function choice(label, options, chosen, choose) {
  const list = make("select", { ariaLabel: label }, ...options.map(([value, text]) => make("option", { value, selected: value === chosen }, text ?? value)));
  list.onchange = () => choose(list.value);
  return list;
}

/**
 * A table whose columns have these widths in pixels. A width of 0 takes what the others leave.
 * @type {(widths: number[], rows: Child[]) => HTMLTableElement}
 */
export function table(widths, rows) {
  const columns = widths.map((width) => {
    const column = make("col");
    if (width) column.style.width = `${width}px`;
    return column;
  });
  return make("table", {}, make("colgroup", {}, ...columns), make("tbody", {}, ...rows));
}

/** @type {(...texts: string[]) => HTMLTableRowElement} */
export const heading = (...texts) => make("tr", {}, ...texts.map((text) => make("th", {}, text)));

/** @type {(content?: Child, className?: string) => HTMLTableCellElement} */
export const cell = (content = "", className = "") => make("td", { className, title: typeof content === "string" ? content : "" }, content);

/**
 * One of the library's messages as a sentence, with what stands between backticks as code.
 * @type {(message: string) => Child[]}
 */
export const prose = (message) =>
  (message.charAt(0).toUpperCase() + message.slice(1)).split("`").map((part, index) => (index % 2 ? make("code", {}, part) : part));

/**
 * A number with about four digits of `size`, which is the number's own size unless it is given.
 * @type {(value: Maybe | undefined, size?: number) => string}
 */
export function rounded(value, size = Math.abs(value ?? 0)) {
  if (typeof value !== "number") return "–";
  const decimals = Math.min(Math.max(3 - Math.floor(Math.log10(size || 1)), 0), 4);
  return (Number(value.toFixed(decimals)) + 0).toFixed(decimals).replace("-", "−");
}
