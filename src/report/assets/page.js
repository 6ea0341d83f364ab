// Starts every view, and keeps them in step with the ticked layers, the window and the printer.
"use strict";

// The list is taken once, since a table that is cut into pieces leaves the document for a while.
const layered = all("[data-layer]");
// Tables come first, since a linkage takes the width that its table leaves.
const views = [...all(".table").map(tableView), ...all("[data-parallel]").map(parallelCoordinates), ...all("[data-linkage]").map(linkageView)];
all("[data-replay]").forEach(replayView);

function layOut() {
  const root = document.documentElement;
  root.style.setProperty("--bar", `${one(root, "nav", HTMLElement).offsetHeight}px`);
  for (const draw of views) draw();
}

function showLayers() {
  for (const node of layered) node.hidden = !layers[Number(node.dataset.layer)].box.checked;
  layOut();
  redrawCharts();
}

/**
 * No script runs once the browser has laid a page out for paper, so the class `printing` gives the
 * page the paper's width and type beforehand.
 * @param {boolean} printing
 */
function setPrinting(printing) {
  document.documentElement.classList.toggle("printing", printing);
  layOut();
}

for (const { box } of layers) box.onchange = showLayers;
addEventListener("resize", layOut);
addEventListener("beforeprint", () => {
  finishCharts();
  setPrinting(true);
});
addEventListener("afterprint", () => setPrinting(false));
showLayers();
