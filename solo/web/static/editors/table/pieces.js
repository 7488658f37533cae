// Terrain on a measured table: drawn, dropped, moved and reshaped.
import { capital, segments } from "../../js/dom.js";
import { freshName, hint, row } from "../fields.js";
import { closest, gap, handle, tidy } from "../marks.js";
import { areaOf, between, boxOf, gapTo, grips, lengthOf, looped, outline, reshaped, shapeOf, shifted, simplified } from "./shapes.js";
import { lengthField, onTape, sizeInWords, spotAt, spotInWords, unitOf } from "./spots.js";

const SHAPES = [["oval", "Oval"], ["rect", "Box"], ["line", "Line"], ["polygon", "Outline"]];
const terrain = (bench) => bench.file.table.terrain ?? [];

/** The smallest piece under a point, or the next `after` one that is there, or else the nearest within a finger's reach. */
export function pieceAt(bench, point, after = null) {
  const under = terrain(bench).filter((piece) => grips(piece).length && gapTo(piece, point) === 0);
  under.sort((a, b) => areaOf(a) - areaOf(b));
  return under[(under.indexOf(after) + 1) % under.length] ?? closest(terrain(bench), (piece) => gapTo(piece, point), bench.easel.finger / 2);
}

const middleOf = (piece) => [0, 1].map((axis) => grips(piece).reduce((sum, point) => sum + point[axis], 0) / grips(piece).length);

/** Give a piece a new shape. An objective that is named after it, or that stands on it unnamed after any, goes along. */
function reshape(bench, piece, shape) {
  const namesake = ({ name }) => terrain(bench).find((other) => other.name.toLowerCase() === name.toLowerCase());
  const under = ({ at }) => gapTo(piece, at) === 0 && pieceAt(bench, at);
  const riders = (bench.file.objectives ?? []).filter((objective) => objective.at && (namesake(objective) ?? under(objective)) === piece);
  const from = middleOf(piece);
  bench.selected = Object.assign(piece, shape);
  const to = middleOf(piece);
  for (const objective of riders) {
    const at = objective.at.map((value, axis) => value + to[axis] - from[axis]);
    objective.at = spotAt(bench, [at, to].find((point) => gapTo(piece, point) === 0) ?? closest(grips(piece), (point) => gap(point, at)));
  }
}

function add(bench, shape) {
  const { kind, size } = bench.brush;
  const piece = { kind, name: freshName(capital(kind), terrain(bench)), ...shape, ...(shape.line && { width: size[1] }) };
  bench.edit(() => {
    (bench.file.table.terrain ??= []).push(piece);
    Object.assign(bench, { selected: piece, brush: null });
  });
}

function dropped(bench, [x, y]) {
  const { shape, size } = bench.brush;
  if (shape !== "line") return { [shape === "rect" ? shape : "oval"]: [x, y, ...size] };
  const half = Math.min(size[0], bench.sketch.extent[0] * 0.4) / 2;
  return { line: [spotAt(bench, [x - half, y]), spotAt(bench, [x + half, y])] };
}

function measured(bench, piece) {
  if (piece.polygon) return "";
  return piece.line ? `${onTape(bench, lengthOf(piece.line))} ${unitOf(bench)}` : sizeInWords(bench, boxOf(piece).slice(2));
}

/** A drag that shows the `shape` for each point, and hands the last one on. */
const shaping = (bench, shape, finish, words = measured) => ({
  move(point) {
    const now = shape(point);
    bench.easel.preview(outline(now), words(bench, now));
  },
  drop: (point) => finish(shape(point)),
});

const placed = (bench, piece) => spotInWords(bench, (boxOf(piece) ?? grips(piece)[0]).slice(0, 2));

function drawing(bench, start) {
  const { shape, owned } = bench.brush;
  const path = [spotAt(bench, start)];
  const finish = (drawn) => add(bench, drawn);
  if (owned && shape !== "line") return shaping(bench, (point) => dropped(bench, spotAt(bench, point)), finish, placed);
  if (shape === "rect" || shape === "oval") return shaping(bench, (point) => ({ [shape]: between(path[0], spotAt(bench, point)) }), finish);
  function traced(point) {
    path.push(spotAt(bench, point));
    return { [shape]: path };
  }
  return shaping(bench, traced, () => {
    const points = simplified(path, bench.easel.finger / 6);
    if (shape === "line") return lengthOf(points) > 0 && finish({ line: points });
    if (gap(points[0], points.at(-1)) < bench.easel.finger / 2) points.pop();
    if (points.length > 2) finish({ polygon: looped(points) });
  });
}

export const pieces = {
  advice(bench) {
    const { brush } = bench;
    if (!brush) return hint("Choose a kind to lay. Drag a piece to move it, or tap it to name and reshape it.");
    const shapes = segments(SHAPES, brush.shape, (shape) => {
      const thin = shape === "line" && !brush.thin ? { size: [brush.size[0], tidy(brush.size[1] / 4)], thin: true } : {};
      bench.choose({ brush: { ...brush, ...thin, shape } });
    });
    return [hint(`Tap the table to drop the ${brush.kind}, or drag to ${brush.owned && brush.shape !== "line" ? "place" : "draw"} it.`), !brush.owned && shapes];
  },

  fields(bench, piece) {
    const box = boxOf(piece);
    if (box) return row(["Across", "Deep"].map((label, n) => lengthField(bench, label, box[2 + n], (length) => (box[2 + n] = length))));
    const usual = bench.palette.terrain.find(({ kind }) => kind === piece.kind)?.size[1] ?? 1;
    return piece.line && row(lengthField(bench, "Width", piece.width ?? usual, (width) => (piece.width = width)));
  },

  tap: (bench, point) => (bench.brush ? add(bench, dropped(bench, spotAt(bench, point))) : bench.choose({ selected: pieceAt(bench, point, bench.selected) })),

  grab(bench, start) {
    if (bench.brush) return drawing(bench, start);
    const { selected, easel, sketch } = bench;
    const change = (piece) => (shape) => bench.edit(() => reshape(bench, piece, shape));
    const points = selected ? grips(selected) : [];
    // A small piece is all corners, and must still be movable by its middle.
    const middle = selected && boxOf(selected) ? gap(boxOf(selected), start) : Infinity;
    const grip = closest(points, (point) => gap(point, start), Math.min(easel.finger, middle));
    if (grip) return shaping(bench, (point) => reshaped(selected, points.indexOf(grip), spotAt(bench, point)), change(selected));
    const piece = selected && gapTo(selected, start) === 0 ? selected : pieceAt(bench, start);
    const moved = (point) => shifted(piece, [point[0] - start[0], point[1] - start[1]], sketch.extent);
    return piece && shapeOf(piece) !== "hexes" && shaping(bench, moved, change(piece), placed);
  },

  marks: ({ selected }) => selected && [outline(selected), grips(selected).map(handle)],
};
