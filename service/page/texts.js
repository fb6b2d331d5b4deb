// The catalogue of texts, in the reader's language.

import { byId } from "./dom.js";

const STORED = "dasarian.language";
let catalogue = {};
export let language;

export const t = (key, values = {}) =>
  catalogue[key].replace(/\{(\w+)\}/g, (_, name) => (typeof values[name] === "number" ? figure(values[name]) : values[name]));

export const figure = (number, useGrouping) => number.toLocaleString(language, { maximumFractionDigits: 4, useGrouping });

/** A date of the site's own, or with `timeStyle` a moment in UTC, which is shown by the reader's clock. */
export function day(moment, timeStyle) {
  const style = { dateStyle: "medium", timeStyle, timeZone: timeStyle ? undefined : "UTC" };
  const stamp = timeStyle ? moment.replace(/(Z|\+00:00)?$/, "Z") : moment.slice(0, 10);
  return new Date(stamp).toLocaleString(language === "en" ? "en-GB" : language, style);
}

/** A name that the catalogue lacks, such as a user's own column, stays as it is. */
export const named = (section, name, otherwise = name) => catalogue[`${section}.${name}`] ?? otherwise;

export const namesIn = (section) =>
  Object.keys(catalogue).flatMap((key) => (key.startsWith(`${section}.`) ? [key.slice(section.length + 1)] : []));

export function preferredLanguage() {
  const offered = [...byId("language").options].map((option) => option.value);
  const wishes = [localStorage.getItem(STORED), ...navigator.languages.map((tag) => tag.split("-")[0])];
  return wishes.find((wish) => offered.includes(wish)) ?? offered[0];
}

export async function useLanguage(chosen) {
  catalogue = await (await fetch(`page/texts-${chosen}.json`)).json();
  language = document.documentElement.lang = byId("language").value = chosen;
  localStorage.setItem(STORED, chosen);
  for (const node of document.querySelectorAll("[data-text]")) node.textContent = t(node.dataset.text);
  for (const node of document.querySelectorAll("[data-label]")) node.ariaLabel = t(node.dataset.label);
}
