// What was read from the files, and the quality report.

import { addressOf } from "./address.js";
import { readCentre } from "./centre.js";
import { element, folding, form, labelled, table } from "./dom.js";
import { placeBoxes } from "./field.js";
import { daysIn, spansTwoYears } from "./files.js";
import { addingForm } from "./kept.js";
import { changed, edited } from "./state.js";
import { withProgress } from "./status.js";
import { day, figure, language, named, t } from "./texts.js";

const ONWARD = ["year", "now", "crops", "hours", "signals"];

/** A file that names no site lends it its own name, which is seldom fit for a bulletin. */
function naming(source) {
  const { site } = source;
  const name = element("input", { id: "site-name", value: site.own.name ?? site.name, required: true, pattern: ".*\\S.*", maxLength: 200 });
  name.oninput = () => (site.own.name = name.value);
  const rename = () =>
    withProgress(t("page.working"), async () => {
      await source.rename(site, name.value.trim());
      await readCentre(source);
      changed();
    });
  const renaming = form("form.row", rename, labelled(t("start.site_name"), name), element("button", {}, t("start.rename")));
  return element("div.row.place", {}, renaming, element("div.row", { onchange: edited }, placeBoxes(site, ["latitude", "longitude", "elevation"])));
}

function coverage(series) {
  const share = new Intl.NumberFormat(language, { style: "percent", maximumFractionDigits: 1, roundingMode: "floor" });
  const rows = series.map((each) => [
    `${named("variable", each.variable)} (${named("unit", each.unit)})`,
    day(each.start),
    day(each.end),
    t(`one.${each.step}`),
    share.format(each.completeness),
    figure(each.gaps),
  ]);
  const header = [t("control.variable"), t("start.from"), t("start.to"), t("start.step"), t("start.complete"), t("start.gaps")];
  return table(t("start.read"), header, rows);
}

/** The same finding in several variables takes one line. */
function findings(notes) {
  const alike = Map.groupBy(notes, (note) => JSON.stringify([note.kind, note.message, note.count]));
  return [...alike.values()].map((same) => {
    const { kind, message, count, places } = same[0];
    const variables = same.filter((note) => note.variable).map((note) => named("variable", note.variable));
    const where = places.slice(0, count ? 3 : undefined).map((place) => (place.row ? t("start.row", { ...place, row: String(place.row) }) : place.file));
    return element(
      "li",
      {},
      element("strong", {}, named("note", kind)),
      variables.length ? ` (${variables.join(", ")}): ` : ": ",
      count ? `${figure(count)} × ` : "",
      message,
      " ",
      element("span.note", {}, where.join(", ")),
    );
  });
}

function nextStep(source) {
  const { series } = source.site;
  const links = ONWARD.filter((view) => source.suits.includes(view)).map((view, at) =>
    element(at ? "a.button" : "a.button.main", { href: addressOf(view, source) }, t(`start.to_${view}`)),
  );
  const days = Math.round(Math.max(...series.map((each) => daysIn(each) * each.completeness)));
  const short = !series.some(spansTwoYears) && element("p.notice", {}, t("start.too_short", { days }));
  return [short, element("div.row", { role: "group", "aria-label": t("start.next") }, links)];
}

export function qualityReport(source) {
  const { series, notes } = source.read.report;
  const items = findings(notes.filter((note) => [null, source.site.name].includes(note.site)));
  return element(
    "section",
    {},
    element("h2", { tabIndex: -1 }, t("start.read")),
    element("p", {}, t("start.summary", { files: source.files.length, sites: source.sites.size, series: series.length })),
    nextStep(source),
    coverage(source.site.series),
    items.length > 0 && folding("details", "quality", t("start.quality", { count: items.length }), true, element("ul", {}, items)),
    naming(source),
    addingForm(source),
  );
}
