// The reader's questions, and the views that answer each.
//
// A view has its `controls`, a `draw` that resolves to the service's `html` or to `nodes`, and the `panels` beside it.
// `maps` are the maps that go with it, and `files` gives its downloads from the start that is on screen.

import { json } from "./api.js";
import { centrePanel } from "./centre.js";
import { compareMenu, forecastMenus, modelMenus, signalMenus, siteMenu, variableMenu, variableOf } from "./controls.js";
import { element } from "./dom.js";
import { fieldBody, fieldControls, placeBoxes, schemeBody, schemeControls } from "./field.js";
import { batchList, issueList, issuePanel } from "./kept.js";
import { recentPanel } from "./recent.js";
import { state } from "./state.js";
import { t } from "./texts.js";

const SCATTER_ROWS = 600;

export const QUESTIONS = {
  season: ["now", "network"],
  next: ["year", "onset", "hours"],
  plant: ["crops", "scheme"],
  trust: ["models", "issued", "signals"],
  data: ["start", "batches"],
};

const posting = (path, bodyOf) => async (source, signal) => json(`views/${path}`, { body: await bodyOf(source), signal });
const fromToday = (body) => ({ ...body, from_today: state.fromToday });
const formats = (path, body, ...kinds) => Object.fromEntries(kinds.map((format) => [format, [path, { query: { format }, body }]]));
const bulletin = (source, body) => ({ html: ["views/bulletin", { body: { ...body, ...fieldBody(source.here) } }] });

const outlook = (step) => ({
  draw: posting("forecast", (source) => {
    const [, kind, name] = source.compare.match(/^(\w+):(.*)$/s) ?? [];
    const body = source.bodyHere(step, kind === "site" && source.sites.has(name) ? [source.sites.get(name)] : []);
    return fromToday({ ...body, other_family: kind === "family" ? name : undefined });
  }),
  files(source, start) {
    const body = { ...source.bodyHere(step), start };
    const workbook = { ...body, totals: step ? [] : ["month"], backtest: true };
    return { ...bulletin(source, body), ...formats("forecast", workbook, "xlsx"), ...formats("forecast", body, "csv") };
  },
});

export const VIEWS = {
  now: {
    controls: (source) => siteMenu(source, true),
    draw: posting("monitor", (source) => source.bodyHere()),
    files: (source) => formats("monitor", source.bodyHere(), "html", "xlsx", "csv"),
    maps: ["season", "dry_days"],
    panels: [recentPanel],
  },
  network: {
    draw: posting("monitor", (source) => ({ ...source.body(), table: true })),
    files: (source) => formats("monitor", source.body(), "html", "xlsx", "csv"),
    maps: ["season", "dry_days"],
  },
  year: {
    ...outlook(),
    controls: (source) => [siteMenu(source, true), forecastMenus(source), compareMenu(source)],
    maps: ["outlook", "terciles"],
    panels: [recentPanel, centrePanel, issuePanel],
  },
  onset: {
    controls: (source) => [siteMenu(source, true), forecastMenus(source)],
    draw: posting("season", (source) => fromToday({ ...source.bodyHere(), parts: ["onset", "spells"] })),
    files(source, start) {
      const body = { ...source.bodyHere(), start };
      return { ...bulletin(source, body), ...formats("classify", body, "xlsx", "csv") };
    },
    maps: ["onset"],
    panels: [recentPanel, centrePanel],
  },
  hours: {
    ...outlook("hour"),
    controls: (source) => [siteMenu(source), forecastMenus(source), compareMenu(source), placeBoxes(source.site, ["utc_offset"])],
    panels: [recentPanel, issuePanel],
  },
  crops: {
    controls: (source) => [siteMenu(source, true), forecastMenus(source), fieldControls(source)],
    draw: posting("season", (source) => fromToday({ ...source.bodyHere(), ...fieldBody(source.here), parts: ["planting", "onset", "zone"] })),
    files(source, start) {
      const body = { ...source.bodyHere(), start };
      return { ...bulletin(source, body), ...formats("plan", { ...body, ...fieldBody(source.here) }, "xlsx", "csv") };
    },
    maps: ["planting"],
    panels: [recentPanel, centrePanel],
  },
  scheme: {
    controls: (source) => [siteMenu(source, true), schemeControls(source)],
    async draw(source, signal) {
      const body = schemeBody(source);
      return body ? json("views/scheme", { body, signal }) : { nodes: element("p.notice", {}, t("needs.supply")), empty: true };
    },
    files: (source) => formats("scheme", schemeBody(source), "html", "xlsx", "csv"),
  },
  models: {
    controls: modelMenus,
    draw: ({ listed, version, scoredSite }, signal) => json("views/model", { query: { model: listed.name, version, site: scoredSite }, signal }),
  },
  issued: { draw: issueList },
  signals: {
    controls: (source) => [siteMenu(source), signalMenus(source)],
    draw: posting("signals", async (source) => {
      const { group_by, lead, group } = source.signals;
      return { ...(await source.recordsBody()), ...(!source.listed && { group_by, lead }), group, rows: SCATTER_ROWS };
    }),
  },
  start: {
    controls: (source) => [siteMenu(source), variableMenu(source)],
    draw: posting("record", (source) => {
      const variable = variableOf(source);
      const body = source.data([source.site], source.stepOf(source.site, variable));
      const spans = body.report?.notes.filter((note) => note.kind === "implausible" && note.start);
      const left_out = spans?.map(({ site, variable, start, end }) => ({ site, variable, start, end }));
      return { ...body, only: [source.site.name], variable, left_out };
    }),
  },
  batches: { draw: batchList },
};
