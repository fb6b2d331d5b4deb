// What was read from the files, and the quality report.

import { element, labelled, table } from "./dom.js";
import { questionForm } from "./questions.js";
import { language, named, t } from "./texts.js";

/** By kind of note, the reading option that overrules it. */
const OVERRULES = { implausible: ["keep_implausible", true], blank_rain: ["blank_rain", "gap"] };

function overrules(notes, known, reread) {
  return Object.entries(OVERRULES).map(([kind, [option, value]]) => {
    const checked = known[option] === value;
    const onchange = () => reread({ ...known, [option]: checked ? undefined : value });
    const box = element("input", { id: option, type: "checkbox", checked, onchange });
    return (checked || notes.some((note) => note.kind === kind)) && element("label.check", {}, box, t(`start.${option}`));
  });
}

/** A file that names no site lends it its own name, which is seldom fit for a bulletin. */
function renaming(site, known, reread) {
  const name = element("input", { id: "site-name", value: site, required: true });
  const onsubmit = (event) => {
    event.preventDefault();
    reread({ ...known, site: name.value.trim() });
  };
  return element("form.row", { onsubmit }, labelled(t("start.site_name"), name), element("button", {}, t("start.rename")));
}

function coverage(series) {
  const share = new Intl.NumberFormat(language, { style: "percent", maximumFractionDigits: 1, roundingMode: "floor" });
  const header = ["column.variable", "column.from", "column.to", "start.step", "start.complete", "start.gaps"];
  const rows = series.map((each) => [
    `${named("variable", each.variable)} (${named("unit", each.unit)})`,
    each.start.slice(0, 10),
    each.end.slice(0, 10),
    t(`one.${each.step}`),
    share.format(each.completeness),
    each.gaps,
  ]);
  return table(t("start.read"), header.map((key) => t(key)), rows);
}

/** The same finding in several variables takes one line. */
function findings(notes) {
  const alike = new Map();
  for (const note of notes) {
    const key = JSON.stringify([note.kind, note.message, note.count]);
    alike.set(key, [...(alike.get(key) ?? []), note]);
  }
  return [...alike.values()].map((same) => {
    const { kind, message, count, places } = same[0];
    const variables = same.filter((note) => note.variable).map((note) => named("variable", note.variable));
    const where = places.slice(0, kind === "unreadable" ? undefined : 1).map(({ file, row }) => (row ? `${file} row ${row}` : file));
    return element(
      "li",
      {},
      element("strong", {}, named("note", kind)),
      variables.length ? ` (${variables.join(", ")}): ` : ": ",
      element("span", { lang: "en" }, count ? `${count} × ` : "", message, " ", element("span.note", {}, where.join(", "))),
    );
  });
}

/** `reread` gets the options when the reader overrules a note or answers a question. */
export function qualityReport(source, site, reread) {
  const { files, series, notes, questions } = source.read.report;
  const items = findings(notes.filter((note) => [null, site].includes(note.site)));
  const onward = source.suits.filter((view) => view !== "start");
  const links = onward.map((view, i) => element(i ? "a.button" : "a.button.main", { href: `#${view}` }, t(`view.${view}`)));
  const title = element("summary", {}, t("start.quality", { count: items.length }));
  return element(
    "section",
    {},
    element("h2", { tabIndex: -1 }, t("start.read")),
    element("p", {}, t("start.summary", { files, sites: source.sites.size, series: series.length })),
    element("div.row", { role: "group", "aria-label": t("start.next") }, links),
    coverage(series.filter((each) => each.site === site)),
    items.length > 0 && element("details", { open: true }, title, element("ul", {}, items)),
    overrules(notes, source.options, reread),
    source.sites.size === 1 && renaming(site, source.options, reread),
    questions.length > 0 && questionForm(questions, source.options, reread),
  );
}
