// A weather centre's forecast files, and a what-if for El Niño.

import { json, latestOnly, pathOf, upload } from "./api.js";
import { button, element, folding } from "./dom.js";
import { keep, receipt } from "./kept.js";
import { numberBox } from "./numbers.js";
import { changed, edited } from "./state.js";
import { withProgress } from "./status.js";
import { t } from "./texts.js";

const AT = "centre-problem";
const nextReading = latestOnly();

/** A grid is read at the sites' coordinates. */
export async function readCentre(source, files = source.centre.files) {
  const signal = nextReading();
  const fields = files.length > 0 && { files, sites: JSON.stringify(source.data().sites), model: source.listed?.name };
  Object.assign(source.centre, { files, read: fields ? await json("read/guidance", { body: upload(fields), signal }) : null });
}

const work = (task) => withProgress(t("page.working"), () => task().then(() => changed()), { at: AT });

export function addCentreFiles(source, added) {
  const names = new Set(added.map(pathOf));
  return work(() => readCentre(source, [...source.centre.files.filter((file) => !names.has(pathOf(file))), ...added]));
}

export function centrePanel(source) {
  const { files, read, kept } = source.centre;
  const picker = element("input", { id: "centre-files", type: "file", multiple: true, hidden: true });
  picker.onchange = () => addCentreFiles(source, [...picker.files]).then(() => (picker.value = ""));
  const isHere = ({ site }) => ["ocean", source.site.name].includes(site);
  const keepThem = () => work(async () => {
    await keep(source, { guidance: read.guidance, source: files.map(pathOf).join(", ") });
    source.centre.kept = source.receipt;
    await readCentre(source, []);
  });
  return folding(
    "details.panel",
    "centre",
    t("centre.title"),
    false,
    element("p.note", {}, t("centre.help")),
    picker,
    element("div.row", {}, button(t("start.files"), () => picker.click()), read && button(t("recent.remove"), () => work(() => readCentre(source, [])), "remove-centre")),
    element("div", { id: AT, role: "alert" }),
    read && element("p", { role: "status" }, t("centre.read", { files: files.map(pathOf).join(", "), count: read.guidance.length })),
    read && !source.point && !read.guidance.some(isHere) && element("p.notice", {}, t("centre.none_here", { site: source.site.name })),
    read?.warnings.map((warning) => element("p.notice", {}, warning)),
    read && source.listed && button(t("kept.keep", source.listed), keepThem, "keep-centre"),
    !read && kept && kept === source.receipt && receipt(source),
    (!source.listed || source.listed.indices.nino34) && element("div", { onchange: edited }, numberBox("scenario", source.centre, { placeholder: t("centre.scenario_hint") })),
  );
}
