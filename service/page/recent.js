// Recent observations, typed or pasted. The service's reader makes sense of them.

import { element, labelled, options } from "./dom.js";
import { askingIfNeeded } from "./questions.js";
import { withProgress } from "./status.js";
import { t } from "./texts.js";

const STEPS = ["hour", "day", "dasarian", "month"];
/** What is in use: by source, then by site. */
const inUse = new WeakMap();

export function recentForm(source, site, changed) {
  if (!inUse.has(source)) inUse.set(source, new Map());
  const bySite = inUse.get(source);
  const variables = source.sites.get(site);
  const own = source.stepOf(site, variables.includes("rain") ? "rain" : variables[0]);
  const typed = bySite.get(site) ?? { text: `date,${variables.join(",")}\n`, step: own };
  const text = element("textarea", { id: "typed", rows: 6, value: typed.text, spellcheck: false, required: true });
  // A model aggregates finer rows. Rows that join files must be like theirs.
  const steps = source.listed ? STEPS.slice(0, STEPS.indexOf(own) + 1) : [own];
  const step = element("select", { value: typed.step }, options(steps.map((each) => [each, t(`one.${each}`)])));

  const use = (known) => {
    const read = async () => {
      await source.setRecent(site, { file: new File([text.value], "typed.txt"), options: known });
      bySite.set(site, { text: text.value, step: step.value });
      changed();
    };
    return withProgress(t("page.working"), () => askingIfNeeded(read, known, use));
  };
  const remove = () =>
    withProgress(t("page.working"), async () => {
      await source.setRecent(site, null);
      bySite.delete(site);
      changed();
    });
  const onsubmit = (event) => {
    event.preventDefault();
    use({ site, data_step: step.value });
  };

  const example = `${new Date().getFullYear()}-01-01${own === "hour" ? " 07:00" : ""},27.5`;
  return element(
    "form.panel",
    { onsubmit },
    element("h2", {}, t("recent.title")),
    bySite.has(site) && element("p.notice", { role: "status" }, t("recent.used")),
    labelled(`${t("recent.label")} ${t("recent.example", { row: example })}`, text),
    element(
      "div.row",
      {},
      labelled(t("recent.step"), step),
      element("button.main", {}, t("recent.use")),
      bySite.has(site) && element("button", { type: "button", onclick: remove }, t("recent.remove")),
    ),
  );
}
