// What the reader has chosen.

export const state = {
  sources: [],
  /** The source that was picked last. A view may stand another in for it. */
  picked: null,
  /** By source, so that each is found as it was left. */
  choices: new WeakMap(),
  field: { crops: ["paddy", "maize", "soybean"], risk: 20, water_supply: 0, et0: "" },
  fieldIsOpen: false,
  fromToday: true,
};

export const sourcesFor = (view) => state.sources.filter((source) => source.suits.includes(view));

/** One model stands in for another that does not suit. None stands in for the user's files, lest it pass for them. */
export function sourceFor(view) {
  if (state.picked?.suits.includes(view)) return state.picked;
  return state.picked && !state.picked.listed ? undefined : sourcesFor(view).find((source) => source.listed);
}

/** After files were read anew: if the chosen site is gone, what was set for it passes to the first one. */
export function followSite(source) {
  const chosen = choicesOf(source);
  if (source.sites.has(chosen.site)) return;
  const [site] = source.sites.keys();
  for (const bySite of [chosen.drafts, chosen.latitudes]) if (bySite.has(chosen.site)) bySite.set(site, bySite.get(chosen.site));
  Object.assign(chosen, { site, compare: "" });
}

export function choicesOf(source) {
  if (!state.choices.has(source)) {
    const [site] = source.sites.keys();
    const family = source.families.includes("outlook") ? "outlook" : source.families[0];
    state.choices.set(source, { site, family, compare: "", latitudes: new Map(), drafts: new Map(), groupBy: "month", lead: "0" });
  }
  return state.choices.get(source);
}
