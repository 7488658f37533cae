// Points on a drawing, and the marks that show what is chosen or dragged.
import { svg } from "../js/dom.js";

export const gap = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
export const tidy = (value, places = 1) => Number(value.toFixed(places));

export function gapToLine(point, a, b) {
  const [dx, dy] = [b[0] - a[0], b[1] - a[1]];
  const along = clamp(((point[0] - a[0]) * dx + (point[1] - a[1]) * dy) / (dx * dx + dy * dy || 1), 0, 1);
  return gap(point, [a[0] + along * dx, a[1] + along * dy]);
}

/** The item with the least `distance`, if that is within `reach`. */
export function closest(items, distance, reach = Infinity) {
  let best;
  for (const item of items) {
    const away = distance(item);
    if (away <= reach) [best, reach] = [item, away];
  }
  return best;
}

/** Light on dark, so that it shows on any ground and on a photograph. */
const stroked = (d, name) => [svg("path", { d, class: `${name} rim` }), svg("path", { d, class: name })];

export const trail = (points, closed = false) => stroked(`M${points.join(" ")}${closed ? "z" : ""}`, "trail");
export const handle = (at) => stroked(`M${at}l0.0001 0`, "handle");
export const ring = ([x, y], r) => stroked(`M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`, "trail");
