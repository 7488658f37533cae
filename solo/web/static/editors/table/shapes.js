// The geometry of a terrain piece as the file gives it: a rect, an oval, a line or a polygon.
import { clamp, gap, gapToLine, tidy, trail } from "../marks.js";

const SMALLEST = 0.5;
const SIGNS = [[-1, -1], [1, -1], [1, 1], [-1, 1]];

export const shapeOf = (piece) => ["rect", "oval", "line", "polygon", "hexes"].find((shape) => piece[shape]);
export const boxOf = (piece) => piece.rect ?? piece.oval;
const pairs = (points) => points.slice(1).map((point, index) => [points[index], point]);
export const lengthOf = (points) => pairs(points).reduce((sum, [a, b]) => sum + gap(a, b), 0);

/** The points by which it can be reshaped. */
export function grips(piece) {
  const box = boxOf(piece);
  return box ? SIGNS.map(([x, y]) => [box[0] + (x * box[2]) / 2, box[1] + (y * box[3]) / 2]) : (piece.line ?? piece.polygon ?? []);
}

function edge(piece) {
  if (!piece.oval) return grips(piece);
  const [x, y, across, deep] = piece.oval;
  return Array.from({ length: 36 }, (_, n) => [x + (Math.cos((n * Math.PI) / 18) * across) / 2, y + (Math.sin((n * Math.PI) / 18) * deep) / 2]);
}

export const outline = (piece) => grips(piece).length > 0 && trail(edge(piece), !piece.line);

/** How far a point is from a piece: 0 inside it. */
export function gapTo(piece, point) {
  const points = edge(piece);
  const sides = pairs(piece.line ? points : [...points, ...points.slice(0, 1)]);
  const [x, y] = point;
  const crossed = sides.filter(([a, b]) => a[1] > y !== b[1] > y && x < a[0] + ((y - a[1]) * (b[0] - a[0])) / (b[1] - a[1]));
  if (!piece.line && crossed.length % 2) return 0;
  return Math.max(Math.min(...sides.map(([a, b]) => gapToLine(point, a, b))) - (piece.width ?? 0) / 2, 0);
}

export const areaOf = (piece) =>
  piece.line ? lengthOf(piece.line) * (piece.width ?? 1) : Math.abs(pairs([...edge(piece), edge(piece)[0]]).reduce((sum, [a, b]) => sum + a[0] * b[1] - b[0] * a[1], 0)) / 2;

export const between = (a, b) =>
  [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2, ...[0, 1].map((axis) => Math.max(Math.abs(a[axis] - b[axis]), SMALLEST))].map((n) => tidy(n, 2));

/** The shape with one grip moved. */
export function reshaped(piece, index, to) {
  const points = grips(piece);
  return { [shapeOf(piece)]: boxOf(piece) ? between(points[(index + 2) % 4], to) : points.map((point, n) => (n === index ? to : point)) };
}

/** The shape moved, but no further than keeps it on the table. */
export function shifted(piece, by, extent) {
  const box = boxOf(piece);
  const anchors = box ? [box.slice(0, 2)] : grips(piece);
  const step = by.map((wanted, axis) => {
    const values = anchors.map((point) => point[axis]);
    return clamp(tidy(wanted), -Math.min(...values), extent[axis] - Math.max(...values));
  });
  const moved = anchors.map((point) => point.map((value, axis) => clamp(tidy(value + step[axis], 2), 0, extent[axis])));
  return { [shapeOf(piece)]: box ? [...moved[0], box[2], box[3]] : moved };
}

/** A finger's path with only the points that matter (Douglas and Peucker's method). */
export function simplified(points, slack) {
  const gaps = points.map((point) => gapToLine(point, points[0], points.at(-1)));
  const worst = gaps.indexOf(Math.max(...gaps));
  if (gaps[worst] <= slack) return [points[0], points.at(-1)];
  return [...simplified(points.slice(0, worst + 1), slack).slice(0, -1), ...simplified(points.slice(worst), slack)];
}

/** A path cut short where it first crosses itself, as an outline drawn past its start does. */
export function looped(points) {
  const side = (a, b, c) => Math.sign((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]));
  const cross = ([a, b], [c, d]) => side(a, b, c) * side(a, b, d) < 0 && side(c, d, a) * side(c, d, b) < 0;
  const tangled = (ring) => pairs([...ring, ring[0]]).some((one, _, all) => all.some((other) => cross(one, other)));
  while (points.length > 3 && tangled(points)) points = points.slice(0, -1);
  return points;
}
