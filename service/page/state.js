// What the reader has chosen.

const STORED = "dasarian.field";

export const state = {
  /** The one that was shown last comes first. */
  sources: [],
  view: "start",
  fromToday: true,
  /** As typed. What belongs to one site, such as its ET0, is kept with that site. */
  field: {
    ...{ crops: ["paddy", "maize", "soybean"], risk: "20", water_supply: "0" },
    ...{ hectares: "", groups: "1", supply: "", first_date: "", crop_1: "paddy", crop_2: "paddy", crop_3: "soybean", patterns: 1 },
    ...JSON.parse(sessionStorage.getItem(STORED)),
  },
};

addEventListener("pagehide", () => sessionStorage.setItem(STORED, JSON.stringify(state.field)));

export const prefer = (source) => (state.sources = [source, ...state.sources.filter((other) => other.id !== source.id)]);

export const sourcesFor = (view) => state.sources.filter((source) => source.suits.includes(view));

/** One model stands in for another that does not suit. None stands in for the user's files, lest it pass for them. */
export function sourceFor(view) {
  const [first] = state.sources;
  return first?.suits.includes(view) ? first : first?.listed && sourcesFor(view).find((source) => source.listed);
}

/** Has the whole page drawn again, perhaps at another view. */
export const changed = (view) => dispatchEvent(new CustomEvent("changed", { detail: view }));

/** Has only the view drawn again, so that the control which is being typed in or clicked stays in place. */
export const edited = () => dispatchEvent(new Event("edited"));
