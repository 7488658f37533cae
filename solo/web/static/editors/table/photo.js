// The Photo tab: a photograph of the real table, squared up by its four corners.
import { button, fill, h, svg } from "../../js/dom.js";
import { closeSheet, openSheet } from "../../js/sheet.js";
import { hint } from "../fields.js";
import { clamp, trail } from "../marks.js";
import { asUrl, keepPicture, pictureButtons } from "../pictures.js";
import { sizeFields } from "./size.js";
import { isConvex, projection, warp } from "./warp.js";

const CORNERS = ["north-west", "north-east", "south-east", "south-west"];
const GUESS = [[0.2, 0.2], [0.8, 0.2], [0.92, 0.85], [0.08, 0.85]];
// A corner of the table may lie a little outside the photograph.
const BEYOND = 0.06;
const LONGEST = 1200;

/** Where the corners are likely to be, for a camera that many edges clockwise from the south. */
export const guess = (edges = 0) => GUESS.map((_, index) => [...GUESS[(index + 4 - edges) % 4]]);

/** `keep(url, corners)` is given the photograph as a table of that `extent` looks from above. */
export function squareUp(extent, keep, photo, corners = guess()) {
  const grid = svg("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none", class: "handles" });
  const pins = CORNERS.map((name) => button(name.replace(/(\w)\w+-?/g, "$1").toUpperCase(), () => {}, "corner", { "aria-label": `The ${name} corner` }));
  const frame = h("div.squaring", { style: `--ratio: ${photo.width / photo.height}` }, photo, grid, pins);
  const use = button("Square it up", finish, "primary");

  function draw() {
    pins.forEach((pin, index) => Object.assign(pin.style, { left: `${corners[index][0] * 100}%`, top: `${corners[index][1] * 100}%` }));
    use.disabled = !isConvex(corners);
    const on = projection(corners);
    const lines = use.disabled ? [] : [0.25, 0.5, 0.75].flatMap((n) => [[on(n, 0), on(n, 1)], [on(0, n), on(1, n)]]);
    fill(grid, svg("g", { opacity: 0.4 }, lines.map((line) => trail(line))), trail(corners, true));
  }

  function move(index, dx, dy) {
    const { width, height } = photo.getBoundingClientRect();
    const [x, y] = corners[index];
    corners[index] = [x + dx / width, y + dy / height].map((share) => clamp(share, -BEYOND, 1 + BEYOND));
    draw();
  }

  pins.forEach((pin, index) => {
    let last;
    pin.addEventListener("pointerdown", (event) => pin.setPointerCapture((last = event).pointerId));
    pin.addEventListener("pointermove", (event) => {
      if (!pin.hasPointerCapture(event.pointerId)) return;
      move(index, event.clientX - last.clientX, event.clientY - last.clientY);
      last = event;
    });
    pin.addEventListener("keydown", ({ key }) => {
      const step = { ArrowLeft: [-2, 0], ArrowRight: [2, 0], ArrowUp: [0, -2], ArrowDown: [0, 2] }[key];
      if (step) move(index, ...step);
    });
  });

  function turn() {
    corners.push(corners.shift());
    draw();
  }

  function finish() {
    const [width, height] = extent.map((side) => Math.ceil((side / Math.max(...extent)) * LONGEST));
    const pixels = photo.getContext("2d").getImageData(0, 0, photo.width, photo.height);
    const flat = h("canvas", { width, height });
    const spots = corners.map(([x, y]) => [x * photo.width, y * photo.height]);
    flat.getContext("2d").putImageData(warp(pixels, spots, width, height), 0, 0);
    closeSheet();
    keep(asUrl(flat), corners);
  }

  draw();
  const advice = hint("Drag each ring to that corner of the table. If the names do not fit the corners, turn them.");
  openSheet("Square up the photograph", [advice, frame], [button("Turn the names", turn), use]);
}

function underDraft(bench, photo, corners) {
  function keep(url, found) {
    bench.photo = { photo, corners: found };
    keepPicture(bench, { url });
  }
  squareUp(bench.sketch.extent, keep, photo, corners);
}

export const photoTab = {
  name: "Photo",
  icon: "photo",
  panel: (bench) => [
    hint("Photograph the whole table, from as high as you can. It will lie under the drawing, for you to trace, and under the map when you play."),
    h("h4", "The size of the table in the photograph"),
    sizeFields(bench),
    pictureButtons(
      bench,
      "Choose a photograph",
      (photo) => underDraft(bench, photo),
      bench.photo && button("Move the corners", () => underDraft(bench, bench.photo.photo, bench.photo.corners)),
    ),
  ],
};
