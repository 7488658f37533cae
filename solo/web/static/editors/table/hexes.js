// Terrain on a hex board: painted and rubbed out.
import { capital } from "../../js/dom.js";
import { freshName, hint } from "../fields.js";
import { gap, trail } from "../marks.js";
import { drawnAt, sameSpot, spotAt } from "./spots.js";

// These share a hex with other terrain. Any other kind takes the place of what was there.
const SHARING = ["hill", "road", "bridge", "ford", "fence", "hedge", "wall", "trench"];
const terrain = (bench) => bench.file.table.terrain ?? [];
const has = (cells, spot) => cells?.some((cell) => sameSpot(cell, spot));
const adjoin = (bench, a, b) => gap(drawnAt(bench, a), drawnAt(bench, b)) < 1.1;

/** The smallest piece in a hex, or the next `after` one that is there. */
export function hexPieceAt(bench, point, after = null) {
  const under = terrain(bench).filter(({ hexes }) => has(hexes, spotAt(bench, point)));
  under.reverse().sort((a, b) => a.hexes.length - b.hexes.length);
  return under[(under.indexOf(after) + 1) % under.length];
}

function hexagon(bench, cell) {
  const [x, y] = drawnAt(bench, cell);
  const corner = (n) => [x + Math.sin((n * Math.PI) / 3) * 0.53, y + Math.cos((n * Math.PI) / 3) * 0.53];
  return trail([0, 1, 2, 3, 4, 5].map(corner), true);
}

/** A stroke joins a piece of its kind that it touches. */
function paint(bench, cells) {
  const { kind } = bench.brush;
  const touches = (cell) => cells.some((other) => adjoin(bench, cell, other));
  const joined = terrain(bench).find((piece) => piece.kind === kind && piece.hexes?.some(touches));
  const yields = (piece) => !kind || piece.kind === kind || !(SHARING.includes(kind) || SHARING.includes(piece.kind));
  bench.edit(() => {
    for (const piece of terrain(bench)) if (yields(piece)) piece.hexes &&= piece.hexes.filter((cell) => !has(cells, cell));
    if (joined) joined.hexes.push(...cells);
    else if (kind) (bench.file.table.terrain ??= []).push({ kind, name: freshName(capital(kind), terrain(bench)), hexes: cells });
    bench.file.table.terrain = terrain(bench).filter(({ hexes }) => hexes?.length !== 0);
  });
}

function stroke(bench, start) {
  const cells = [spotAt(bench, start)];
  let last = start;
  function move(point) {
    // A quick finger skips hexes between two events.
    const steps = Math.ceil(gap(last, point) * 3);
    for (let step = 1; step <= steps; step++) {
      const between = last.map((value, axis) => value + ((point[axis] - value) * step) / steps);
      const cell = spotAt(bench, between);
      if (has(cells, cell) || !bench.brush) continue;
      // A road or a river stays one hex wide where the finger clips a corner.
      if (bench.brush.thin && cells.length > 1 && adjoin(bench, cell, cells.at(-2))) cells.pop();
      cells.push(cell);
    }
    last = point;
    bench.easel.preview(cells.map((cell) => hexagon(bench, cell)));
  }
  return { move, drop: () => bench.brush && paint(bench, cells) };
}

export const hexes = {
  advice: ({ brush }) =>
    hint(brush ? `Tap or drag over hexes to ${brush.kind ? "paint" : "clear"} them. Choose it again to stop.` : "Choose a kind to paint, or tap a piece to name it."),
  fields: () => null,
  tap: (bench, point) => (bench.brush ? paint(bench, [spotAt(bench, point)]) : bench.choose({ selected: hexPieceAt(bench, point, bench.selected) })),
  grab: (bench, start) => bench.brush && stroke(bench, start),
  marks: (bench) => bench.selected?.hexes?.map((cell) => hexagon(bench, cell)),
};
