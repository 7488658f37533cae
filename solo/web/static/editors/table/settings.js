// The Sides tab (entry edges and deployment zones) and the Battle tab.
import { api } from "../../js/api.js";
import { button, h } from "../../js/dom.js";
import { closeSheet } from "../../js/sheet.js";
import { briefingField, choiceField, countField, labelled, listField, nameField, put, row, sidesOf, worded } from "../fields.js";
import { offlineSheet } from "../offline.js";
import { sidePanel } from "../sides.js";
import { sizeFields } from "./size.js";
import { lengthField } from "./spots.js";

const OPPOSITE = { south: "north", north: "south", west: "east", east: "west" };

function entry(bench, army) {
  const { file, palette } = bench;
  const enemy = file.sides[1 - bench.side];
  function setEdge(edge) {
    if (enemy.edge === edge || enemy.edge === OPPOSITE[army.edge]) enemy.edge = OPPOSITE[edge];
    army.edge = edge;
  }
  const zone = () => army.deploy ?? [0, palette.zone];
  const limit = (label, end) => lengthField(bench, label, zone()[end], (length) => (army.deploy = zone().with(end, length)), { min: 0 });
  return [
    choiceField(bench, "Entry edge", worded(Object.keys(OPPOSITE).slice(0, palette.hexes ? 2 : 4)), army.edge, setEdge),
    row(limit("Deploys from", 0), limit("Deploys to", 1)),
    countField(bench, "A rearguard may leave from turn", army, "exit_turn", { min: 1, placeholder: "Not a rearguard" }),
  ];
}

export const sidesTab = { name: "Sides", icon: "sides", panel: (bench) => sidePanel(bench, (army) => entry(bench, army)) };

async function lay(bench, country) {
  const { table, offline } = await api(`editors/rules/${bench.palette.rules}/tables/${country}`);
  if (offline) offlineSheet(() => (closeSheet(), lay(bench, country)));
  if (table) bench.edit(() => (bench.file.table = table));
}

export const battleTab = {
  name: "Battle",
  icon: "settings",
  panel(bench) {
    const { file, palette } = bench;
    const countries = worded(palette.countries).map(([country, name]) => button(name, () => lay(bench, country)));
    return [
      row(nameField(bench, file), countField(bench, "Turns", file, "turns", { min: 1, placeholder: palette.turns })),
      sizeFields(bench),
      choiceField(bench, "Moves first", sidesOf(file), file.first ?? file.sides[0].id, (id) => (file.first = id)),
      choiceField(bench, "Mission", worded(["meeting", "attack", "withdrawal"]), file.mission ?? "meeting", (word) => (file.mission = word)),
      briefingField(bench, file),
      listField(bench, "Look", worded(palette.lands.looks), file.table.look ?? "grass", (look) => put(file.table, "look", look)),
      labelled("Replace the terrain with a generated table", h("div.row", countries)),
    ];
  },
};
