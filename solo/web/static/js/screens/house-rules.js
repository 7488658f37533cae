// The form for house rules: any value of a rule set, and unit types of the player's own.
import { api } from "../api.js";
import { button, capital, captioned, fill, h } from "../dom.js";
import { fileButton, form, frame, labelled, loaded, numberInput, removeButton, select, sendFile, status, textInput } from "../forms.js";

const MOST_FOUND = 40;
const worded = (keys) => capital(keys.join(" › ").replaceAll("_", " "));
const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);
const shown = (value) => (Array.isArray(value) ? JSON.stringify(value).slice(1, -1).replaceAll(",", ", ") : `${value}`);

/** The shipped values, and the player's changes to them by their keys. */
class Changes {
  constructor(values, changes) {
    this.shipped = values;
    this.take(changes);
  }

  take(changes) {
    this.changed = new Map(changes.map(([keys, value]) => [JSON.stringify(keys), value]));
  }

  get entries() {
    return [...this.changed].map(([name, value]) => [JSON.parse(name), value]);
  }

  /** [keys, usual value, origin]. A new type has the values of the one that it is like. */
  get rows() {
    const rows = [...this.shipped];
    for (const [keys, like] of this.entries.filter(([path]) => path.at(-1) === "like")) {
      const [own, model] = [keys.slice(0, -1), [...keys.slice(0, -2), like]];
      const copied = rows.filter(([path]) => same(path.slice(0, own.length), model) && path.at(-1) !== "like");
      rows.push(...copied.map(([path, value]) => [[...own, ...path.slice(own.length)], value, `from ${like}`]));
    }
    const known = new Set(rows.map(([keys]) => JSON.stringify(keys)));
    return [...rows, ...this.entries.filter(([keys]) => !known.has(JSON.stringify(keys))).map(([keys]) => [keys, undefined, "yours"])];
  }

  has = (keys) => this.changed.has(JSON.stringify(keys));
  get = (keys) => this.changed.get(JSON.stringify(keys));

  set(keys, value, usual) {
    if (value === undefined || same(value, usual)) this.changed.delete(JSON.stringify(keys));
    else this.changed.set(JSON.stringify(keys), value);
  }

  /** Taking away what a type is like takes the type away. */
  reset(keys) {
    const start = keys.at(-1) === "like" ? keys.slice(0, -1) : keys;
    for (const [path] of this.entries) if (same(path.slice(0, start.length), start)) this.set(path, undefined);
  }

  get tables() {
    const tables = Object.create(null);
    for (const [keys, value] of this.entries) keys.slice(0, -1).reduce((table, key) => (table[key] ??= Object.create(null)), tables)[keys.at(-1)] = value;
    return tables;
  }
}

function control(label, value, set) {
  if (typeof value === "boolean") return select(label, [[true, "Yes"], [false, "No"]], value, set);
  if (typeof value === "number") return numberInput(label, value, set, { required: true });
  if (typeof value === "string") return textInput(label, value, set, { autocapitalize: "off" });
  const input = textInput(label, shown(value), setList, { maxlength: 2000, autocapitalize: "off" });
  function setList(text) {
    try {
      set(JSON.parse(`[${text.replace(/[“”]/g, '"')}]`));
      input.setCustomValidity("");
    } catch {
      input.setCustomValidity("Put commas between the values, and quotes round each word.");
    }
  }
  return input;
}

function newType(changes, told, added) {
  const types = changes.shipped.filter(([keys]) => keys.length === 3 && keys[0] === "units" && keys[2] === "name").map(([keys, name]) => [keys[1], name]);
  let [name, [[like]]] = ["", types];
  function add() {
    const id = name.normalize("NFD").toLowerCase().match(/[a-z0-9]+/g)?.join("-").slice(0, 30);
    if (!id || changes.rows.some(([keys]) => same(keys.slice(0, 2), ["units", id]))) {
      return told.failed({ refusal: "Give the new type a name that no other type has." });
    }
    changes.set(["units", id, "like"], like);
    changes.set(["units", id, "name"], name.trim());
    return added(id);
  }
  return h(
    "details",
    h("summary", "A new unit type"),
    h(
      "div.entries",
      labelled("Its name", textInput("Name of the new type", "", (text) => (name = text), { maxlength: 40 })),
      labelled("It starts like", select("It starts like", types, like, (id) => (like = id))),
      button("Add the type", add),
    ),
  );
}

