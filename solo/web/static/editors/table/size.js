// The table's size, and whatever a smaller one leaves outside it.
import { button, capital, fill, h } from "../../js/dom.js";
import { hint, row } from "../fields.js";
import { clamp, tidy } from "../marks.js";
import { boxOf, grips, shapeOf } from "./shapes.js";
import { lengthField, sameSpot } from "./spots.js";

const sizeOf = ({ file, palette }) => file.table.size ?? palette.usual;
/** The points of a piece, a unit or an objective that must be on the table. */
const anchors = (thing) => (thing.at ? [thing.at] : (thing.hexes ?? (boxOf(thing) ? [boxOf(thing).slice(0, 2)] : grips(thing))));

function nearest(bench, [x, y]) {
  const [width, depth] = sizeOf(bench);
  if (!bench.palette.hexes) return [clamp(x, 0, width), clamp(y, 0, depth)];
  const rank = clamp(y, 0, depth - 1);
  return [clamp(x, 0, width - 1 - (rank % 2)), rank];
}

function outside(bench) {
  const { table, objectives = [], sides } = bench.file;
  const all = [...(table.terrain ?? []), ...objectives, ...sides.flatMap(({ units }) => units)];
  return all.filter((thing) => anchors(thing).some((point) => !sameSpot(point, nearest(bench, point))));
}

/** It slides in whole, and is squeezed only if it is longer than the table. */
function bringBack(bench, thing) {
  const [size, box, points] = [sizeOf(bench), boxOf(thing), anchors(thing)];
  const fitted = [0, 1].map((axis) => {
    const values = points.map((point) => point[axis]);
    const [low, high] = [Math.min(...values), Math.max(...values)];
    // Far enough in for a finger to pick it up.
    const margin = bench.palette.hexes ? 1 : Math.min(box ? box[2 + axis] / 2 : thing.line ? 0 : size[axis] * 0.03, size[axis] / 2);
    const room = size[axis] - margin;
    const squeeze = Math.min(room / (high - low), 1);
    const start = clamp(low, 0, room - (high - low) * squeeze);
    return values.map((value) => tidy(start + (value - low) * squeeze, bench.palette.hexes ? 0 : 2));
  });
  const moved = points.map((_, index) => nearest(bench, [fitted[0][index], fitted[1][index]]));
  if (thing.at) thing.at = moved[0];
  else if (box) box.splice(0, 2, ...moved[0]);
  else thing[shapeOf(thing)] = thing.hexes ? moved.filter((cell, index) => moved.findIndex((other) => sameSpot(cell, other)) === index) : moved;
}

export function outsideList(bench) {
  const things = outside(bench);
  const back = (some) => () => bench.edit(() => some.forEach((thing) => bringBack(bench, thing)));
  const kind = (thing) => capital(thing.kind ?? (thing.type ? "unit" : "objective"));
  const name = (thing) => thing.name ?? bench.palette.units.find(({ id }) => id === thing.type)?.name ?? thing.type;
  const line = (thing) => button([`Bring back ${name(thing)}`, h("small", kind(thing))], back([thing]), "option");
  return (
    things.length > 0 && [
      h("h4", "Outside the table"),
      h("div.palette.wide", things.map(line), things.length > 1 && button("Bring them all back", back(things))),
    ]
  );
}

export function sizeFields(bench) {
  const { file, palette } = bench;
  const strays = h("div.form", outsideList(bench));
  function set(axis, length) {
    file.table.size = sizeOf(bench).with(axis, length);
    fill(strays, outsideList(bench));
  }
  const limits = { min: 5, max: palette.hexes ? 26 : 1000 };
  const side = (label, axis) => lengthField(bench, label, sizeOf(bench)[axis], (length) => set(axis, length), limits);
  return [
    row(side("West to east", 0), side("South to north", 1)),
    palette.tape.scale !== 1 && hint(`Lengths are as your own tape shows them, at ${tidy(palette.tape.scale, 2)} of the rules' distances.`),
    strays,
  ];
}
