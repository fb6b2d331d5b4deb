// Ties the page together: which view is open, and drawing it when something changes.

import { addressOf, followAddress } from "./address.js";
import { latestOnly } from "./api.js";
import { addCentreFiles, readCentre } from "./centre.js";
import { sourceMenu } from "./controls.js";
import { byId, element, fill, fragment, keepingFocus } from "./dom.js";
import { downloadButtons } from "./downloads.js";
import { onFiles } from "./dropzone.js";
import { offerCure } from "./field.js";
import { drawMap, linkSites, mapPanel } from "./map.js";
import { qualityReport } from "./quality.js";
import { retakeTyped } from "./recent.js";
import { refreshModels } from "./sources.js";
import { changed, prefer, sourceFor, state } from "./state.js";
import { Mistake, withProgress } from "./status.js";
import { preferredLanguage, t, useLanguage } from "./texts.js";
import { addFiles, hasFiles, isWaiting, read, tray } from "./tray.js";
import { QUESTIONS, VIEWS } from "./views.js";

const POLL_MS = 30_000;
const nextDrawing = latestOnly();
let hasModels = false;
/** Resolves to the answer that is on screen, or on its way there. */
let shown;

/** Several views need the same as another. */
const needs = (view) => t(`needs.${{ onset: "now", crops: "now", scheme: "now", issued: "models", batches: "models" }[view] ?? view}`);

function showTabs(source) {
  const link = (id, view, text, isOpen) =>
    element("a", { id, href: addressOf(view, source), ariaCurrent: isOpen ? "page" : null }, text);
  const suited = (views) => views.find((view) => source?.suits.includes(view)) ?? views.find(sourceFor) ?? views[0];
  const [asked, views] = Object.entries(QUESTIONS).find(([, each]) => each.includes(state.view));
  fill("tabs", Object.entries(QUESTIONS).map(([name, each]) => link(`tab-${name}`, suited(each), t(`view.tab_${name}`), name === asked)));
  fill("views", views.map((view) => link(`to-${view}`, view, t(`view.${view}`), view === state.view)));
  fill("title", t(`view.${state.view}`));
  document.title = `${t(`view.${state.view}`)} · dasarian`;
}

function showControls(source) {
  fill("controls", sourceMenu(state.view, source), source && VIEWS[state.view].controls?.(source));
}

async function draw(view, source, signal) {
  byId("view").ariaBusy = true;
  try {
    const answer = await VIEWS[view].draw(source, signal);
    signal.throwIfAborted();
    fill("view", answer.nodes ?? fragment(answer.html));
    offerCure(byId("view"));
    if (view === "network") linkSites(source, byId("view"));
    if (answer.groups) {
      Object.assign(source.signals, { groups: answer.groups, group: answer.group });
      keepingFocus(() => showControls(source));
    }
    if (answer.version && answer.version !== source.listed.version) poll();
    return answer;
  } catch (error) {
    signal.throwIfAborted();
    fill("view");
    if (error.status === 404) poll();
    throw error;
  } finally {
    if (!signal.aborted) byId("view").ariaBusy = false;
  }
}

function showView() {
  const { view } = state;
  const [source, signal] = [sourceFor(view), nextDrawing()];
  if (!source) {
    fill("problem");
    fill("view", view !== "start" && element("p.notice", {}, needs(view)));
    byId("view").ariaBusy = false;
    return;
  }
  const advise = (error) => (view !== "start" && error.details?.field === "series" ? needs(view) : null);
  withProgress(t("page.working"), () => (shown = draw(view, source, signal)), { advise });
  drawMap(source, view, VIEWS[view].maps);
}

/** The downloads of what is on screen, once that has come. */
async function filesOf(view, source) {
  const { start, empty } = await shown;
  if (empty) throw new Mistake(t("needs.supply"));
  return VIEWS[view].files(source, start);
}

function show(view = state.view, record = view === state.view ? "replaceState" : "pushState") {
  if (view !== state.view) fill("view");
  state.view = view;
  const source = sourceFor(view);
  if (source) prefer(source);
  if (hasModels) history[record](null, "", addressOf(view, state.sources[0]));
  const { files, maps, panels = [] } = VIEWS[view];
  const atStart = view === "start";
  byId("drop").hidden = !atStart;
  byId("drop").classList.toggle("small", hasFiles());
  fill("drop-title", t(hasFiles() ? "start.drop_more" : "start.drop"));
  // While new files wait for answers, what was read before them must not pass for theirs.
  document.body.classList.toggle("waiting", atStart && isWaiting());
  keepingFocus(() => {
    showTabs(state.sources[0]);
    showControls(source);
    fill("tray", atStart && tray());
    fill("reading", atStart && source?.read && qualityReport(source));
    fill("downloads", source && files && downloadButtons(() => filesOf(view, source)));
    fill("aside", source && [maps && source.hasMap && mapPanel(source, view, maps), panels.map((panel) => panel(source, view, () => shown))]);
  });
  showView();
}

function arrive() {
  if (!hasModels) return withProgress(t("page.working"), loadModels);
  const { view, missing } = followAddress();
  show(Object.hasOwn(VIEWS, view) ? view : (["year", "hours"].find(sourceFor) ?? "start"), "replaceState");
  if (missing) fill("problem", element("div.problem", {}, missing));
}

async function loadModels() {
  keepingFocus(showTabs);
  await refreshModels();
  hasModels = true;
  arrive();
}

/** A failure is left for the reader's next action to report. */
async function poll() {
  if (hasModels && !document.hidden && (await refreshModels(true).catch(() => false))) changed();
}

/** What the service worded is asked for again, in the new language. */
async function reword() {
  for (const source of state.sources) {
    source.receipt = null;
    await retakeTyped(source);
    await readCentre(source);
  }
  if (hasFiles()) await read({ stay: true });
  else if (hasModels) show();
  else arrive();
}

await useLanguage(preferredLanguage());
byId("language").onchange = ({ target }) => withProgress(t("page.working"), () => useLanguage(target.value).then(reword));
byId("controls").onsubmit = (event) => event.preventDefault();
byId("controls").onchange = showView;
addEventListener("edited", showView);
addEventListener("changed", ({ detail }) => show(detail ?? undefined));
addEventListener("hashchange", arrive);
addEventListener("focus", poll);
addEventListener("beforeunload", (event) => state.sources.some((source) => source.unsaved) && event.preventDefault());
setInterval(poll, POLL_MS);
// With the panel for a centre's files open, they are meant for it wherever they land.
onFiles((files, target) => (target?.closest("#centre") || byId("centre")?.open ? addCentreFiles(sourceFor(state.view), files) : addFiles(files)));
arrive();
