// The reader's questions as a form.

import { byId, element, fill, labelled, options } from "./dom.js";
import { named, t } from "./texts.js";

function field({ question, option, key, choices, suggestion, file }, required) {
  const texts = choices.map((choice) => [choice, named("choice", choice, named("variable", choice))]);
  const control = choices.length
    ? element("select", { required, value: suggestion ?? "" }, options([["", t("control.choose")], ...texts]))
    : element("input", { required, value: suggestion ?? "" });
  const subject = option === "units" ? named("variable", key, null)?.toLowerCase() : null;
  const words = named("question", option, null) ? t(`question.${option}`, { key: subject ?? key }) : question;
  const detail = element("small.note", { lang: "en" }, [file, question].filter(Boolean).join(": "));
  return { option, key, control, label: labelled([words, element("br", {}), detail], control) };
}

/** `answer` gets the reading options `known` with the answers added. With `cancel`, every answer is required. */
export function questionForm(questions, known, answer, cancel) {
  const required = Boolean(cancel);
  const fields = questions.map((question) => field(question, required));
  const onsubmit = (event) => {
    event.preventDefault();
    const all = { ...known };
    for (const { option, key, control } of fields.filter((each) => each.control.value)) {
      all[option] = key === null ? control.value : { ...all[option], [key]: control.value };
    }
    answer(all);
  };
  const title = element("h2", {}, t(required ? "question.title" : "question.optional"));
  const submit = element("button.main", {}, t("question.submit"));
  const leave = required && element("button", { type: "button", onclick: cancel }, t("question.cancel"));
  return element("form.panel", { onsubmit }, title, fields.map((each) => each.label), element("div.row", {}, submit, leave));
}

/** The arguments of the form that waits for answers, kept so that it can be drawn in another language. */
let waiting = null;

export const showQuestions = () => fill("questions", waiting && questionForm(...waiting, dropQuestions));

export function dropQuestions() {
  waiting = null;
  showQuestions();
}

/** Runs `read`. If the reader has questions, asks them, and calls `again` with the fuller options. */
export async function askingIfNeeded(read, known, again) {
  try {
    await read();
    dropQuestions();
  } catch (error) {
    if (!error.details?.questions) throw error;
    waiting = [error.details.questions, known, again];
    showQuestions();
    byId("questions").querySelector("select, input").focus();
  }
}
