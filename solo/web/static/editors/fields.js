// Controls that are bound to a key of the file. An empty value leaves the key out.
import { button, capital, h, parsed, segments, toggle } from "../js/dom.js";
import { iconButton } from "../js/icons.js";

export const hint = (...words) => h("p.quiet", words);
export const row = (...fields) => h("div.fields", fields);
export const labelled = (label, control) => h("div.field", h("span", label), control);
export const worded = (words) => words.map((word) => [word, capital(word.replaceAll("_", " "))]);
export const sidesOf = (file) => file.sides.map(({ id, name }) => [id, name]);

export function put(thing, key, value) {
  if (value == null || value === "" || value.length === 0) delete thing[key];
  else thing[key] = value;
}

export function discard(list, thing) {
  if (list.includes(thing)) list.splice(list.indexOf(thing), 1);
}

const sameName = (a, b) => a.trim().toLowerCase() === b.trim().toLowerCase();

/** "Wood", then "Wood 2". */
export function freshName(stem, things) {
  for (let number = 1; ; number++) {
    const name = number > 1 ? `${stem} ${number}` : stem;
    if (!things.some((thing) => sameName(thing.name, name))) return name;
  }
}

/**
 * Takes effect as it is typed. `fits(text)` is true, or the reason why not. While it is turned down,
 * the file has the value from before the typing began, and not that of the last keystroke that fitted.
 */
export function typed(bench, label, input, value, fits, set) {
  const reason = h("small.refusal", { role: "status" });
  let before = (input.value = value = `${value}`);
  input.setAttribute("aria-label", label);
  input.addEventListener("focus", () => (before = value));
  input.addEventListener("input", () => {
    const verdict = fits(input.value.trim());
    const why = verdict === true ? input.validationMessage : verdict;
    input.setAttribute("aria-invalid", Boolean(why));
    reason.textContent = why && `${why} It stays ${before || input.placeholder || "empty"}.`;
    const wanted = why ? before : input.value.trim();
    if (wanted !== value) bench.edit(() => set((value = wanted)), input);
  });
  input.addEventListener("blur", () => {
    input.value = value;
    input.removeAttribute("aria-invalid");
  });
  input.addEventListener("keydown", ({ key }) => key === "Enter" && input.matches("input") && input.blur());
  return labelled(label, [input, reason]);
}

/** `among` are the things whose names it must differ from. Without a `placeholder` it is needed. */
export function nameField(bench, thing, { label = "Name", key = "name", among = [], placeholder, set } = {}) {
  function fits(name) {
    if (!name) return placeholder != null || "It needs a name.";
    return !among.some((other) => other !== thing && sameName(other.name, name)) || `${name} is taken.`;
  }
  const input = h("input", { maxlength: 80, placeholder, autocomplete: "off", onfocus: () => input.select() });
  return typed(bench, label, input, thing[key] ?? "", fits, set ?? ((name) => put(thing, key, name)));
}

export const briefingField = (bench, thing, label = "Briefing", key = "briefing") =>
  typed(bench, label, h("textarea", { rows: 3, maxlength: 5000 }), thing[key] ?? "", () => true, (text) => put(thing, key, text));

export function numberField(bench, label, value, set, { min = 0, max = 100, step = 1, placeholder } = {}) {
  const input = h("input", { type: "number", min, max, step, placeholder, required: placeholder == null });
  const fits = () => input.validity.valid || `Give ${step === 1 ? "a whole number " : ""}from ${min} to ${max}.`;
  return typed(bench, label, input, value ?? "", fits, (text) => set(text === "" ? null : Number(text)));
}

export const dateField = (bench, label, thing, key, required = false) =>
  typed(bench, label, h("input", { type: "date", max: "8999-12-31", required }), thing[key] ?? "", () => true, (day) => put(thing, key, day));

export const countField = (bench, label, thing, key, limits) =>
  numberField(bench, label, thing[key], (value) => put(thing, key, value), limits);

export const choiceField = (bench, label, choices, chosen, set) =>
  labelled(label, segments(choices, chosen ?? null, (value) => bench.edit(() => set(value))));

export const sideField = (bench, label, thing, key) =>
  choiceField(bench, label, [[null, "Nobody"], ...sidesOf(bench.file)], thing[key], (id) => put(thing, key, id));

export function listField(bench, label, choices, chosen, set) {
  const options = choices.map(([value, text]) => h("option", { selected: value === (chosen ?? null) }, text));
  const onchange = ({ target }) => bench.edit(() => set(choices[target.selectedIndex][0]));
  return labelled(label, h("select", { "aria-label": label, onchange }, options));
}

/** Any number of `words`, kept as a list. */
export function wordsField(bench, label, thing, key, words) {
  const now = thing[key] ?? [];
  const flip = (word) => put(thing, key, now.includes(word) ? now.filter((other) => other !== word) : [...now, word]);
  const toggles = worded(words).map(([word, text]) => toggle(text, now.includes(word), () => bench.edit(() => flip(word))));
  return words.length > 0 && labelled(label, h("div.row", toggles));
}

/** The card for what is selected. */
export function inspector(bench, heading, remove, ...fields) {
  const removed = () =>
    bench.edit(() => {
      remove();
      bench.selected = null;
    });
  const buttons = [iconButton("remove", "Remove", removed), iconButton("done", "Done", () => bench.choose({ selected: null }))];
  return h("section.inspector", h("header", heading, buttons), fields);
}

/** One of a palette. Choosing it again puts it down. */
export function brushButton(bench, brush, picture, label, note) {
  const on = bench.brush?.key === brush.key;
  const inside = [picture && h("i", { "aria-hidden": true }, parsed(picture)), h("span", label, note && h("small", note))];
  return button(inside, () => bench.choose({ brush: on ? null : brush, selected: null }), "brush", { "aria-pressed": on });
}
