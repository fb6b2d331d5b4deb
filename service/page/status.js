// Progress while work runs, and what to do when it fails.

import { byId, element, fill } from "./dom.js";
import { t } from "./texts.js";

const ADVICE = { 0: "offline", 401: "key", 404: "missing", 413: "too_large", 422: "input", 503: "busy" };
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

/** Runs `work` with progress shown. `advise` may give better advice for an error than its status does. */
export async function withProgress(text, work, advise = () => null) {
  fill("problem");
  begin(text);
  try {
    await work();
  } catch (error) {
    if (error.name === "AbortError") return;
    if (error.status === undefined) console.error(error);
    const advice = advise(error) ?? t(`error.${ADVICE[error.status] ?? "failed"}`);
    const retry = element("button", { onclick: () => withProgress(text, work, advise) }, t("error.retry"));
    // The service's words about a key are for programmers.
    const detail = error.status !== 401 && error.message && element("p", { lang: "en" }, error.message);
    const parts = [element("p", {}, element("strong", {}, advice)), detail];
    fill("problem", element("div.panel", {}, parts, ![413, 422].includes(error.status) && retry));
    byId("problem").scrollIntoView({ block: "nearest" });
  } finally {
    end();
  }
}
