// What a side has in both a scenario and a campaign: a name, options and a briefing.
import { h, segments, toggle } from "../js/dom.js";
import { briefingField, labelled, nameField, numberField, row, worded } from "./fields.js";
import { whens } from "./campaign/when.js";

export const sidePicker = (bench) =>
  h("div.sides", segments(bench.file.sides.map(({ name }, side) => [side, name]), bench.side, (side) => bench.choose({ side, selected: null })));

/** The id follows the name, because the player's figures are recorded by it. */
function rename(file, army, name) {
  const [old, id] = [army.id, name.toLowerCase()];
  army.name = name;
  if (file.sides.some((side) => side.id === id)) return;
  army.id = id;
  for (const thing of [file, ...(file.objectives ?? []), ...(file.places ?? []), ...(file.events ?? [])])
    for (const key of ["first", "held_by", "supplies", "side"]) if (thing[key] === old) thing[key] = id;
  for (const [thing, key] of whens(file)) for (const part of ["to", "cut_off"]) if (thing[key][part] === old) thing[key][part] = id;
}

function options(bench, army) {
  const usual = bench.palette.options;
  const value = (name) => army.options?.[name] ?? usual[name];
  function set(name, to) {
    army.options = { ...army.options, [name]: to };
    if (to === null || to === usual[name]) delete army.options[name];
    if (!Object.keys(army.options).length) delete army.options;
  }
  const ofType = (type) => worded(Object.keys(usual)).filter(([name]) => typeof usual[name] === type);
  const numbers = ofType("number").map(([name, label]) =>
    numberField(bench, label, army.options?.[name], (to) => set(name, to), { min: -100, placeholder: usual[name] }),
  );
  const switches = ofType("boolean").map(([name, label]) => toggle(label, value(name), () => bench.edit(() => set(name, !value(name)))));
  return [row(numbers), switches.length > 0 && labelled("Options", h("div.row", switches))];
}

export function sidePanel(bench, more) {
  const { file } = bench;
  const army = file.sides[bench.side];
  const picker = sidePicker(bench);
  function set(name) {
    rename(file, army, name);
    picker.querySelector("[aria-pressed=true]").textContent = name;
  }
  return [picker, nameField(bench, army, { among: file.sides, set }), more(army), options(bench, army), briefingField(bench, army)];
}
