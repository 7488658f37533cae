// Pan and zoom, by the viewBox of a drawing. Points are in screen pixels.
const CLOSEST = 10;

export class Camera {
  /** True once the player has panned or zoomed, after which the page leaves the view alone. */
  manual = false;

  /** Take over a new drawing. The view is kept if the `subject` is the same. */
  attach(drawing, subject) {
    const { x, y, width, height } = drawing.viewBox.baseVal;
    this.drawing = drawing;
    this.whole = { x, y, width, height };
    if (subject === this.subject) this.#show(this.box);
    else this.fit();
    this.subject = subject;
  }

  fit() {
    this.manual = false;
    this.#show(this.whole);
  }

  pan(dx, dy) {
    const scale = this.drawing.getScreenCTM().a;
    this.manual = true;
    this.#show({ ...this.box, x: this.box.x - dx / scale, y: this.box.y - dy / scale });
  }

  zoom(factor, about) {
    const { box, whole } = this;
    const zoomed = whole.width / box.width;
    const by = zoomed / Math.min(Math.max(zoomed * factor, 1), CLOSEST);
    const { x, y } = this.inDrawing(about);
    this.manual = true;
    this.#show({ x: x - (x - box.x) * by, y: y - (y - box.y) * by, width: box.width * by, height: box.height * by });
  }

  /** Close in on some points, magnifying `most` times at most. */
  frame(points, most) {
    const inside = points.map((point) => this.inDrawing(point));
    const [xs, ys] = [inside.map((p) => p.x), inside.map((p) => p.y)];
    const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
    const { width: across, height: down } = this.drawing.getBoundingClientRect();
    const widest = Math.min(across / this.whole.width, down / this.whole.height);
    const wanted = Math.min((across * 0.62) / (right - left), (down * 0.62) / (bottom - top));
    const by = 1 / Math.min(Math.max(wanted / widest, 1), most);
    const [width, height] = [this.whole.width * by, this.whole.height * by];
    this.#show({ x: (left + right - width) / 2, y: (top + bottom - height) / 2, width, height });
  }

  shows({ x, y }) {
    const { left, right, top, bottom } = this.drawing.getBoundingClientRect();
    return x > left + 8 && x < right - 8 && y > top + 8 && y < bottom - 8;
  }

  inDrawing({ x, y }) {
    return new DOMPoint(x, y).matrixTransform(this.drawing.getScreenCTM().inverse());
  }

  #show({ x, y, width, height }) {
    const { whole } = this;
    const within = (value, least, span) => Math.min(Math.max(value, least), least + span);
    x = within(x, whole.x, whole.width - width);
    y = within(y, whole.y, whole.height - height);
    this.box = { x, y, width, height };
    this.drawing.classList.toggle("zoomed", width < whole.width * 0.999);
    this.drawing.setAttribute("viewBox", `${x} ${y} ${width} ${height}`);
  }
}
