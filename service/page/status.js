// Progress while work runs, and what to do when it fails.

import { button, byId, element, fill } from "./dom.js";
import { t } from "./texts.js";

const ADVICE = { 0: "offline", 401: "key", 403: "forbidden", 404: "missing", 413: "too_large", 422: "input", 503: "busy" };
let running = 0;
let clock;

export function announce(text) {
  byId("doing").textContent = text;
}

function begin(text) {
  byId("status").hidden = false;
  announce(text);
  if (running++) return;
  const began = Date.now();
  fill("elapsed");
  clock = setInterval(() => fill("elapsed", t("page.elapsed", { seconds: Math.round((Date.now() - began) / 1000) })), 1000);
}

function end() {
  if (--running) return;
  clearInterval(clock);
  byId("status").hidden = true;
}

/** What the reader must put right on the page itself, at the control with this id if there is one. */
export class Mistake extends Error {
  constructor(message, control) {
    super(message);
    this.control = control;
  }
}

function explained(error, advise, again) {
  if (error instanceof Mistake) {
    const control = byId(error.control);
    if (control) (control.closest("details") ?? {}).open = control.ariaInvalid = true;
    return element("p", {}, error.message);
  }
  if (error.status === undefined) console.error(error);
  const advice = advise(error) ?? t(`error.${ADVICE[error.status] ?? "failed"}`);
  // The service's words about a key are for programmers, and the browser's about its own faults too.
  const detail = error.status && error.status !== 401 && element("p", {}, error.message);
  return [element("p", {}, element("strong", {}, advice)), detail, ![403, 413, 422].includes(error.status) && button(t("error.retry"), again)];
}

/** Runs `work` with progress shown. An error goes into the element `at`. `advise` may give better advice than its status. */
export async function withProgress(text, work, { at = "problem", advise = () => null } = {}) {
  fill(at);
  begin(text);
  try {
    await work();
  } catch (error) {
    if (error.name === "AbortError") return;
    fill(at, element("div.problem", {}, explained(error, advise, () => withProgress(text, work, { at, advise }))));
    byId(at)?.scrollIntoView({ block: "nearest" });
  } finally {
    end();
  }
}
