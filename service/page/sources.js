// What can be shown: the store's models and the user's files, behind one interface.
//
// `suits` names the views that a source can fill, `sites` maps each site to its variables, and `body` gives the
// fields that put some of its sites into a request.

import { json, Refusal } from "./api.js";
import { readFiles, tidyFile } from "./reader.js";
import { t } from "./texts.js";

const FITTED_AT_ONCE = ["outlook", "climatology"];
const FEWEST_DAYS_FOR_A_YEAR = 725;
export const STEPS = ["hour", "day", "dasarian", "month"];

class ModelSource {
  /** Typed observations by site. The service keeps nothing, so they go with every request. */
  #recent = new Map();

  constructor(listed) {
    Object.assign(this, { id: `model:${listed.name}`, listed, step: listed.step, families: listed.families ?? [] });
    const forecasts = listed.kind === "forecast";
    this.sites = new Map(forecasts ? listed.sites.map((site) => [site.name, site.variables]) : []);
    this.suits = forecasts ? ["start", "models", ...(listed.step === "hour" ? ["hours"] : ["year", "season"])] : ["signals"];
  }

  get label() {
    return this.listed.synthetic ? t("control.synthetic", this.listed) : this.listed.name;
  }

  stepOf() {
    return this.step;
  }

  body(sites) {
    const typed = sites.flatMap((site) => this.#recent.get(site) ?? []);
    if (!typed.length) return { model: this.listed.name, only: sites };
    // Posting series selects them, so the others are posted empty. The stored values stand.
    const { start, step } = typed[0];
    const others = sites.flatMap((site) =>
      this.sites.get(site).flatMap((variable) => {
        const given = typed.some((series) => series.site === site && series.variable === variable);
        return given ? [] : [{ site, variable, start, step, values: [] }];
      }),
    );
    return { model: this.listed.name, only: sites, series: [...typed, ...others] };
  }

  async recordsBody() {
    return { model: this.listed.name };
  }

  async setRecent(site, typed) {
    if (typed) this.#recent.set(site, (await readFiles([typed.file], typed.options, "series")).series);
    else this.#recent.delete(site);
  }
}

export class FileSource {
  id = "files";
  families = FITTED_AT_ONCE;
  #recent = new Map();
  #records;

  constructor(files, options, read) {
    Object.assign(this, { files, options });
    this.#take(read);
  }

  #take(read) {
    this.read = read;
    this.#records = read.records;
    this.step = read.step;
    this.sites = new Map();
    for (const { site, variable } of read.report.series) this.sites.set(site, [...(this.sites.get(site) ?? []), variable]);
    const steps = read.report.series.map((series) => series.step);
    const days = read.report.series.map(({ start, end }) => (Date.parse(end) - Date.parse(start)) / 86_400_000);
    this.suits = days.some((count) => count >= FEWEST_DAYS_FOR_A_YEAR) ? ["start", "year", "season"] : ["start"];
    if (steps.includes("hour")) this.suits.push("hours");
    const fine = read.report.series.filter(({ step }) => ["hour", "day"].includes(step));
    const isRain = ({ variable }) => ["rain", "rain_rate"].includes(variable);
    if (fine.some(isRain) && !fine.every(isRain)) this.suits.push("signals");
  }

  get label() {
    return t("control.your_files");
  }

  stepOf(site, variable) {
    return this.read.report.series.find((series) => series.site === site && series.variable === variable).step;
  }

  /** Series that are coarser than `step` are left out, since they cannot be split. */
  body(sites, step = this.step) {
    const { series, records, indices, units, keep_implausible, allow_future } = this.read;
    const wanted = (each) => sites.includes(each.site) && STEPS.indexOf(each.step) <= STEPS.indexOf(step);
    const places = this.read.sites.filter((site) => sites.includes(site.name));
    const report = { notes: this.read.report.notes.filter((note) => !note.site || sites.includes(note.site)) };
    const data = { series: series?.filter(wanted), records: records?.filter(wanted), indices, units, report };
    return { step, only: sites, sites: places, ...data, keep_implausible, allow_future };
  }

  async recordsBody(site) {
    this.#records ??= (await readFiles(this.files, this.options, "records", this.#recent.values())).records;
    return { records: this.#records.filter((row) => row.site === site) };
  }

  /** With other reading options, which may rename the one site. Typed rows stay. */
  async reread(options) {
    this.#take(await readFiles(this.files, options, null, this.#recent.values()));
    this.options = options;
    if (options.site) this.#recent = new Map([...this.#recent.values()].map((file) => [[...this.sites.keys()][0], file]));
  }

  /** The typed rows are read again with the files, so that a dasarian which they share comes out whole. */
  async setRecent(site, typed) {
    const recent = new Map(this.#recent);
    const alone = typed && (await readFiles([typed.file], typed.options, "records"));
    if (alone) recent.set(site, tidyFile(alone));
    else recent.delete(site);
    const joined = await readFiles(this.files, this.options, null, recent.values());
    // Among a logger's closer readings, one row does not fill its hour, and would silently become a gap.
    const reaches = ({ variable, end }) => joined.report.series.some((each) => each.site === site && each.variable === variable && each.end >= end);
    if (alone && !alone.report.series.every(reaches)) throw new Refusal(422, { detail: t("recent.too_sparse") });
    this.#take(joined);
    this.#recent = recent;
  }
}

export async function storedModels() {
  const { models } = await json("models");
  return models.filter((listed) => listed.version).map((listed) => new ModelSource(listed));
}
