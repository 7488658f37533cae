// The picture of the draft, with the player's own picture under it and the tab's marks over it.
import { fill, h, parsed, svg } from "../js/dom.js";
import { iconButton } from "../js/icons.js";
import { Camera } from "../js/maps/camera.js";
import { watchGestures } from "../js/maps/gestures.js";
import { pictureOf } from "./pictures.js";

const FINGER = 24;

export class Easel {
  camera = new Camera();
  canvas = h("div.canvas");
  check = h("div.check");
  readout = h("div.measure");
  marks = svg("g", { class: "handles" });
  ghost = svg("g", { class: "handles" });

  constructor(bench) {
    this.bench = bench;
    const fit = iconButton("fit", "Show the whole map", () => this.drawing && this.camera.fit());
    this.element = h("section.stage", this.canvas, this.check, h("div.view", fit), this.readout);
    // Otherwise the browser takes a quick stroke for a fling, and swallows the tap that follows it.
    this.canvas.addEventListener("touchmove", (event) => event.preventDefault(), { passive: false });
  }

  show(sketch) {
    const { bench, camera } = this;
    if (!this.drawing) watchGestures(this.canvas, camera, { tap: (point) => this.#tap(point), grab: (point) => this.#grab(point) });
    this.drawing = parsed(sketch.svg);
    this.plane = bench.editor.plane(bench, this.drawing);
    this.plane.append(this.marks, this.ghost);
    fill(this.ghost);
    fill(this.canvas, this.drawing);
    camera.attach(this.drawing, `${bench.draft.state.id} ${this.drawing.getAttribute("viewBox")}`);
    this.lay();
    this.mark();
  }

  /** Put the player's picture underneath, or take it away. */
  lay() {
    const picture = pictureOf(this.bench);
    this.image?.remove();
    this.canvas.classList.toggle("tracing", Boolean(picture?.shown));
    if (!picture?.shown) return;
    this.image = svg("image", { href: picture.url, preserveAspectRatio: "none" });
    this.bench.editor.underlay(this.bench, this.drawing, this.image, picture);
  }

  mark() {
    if (!this.drawing) return;
    fill(this.marks, this.bench.tab.marks?.(this.bench));
    this.canvas.classList.toggle("brushing", Boolean(this.bench.brush));
  }

  /** Show what a drag would do, and say it. */
  preview(marks, words = "") {
    fill(this.ghost, marks);
    this.readout.textContent = words;
  }

  /** The reach of a fingertip, in the drawing's units. */
  get finger() {
    return FINGER / Math.abs(this.plane.getScreenCTM().a);
  }

  /** The id of the counter under the last touch, which may have been nudged off its own spot. */
  touched(what) {
    return document.elementFromPoint(this.touch.x, this.touch.y)?.closest(`[data-${what}]`)?.dataset[what];
  }

  #at(point) {
    this.touch = point;
    const { x, y } = new DOMPoint(point.x, point.y).matrixTransform(this.plane.getScreenCTM().inverse());
    return [x, y];
  }

  #tap(point) {
    this.bench.tab.tap?.(this.bench, this.#at(point));
  }

  #grab(point) {
    const drag = this.bench.tab.grab?.(this.bench, this.#at(point));
    return (
      drag && {
        move: (to) => drag.move(this.#at(to)),
        cancel: () => this.preview(null),
        drop: (to) => {
          this.preview(null);
          drag.drop(this.#at(to));
        },
      }
    );
  }
}
