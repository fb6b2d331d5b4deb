// Recent observations, typed or pasted. The service's reader makes sense of them.

import { byId, element, labelled, options } from "./dom.js";
import { askingIfNeeded } from "./questions.js";
import { STEPS } from "./sources.js";
import { choicesOf } from "./state.js";
import { withProgress } from "./status.js";
import { t } from "./texts.js";

/** A pasted table brings its own names, or else has the spreadsheet's tabs where the names have commas. */
function makeWayFor(pasted, text) {
  if (!/^\s*\d/.test(pasted)) text.value = "";
  else if (pasted.includes("\t")) text.value = text.value.replaceAll(",", "\t");
}

export function recentForm(source, site, changed) {
  const { drafts } = choicesOf(source);
  const variables = source.sites.get(site);
  const own = source.stepOf(site, variables.includes("rain") ? "rain" : variables[0]);
  const names = `date,${variables.join(",")}\n`;
  if (!drafts.has(site)) drafts.set(site, { text: names, step: own, inUse: false });
  const typed = drafts.get(site);
  const text = element("textarea", { id: "typed", rows: 6, value: typed.text, spellcheck: false, wrap: "off", required: true });
  text.oninput = () => (typed.text = text.value);
  text.onpaste = (event) => text.value === names && makeWayFor(event.clipboardData.getData("text"), text);
  // A model aggregates finer rows. Rows that join files must be like theirs.
  const steps = source.listed ? STEPS.slice(0, STEPS.indexOf(own) + 1) : [own];
  const step = element("select", { value: typed.step }, options(steps.map((each) => [each, t(`one.${each}`)])));

  const use = (known) => {
    const read = async () => {
      await source.setRecent(site, { file: new File([text.value], "typed.txt"), options: known });
      Object.assign(typed, { step: step.value, inUse: true });
      changed();
    };
    return withProgress(t("page.working"), () => askingIfNeeded(read, known, use));
  };
  const remove = () =>
    withProgress(t("page.working"), async () => {
      await source.setRecent(site, null);
      drafts.delete(site);
      changed();
      byId("typed")?.focus();
    });
  const onsubmit = (event) => {
    event.preventDefault();
    use({ site, data_step: step.value });
  };

  const example = `${new Date().getFullYear() - 1}-12-21${own === "hour" ? " 07:00" : ""}`;
  return element(
    "form.panel",
    { onsubmit },
    element("h2", {}, t("recent.title")),
    typed.inUse && element("p.notice", { role: "status" }, t("recent.used")),
    labelled([`${t("recent.label")} ${t("recent.example")} `, element("code", {}, example), "."], text),
    element("p.note", {}, t("recent.units")),
    element(
      "div.row",
      {},
      labelled(t("recent.step"), step),
      element("button.main", { id: "use-typed" }, t("recent.use")),
      typed.inUse && element("button", { type: "button", onclick: remove }, t("recent.remove")),
    ),
  );
}
