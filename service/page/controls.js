// The toolbar of each view.

import { element, labelled, options } from "./dom.js";
import { fieldControls } from "./field.js";
import { variableOf } from "./requests.js";
import { choicesOf, sourcesFor, state } from "./state.js";
import { named, t } from "./texts.js";

const same = (names) => [...names].map((name) => [name, name]);

/** The change rises to the form, which draws the view again. */
function select(id, value, children, set) {
  const control = element("select", { id, value, onchange: (event) => set(event.target.value) }, children);
  return labelled(t(`control.${id}`), control);
}

const choice = (id, target, key, choices, set = (value) => (target[key] = value)) =>
  choices.length > 1 && select(id, target[key] ?? choices[0][0], options(choices), set);

function sourceControl(view, source) {
  const offered = sourcesFor(view);
  const choices = [...(source ? [] : [["", t("control.choose")]]), ...offered.map((each) => [each.id, each.label])];
  const pick = (id) => (state.picked = offered.find((each) => each.id === id));
  return offered.length > 0 && select("source", source?.id ?? "", options(choices), pick);
}

function forecastControls(source, chosen) {
  const from = options([["today", t("control.today")], ["end", t("control.data_end")]]);
  return [
    choice("family", chosen, "family", same(source.families), (family) => Object.assign(chosen, { family, compare: "" })),
    select("from", state.fromToday ? "today" : "end", from, (value) => (state.fromToday = value === "today")),
  ];
}

function compareControl(source, chosen) {
  const groups = Object.entries({ family: source.families, site: [...source.sites.keys()] }).map(([kind, names]) => {
    const others = names.filter((name) => name !== chosen[kind]).map((name) => [`${kind}:${name}`, name]);
    return others.length > 0 && element("optgroup", { label: t(`control.${kind}`) }, options(others));
  });
  return select("compare", chosen.compare, [options([["", t("control.nothing")]]), groups], (value) => (chosen.compare = value));
}

const outlookControls = (source, chosen) => [forecastControls(source, chosen), compareControl(source, chosen)];

const BY_VIEW = {
  start(source, chosen) {
    const variables = source.sites.get(chosen.site).map((name) => [name, named("variable", name)]);
    return select("variable", variableOf(source), options(variables), (name) => (chosen.variable = name));
  },
  year: outlookControls,
  season: (source, chosen) => [forecastControls(source, chosen), fieldControls(chosen)],
  hours: outlookControls,
  models(source, chosen) {
    chosen.version ??= source.listed.version;
    const sites = source.sites.size > 1 ? [["", t("control.all_sites")], ...same(source.sites.keys())] : [];
    return [choice("version", chosen, "version", same(source.listed.versions)), choice("site", chosen, "scoredSite", sites)];
  },
  signals(source, chosen) {
    const groupings = ["month", "season", "all"].map((name) => [name, t(`control.by_${name}`)]);
    const leads = [["0", t("control.lead_now")], ["1", t("control.lead_next")], ["1d", t("control.lead_day")]];
    return [
      !source.listed && [choice("group_by", chosen, "groupBy", groupings), choice("lead", chosen, "lead", leads)],
      choice("group", chosen, "group", (chosen.groups ?? []).map((name) => [name, named("group", name)])),
    ];
  },
};

export function controlsFor(view, source) {
  if (!source) return sourceControl(view, source);
  const chosen = choicesOf(source);
  const moveTo = (site) => Object.assign(chosen, { site, compare: "" });
  const sites = view !== "models" && source.sites.size > 0 && select("site", chosen.site, options(same(source.sites.keys())), moveTo);
  return [sourceControl(view, source), sites, BY_VIEW[view](source, chosen)];
}
