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

/** A view from the service, which escapes all that it writes. The page's policy would run no script from it. */
export const fragment = (html) => element("div.report", { innerHTML: html });

export const fill = (id, ...children) => byId(id)?.replaceChildren(...present(children));

/** Runs `rebuild`, and gives the focus and the caret back to the control of the same id. */
export function keepingFocus(rebuild) {
  const { id, selectionStart, selectionEnd } = document.activeElement;
  rebuild();
  const control = id && byId(id);
  if (!control) return;
  control.focus({ preventScroll: true });
  if (typeof selectionStart === "number") control.setSelectionRange(selectionStart, selectionEnd);
}

export const labelled = (text, control) => element("label", {}, element("span", {}, text), control);

export const button = (text, onclick, id = "", name = "button") => element(name, { type: "button", id, onclick }, text);

/** `choices` are [value, text] pairs. */
export const options = (choices) => choices.map(([value, text]) => element("option", { value }, text));

export function form(name, submit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  return element(name, { onsubmit }, children);
}

const unfolded = new Map();

/** A part that folds, and stays as it was left when it is drawn again. */
export function folding(name, id, title, open, ...children) {
  const old = byId(id);
  if (old) unfolded.set(id, old.open);
  const ontoggle = ({ target }) => unfolded.set(id, target.open);
  return element(name, { id, open: unfolded.get(id) ?? open, ontoggle }, element("summary", {}, title), children);
}

export function table(label, header, rows) {
  const line = (tag, cells) => element("tr", {}, cells.map((cell) => element(tag, {}, cell)));
  const body = element("tbody", {}, rows.map((row) => line("td", row)));
  const grid = element("table", {}, element("thead", {}, line("th", header)), body);
  return element("div.scroll", { role: "region", "aria-label": label, tabIndex: 0 }, grid);
}
