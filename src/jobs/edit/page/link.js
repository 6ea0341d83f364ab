// Talks to the program. One request is on its way at a time, so replies come in order, and none is
// drawn over a newer one. Of the frames of a drag that wait meanwhile, only the latest is sent.

import { state, tell } from "./state.js";

/** @import { Answer } from "./types" */
/** @typedef {{ path: string, body: object, stream: string, isMarked: boolean, done: (answer: Answer) => void }} Waiting */

/** The page asks this often, in ms, whether another tab or another program has changed something. */
const POLL_MS = 400;

/** @type {Waiting[]} */
const queue = [];
let isBusy = false;

/** @type {(path: string, body: object) => Promise<Answer>} */
export async function post(path, body) {
  const place = { file: null, key: null, line: null };
  try {
    const response = await fetch(path, { method: "POST", body: body instanceof Blob ? body : JSON.stringify(body) });
    if (response.ok) return await response.json();
    return { status: response.status === 403 ? null : state.status, refusal: { message: await response.text(), ...place } };
  } catch {
    return { status: null, refusal: { message: "the program does not answer, so this was not done", ...place } };
  }
}

/**
 * Takes an answer into the state. A refusal that `isMarked` is shown by the field that caused it.
 * @type {(answer: Answer, isMarked: boolean) => void}
 */
function take({ status, refusal, reply }, isMarked) {
  const before = JSON.stringify([state.status, state.refusal]);
  state.status = status;
  if (!isMarked && refusal && status) state.refusal = refusal;
  if (reply) {
    state.frame = reply.frame;
    state.baselineScene = reply.baseline_scene ?? state.baselineScene;
    // Another tab's change shows as a new revision, and this frame may no longer fit the sheet.
    const fits = reply.sheet !== null || reply.revision === state.revision;
    if (reply.sheet) {
      Object.assign(state, { sheet: reply.sheet, revision: reply.revision });
      tell("sheet");
    }
    if (fits) tell("frame");
    else ask({ request: "show" });
    if (reply.effects) {
      state.effects = reply.effects;
      tell("selection");
    }
  }
  if (before !== JSON.stringify([state.status, state.refusal]) || !status) tell("status");
}

async function work() {
  if (isBusy) return;
  isBusy = true;
  try {
    for (let next = queue.shift(); next; next = queue.shift()) {
      const answer = await post(next.path, next.body);
      take(answer, next.isMarked);
      next.done(answer);
    }
  } finally {
    isBusy = false;
    document.body.ariaBusy = "false";
  }
}

/** @type {(path: string, body: object, options: { stream?: string, isMarked?: boolean }) => Promise<Answer>} */
function enqueue(path, body, { stream = "", isMarked = false }) {
  return new Promise((done) => {
    if (stream && queue.at(-1)?.stream === stream) queue.pop()?.done({ status: state.status, refusal: null });
    queue.push({ path, body, stream, isMarked, done });
    if (stream !== "poll") document.body.ariaBusy = "true";
    work();
  });
}

/**
 * Sends a request to the editor's core. One that names a `stream` takes the place of a waiting one
 * of the same stream.
 * @type {(request: object, options?: { stream?: string, isMarked?: boolean }) => Promise<Answer>}
 */
export const ask = (request, options = {}) => enqueue("editor", request, options);

/** @type {(body: object) => Promise<Answer>} */
export const command = (body) => enqueue("command", body, {}).then(catchUp);

/**
 * Sends a command that takes long, beside the queue, so that dragging goes on meanwhile.
 * @type {(body: object) => Promise<Answer>}
 */
export async function longCommand(body) {
  const answer = await post("command", body);
  state.refusal = answer.refusal;
  await command({ command: "status" });
  tell("status");
  return answer;
}

/** Fetches the sheet if it has changed. @type {(answer: Answer) => Promise<Answer>} */
async function catchUp(answer) {
  const { status } = state;
  if (status?.stage === "editing" && status.revision !== state.revision && !state.isDragging) await ask({ request: "show" });
  return answer;
}

export function startPolling() {
  const poll = () => isBusy || enqueue("command", { command: "status" }, { stream: "poll", isMarked: true }).then(catchUp);
  setInterval(poll, POLL_MS);
  addEventListener("focus", poll);
  command({ command: "status" });
}

/** Selects a hard point, and asks what it moves most. @type {(key: string) => void} */
export function select(key) {
  if (key === state.selected) return;
  const axle = state.sheet.points.find((point) => point.key === key)?.axle ?? state.axle;
  Object.assign(state, { selected: key, effects: [], axle });
  tell("selection");
  if (key) ask({ request: "select", key }, { stream: "select" });
}
