// The things that a page compares, each with its color and its check box.
// biome-ignore-all lint/correctness/noUnusedVariables: The scripts after this one use them.
"use strict";

/**
 * One of the things that a page compares, with the box that shows or hides it.
 * @typedef {{index: number, name: string, baseline: boolean, color: string, box: HTMLInputElement}} Layer
 */

let colorsTaken = 0;
/** @type {Layer[]} */
const layers = all(".layers label").map((label, index) => {
  const baseline = label.classList.contains("baseline");
  const color = baseline ? themeColor("baseline") : SERIES_COLORS[colorsTaken++ % SERIES_COLORS.length];
  for (const node of [label, ...all(`[data-layer="${index}"]`)]) node.style.setProperty("--color", color);
  return { index, name: label.textContent, baseline, color, box: one(label, "input", HTMLInputElement) };
});
const shownLayers = () => layers.filter((layer) => layer.box.checked);
