// The view, the model and the site in the page's address, so that a reload or a shared link comes back to them.

import { prefer, state } from "./state.js";
import { t } from "./texts.js";

export function addressOf(view, source) {
  const { listed, point, site, family, version } = source ?? {};
  const place = point ? { point: `${point.latitude},${point.longitude}` } : site && { site: site.name };
  const method = family !== "outlook" && family && { family };
  const fields = listed ? { model: listed.name, ...place, ...method, ...(version && { version }) } : source && { data: "files" };
  const query = String(new URLSearchParams(fields || {}));
  return `#${view}${query && "?"}${query}`;
}

/** Sets the choices that the address names. Gives its view, and words for whatever could not be found. */
export function followAddress() {
  const [, view, query] = location.hash.match(/^#?([^?]*)\??(.*)$/s);
  const asked = Object.fromEntries(new URLSearchParams(query));
  if (!asked.model && !asked.data) return { view };
  const source = state.sources.find((each) => each.listed?.name === asked.model);
  if (!source) return { view: "start", missing: asked.model ? t("error.no_model", asked) : t("error.no_files") };
  prefer(source);
  if (!source.listed) return { view };
  source.family = source.families.includes(asked.family) ? asked.family : source.usualFamily;
  source.version = source.listed.versions.map(String).includes(asked.version) ? asked.version : "";
  const point = asked.point?.split(",").map(Number);
  if (point?.length === 2 && point.every(Number.isFinite)) source.moveToPoint(...point);
  else if (source.sites.has(asked.site)) source.moveTo(asked.site);
  else if (asked.site) return { view, missing: t("error.no_site", asked) };
  return { view };
}
