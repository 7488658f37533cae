// The Sides tab (entry edges and deployment zones) and the Battle tab.
import { api } from "../../js/api.js";
import { button, h } from "../../js/dom.js";
import { briefingField, choiceField, countField, hint, labelled, nameField, row, sidesOf, worded } from "../fields.js";
import { tidy } from "../marks.js";
import { sidePanel } from "../sides.js";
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
  const { table } = await api(`editors/rules/${bench.palette.rules}/tables/${country}`);
  if (table) bench.edit(() => (bench.file.table = table));
}

export const battleTab = {
  name: "Battle",
  icon: "settings",
  panel(bench) {
    const { file, palette } = bench;
    const size = () => file.table.size ?? palette.usual;
    const limits = { min: 5, max: palette.hexes ? 26 : 1000 };
    const side = (label, axis) => lengthField(bench, label, size()[axis], (length) => (file.table.size = size().with(axis, length)), limits);
    const countries = worded(palette.countries).map(([country, name]) => button(name, () => lay(bench, country)));
    return [
      row(nameField(bench, file), countField(bench, "Turns", file, "turns", { min: 1, placeholder: palette.turns })),
      row(side("West to east", 0), side("South to north", 1)),
      palette.tape.scale !== 1 && hint(`Lengths are as your own tape shows them, at ${tidy(palette.tape.scale, 2)} of the rules' distances.`),
      choiceField(bench, "Moves first", sidesOf(file), file.first ?? file.sides[0].id, (id) => (file.first = id)),
      choiceField(bench, "Mission", worded(["meeting", "attack", "withdrawal"]), file.mission ?? "meeting", (word) => (file.mission = word)),
      briefingField(bench, file),
      labelled("Replace the terrain with a generated table", h("div.row", countries)),
    ];
  },
};
