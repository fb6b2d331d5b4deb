// Observations that are typed or pasted beside the forecast that they change. The service says what became of each.

import { json } from "./api.js";
import { button, byId, element, folding, form, fragment, labelled, options } from "./dom.js";
import { keep, receipt } from "./kept.js";
import { questionForm } from "./questions.js";
import { STEPS } from "./sources.js";
import { changed } from "./state.js";
import { withProgress } from "./status.js";
import { named, t } from "./texts.js";

const AT = "typed-problem";
const leading = ({ variables }) => (variables.includes("rain") ? "rain" : variables[0]);
const names = (variables) => [t("recent.date"), ...variables.map((name) => named("variable", name))].join("; ");

/** What a row may cover. A model adds up days, but rows that join files must be like theirs. */
function stepsFor(source, site) {
  const own = source.stepOf(site, leading(site));
  return source.listed && own !== "hour" ? STEPS.slice(1, STEPS.indexOf(own) + 1).toReversed() : [own];
}

/** `asked` is the text and what a row covers. */
async function take(source, site, asked) {
  const body = { ...asked, site: source.placed(site), variables: site.variables, model: source.listed?.name };
  try {
    await source.setTyped(site, { ...(await json("views/typed", { body })), asked });
    site.own.asking = null;
  } catch (error) {
    const questions = error.details?.questions;
    if (!["columns", "date_order"].includes(questions?.[0].option)) throw error;
    await source.setTyped(site, null);
    site.own.asking = { asked, draft: site.own.asking?.draft ?? {}, questions: questions.map((each) => ({ ...each, file: null })) };
  }
}

/** After a change of language. */
export async function retakeTyped(source) {
  for (const site of source.sites.values()) {
    const { asked } = site.own.asking ?? site.own.typed ?? {};
    if (asked) await take(source, site, asked);
  }
}

export function recentPanel(source, view) {
  const panel = (...children) => folding("details.panel", "recent", t("recent.title"), false, children);
  if (source.point && view !== "hours") return panel(element("p.note", {}, t("recent.no_point")));
  const { site } = source;
  const { own } = site;
  const work = (task) => withProgress(t("page.working"), () => task().then(() => changed()), { at: AT });
  const use = (more) => work(() => take(source, site, { text: own.text, data_step: step.value, ...more }));
  const clear = (text = "") => {
    Object.assign(own, { text, asking: null });
    return source.setTyped(site, null);
  };
  // The answers go into the text as a row of names, where they can be seen and changed.
  const answer = ({ columns, date_order }) => {
    if (columns) byId("typed").value = own.text = `${names(Object.values(columns))}\n${own.text}`;
    own.asking = null;
    use({ date_order });
  };
  // Rows with a refused cell stay in the box, to be put right.
  const keepThem = () => work(async () => {
    await keep(source, { series: own.typed.series, source: t("kept.typed") });
    const count = own.typed.refused;
    if (count) source.receipt.warnings.push(t("kept.not_sent", { count }));
    await clear(count ? own.text : "");
  });

  const steps = stepsFor(source, site);
  const step = element("select", { id: "typed-step", onchange: () => (source.rowStep = step.value) }, options(steps.map((each) => [each, t(`one.${each}`)])));
  if (steps.includes(source.rowStep)) step.value = source.rowStep;
  const placeholder = `${names([leading(site)])}\n${new Date().getFullYear() - 1}-12-21${steps[0] === "hour" ? " 07:00" : ""}; 24`;
  const oninput = ({ target }) => {
    own.text = target.value;
    if (own.asking) own.asking.draft = {};
    // What was said of the earlier text must not pass for this one's.
    byId("typed-result").classList.add("stale");
    byId("typed-result").inert = true;
  };
  const text = element("textarea", { id: "typed", rows: 5, value: own.text ?? "", placeholder, spellcheck: false, wrap: "off", required: true, oninput });
  const inUse = own.typed?.series.length > 0;
  const remove = (own.typed || own.asking) && button(t("recent.remove"), () => work(clear));
  const isStale = (own.asking ?? own.typed)?.asked.text !== own.text && Boolean(own.asking ?? own.typed);
  return panel(
    form(
      "form",
      use,
      labelled(t("recent.label", { site: site.name }), text),
      element("p.note", {}, t("recent.units")),
      element("div.row", {}, labelled(t("control.data_step"), step), element("button.main", { id: "use-typed" }, t("recent.use")), remove),
    ),
    element("div", { id: AT, role: "alert" }),
    element(
      isStale ? "div.stale" : "div",
      { id: "typed-result", role: "status", inert: isStale },
      own.asking && questionForm(own.asking.questions, own.asking.draft, {}, answer, true),
      own.typed && fragment(own.typed.html),
      inUse && element("p", {}, t("recent.used")),
      inUse && source.listed && button(t("kept.keep", source.listed), keepThem, "keep-typed"),
      !own.typed && receipt(source),
    ),
  );
}
