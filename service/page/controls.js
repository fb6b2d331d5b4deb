// The menus of the toolbar.

import { element, labelled, options } from "./dom.js";
import { changed, prefer, sourcesFor, state } from "./state.js";
import { named, t } from "./texts.js";

const same = (names) => [...names].map((name) => [name, name]);

/** One menu can change the others, so the whole page is drawn again. */
function select(id, value, children, set) {
  const onchange = (event) => {
    event.stopPropagation();
    set(event.target.value);
    changed();
  };
  return labelled(t(`control.${id}`), element("select", { id, value, onchange }, children));
}

export const choice = (id, target, key, choices, set = (value) => (target[key] = value)) =>
  choices.length > 1 && select(id, target[key] ?? choices[0][0], options(choices), set);

export function sourceMenu(view, source) {
  const offered = sourcesFor(view).toSorted((one, other) => one.id.localeCompare(other.id));
  const choices = [...(source ? [] : [["", t("control.choose")]]), ...offered.map((each) => [each.id, each.label])];
  return offered.length > 0 && select("source", source?.id ?? "", options(choices), (id) => prefer(offered.find((each) => each.id === id)));
}

/** With `orPoint`, a point that was chosen on the map is among the sites. */
export function siteMenu(source, orPoint) {
  const point = orPoint && source.point;
  const choices = same([...(point ? [point.name] : []), ...source.sites.keys()]);
  return source.site && select("site", (point || source.site).name, options(choices), (name) => source.moveTo(name));
}

export function forecastMenus(source) {
  const from = options([["today", t("control.today")], ["end", t("control.data_end")]]);
  return [
    choice("family", source, "family", same(source.families), (family) => Object.assign(source, { family, compare: "" })),
    select("from", state.fromToday ? "today" : "end", from, (value) => (state.fromToday = value === "today")),
  ];
}

export function compareMenu(source) {
  const kinds = { family: [source.families, source.family], site: [source.point ? [] : [...source.sites.keys()], source.site.name] };
  const groups = Object.entries(kinds).map(([kind, [names, shown]]) => {
    const others = names.filter((name) => name !== shown).map((name) => [`${kind}:${name}`, name]);
    return others.length > 0 && element("optgroup", { label: t(`control.${kind}`) }, options(others));
  });
  return select("compare", source.compare, [options([["", t("control.nothing")]]), groups], (value) => (source.compare = value));
}

export const variableOf = ({ site, variable }) => [variable, "rain", site.variables[0]].find((name) => site.variables.includes(name));

export function variableMenu(source) {
  const variables = source.site.variables.map((name) => [name, named("variable", name)]);
  return select("variable", variableOf(source), options(variables), (name) => (source.variable = name));
}

export function modelMenus(source) {
  const { version, versions } = source.listed;
  const numbers = versions.map((number) => (number === version ? ["", t("control.in_use", { version })] : [number, number]));
  // A gauge that was added has no scores until the model is trained again.
  const scored = source.listed.sites.map(({ name }) => name);
  const sites = scored.length > 1 ? [["", t("control.all_sites")], ...same(scored)] : [];
  return [choice("version", source, "version", numbers), choice("site", source, "scoredSite", sites)];
}

export function signalMenus({ listed, signals }) {
  const groupings = ["month", "season", "all"].map((name) => [name, t(`control.by_${name}`)]);
  const leads = [["0", t("control.lead_now")], ["1", t("control.lead_next")], ["1d", t("control.lead_day")]];
  return [
    !listed && [choice("group_by", signals, "group_by", groupings), choice("lead", signals, "lead", leads)],
    choice("group", signals, "group", (signals.groups ?? []).map((name) => [name, named("group", name)])),
  ];
}
