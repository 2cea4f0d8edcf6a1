// Talks to the server. Tasks run one after another, so quick keys never act on an old page.

import { button, byId, counted, fill } from "./dom.js";

/** `main.js` sets `show`; `overview` comes with each view. */
export const session = { overview: null, show: null };
export const reviewer = () => byId("reviewer").value.trim().replace(/\s+/g, " ");

const DONE = { accept: "Accepted", reject: "Rejected", defer: "Deferred" };
const otherTabs = new BroadcastChannel("decisions");
let last = Promise.resolve();
let waiting = 0;

export function enqueue(task) {
  waiting += 1;
  byId("main").ariaBusy = true;
  last = last.then(task).catch(fail).finally(() => (byId("main").ariaBusy = --waiting > 0));
}

export const go = (url, options) => enqueue(() => session.show({ url, ...options }));
otherTabs.onmessage = () => enqueue(() => session.show({ stay: true }));

export function say(...message) {
  fill(byId("failed"));
  fill(byId("saved"), message);
}

function fail(error) {
  fill(byId("saved"));
  fill(byId("failed"), error.message[0].toUpperCase() + error.message.slice(1), ".");
}

export async function request(url, body) {
  const headers = body instanceof Blob ? {} : { "Content-Type": "application/json" };
  const response = await fetch(url, body && { method: "POST", headers, body }).catch(() => {
    throw new Error("the server does not answer, so nothing is being saved. Start morphaudit review again");
  });
  if (response.ok) return response;
  const answer = await response.json().catch(() => ({ error: `the server failed (${response.status})` }));
  if (response.status === 409) await session.show({ stay: true });
  throw new Error(answer.error);
}

/** Resolves once the server has the decision on disk. */
export async function post(url, body) {
  const content = body instanceof Blob ? body : JSON.stringify({ reviewer: reviewer(), ...body });
  const answer = await (await request(url, content)).json();
  otherTabs.postMessage(null);
  return answer;
}

export function confirm(text, step) {
  say(text, " ", step && button("Undo", () => enqueue(() => undo("undo", step)), "u"));
}

/** `target` names a finding or a filtered pattern; `then` says what to show afterwards. */
export async function decide({ unit = "finding", ...target }, answer, then = { stay: true }) {
  const { step, count, exceptions } = await post("/api/decide", { ...target, ...answer });
  const done = answer.edit ? "Edited and accepted" : DONE[answer.verdict] ?? "Annotated";
  const kept = exceptions ? `, and kept ${counted(exceptions, "exception")} of yours` : "";
  await session.show(then);
  confirm(`${done} ${counted(count - exceptions, unit)}${kept}. Saved.`, step);
}

export async function undo(direction, step) {
  const undone = await post("/api/undo", { direction, step });
  // Settling a pattern moves on to the next, so taking that back returns to it.
  await session.show({ stay: true, backTo: direction === "undo" ? undone : null });
  const back = direction === "undo" ? "redo" : "undo";
  say(
    `${direction === "undo" ? "Undid" : "Redid"} “${undone.verdict ?? "note"}” on: ${undone.title} `,
    button(back === "redo" ? "Redo" : "Undo", () => enqueue(() => undo(back, undone.step)), back === "redo" ? "U" : "u"),
  );
}
