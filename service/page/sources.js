// What can be shown: the store's models here, and the user's files in files.js, behind one interface.

import { json } from "./api.js";
import { numberIn } from "./numbers.js";
import { state } from "./state.js";
import { figure, t } from "./texts.js";

export const STEPS = ["hour", "day", "dasarian", "month"];
export const PLACE = ["latitude", "longitude", "elevation", "utc_offset"];

/** The views of a year's forecast, for these sites. */
export function yearViews(sites) {
  const wet = sites.filter((site) => site.variables.includes("rain")).length;
  return ["year", ...(wet ? ["now", "onset", "crops", "scheme"] : []), ...(wet > 1 ? ["network"] : [])];
}

/**
 * `suits` names the views that a source can fill. `sites` maps names to sites, each with its `variables` and, in `own`,
 * what the reader typed for it. `data(sites, step)` gives the fields that put those sites' record into a request.
 */
export class Source {
  sites = new Map();
  point = null;
  compare = "";
  /** A weather centre's files and what was read from them, and a what-if. */
  centre = { files: [] };
  /** Rises when the service's answers change though the requests do not. */
  revision = 0;
  signals = { group_by: "month", lead: "0" };

  get usualFamily() {
    return this.families.includes("outlook") ? "outlook" : this.families[0];
  }

  /** The site or the point that is shown. */
  get here() {
    return this.point ?? this.site;
  }

  get unsaved() {
    const typed = [this.here, ...this.sites.values()].some((site) => Object.values(site?.own ?? {}).some(Boolean));
    return typed || this.centre.files.length > 0;
  }

  get hasMap() {
    return [...this.sites.values()].filter((site) => site.latitude !== null && site.longitude !== null).length > 1;
  }

  /** What was typed for a site stays with it, by its `id`. */
  setSites(sites) {
    const before = new Map([...this.sites.values()].map((site) => [site.id, site.own]));
    const all = sites.map((site) => ({ ...site, own: before.get(site.id) ?? {} }));
    this.sites = new Map(all.map((site) => [site.name, site]));
    this.site = all.find((site) => site.id === this.site?.id) ?? all[0];
    if (!this.hasMap) this.point = null;
    if (!this.families.includes(this.family)) this.family = this.usualFamily;
  }

  moveTo(name) {
    if (name !== this.here?.name) Object.assign(this, { site: this.sites.get(name), point: null, compare: "" });
  }

  moveToPoint(latitude, longitude) {
    if (latitude === this.point?.latitude && longitude === this.point?.longitude) return;
    const point = {
      ...{ latitude, longitude, own: {} },
      get name() {
        return t("control.point", { place: `${figure(latitude)}; ${figure(longitude)}` });
      },
    };
    Object.assign(this, { point, compare: "" });
  }

  /** A site as requests take it, with the coordinates that were typed in place of the known ones. */
  placed(site) {
    return Object.fromEntries([["name", site.name], ...PLACE.map((id) => [id, numberIn(id, site.own) ?? site[id]])]);
  }

  /** A body for /forecast: of these sites, or else of all. */
  body(sites, step) {
    const names = sites?.map((site) => site.name);
    const guidance = step === "hour" ? undefined : this.centre.read?.guidance;
    const value = step === "hour" ? undefined : numberIn("scenario", this.centre);
    const scenario = value === undefined ? undefined : [{ index: "nino34", value }];
    const wanted = guidance?.filter(({ site }) => !names || site === "ocean" || names.includes(site));
    return { ...this.data(sites, step), only: names, family: this.family, guidance: wanted, scenario };
  }

  /** The same for the site or the point that is shown. A site that it is compared with comes second. */
  bodyHere(step, others = []) {
    if (!this.point || step) return this.body([this.site, ...others], step);
    const { name, latitude, longitude } = this.point;
    return { ...this.body(), places: [{ name, latitude, longitude }] };
  }
}

class ModelSource extends Source {
  version = "";

  update(listed) {
    Object.assign(this, { id: `model:${listed.name}`, listed, families: listed.families ?? [], revision: this.revision + 1 });
    const byName = new Map([...listed.sites, ...listed.added_sites].map((site) => [site.name, { ...site, id: site.name }]));
    const sites = listed.kind === "forecast" ? [...byName.values()] : [];
    const forecasts = listed.step === "hour" ? ["hours"] : yearViews(sites);
    this.suits = sites.length ? ["start", "batches", "models", "issued", ...forecasts] : ["signals"];
    if (!listed.versions.includes(Number(this.version))) this.version = "";
    this.setSites(sites);
    return this;
  }

  get label() {
    return this.listed.synthetic ? t("control.synthetic", this.listed) : this.listed.name;
  }

  get path() {
    return `models/${encodeURIComponent(this.listed.name)}`;
  }

  stepOf() {
    return this.listed.step;
  }

  /** The service keeps nothing unasked, so typed rows go with every request. */
  data(sites = [...this.sites.values()]) {
    const moved = sites.filter((site) => PLACE.some((id) => site.own[id]));
    const data = { model: this.listed.name, sites: moved.map((site) => this.placed(site)) };
    const typed = sites.flatMap((site) => site.own.typed?.series ?? []);
    if (!typed.length) return data;
    // Posting series selects them, so the others are posted empty. The stored values stand.
    const { start, step } = typed[0];
    const others = sites.flatMap(({ name, variables, own }) =>
      variables
        .filter((variable) => !own.typed?.series.some((series) => series.variable === variable))
        .map((variable) => ({ site: name, variable, start, step, values: [] })),
    );
    return { ...data, series: [...typed, ...others] };
  }

  async recordsBody() {
    return { model: this.listed.name };
  }

  async setTyped(site, typed) {
    site.own.typed = typed;
  }
}

let listing;

/** Brings the list of models up to date, keeping what was chosen for each. Resolves to whether anything changed. */
export async function refreshModels(quiet) {
  const models = (await json("models", { quiet })).models.filter((listed) => listed.version);
  const described = (listed) => JSON.stringify({ ...listed, faults: null });
  if (listing === (listing = models.map(described).join())) return false;
  const fresh = new Map(models.map((listed) => [listed.name, listed]));
  state.sources = state.sources.filter(({ listed }) => !listed || fresh.has(listed.name));
  for (const listed of models) {
    const known = state.sources.find((source) => source.listed?.name === listed.name);
    if (!known) state.sources.push(new ModelSource().update(listed));
    else if (described(known.listed) !== described(listed)) known.update(listed);
  }
  return true;
}
