// Small tools that every job uses. Strings become text nodes, so users' text stays text.

export const byId = (id) => document.getElementById(id);

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== undefined) node.setAttribute(name, value);
  }
  node.append(...children.flat().filter((child) => child !== false && child != null));
  return node;
}

export const element = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);

export const shape = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const button = (label, onclick, attributes = {}) =>
  element("button", { type: "button", class: "small", onclick, ...attributes }, label);

export const note = (text) => element("p", { class: "note" }, text);

export const count = (number, one, many = `${one}s`) =>
  `${number.toLocaleString("en")} ${number === 1 ? one : many}`;

export const percent = (share) => (share < 0.01 ? "<1%" : `${Math.round(100 * share)}%`);

export function save(content, name) {
  const href = URL.createObjectURL(new Blob([content]));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// What must outlast a reload.
export const stored = (key) => JSON.parse(localStorage.getItem(`gardenpath.${key}`));
export const store = (key, value) => localStorage.setItem(`gardenpath.${key}`, JSON.stringify(value));

const fieldsOf = (form) => [...form.elements].filter((field) => field.name);
const valueOf = (field) => (field.type === "checkbox" ? field.checked : field.value);

export const valuesOf = (form) =>
  Object.fromEntries(fieldsOf(form).map((field) => [field.name, valueOf(field)]));

/** Fills a form as it was left, keeps its changes, and lets Ctrl+Enter send it. */
export function remember(form) {
  for (const field of fieldsOf(form)) {
    const value = stored(form.id)?.[field.name];
    const isOffered = !field.options || [...field.options].some((option) => option.value === value);
    if (value !== undefined && isOffered) field[field.type === "checkbox" ? "checked" : "value"] = value;
  }
  for (const event of ["input", "submit"]) {
    form.addEventListener(event, () => store(form.id, valuesOf(form)));
  }
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  });
}
