// The crops, the field and the irrigation scheme: their controls, and what those add to a request.

import { button, byId, element, folding, labelled, options } from "./dom.js";
import { kindOf, numberBox, numberIn, numbersIn, spread } from "./numbers.js";
import { changed, state } from "./state.js";
import { figure, language, named, namesIn, t } from "./texts.js";

const { field } = state;
const [MOST_GROUPS, MOST_PATTERNS] = [12, 8];
/** A pattern's controls, with what they hold when it is added. */
const NEW_PATTERN = { crop_1: "paddy", crop_2: "maize", crop_3: "", share: "50" };

/** For each pattern, the ids of its three crops and its share. */
const patternIds = () => Array.from({ length: field.patterns }, (_, at) => Object.keys(NEW_PATTERN).map((id) => (at ? `${id}-${at + 1}` : id)));

function cropBoxes() {
  const all = namesIn("crop");
  const boxes = all.map((crop) => {
    const onchange = ({ target }) => {
      const crops = all.filter((each) => (each === crop ? target.checked : field.crops.includes(each)));
      if (crops.length) field.crops = crops;
      else target.checked = true;
    };
    const box = element("input", { type: "checkbox", checked: field.crops.includes(crop), onchange });
    return element("label.check", {}, box, named("crop", crop));
  });
  return element("fieldset", {}, element("legend", {}, t("control.crops")), boxes);
}

/** What is known shows until something else is typed. */
export const placeBoxes = (site, ids) =>
  ids.map((id) => {
    const known = site[id] === null ? "" : figure(site[id], false);
    return numberBox(id, site.own, { value: site.own[id] ?? known, placeholder: known });
  });

function siteBoxes(source) {
  return [!source.point && placeBoxes(source.site, ["latitude"]), numberBox("et0", source.here.own, { placeholder: t("control.et0_hint") })];
}

export function fieldControls(source) {
  const boxes = element("div.row", {}, cropBoxes(), numberBox("risk", field), numberBox("water_supply", field), siteBoxes(source));
  return folding("details", "field", t("control.field"), false, boxes, element("p.note", {}, t("control.et0_help")));
}

/** One value of ET0 stands for every month. */
function siteBody(site) {
  const et0 = site ? numbersIn("et0", site.own) : [];
  return { risk: numberIn("risk", field) / 100, et0: et0.length ? spread(et0, 12) : undefined };
}

/** The crops and conditions of /plan. Without a site, they are for all sites. */
export const fieldBody = (site) => ({ crops: field.crops, water_supply: numberIn("water_supply", field), ...siteBody(site) });

function menu(id, choices) {
  const onchange = ({ target }) => (field[id] = target.value);
  return labelled(t(`control.${kindOf(id)}`), element("select", { id, value: field[id], onchange }, options(choices)));
}

function countPatterns(count) {
  field.patterns = count;
  for (const id of patternIds().flat()) field[id] ??= NEW_PATTERN[kindOf(id)];
  changed();
}

/** One pattern needs neither a name nor a share. */
function patternRow() {
  const crops = [...namesIn("crop").map((crop) => [crop, named("crop", crop)]), ["fallow", t("control.fallow")]];
  const count = field.patterns;
  const rows = patternIds().map((ids, at) => {
    const turns = ids.slice(0, -1).map((id, turn) => menu(id, turn ? [...crops, ["", t("control.nothing")]] : crops));
    if (count === 1) return turns;
    return element("fieldset", {}, element("legend", {}, t("control.pattern", { number: at + 1 })), element("div.row", {}, turns, numberBox(ids.at(-1), field)));
  });
  const more = count < MOST_PATTERNS && button(t("control.add_pattern"), () => countPatterns(count + 1), "add-pattern");
  const fewer = count > 1 && button(t("control.remove_pattern", { number: count }), () => countPatterns(count - 1), "remove-pattern");
  return [rows, more, fewer];
}

export function schemeControls(source) {
  const counts = Array.from({ length: MOST_GROUPS }, (_, at) => [at + 1, at + 1]);
  const dates = Array.from({ length: 36 }, (_, at) => {
    const date = new Date(Date.UTC(2001, Math.floor(at / 3), 1 + 10 * (at % 3)));
    return [date.toISOString().slice(0, 10), `${date.toLocaleString(language, { month: "short", timeZone: "UTC" })} ${"I".repeat(1 + (at % 3))}`];
  });
  const rows = [
    [numberBox("hectares", field), menu("groups", counts), numberBox("supply", field, { placeholder: t("control.supply_hint") })],
    patternRow(),
    [menu("first_date", [["", t("control.best")], ...dates]), numberBox("risk", field), siteBoxes(source)],
  ];
  return folding("details", "scheme", t("view.scheme"), true, rows.map((row) => element("div.row", {}, row)));
}

/** A body for /scheme, or nothing until it has an area and a supply. Files may hold the river's flow. */
export function schemeBody(source) {
  const [hectares, flows] = [numberIn("hectares", field), numbersIn("supply", field)];
  const isFlow = ({ variable }) => variable === "river_flow";
  const recorded = flows.length ? [] : (source.read?.series.filter(isFlow) ?? []);
  if (!hectares || !(flows.length || recorded.length)) return null;
  const body = source.bodyHere();
  return {
    ...{ ...body, ...siteBody(source.here), hectares, groups: Number(field.groups), first_date: field.first_date || undefined },
    series: [...(body.series?.filter((series) => !isFlow(series)) ?? []), ...recorded],
    patterns: patternIds().map((ids) => ({
      crops: ids.slice(0, -1).map((id) => field[id]).filter(Boolean),
      share: field.patterns > 1 ? numberIn(ids.at(-1), field) : 1,
    })),
    supply: flows.length ? spread(flows, 36) : undefined,
  };
}

/** A notice that one of the fields would cure gets a button that leads there. */
export function offerCure(view) {
  const notice = view.querySelector("[data-cure]");
  const cure = notice?.dataset.cure;
  if (!cure || !byId(cure)) return;
  const lead = () => {
    byId(cure).closest("details").open = true;
    byId(cure).focus();
  };
  notice.append(button(t(`control.give_${cure}`), lead));
}
