// The crops and the field's conditions, for the planting calendar and the bulletin.

import { byId, element, labelled } from "./dom.js";
import { state } from "./state.js";
import { named, namesIn, t } from "./texts.js";

function cropBoxes() {
  const all = namesIn("crop");
  const boxes = all.map((crop) => {
    const onchange = ({ target }) => {
      const crops = all.filter((each) => (each === crop ? target.checked : state.field.crops.includes(each)));
      if (crops.length) state.field.crops = crops;
      else target.checked = true;
    };
    const box = element("input", { type: "checkbox", checked: state.field.crops.includes(crop), onchange });
    return element("label.check", {}, box, named("crop", crop));
  });
  return element("fieldset", {}, element("legend", {}, t("control.crops")), boxes);
}

function input(id, properties, set) {
  const onchange = ({ target }) => target.reportValidity() && set(target.value);
  return labelled(t(`control.${id}`), element("input", { id, onchange, ...properties }));
}

export function fieldControls({ site, latitudes }) {
  const { field } = state;
  const number = (id, min, max) =>
    input(id, { type: "number", min, max, required: true, value: field[id] }, (value) => (field[id] = Number(value)));
  const place = { type: "number", min: -90, max: 90, step: "any", value: latitudes.get(site) ?? "" };
  const inputs = [
    number("risk", 1, 99),
    number("water_supply", 0, 10000),
    input("latitude", place, (value) => (value ? latitudes.set(site, Number(value)) : latitudes.delete(site))),
    input("et0", { value: field.et0, placeholder: t("control.et0_hint") }, (value) => (field.et0 = value)),
  ];
  const ontoggle = ({ target }) => (state.fieldIsOpen = target.open);
  const summary = element("summary", {}, t("control.field"));
  const help = element("p.note", {}, t("control.et0_help"));
  return element("details", { open: state.fieldIsOpen, ontoggle }, summary, element("div.row", {}, cropBoxes(), inputs), help);
}

/** A notice that one of the fields would cure gets a button that leads there. */
export function offerCure(view) {
  const notice = view.querySelector("[data-cure]");
  if (!notice) return;
  const { cure } = notice.dataset;
  const onclick = () => {
    byId(cure).closest("details").open = true;
    byId(cure).focus();
  };
  notice.append(element("button", { onclick }, t(`control.give_${cure}`)));
}
