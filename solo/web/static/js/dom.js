// Building elements. Strings only ever become text nodes, so a typed name stays text.
const present = (children) => children.flat(Infinity).filter((child) => child || child === "0");

function dress(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("aria-")) element.setAttribute(name, value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...present(children));
  return element;
}

/** h("p.note", {title: "…"}, "text", child): the attributes may be left out. */
export function h(name, ...rest) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  return dress(element, rest[0]?.constructor === Object ? rest.shift() : {}, rest);
}

export const svg = (tag, attributes = {}, ...children) =>
  dress(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** A picture from the server's renderer. */
export const parsed = (markup) => new DOMParser().parseFromString(markup, "image/svg+xml").documentElement;

export const fill = (element, ...children) => element.replaceChildren(...present(children));

export const button = (label, onclick, style = "", attributes = {}) =>
  h(`button.${style}`, { type: "button", onclick, ...attributes }, label);

export const toggle = (label, on, onclick) => button(label, onclick, "", { "aria-pressed": on });

/** A row of which one is chosen. `choices` are [value, label] pairs. */
export const segments = (choices, chosen, choose) =>
  h("div.segments", choices.map(([value, label]) => toggle(label, value === chosen, () => choose(value))));

/** What is written on a tile: a name, with a note under it. */
export const captioned = (name, note) => [h("strong", name), note && h("small", note)];

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
