// The files that were dropped, how they are to be read, and the questions that they still leave open.

import { latestOnly, pathOf } from "./api.js";
import { button, byId, element, folding, labelled, options } from "./dom.js";
import { FileSource } from "./files.js";
import { questionForm } from "./questions.js";
import { changed, prefer, state } from "./state.js";
import { withProgress } from "./status.js";
import { named, t } from "./texts.js";

const MOST_UNFOLDED = 6;
/** The reading options that the files may not ask about, and their choices. */
const SETTINGS = {
  date_order: ["dmy", "mdy", "ymd"],
  decimal: [".", ","],
  data_step: ["hour", "day", "dasarian", "month"],
  unit_system: ["metric", "us"],
  blank_rain: ["dry", "gap"],
};
const nextReading = latestOnly();
/** The files and options that have not been read yet, with their `questions`, or `failed`. */
let pending = null;
let draft = {};

const current = () => state.sources.find((source) => !source.listed);
const held = () => pending ?? current() ?? { files: [], options: {} };

export const isWaiting = () => Boolean(pending?.questions || pending?.failed);
export const hasFiles = () => held().files.length > 0;

/** With `stay`, the reader is left at the view and the source that are open. */
export function read({ files = held().files, options = held().options, stay } = {}) {
  const signal = nextReading();
  const source = current() ?? new FileSource();
  const newest = pending?.files.length < files.length;
  const reading = (pending = { files, options });
  const take = async () => {
    try {
      await source.load({ files, options, signal, newest });
      pending = null;
      if (stay && current()) return changed();
      prefer(source);
      changed("start");
      if (!byId("tray").contains(document.activeElement)) byId("reading").querySelector("h2")?.focus();
    } catch (error) {
      signal.throwIfAborted();
      Object.assign(reading, error.details?.questions ? { questions: error.details.questions } : { failed: true });
      changed(stay ? undefined : "start");
      if (reading.failed) throw error;
      if (!stay) byId("tray").querySelector(".questions :is(select, input)").focus();
    }
  };
  return withProgress(t("page.reading", { count: files.length }), take, { at: "unread" });
}

/** New files join those that are there, and replace any of the same name. Files that could not be read make way. */
export function addFiles(added) {
  if (pending?.failed) pending = null;
  const names = new Set(added.map(pathOf));
  changed("start");
  read({ files: [...held().files.filter((file) => !names.has(pathOf(file))), ...added] });
}

function cancel() {
  nextReading();
  [pending, draft] = [null, {}];
  changed();
}

function keepOnly(files) {
  // An answer that names a column of a file that is gone would be refused.
  if (files.length) return read({ files, options: { ...held().options, units: undefined } });
  state.sources = state.sources.filter((source) => source.listed);
  cancel();
}

function fileList({ files }) {
  const item = (file) => {
    const remove = button("×", () => keepOnly(files.filter((other) => other !== file)), "", "button.plain");
    remove.ariaLabel = t("start.remove", { name: pathOf(file) });
    return element("li", {}, pathOf(file), remove);
  };
  const all = button(t("start.remove_all"), () => keepOnly([]), "remove-files", "button.plain");
  const list = element("ul.files", {}, files.map(item), element("li", {}, all));
  return files.length > MOST_UNFOLDED ? folding("details", "file-list", t("start.list", { count: files.length }), false, list) : list;
}

function settings({ options: known }) {
  const set = (name, value) => read({ options: { ...known, [name]: value || undefined } });
  const menus = Object.entries(SETTINGS).map(([name, choices]) => {
    const texts = [["", t("choice.auto")], ...choices.map((choice) => [choice, named("choice", choice)])];
    const menu = element("select", { id: name, value: known[name] ?? "", onchange: ({ target }) => set(name, target.value) }, options(texts));
    return labelled(t(`control.${name}`), menu);
  });
  const onchange = ({ target }) => set("missing", target.value.trim() && target.value.trim().split(/[\s;]+/));
  const codes = labelled(t("control.missing"), element("input", { id: "missing", value: known.missing?.join(" ") ?? "", onchange }));
  const boxes = ["keep_implausible", "allow_future"].map((name) => {
    const box = element("input", { id: name, type: "checkbox", checked: known[name], onchange: ({ target }) => set(name, target.checked) });
    return element("label.check", {}, box, t(`control.${name}`));
  });
  return folding("details", "settings", t("start.settings"), false, element("div.row", {}, menus, codes), boxes);
}

export function tray() {
  const { files, options: known } = held();
  const questions = pending ? pending.questions : current()?.read.report.questions;
  const leave = isWaiting() && button(t("question.cancel"), cancel);
  const form = questions?.length > 0 && questionForm(questions, draft, known, (more) => read({ options: more }), isWaiting(), leave);
  // The error is kept when the rest is drawn again.
  const unread = (pending?.failed && byId("unread")) || element("div", { id: "unread", role: "alert" });
  return [files.length > 0 && fileList(held()), unread, form || leave, files.length > 0 && settings(held())];
}
