// The Objectives tab. One that is put on a piece of terrain takes its name.
import { button, h } from "../../js/dom.js";
import { discard, freshName, hint, inspector, nameField, sideField } from "../fields.js";
import { hexPieceAt } from "./hexes.js";
import { pieceAt } from "./pieces.js";
import { outsideList } from "./size.js";
import { carry, ringAt, spotAt, spotInWords, thingAt } from "./spots.js";

const objectives = (bench) => bench.file.objectives ?? [];

function add(bench, point) {
  const piece = (bench.palette.hexes ? hexPieceAt : pieceAt)(bench, point);
  const objective = { name: freshName(piece?.name ?? "Objective", objectives(bench)), at: spotAt(bench, point) };
  bench.edit(() => (bench.file.objectives ??= []).push((bench.selected = objective)));
}

export const objectivesTab = {
  name: "Objectives",
  icon: "flag",
  panel(bench) {
    const { selected } = bench;
    const all = objectives(bench);
    const line = (one) => button([one.name, one.at && h("small", spotInWords(bench, one.at))], () => bench.choose({ selected: one }), "option");
    return [
      selected && inspector(bench, nameField(bench, selected, { among: all }), () => discard(all, selected), sideField(bench, "Held by", selected, "held_by")),
      hint("Tap the table to plant an objective, and drag one to move it."),
      outsideList(bench),
      h("div.list", all.filter((one) => one !== selected).map(line)),
    ];
  },
  tap(bench, point) {
    const selected = thingAt(bench, objectives(bench), point);
    selected ? bench.choose({ selected }) : add(bench, point);
  },
  grab(bench, point) {
    const objective = thingAt(bench, objectives(bench), point);
    return objective && carry(bench, objective);
  },
  marks: (bench) => bench.selected?.at && ringAt(bench, bench.selected.at),
};
