// The service's questions about what a file or typed rows leave open, as a form.

import { element, form, labelled, options } from "./dom.js";
import { named, t } from "./texts.js";

/** `draft` holds the answers so far, so that they outlast a change of language. */
function field({ question, option, key, choices, suggestion, file }, draft) {
  const name = JSON.stringify([option, key]);
  const properties = { value: (draft[name] ??= suggestion ?? ""), oninput: ({ target }) => (draft[name] = target.value) };
  const texts = choices.map((choice) => [choice, named("choice", choice, named("variable", choice, named("unit", choice)))]);
  const control = choices.length ? element("select", properties, options([["", t("control.choose")], ...texts])) : element("input", properties);
  return { option, key, control, label: labelled([question, " ", file && element("small.note", {}, file)], control) };
}

/** Questions with different `alternative`s are ways of reading one table, and the answers to one way are enough. */
function unanswered(questions, fields) {
  const ways = Map.groupBy(fields, (_, at) => questions[at].alternative);
  const common = ways.get(null) ?? [];
  ways.delete(null);
  const begun = [...ways.values()].find((some) => some.some(({ control }) => control.value));
  return common.find(({ control }) => !control.value) ?? (!begun && [...ways.values()][0]?.[0]);
}

/** `answer` gets the options `known` with the answers added. Only `required` questions must be answered. */
export function questionForm(questions, draft, known, answer, required, ...buttons) {
  const fields = questions.map((question) => field(question, draft));
  const submit = () => {
    const open = required && unanswered(questions, fields);
    if (open) {
      hint.hidden = false;
      return open.control.focus();
    }
    const all = { ...known };
    for (const { option, key, control } of fields.filter((each) => each.control.value)) {
      all[option] = key === null ? control.value : { ...all[option], [key]: control.value };
    }
    answer(all);
  };
  const hint = element("p.notice", { role: "alert", hidden: true }, t("question.needed"));
  const title = element("h2", {}, t(required ? "question.title" : "question.optional"));
  const row = element("div.row", {}, element("button.main", {}, t("question.submit")), buttons);
  return form("form.panel.questions", submit, title, fields.map((each) => each.label), hint, row);
}
