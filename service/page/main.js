// Ties the page together: which view is open, and drawing it when something changes.

import { json, Refusal } from "./api.js";
import { controlsFor } from "./controls.js";
import { byId, element, fill, keepingFocus } from "./dom.js";
import { downloadButtons } from "./downloads.js";
import { onFiles } from "./dropzone.js";
import { offerCure } from "./field.js";
import { qualityReport } from "./quality.js";
import { askingIfNeeded, dropQuestions, showQuestions } from "./questions.js";
import { readFiles } from "./reader.js";
import { recentForm } from "./recent.js";
import { fieldBody, forecastBody, REQUESTS } from "./requests.js";
import { FileSource, storedModels } from "./sources.js";
import { choicesOf, followSite, sourceFor, state } from "./state.js";
import { withProgress } from "./status.js";
import { preferredLanguage, t, useLanguage } from "./texts.js";

const VIEWS = Object.keys(REQUESTS);
const FORECASTS = ["year", "season", "hours"];
let drawing = new AbortController();

/** Without an address, the first view that has a forecast to show. */
const openView = () => VIEWS.find((view) => location.hash === `#${view}`) ?? FORECASTS.find(sourceFor) ?? "start";

function showTabs(open) {
  const bar = document.querySelector("nav");
  if (!bar.children.length) bar.append(...VIEWS.map((view) => element("a", { href: `#${view}` })));
  VIEWS.forEach((view, i) => Object.assign(bar.children[i], { textContent: t(`view.${view}`), ariaCurrent: view === open ? "page" : null }));
  fill("title", t(`view.${open}`));
  document.title = `${t(`view.${open}`)} · dasarian`;
}

const showControls = (view, source) => keepingFocus(() => fill("controls", controlsFor(view, source)));

function showStart(source) {
  const site = source && choicesOf(source).site;
  fill("reading", source?.read && qualityReport(source, site, (options) => reread(source, options)));
  fill("recent", source && recentForm(source, site, show));
}

/** The buttons would download what was on screen before. */
function setBusy(busy) {
  byId("view").ariaBusy = busy;
  byId("downloads").inert = busy;
}

async function draw(view, source, signal) {
  setBusy(true);
  try {
    const [path, request] = await REQUESTS[view](source);
    const answer = await json(path, { query: {}, ...request, signal });
    // The service escapes all that it writes, and the page's policy would run no script from it.
    byId("view").innerHTML = answer.html;
    offerCure(byId("view"));
    if (answer.groups) {
      Object.assign(choicesOf(source), { groups: answer.groups, group: answer.group });
      showControls(view, source);
    }
    if (FORECASTS.includes(view)) {
      fill("downloads", downloadButtons({ ...forecastBody(view, source), start: answer.start }, fieldBody(), view === "hours"));
    }
  } catch (error) {
    signal.throwIfAborted();
    for (const id of ["view", "downloads"]) fill(id);
    throw error;
  } finally {
    if (!signal.aborted) setBusy(false);
  }
}

function showView(view, source) {
  drawing.abort();
  const { signal } = (drawing = new AbortController());
  if (!source || !FORECASTS.includes(view)) fill("downloads");
  if (source) {
    const tooLittle = (error) => (view !== "start" && error.details?.field === "series" ? t(`needs.${view}`) : null);
    withProgress(t("page.working"), () => draw(view, source, signal), tooLittle);
  } else {
    fill("problem");
    fill("view", view !== "start" && element("p.notice", {}, t(`needs.${view}`)));
    setBusy(false);
  }
}

function show() {
  const view = openView();
  const source = sourceFor(view);
  byId("drop").hidden = byId("questions").hidden = view !== "start";
  showTabs(view);
  showControls(view, source);
  keepingFocus(() => showStart(view === "start" ? source : null));
  showView(view, source);
}

function showReading() {
  dropQuestions();
  show();
  if (!byId("reading").contains(document.activeElement)) byId("reading").querySelector("h2")?.focus();
}

function reread(source, options) {
  const take = async () => {
    await source.reread(options);
    followSite(source);
    showReading();
  };
  const count = source.files.length;
  withProgress(t("page.reading", { count }), () => askingIfNeeded(take, options, (more) => reread(source, more)));
}

function read(files, options = {}) {
  if (location.hash !== "#start") {
    history.pushState(null, "", "#start");
    show();
  }
  const take = async () => {
    const found = await readFiles(files, options);
    if (!found.report.series.length) throw new Refusal(422, { detail: t("start.no_station") });
    state.picked = new FileSource(files, options, found);
    state.sources = [state.picked, ...state.sources.filter((source) => source.listed)];
    showReading();
  };
  withProgress(t("page.reading", { count: files.length }), () => askingIfNeeded(take, options, (more) => read(files, more)));
}

await useLanguage(preferredLanguage());
byId("language").onchange = ({ target }) => useLanguage(target.value).then(showQuestions).then(show);
byId("controls").onsubmit = (event) => event.preventDefault();
// Typing on must not lose its place, so only a menu, which can change the other menus, rebuilds the toolbar.
byId("controls").onchange = ({ target }) => (target.matches("select") ? show() : showView(openView(), sourceFor(openView())));
window.onhashchange = () => {
  for (const id of ["view", "downloads"]) fill(id);
  show();
};
onFiles((files) => {
  dropQuestions();
  read(files);
});
await withProgress(t("page.working"), async () => {
  state.sources = [...state.sources.filter((source) => !source.listed), ...(await storedModels())];
  show();
});
