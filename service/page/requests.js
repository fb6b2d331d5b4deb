// From the reader's choices to the request that draws each view.

import { choicesOf, state } from "./state.js";

const SCATTER_ROWS = 600;

export function variableOf(source) {
  const { site, variable } = choicesOf(source);
  const variables = source.sites.get(site);
  return [variable, "rain", variables[0]].find((name) => variables.includes(name));
}

/** A body for /forecast. A site that is compared with comes second. */
export function forecastBody(view, source, others = []) {
  const { site, family, latitudes } = choicesOf(source);
  const body = { ...source.body([site, ...others], view === "hours" ? "hour" : source.step), family };
  if (latitudes.has(site)) body.sites = [...(body.sites ?? []), { name: site, latitude: latitudes.get(site) }];
  return body;
}

/** The crops and conditions of /plan. One value of ET0 stands for every month. */
export function fieldBody() {
  const { crops, risk, water_supply, et0 } = state.field;
  const months = et0.match(/\d+([.,]\d+)?/g)?.map((number) => Number(number.replace(",", ".")));
  return { crops, risk: risk / 100, water_supply, et0: months?.length === 1 ? Array(12).fill(months[0]) : months };
}

function forecastRequest(view, source) {
  const [, kind, name] = choicesOf(source).compare.match(/^(\w+):(.*)$/s) ?? [];
  const body = forecastBody(view, source, kind === "site" ? [name] : []);
  const other_family = kind === "family" ? name : undefined;
  return ["views/forecast", { body: { ...body, other_family, from_today: state.fromToday } }];
}

/** Each gives a path and what to send to it. */
export const REQUESTS = {
  start(source) {
    const [{ site }, variable] = [choicesOf(source), variableOf(source)];
    return ["views/record", { body: { ...source.body([site], source.stepOf(site, variable)), variable } }];
  },
  year: (source) => forecastRequest("year", source),
  season: (source) => [
    "views/season",
    { body: { ...forecastBody("season", source), ...fieldBody(), from_today: state.fromToday } },
  ],
  hours: (source) => forecastRequest("hours", source),
  models(source) {
    const { version, scoredSite } = choicesOf(source);
    return ["views/model", { query: { model: source.listed.name, ...(version && { version }), ...(scoredSite && { site: scoredSite }) } }];
  },
  async signals(source) {
    const { site, groupBy, lead, group } = choicesOf(source);
    const design = source.listed ? {} : { group_by: groupBy, lead };
    return ["views/signals", { body: { ...(await source.recordsBody(site)), ...design, group, rows: SCATTER_ROWS } }];
  },
};
