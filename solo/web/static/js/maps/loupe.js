// A magnifying glass that shows what is under the finger.
import { fill, h, svg } from "../dom.js";

const SIZE = 124;
const POWER = 2.5;
const CLEAR = 34;

export class Loupe {
  constructor(map) {
    this.map = map;
    this.copy = map.drawing.cloneNode(true);
    this.ghost = svg("g");
    this.copy.querySelector("#table").append(this.ghost);
    this.element = h("div.loupe", { "aria-hidden": true }, this.copy);
    document.body.append(this.element);
  }

  follow(point) {
    const { x, y } = this.map.stage.camera.inDrawing(point);
    const span = SIZE / POWER / this.map.drawing.getScreenCTM().a;
    this.copy.setAttribute("viewBox", `${x - span / 2} ${y - span / 2} ${span} ${span}`);
    const above = point.y - SIZE - CLEAR;
    const beside = point.x > innerWidth / 2 ? point.x - SIZE - CLEAR : point.x + CLEAR;
    const left = above >= 0 ? Math.min(Math.max(point.x - SIZE / 2, 0), innerWidth - SIZE) : beside;
    this.element.style.translate = `${left}px ${Math.max(above, 0)}px`;
  }

  show(ghost) {
    fill(this.ghost, ghost.cloneNode(true));
  }

  remove() {
    this.element.remove();
  }
}
