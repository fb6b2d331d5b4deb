// The user's own files as a source.

import { json, upload } from "./api.js";
import { Source, STEPS, yearViews } from "./sources.js";
import { Mistake } from "./status.js";
import { t } from "./texts.js";

const FEWEST_DAYS_FOR_A_YEAR = 725;
/** What the service calls a site that nothing names. */
const UNNAMED = "site";
const HOUR = 3_600_000;

export const daysIn = ({ start, end }) => (Date.parse(end.slice(0, 10)) - Date.parse(start.slice(0, 10))) / (24 * HOUR) + 1;

/** A site's typed rows as a file that leaves nothing open: it names its site, variables and units. */
function tidyFile(site, { series, records }) {
  const rows = series.flatMap(({ variable, unit, step }) =>
    records
      .filter((row) => variable in row)
      .map((row) => [`"${site.replaceAll('"', '""')}"`, variable, step === "hour" ? row.time : row.time.slice(0, 10), row[variable], unit]),
  );
  return new File([["site,variable,date,value,unit", ...rows].join("\n")], t("start.typed"));
}

/** Among a logger's closer readings, a typed row or two do not fill their hour. They stand for it all the same. */
function withTypedHours(series, typed) {
  const hours = typed?.series.find(({ variable, step }) => variable === series.variable && step === "hour");
  if (!hours) return series;
  const shift = (Date.parse(`${hours.start}Z`) - Date.parse(`${series.start}Z`)) / HOUR;
  const length = Math.max(series.values.length, shift + hours.values.length);
  return { ...series, values: Array.from({ length }, (_, at) => series.values[at] ?? hours.values[at - shift] ?? null) };
}

export class FileSource extends Source {
  id = "files";
  families = ["outlook", "climatology"];
  files = [];
  options = {};
  /** The reader's names for sites, by the names that the files give them. */
  #names = new Map();
  #records;

  get label() {
    return t("control.your_files");
  }

  get unsaved() {
    return true;
  }

  #typed() {
    return new Map([...this.sites.values()].map((site) => [site.id, site.own.typed]));
  }

  #send(files, options, shape, typed, signal) {
    const corrections = [...typed].flatMap(([id, rows]) => (rows?.series.length ? [tidyFile(id, rows)] : []));
    return json("read", { body: upload({ files, corrections, options: JSON.stringify(options), shape }), signal });
  }

  /** Nothing changes unless the reading succeeds. The first new site is then shown, or with `newest` the last. */
  async load({ files = this.files, options = this.options, typed = this.#typed(), signal, newest } = {}) {
    // Rows that were typed for a site must not keep it alive once its file is gone.
    const fewer = this.files.some((file) => !files.includes(file));
    let read = await this.#send(files, options, "series", fewer ? [] : typed, signal);
    if (!read.report.series.length) throw new Mistake(t("start.no_station"));
    const remaining = [...typed].filter(([id, rows]) => rows && read.sites.some(({ name }) => name === id));
    if (fewer && remaining.length) read = await this.#send(files, options, "series", remaining, signal);
    // A table of coordinates may know the only site by its new name.
    const [only] = read.sites;
    if (read.sites.length === 1 && only.latitude === null && this.#names.has(only.name)) {
      const [listed] = (await this.#send(files, { ...options, site: this.#names.get(only.name) }, "series", [], signal)).sites;
      Object.assign(only, listed, { name: only.name });
    }
    read.series = read.series.map((series) => withTypedHours(series, typed.get(series.site)));
    Object.assign(this, { files, options });
    this.#take(read, newest);
  }

  #take(read, newest) {
    const name = (id) => this.#names.get(id) ?? (id === UNNAMED ? t("start.unnamed") : id);
    const renamed = (list) => list.map((each) => ({ ...each, site: name(each.site) }));
    const known = new Set([...this.sites.values()].map((site) => site.id));
    const report = { ...read.report, series: renamed(read.report.series), notes: renamed(read.report.notes) };
    this.read = { ...read, series: renamed(read.series), report };
    this.#records = null;
    const coverage = Map.groupBy(read.report.series, (series) => series.site);
    const sites = read.sites.map((site) => {
      const series = coverage.get(site.name);
      return { ...site, id: site.name, name: name(site.name), series, variables: series.map(({ variable }) => variable) };
    });
    this.setSites(sites);
    const fresh = sites.filter((site) => !known.has(site.id)).at(newest ? -1 : 0);
    if (fresh) this.moveTo(fresh.name);

    const long = sites.filter((site) => site.series.some(spansTwoYears));
    const fine = report.series.filter(({ step }) => ["hour", "day"].includes(step));
    const isRain = ({ variable }) => ["rain", "rain_rate"].includes(variable);
    this.suits = ["start", ...(long.length ? yearViews(long) : [])];
    if (fine.some(({ step }) => step === "hour")) this.suits.push("hours");
    if (fine.some(isRain) && !fine.every(isRain)) this.suits.push("signals");
  }

  async rename(site, name) {
    if (name !== site.name && this.sites.has(name)) throw new Mistake(t("start.name_taken", { name }), "site-name");
    this.#names.set(site.id, name);
    await this.load();
  }

  stepOf(site, variable) {
    return site.series.find((series) => series.variable === variable).step;
  }

  /** Series that are coarser than `step` are left out, since they cannot be split. */
  data(sites = [...this.sites.values()], step = undefined) {
    const { series, indices, keep_implausible, allow_future, report } = this.read;
    const names = new Set(sites.map((site) => site.name));
    step ??= sites.some((site) => site.series.some((each) => each.step === "month")) ? "month" : "dasarian";
    return {
      ...{ step, indices, keep_implausible, allow_future },
      series: series.filter((each) => names.has(each.site) && STEPS.indexOf(each.step) <= STEPS.indexOf(step)),
      sites: sites.map((site) => ({ ...this.placed(site), wind_height: site.wind_height, columns: site.columns })),
      report: { notes: report.notes.filter((note) => !note.site || names.has(note.site)) },
    };
  }

  async recordsBody() {
    this.#records ??= (await this.#send(this.files, this.options, "records", this.#typed())).records;
    const { id, name } = this.site;
    return { records: this.#records.filter((row) => row.site === id).map((row) => ({ ...row, site: name })) };
  }

  /** The typed rows are read again with the files, so that a dasarian which they share comes out whole. */
  async setTyped(site, rows) {
    await this.load({ typed: this.#typed().set(site.id, rows) });
    site.own.typed = rows;
  }
}

/** By its readings, since one new row after an old file adds no years. */
export function spansTwoYears(series) {
  const days = daysIn(series);
  return days >= FEWEST_DAYS_FOR_A_YEAR && days * series.completeness >= FEWEST_DAYS_FOR_A_YEAR / 2;
}