async function chooseRules(root, signal) {
  const all = await loaded(root, signal, "editors/house-rules");
  if (!all) return;
  const tile = ({ id, name, changed }) => h("a.tile", { href: `#/house-rules/${id}` }, captioned(name, changed ? "With your changes" : "As shipped"));
  frame(root, "House rules", [h("p", "Change any number in a rule set. The odds and the enemy follow."), h("div.tiles", all.rules.map(tile))]);
}

export async function screen(root, signal, key) {
  if (!key) return chooseRules(root, signal);
  const path = `editors/house-rules/${key}`;
  const about = await loaded(root, signal, path);
  if (!about) return null;
  const changes = new Changes(about.values, about.changes);
  const [list, told] = [h("div.answers"), status()];
  const search = textInput("Find a rule", "", draw, { type: "search", placeholder: "Find a rule, such as: range", autocapitalize: "off" });

  function row([keys, usual, origin]) {
    const label = worded(keys);
    const reset = removeButton(`Reset ${label}`, () => {
      changes.reset(keys);
      draw();
    });
    const set = (value) => {
      changes.set(keys, value, usual);
      reset.disabled = !changes.has(keys);
    };
    reset.disabled = !changes.has(keys);
    const note = usual === undefined ? "Yours" : `${shown(usual) || "None"}: ${origin}`;
    return h("div.rule", h("span", label, h("small", note)), control(label, changes.get(keys) ?? usual, set), reset);
  }
  // A rule set has hundreds of values, so a section's are made when it is opened.
  function section(name, rows) {
    const inside = h("div.answers");
    const ontoggle = ({ target }) => fill(inside, target.open && rows.map(row));
    return h("details", { ontoggle }, h("summary", `${worded([name])} (${rows.length})`), inside);
  }
  function draw() {
    const { rows } = changes;
    const words = search.value.toLowerCase().match(/\S+/g);
    if (words) {
      const found = rows.filter(([keys]) => words.every((word) => `${keys.join(" ")} ${worded(keys)}`.toLowerCase().includes(word)));
      const more = found.length > MOST_FOUND && `${found.length - MOST_FOUND} more. Add a word to narrow them down.`;
      return fill(list, found.slice(0, MOST_FOUND).map(row), h("p.quiet", found.length ? more : "No rule has those words."));
    }
    const [mine, rest] = [rows.filter(([keys]) => changes.has(keys)), rows.filter(([keys]) => !changes.has(keys))];
    const sections = [...new Set(rest.map(([[name]]) => name))].map((name) => section(name, rest.filter(([keys]) => keys[0] === name)));
    return fill(list, mine.length > 0 && [h("h2", "Your changes"), mine.map(row)], h("h2", "As shipped"), sections);
  }
  function added(id) {
    search.value = `units ${id}`;
    told.say();
    draw();
  }
  async function read(file) {
    const reply = await sendFile(`${path}/read`, file);
    if (told.failed(reply)) return;
    changes.take([...changes.entries, ...reply.changes]);
    search.value = "";
    draw();
    told.say(`The changes in ${file.name} are added. Save keeps them.`);
  }
  async function save() {
    const reply = await api(path, { changes: changes.tables });
    if (told.failed(reply)) return false;
    told.say(["Saved, for games that you start from now on.", ...reply.remarks].join(" "));
    return true;
  }
  draw();
  const body = [
    about.fault && h("p.refusal", `${about.fault}\nSaving this form keeps that file as ${key}.old.`),
    search,
    list,
    h("h2", "More"),
    newType(changes, told, added),
    fileButton("Read a house-rule file", null, read),
  ];
  return form(root, signal, { title: about.name, body, told, save, snapshot: () => changes.entries, back: () => (location.hash = "#/house-rules") });
}
