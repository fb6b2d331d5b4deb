// Elements from plain values. A string only ever becomes text.

export const byId = (id) => document.getElementById(id);

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

/** `name` may carry classes, as in "p.note". Properties that hold a hyphen are set as attributes. */
export function element(name, properties, ...children) {
  const [tag, ...classes] = name.split(".");
  const node = document.createElement(tag);
  if (classes.length) node.className = classes.join(" ");
  node.append(...present(children));
  for (const [key, value] of Object.entries(properties)) {
    if (key.includes("-")) node.setAttribute(key, value);
    else node[key] = value;
  }
  return node;
}

export const fill = (id, ...children) => byId(id).replaceChildren(...present(children));

/** Runs `rebuild`, and gives the focus back to the control of the same id. */
export function keepingFocus(rebuild) {
  const { id } = document.activeElement;
  rebuild();
  if (id) byId(id)?.focus();
}

export const labelled = (text, control) => element("label", {}, element("span", {}, text), control);

/** `choices` are [value, text] pairs. */
export const options = (choices) => choices.map(([value, text]) => element("option", { value }, text));

export function table(label, header, rows) {
  const line = (tag, cells) => element("tr", {}, cells.map((cell) => element(tag, {}, cell)));
  const body = element("tbody", {}, rows.map((row) => line("td", row)));
  const grid = element("table", {}, element("thead", {}, line("th", header)), body);
  return element("div.scroll", { role: "region", "aria-label": label, tabIndex: 0 }, grid);
}
