// Starts the page, and shows the screen of the program's stage. Each panel is a module that draws
// itself when the state changes. All engineering is in the program: the page draws and sends gestures.

import "./bands.js";
import "./charts.js";
import "./designs.js";
import { byId } from "./dom.js";
import "./figures.js";
import { startImport } from "./importing.js";
import { startPolling } from "./link.js";
import "./linkage.js";
import "./notices.js";
import "./points.js";
import "./start.js";
import { on, state } from "./state.js";
import "./text.js";
import "./toolbar.js";
import "./values.js";

let stage = "";

on(["status"], () => {
  if (!state.status || state.status.stage === stage) return;
  ({ stage } = state.status);
  for (const screen of ["start", "importing", "editing"]) byId(screen).hidden = screen !== stage;
  byId("tools").hidden = stage !== "editing";
  if (stage === "importing") startImport();
});
startPolling();
