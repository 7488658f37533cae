// Between the drawing, the file's coordinates (which on a board are hexes) and the player's tape.
import { numberField } from "../fields.js";
import { clamp, closest, gap, ring, tidy } from "../marks.js";

export const sameSpot = (a, b) => a[0] === b[0] && a[1] === b[1];

/** The spot on the table that is nearest to a point of the drawing. */
export function spotAt({ sketch }, point) {
  if (sketch.cells) return [...closest(sketch.cells, ([, middle]) => gap(middle, point))[0]];
  return point.map((value, axis) => clamp(tidy(value), 0, sketch.extent[axis]));
}

export const drawnAt = ({ sketch }, spot) => sketch.cells?.find(([cell]) => sameSpot(cell, spot))?.[1] ?? spot;

export const onTape = ({ palette }, length) => tidy(length / palette.tape.per);
export const unitOf = ({ palette }) => (palette.hexes ? "hexes" : palette.tape.unit);
export const sizeInWords = (bench, size) => `${size.map((side) => onTape(bench, side)).join(" × ")} ${unitOf(bench)}`;

export function spotInWords(bench, [x, y]) {
  if (bench.palette.hexes) return `${String.fromCharCode(65 + x)}${y + 1}`;
  const [width, depth] = bench.sketch.extent;
  const across = x <= width / 2 ? `${onTape(bench, x)} ${unitOf(bench)} from west` : `${onTape(bench, width - x)} ${unitOf(bench)} from east`;
  return `${across}, ${y <= depth / 2 ? `${onTape(bench, y)} from south` : `${onTape(bench, depth - y)} from north`}`;
}

/** A length that is typed as the tape shows it. The limits are in the rules' units. */
export function lengthField(bench, label, length, set, { min = 0.1, max = 1000 } = {}) {
  const { hexes, tape } = bench.palette;
  const limits = { min: onTape(bench, min), max: onTape(bench, max), step: hexes ? 1 : "any" };
  return numberField(bench, `${label}, ${unitOf(bench)}`, onTape(bench, length), (value) => set(clamp(tidy(value * tape.per, 2), min, max)), limits);
}

export const ringAt = (bench, spot) => ring(drawnAt(bench, spot), bench.palette.hexes ? 0.5 : bench.sketch.extent[0] * 0.042);

/** The one of some things with an `at` that is under the finger. */
export function thingAt(bench, things, point) {
  const placed = things.filter(({ at }) => at);
  return closest(placed, ({ at }) => gap(drawnAt(bench, at), point), bench.palette.hexes ? 0.55 : bench.easel.finger);
}

/** Drags something with an `at`. `allows` may rule a spot out. */
export const carry = (bench, thing, allows = () => true) => ({
  move(point) {
    const spot = spotAt(bench, point);
    bench.easel.preview(allows(spot) && ringAt(bench, spot), allows(spot) ? spotInWords(bench, spot) : "That hex is taken");
  },
  drop(point) {
    const spot = spotAt(bench, point);
    if (allows(spot)) bench.edit(() => (thing.at = spot));
  },
});
