// Takes the perspective out of a photograph of a rectangle.

/** The projection of the unit square onto four corners, given clockwise from the top left. */
export function projection([[x0, y0], [x1, y1], [x2, y2], [x3, y3]]) {
  const [sx, sy] = [x0 - x1 + x2 - x3, y0 - y1 + y2 - y3];
  const area = (x1 - x2) * (y3 - y2) - (x3 - x2) * (y1 - y2);
  const g = (sx * (y3 - y2) - (x3 - x2) * sy) / area;
  const h = ((x1 - x2) * sy - sx * (y1 - y2)) / area;
  const [a, b, d, e] = [x1 - x0 + g * x1, x3 - x0 + h * x3, y1 - y0 + g * y1, y3 - y0 + h * y3];
  return (u, v) => {
    const depth = g * u + h * v + 1;
    return [(a * u + b * v + x0) / depth, (d * u + e * v + y0) / depth];
  };
}

/** Whether corners could be a rectangle's, seen from above: clockwise, with no dent. */
export const isConvex = (corners) =>
  corners.every(([x, y], index) => {
    const [[bx, by], [cx, cy]] = [corners[(index + 1) % 4], corners[(index + 2) % 4]];
    return (bx - x) * (cy - by) - (by - y) * (cx - bx) > 0;
  });

/** The part of `photo` (an ImageData) within the corners, seen from straight above. */
export function warp(photo, corners, width, height) {
  const [flat, source] = [new ImageData(width, height), projection(corners)];
  const [from, to, line] = [photo.data, flat.data, photo.width * 4];
  for (let row = 0, at = 0; row < height; row++)
    for (let column = 0; column < width; column++, at += 4) {
      const [x, y] = source((column + 0.5) / width, (row + 0.5) / height);
      to[at + 3] = 255;
      if (x < 0 || y < 0 || x >= photo.width - 1 || y >= photo.height - 1) {
        to[at] = to[at + 1] = to[at + 2] = 220;
        continue;
      }
      const [right, down, near] = [x % 1, y % 1, (y | 0) * line + (x | 0) * 4];
      for (let colour = 0; colour < 3; colour++) {
        const i = near + colour;
        const above = from[i] + (from[i + 4] - from[i]) * right;
        const below = from[i + line] + (from[i + line + 4] - from[i + line]) * right;
        to[at + colour] = above + (below - above) * down;
      }
    }
  return flat;
}
