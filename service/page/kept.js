// What a model keeps: batches of observations, which can be undone, and the forecasts that were issued.

import { addressOf } from "./address.js";
import { json, pathOf } from "./api.js";
import { button, element, folding, form, fragment, labelled, options, table } from "./dom.js";
import { downloadButton } from "./downloads.js";
import { refreshModels } from "./sources.js";
import { changed, prefer, sourcesFor } from "./state.js";
import { withProgress } from "./status.js";
import { day, figure, named, t } from "./texts.js";

const MOST_LISTED = 20;
const LONGEST_SOURCE = 500;
const headings = (...names) => names.map((name) => t(`kept.${name}`));

/** A batch may bring a gauge, or take one away. It stands even if this fails, and the next poll tries again. */
const refreshSites = () => refreshModels(true).catch(() => false);

export async function keep(model, body) {
  model.receipt = await json(`${model.path}/observations`, { body: { ...body, source: body.source.slice(0, LONGEST_SOURCE) } });
  model.revision++;
  await refreshSites();
}

/** What became of the last batch that this page sent. */
export function receipt({ receipt: last }) {
  if (!last) return null;
  const about = ({ site, variable, date }) => [site, variable && named("variable", variable), date && day(date)].filter(Boolean).join(", ");
  const lines = [
    ...last.warnings,
    ...last.refusals.slice(0, MOST_LISTED).map((each) => t("kept.refusal", { what: about(each), reason: each.reason })),
    ...last.corrections.slice(0, MOST_LISTED).map((each) => t("kept.correction", { ...each, what: about(each) })),
  ];
  const summary = element("p", {}, element("strong", {}, t(last.batch ? "kept.batch" : "kept.nothing_new", last)), " ", t("kept.counts", last));
  return element("div.receipt", {}, summary, lines.length > 0 && element("ul", {}, lines.map((line) => element("li", {}, line))));
}

/** Offers to keep the dropped files' readings in a model. */
export function addingForm(files) {
  const models = sourcesFor("batches").toSorted((one, other) => one.id.localeCompare(other.id));
  const choices = [["", t("control.choose")], ...models.map((model) => [model.id, model.label])];
  const menu = element("select", { id: "add-to", required: true }, options(choices));
  const add = () => {
    const model = models.find(({ id }) => id === menu.value);
    const fresh = [...files.sites.keys()].filter((name) => !model.sites.has(name));
    const [added, known] = [fresh, [...model.sites.keys()]].map((names) => names.slice(0, MOST_LISTED).join(", "));
    if (fresh.length && !confirm(t("kept.new_sites", { ...model.listed, added, known }))) return;
    withProgress(t("page.working"), async () => {
      await keep(model, { ...files.data(undefined, "month"), step: undefined, source: files.files.map(pathOf).join(", ") });
      prefer(model);
      changed("batches");
    });
  };
  return models.length > 0 && form("form.row", add, labelled(t("kept.add_to"), menu), element("button", {}, t("kept.add")));
}

export async function batchList(model, signal) {
  const { batches } = await json(`${model.path}/batches`, { signal });
  const undo = (batch) =>
    confirm(t("kept.sure", batch)) &&
    withProgress(t("page.working"), async () => {
      await json(`${model.path}/batches/${batch.number}/undo`, { body: {} });
      Object.assign(model, { receipt: null, revision: model.revision + 1 });
      await refreshSites();
      changed();
    });
  const rows = batches.toReversed().map((batch) => [
    batch.number,
    batch.undone ? t("kept.undone") : button(t("kept.undo"), () => undo(batch), `undo-${batch.number}`),
    day(batch.time, "short"),
    batch.first && [...new Set([day(batch.first), day(batch.last)])].join(" – "),
    ...[batch.added, batch.changed, batch.refused].map((count) => figure(count)),
    element("span.prose", {}, batch.source),
  ]);
  const header = [t("kept.number"), "", ...headings("time", "dates", "added", "changed", "refused", "source")];
  const everything = downloadButton(t("kept.export"), () => [`${model.path}/observations`, { query: { format: "csv" } }], "download-record");
  const list = rows.length ? table(t("view.batches"), header, rows) : element("p", {}, t("kept.no_batches", model.listed));
  return { nodes: [element("h2", {}, t("kept.batches", model.listed)), receipt(model), list, element("p.note", {}, t("kept.how")), everything] };
}

/** `shown` resolves to the answer that is on screen. */
export function issuePanel(model, view, shown) {
  if (!model.listed) return null;
  const send = async () => {
    const body = { ...model.body(undefined, view === "hours" ? "hour" : undefined), start: (await shown()).start };
    const { number, repeated, hindcast } = await json(`${model.path}/issued`, { body });
    model.issued = { number, repeated, hindcast };
    changed();
  };
  const issue = () => confirm(t("kept.sure_issue", model.listed)) && withProgress(t("page.working"), send, { at: "issue-problem" });
  const { issued } = model;
  const words = issued && [t(issued.repeated ? "kept.repeated" : "kept.issued", issued), " ", issued.hindcast && t("kept.as_hindcast")];
  return folding(
    "details.panel",
    "issuing",
    t("kept.issue_title"),
    false,
    element("p.note", {}, t("kept.issue_help", model.listed)),
    button(t("kept.issue"), issue, "issue"),
    element("div", { id: "issue-problem", role: "alert" }),
    issued && element("p", { role: "status" }, words, " ", element("a", { href: addressOf("issued", model) }, t("view.issued"))),
  );
}

export async function issueList(model, signal) {
  const { issued } = await json(`${model.path}/issued`, { signal });
  const title = element("h2", {}, t("kept.issues", model.listed));
  if (!issued.length) return { nodes: [title, element("p.notice", {}, t("kept.no_issues"))] };
  const { html } = await json("views/verification", { query: { model: model.listed.name }, signal });
  const workbook = (text, path, id) => downloadButton(text, () => [`${model.path}/${path}`, { query: { format: "xlsx" } }], id);
  const rows = issued.toReversed().map((each) => [
    each.number,
    day(each.time, "short"),
    `${day(each.start)} ${each.start.slice(11)}`,
    t(each.hindcast ? "kept.hindcast" : "kept.forecast"),
    each.version,
    workbook(t("download.xlsx"), `issued/${each.number}`, `download-issue-${each.number}`),
  ]);
  const header = [...headings("number", "time", "start", "kind"), t("control.version"), t("download.title")];
  const list = folding("details", "issues", t("kept.issue_list", { count: rows.length }), true, table(t("view.issued"), header, rows));
  return { nodes: [title, list, fragment(html), workbook(t("kept.scores"), "verification", "download-scores")] };
}
