// The map of all sites. A click opens the site under it, or else that point.

import { json, latestOnly } from "./api.js";
import { choice } from "./controls.js";
import { button, byId, element, fill, folding, form, fragment } from "./dom.js";
import { downloadButton } from "./downloads.js";
import { fieldBody } from "./field.js";
import { numberBox, numberIn } from "./numbers.js";
import { changed, state } from "./state.js";
import { Mistake, withProgress } from "./status.js";
import { language, t } from "./texts.js";

const AT = "map-problem";
const RING = 9;
/** Where the map stands beside the view, and so pushes nothing down. */
const BESIDE = "(min-width: 1001px)";
const nextMap = latestOnly();
/** The map that was chosen for each view. */
const chosen = {};
/** Moving from site to site does not change the map, so the last one is kept. */
let last = {};
/** The coordinates of a point, as typed. */
const typed = {};

const allSites = (source) => ({ ...source.body(), ...fieldBody(), from_today: state.fromToday });

function open(source, move) {
  move();
  changed(state.view === "network" ? "now" : undefined);
}

function click(source, { target, clientX, clientY }) {
  const ground = target.closest("svg.ground");
  if (source.sites.has(target.dataset.site)) return open(source, () => source.moveTo(target.dataset.site));
  if (!ground) return;
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(ground.firstElementChild.getScreenCTM().inverse());
  const { west, north, perLongitude, perLatitude } = ground.dataset;
  const point = [north - y / perLatitude, ((Number(west) + x / perLongitude + 540) % 360) - 180];
  open(source, () => source.moveToPoint(...point.map((degrees) => Number(degrees.toFixed(3)))));
}

function ringAround({ latitude, longitude }, ground) {
  const { west, north, perLongitude, perLatitude } = ground.dataset;
  const ring = document.createElementNS(ground.namespaceURI, "circle");
  const shape = { class: "here", cx: ((longitude - west + 360) % 360) * perLongitude, cy: (north - latitude) * perLatitude, r: RING };
  for (const [name, value] of Object.entries(shape)) ring.setAttribute(name, value);
  ground.append(ring);
}

export function drawMap(source, view, maps) {
  const signal = nextMap();
  if (!byId("map")?.open) return;
  const draw = async () => {
    const body = { ...allSites(source), map: chosen[view] ?? maps[0] };
    const key = JSON.stringify([body, source.revision, language]);
    if (key !== last.key) {
      byId("map-drawing").ariaBusy = true;
      last = { key, ...(await json("views/map", { body, signal })) };
    }
    fill("map-drawing", fragment(last.html));
    byId("map-drawing").ariaBusy = false;
    if (view !== "network" && source.here.latitude !== null) ringAround(source.here, byId("map-drawing").querySelector("svg.ground"));
  };
  withProgress(t("page.working"), draw, { at: AT, advise: () => t("page.no_map") });
}

export function mapPanel(source, view, maps) {
  const goThere = async () => {
    const point = ["latitude", "longitude"].map((id) => numberIn(id, typed));
    if (point.includes(undefined)) throw new Mistake(t("entry.point"));
    open(source, () => source.moveToPoint(...point));
  };
  const boxes = ["latitude", "longitude"].map((id) => numberBox(id, typed, { id: `point-${id}` }));
  const regional = () => ["views/bulletin", { body: { ...allSites(source), regional: true } }];
  const panel = folding(
    "details.panel.map",
    "map",
    t("page.map"),
    matchMedia(BESIDE).matches,
    element("div", { id: "map-drawing", onclick: (event) => click(source, event) }),
    element("div", { id: AT, role: "alert" }),
    element("p.note", {}, t("page.map_help")),
    element("div.row", {}, choice("map_layer", chosen, view, maps.map((name) => [name, t(`view.map_${name}`)])), downloadButton(t("download.regional"), regional, "download-regional")),
    folding("details", "by-coordinates", t("page.by_coordinates"), false, form("form.row", () => withProgress(t("page.working"), goThere, { at: AT }), boxes, element("button", {}, t("page.go")))),
  );
  panel.firstChild.onclick = () => setTimeout(drawMap, 0, source, view, maps);
  return panel;
}

/** The names in a table of all sites open them too. */
export function linkSites(source, view) {
  for (const cell of view.querySelectorAll("tbody th")) {
    const name = cell.textContent;
    if (source.sites.has(name)) cell.replaceChildren(button(name, () => open(source, () => source.moveTo(name)), "", "button.plain"));
  }
}
