// The Terrain tab: the rules' kinds, the player's own pieces, and the piece that is selected.
import { capital, h } from "../../js/dom.js";
import { brushButton, discard, inspector, listField, nameField, put, row, worded } from "../fields.js";
import { hexes } from "./hexes.js";
import { pieces } from "./pieces.js";
import { lengthOf } from "./shapes.js";
import { outsideList } from "./size.js";
import { onTape, sizeInWords, unitOf } from "./spots.js";

const COMPASS = ["North", "North-east", "East", "South-east", "South", "South-west", "West", "North-west"];
const surface = (bench) => (bench.palette.hexes ? hexes : pieces);

export function facingField(bench, thing, usual) {
  const ways = bench.palette.hexes
    ? [30, 90, 150, 210, 270, 330].map((way) => [way, COMPASS[Math.round(way / 45)]])
    : COMPASS.map((name, index) => [index * 45, name]);
  const odd = thing.facing != null && !ways.some(([way]) => way === thing.facing) ? [[thing.facing, `${thing.facing}°`]] : [];
  return listField(bench, "Facing", [[null, usual], ...ways, ...odd], thing.facing, (way) => put(thing, "facing", way));
}

/** How much of one of the player's own pieces is still in the box. */
function left(bench, { kind, shape, size, count }) {
  const laid = (bench.file.table.terrain ?? []).filter((piece) => piece.kind === kind && piece[shape]).map((piece) => piece[shape]);
  const rest = (each) => Math.max(laid.reduce((sum, one) => sum - each(one), size[0] * count), 0);
  if (shape === "hexes") return `${rest((cells) => cells.length)} left`;
  if (shape === "line") return `${Math.floor(onTape(bench, rest(lengthOf)))} ${unitOf(bench)} left`;
  const used = laid.filter((box) => box.slice(2).every((side) => size.includes(side))).length;
  return `${sizeInWords(bench, size)}, ${Math.max(count - used, 0)} left`;
}

function card(bench, piece) {
  const { terrain } = bench.file.table;
  const kinds = worded(bench.palette.terrain.map(({ kind }) => kind));
  function set(name) {
    for (const objective of bench.file.objectives ?? []) if (objective.name === piece.name) objective.name = name;
    piece.name = name;
  }
  function setKind(kind) {
    piece.kind = kind;
    delete piece.look;
  }
  return inspector(
    bench,
    nameField(bench, piece, { among: terrain, set }),
    () => discard(terrain, piece),
    surface(bench).fields(bench, piece),
    row(listField(bench, "Kind", kinds, piece.kind, setKind), facingField(bench, piece, "All round")),
  );
}

export const terrainTab = {
  name: "Terrain",
  icon: "terrain",
  panel(bench) {
    const { palette, selected } = bench;
    const offer = (entry, key, owned) =>
      brushButton(bench, { ...entry, key, owned, thin: entry.shape === "line" }, palette.swatches[entry.kind], capital(entry.kind), owned && left(bench, entry));
    return [
      selected ? card(bench, selected) : h("div.advice", surface(bench).advice(bench)),
      outsideList(bench),
      palette.owned.length > 0 && [
        h("h4", "Your own pieces"),
        h("div.palette.wide", palette.owned.map((entry, index) => offer(entry, index, true))),
        h("h4", "Any piece"),
      ],
      h("div.palette", palette.terrain.map((entry) => offer(entry, entry.kind)), palette.hexes && brushButton(bench, { key: "clear" }, null, "Rub out")),
    ];
  },
  tap: (bench, point) => surface(bench).tap(bench, point),
  grab: (bench, point) => surface(bench).grab(bench, point),
  marks: (bench) => surface(bench).marks(bench),
};
