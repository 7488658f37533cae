// The form for the player's table, terrain and figures. It edits the contents of my-table.toml.
import { api } from "../api.js";
import { button, capital, fill, h, segments } from "../dom.js";
import { form, labelled, loaded, numberInput, removeButton, select, status, textInput } from "../forms.js";

const SHAPES = [["oval", "Oval"], ["rect", "Oblong"], ["line", "Strip"], ["hexes", "Hex tiles"]];
const SCALES = [[undefined, "To fit"], [1, "Full"], [0.75, "3/4"], [2 / 3, "2/3"], [0.5, "1/2"], [1 / 3, "1/3"], [0.25, "1/4"]];
const COUNT = { min: 0, max: 1000, step: 1, inputmode: "numeric" };
const LENGTH = { min: 0.1, max: 10000, required: true, inputmode: "decimal" };

const shapeOf = (piece) => SHAPES.find(([shape]) => shape in piece)[0];
const usualShape = (kind) => (/road|river|hedge|wall|wire|trench/.test(kind) ? "line" : /building|bridge|ford|field/.test(kind) ? "rect" : "oval");

function tablePart(table, draw) {
  const set = (key) => (value) => {
    table[key] = value;
    draw();
  };
  const side = (label, index) =>
    labelled(label, numberInput(label, table.size[index], (value) => (table.size[index] = value), { min: 12, max: 1000, inputmode: "decimal", placeholder: "Any" }));
  const scales = SCALES.some(([scale]) => scale === table.scale) ? SCALES : [...SCALES, [table.scale, `${table.scale}`]];
  const base = numberInput("Width of a base", table.base, (value) => (table.base = value), { ...LENGTH, max: 10 });
  return [
    h("h2", "Table"),
    segments([[undefined, "The rules' units"], ["in", "Inches"], ["cm", "Centimetres"]], table.unit, set("unit")),
    table.unit
      ? [
          h("div.entries", side("Long side", 0), side("Short side", 1), labelled("Scale", select("Scale", scales, table.scale, set("scale")))),
          segments([["centres", "Measure centre to centre"], ["edges", "Measure edge to edge"]], table.measure, set("measure")),
          table.measure === "edges" && labelled("Width of a base", base),
        ]
      : h("p.quiet", "Choose what your tape shows, to give the size of your table."),
  ];
}

function terrainPart(file, kinds, draw) {
  function reshape(piece, shape) {
    const old = piece[shapeOf(piece)];
    delete piece[shapeOf(piece)];
    piece[shape] = shape === "hexes" ? 1 : Array.isArray(old) ? old : [];
    draw();
  }
  function row(piece) {
    const shape = shapeOf(piece);
    const name = capital(piece.kind);
    const length = (label, index) => labelled(label, numberInput(`${name}: ${label}`, piece[shape][index], (value) => (piece[shape][index] = value), LENGTH));
    const tiles = () => labelled("Tiles", numberInput(`${name}: Tiles`, piece.hexes, (value) => (piece.hexes = value), { ...COUNT, required: true }));
    const remove = () => {
      file.terrain.splice(file.terrain.indexOf(piece), 1);
      draw();
    };
    return h(
      "div.item",
      h("header", h("strong", name), select(`${name}: Shape`, SHAPES, shape, (value) => reshape(piece, value)), removeButton(`Remove ${piece.kind}`, remove)),
      h(
        "div.entries",
        labelled("How many", numberInput(`${name}: How many`, piece.count, (value) => (piece.count = value), { ...COUNT, max: 100, required: true })),
        shape === "hexes" ? tiles() : [length("Length", 0), length("Width", 1)],
      ),
    );
  }
  function add(kind) {
    file.terrain.push({ kind, count: 1, [usualShape(kind)]: [] });
    draw();
  }
  return [
    h("h2", "Terrain"),
    h("p.quiet", "Once you list any, tables are laid with your pieces alone."),
    file.terrain.map(row),
    select("Add terrain", [["", "Add terrain…"], ...kinds.map((kind) => [kind, capital(kind)])], "", add),
  ];
}

function figuresPart(file, book, draw) {
  const counts = (file.figures[book.id] ??= {});
  const standIns = (file.stand_ins[book.id] ??= {});
  function row([type, name]) {
    const split = typeof counts[type] === "object";
    const box = (label, holder, key) => labelled(label, numberInput(`${name}: ${label}`, holder[key], (value) => (holder[key] = value), { ...COUNT, placeholder: "Enough" }));
    const sides = split && [...new Set([...Object.keys(book.sides), ...Object.keys(counts[type]), "blue", "red"])];
    const flip = () => {
      counts[type] = split ? undefined : {};
      draw();
    };
    const standIn = textInput(`${name}: Stand-in`, standIns[type], (text) => (standIns[type] = text.trim() || undefined), { placeholder: "None" });
    return h(
      "div.item",
      h("header", h("strong", name), button("By side", flip, "", { "aria-pressed": split, "aria-label": `${name}: By side` })),
      h("div.entries", split ? sides.map((side) => box(book.sides[side] ?? capital(side), counts[type], side)) : box("Both armies", counts, type), labelled("Stand-in", standIn)),
    );
  }
  return book.types.map(row);
}

/** Without what was left empty, which sets no limit. */
function pruned(value) {
  if (typeof value !== "object" || Array.isArray(value)) return value?.length === 0 ? undefined : value;
  const entries = Object.entries(value).map(([key, inner]) => [key, pruned(inner)]).filter(([, inner]) => inner !== undefined);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

export async function screen(root, signal) {
  const about = await loaded(root, signal, "my-table");
  if (!about) return;
  const { file, kinds, rules } = about;
  const { table } = file;
  Object.assign(table, { size: table.size ?? [], measure: table.base ? "edges" : "centres" });
  const [body, told] = [h("div.answers"), status()];
  let book = rules.find(({ id }) => id in file.figures);
  function choose(id) {
    book = rules.find((each) => each.id === id);
    draw();
  }
  function draw() {
    fill(
      body,
      h("p", "Every game that you start afterwards fits what you own. What you leave empty sets no limit."),
      about.fault && h("p.refusal", `${about.fault}\nSaving this form keeps that file as my-table.old.`),
      tablePart(table, draw),
      terrainPart(file, kinds, draw),
      h("h2", "Figures"),
      h("p.quiet", "How many units of each type you can put out. The rest use a stand-in, or wait in reserve."),
      select("Figures for", [[undefined, "Choose the rules…"], ...rules.map(({ id, name }) => [id, name])], book?.id, choose),
      book && figuresPart(file, book, draw),
    );
  }
  function snapshot() {
    const measured = table.unit && { ...table, size: table.size.filter(Boolean), base: table.measure === "edges" ? table.base : undefined };
    return pruned({ ...file, table: measured }) ?? {};
  }
  async function save() {
    const sent = snapshot();
    if (sent.table?.size?.length === 1) return !told.failed({ refusal: "Give both sides of the table, or neither. Nothing was saved." });
    if (!table.unit && file.terrain.some((piece) => shapeOf(piece) !== "hexes")) {
      return !told.failed({ refusal: "Your terrain's sizes need a unit. Choose Inches or Centimetres at the top. Nothing was saved." });
    }
    if (told.failed(await api("my-table", { file: sent }))) return false;
    told.say("Saved. Games in progress keep the table that they have.");
    return true;
  }
  draw();
  form(root, signal, { title: "My table and figures", body, told, save, snapshot });
}
