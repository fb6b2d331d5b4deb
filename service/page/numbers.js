// Boxes for numbers. What is typed is kept as text and read at each use, so an old value never stands in for it.

import { element, labelled } from "./dom.js";
import { Mistake } from "./status.js";
import { t } from "./texts.js";

/** By id: the least, the most, and how many numbers it may hold. */
const RULES = {
  risk: [1, 90, [1]],
  water_supply: [0, 20000, [1]],
  et0: [0, 20, [0, 1, 12]],
  latitude: [-90, 90, [0, 1]],
  longitude: [-180, 180, [0, 1]],
  elevation: [-500, 9000, [0, 1]],
  utc_offset: [-12, 14, [0, 1]],
  hectares: [0.1, 1e7, [0, 1]],
  share: [0.01, 1e7, [1]],
  supply: [0, 1e9, [0, 1, 12, 36]],
  scenario: [-4, 4, [0, 1]],
};
const NUMBER = /^[-+]?(\d+([.,]\d*)?|[.,]\d+)$/;
// 1.500 is one and a half in English, and fifteen hundred in Indonesian.
const GROUPED = /^[1-9]\d{0,2}[.,]\d{3}$/;

/** Boxes of one kind are told apart by a number, as in share-2. */
export const kindOf = (id) => id.split("-")[0];

export function numberBox(id, holder, properties = {}) {
  const oninput = ({ target }) => {
    holder[id] = target.value;
    target.ariaInvalid = null;
  };
  const [least, , counts] = RULES[kindOf(id)];
  // A phone's keypad of digits has neither a minus nor a space.
  const inputMode = least < 0 || counts.at(-1) > 1 ? "text" : "decimal";
  return labelled(t(`control.${kindOf(id)}`), element("input", { id, value: holder[id] ?? "", inputMode, oninput, ...properties }));
}

/** A comma is a decimal mark, unless the count comes out right only where it parts the numbers. */
export function numbersIn(id, holder) {
  const [least, most, counts] = RULES[kindOf(id)];
  const text = (holder[id] ?? "").replaceAll("−", "-");
  const refuse = (code, values) => new Mistake(`${t(`control.${kindOf(id)}`)}: ${t(`entry.${code}`, values)}`, id);
  const ways = [/,?[\s;]+/, /[\s;,]+/].map((separator) => text.split(separator).filter(Boolean));
  const readable = ways.filter((parts) => parts.every((part) => NUMBER.test(part)));
  if (!readable.length) throw refuse("not_number", { text: ways[1].find((part) => !NUMBER.test(part)) });
  const parts = readable.find(({ length }) => counts.includes(length));
  if (!parts) throw refuse(counts.at(-1) > 1 ? id : "one", { count: readable[0].length });
  const grouped = most >= 1000 && parts.find((part) => GROUPED.test(part));
  if (grouped) throw refuse("grouped", { text: grouped, whole: grouped.replace(/[.,]/, "") });
  const numbers = parts.map((part) => Number(part.replace(",", ".")));
  const wrong = numbers.find((number) => number < least || number > most);
  if (wrong !== undefined) throw refuse("range", { value: wrong, least, most });
  return numbers;
}

export const numberIn = (id, holder) => numbersIn(id, holder)[0];

/** `count` values, from one for all or from one for each equal part. */
export const spread = (numbers, count) => Array.from({ length: count }, (_, at) => numbers[Math.floor((at * numbers.length) / count)]);
