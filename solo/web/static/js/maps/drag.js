// One drag. The server snaps it and words it; this draws its answer, and sends the line on release.
import { api } from "../api.js";
import { capital, fill, h, svg } from "../dom.js";
import { apart } from "./gestures.js";
import { Loupe } from "./loupe.js";

const FINGER = 40;
const CURSOR = 24;

export class Drag {
  ghost = svg("g", { class: "ghost" });
  label = h("output.measure");
  over = false;

  constructor(map, units, touch) {
    Object.assign(this, { map, units, touch, play: map.play, shown: map.play.state });
    map.plane.append(this.ghost);
    map.stage.element.append(this.label);
    this.loupe = touch ? new Loupe(map) : null;
  }

  #plan(point) {
    const { play, map, units } = this;
    const finger = (this.touch ? FINGER : CURSOR) * map.pixel;
    const onto = map.counterUnder(point, units)?.id;
    return api(`${play.path}/drag`, { units, to: map.onTable(point), onto, finger, facing: play.facing, correct: play.correcting });
  }

  /** One question is in flight at a time, always about where the finger is now. */
  async move(point) {
    this.point = point;
    this.loupe?.follow(point);
    if (this.asking) return;
    this.asking = true;
    for (let asked = null; asked !== this.point && !this.over; ) {
      const { plan } = await this.#plan((asked = this.point));
      if (plan && !this.over) this.#show(plan);
    }
    this.asking = false;
  }

  #show({ paths, legal, limit, far, verb, distance, where, cost }) {
    const r = Math.max(this.map.table.pitch * 0.45, 4 * this.map.pixel);
    const leg = (path) => [
      svg("polyline", { points: path.join(" ") }),
      svg("circle", { cx: path.at(-1)[0], cy: path.at(-1)[1], r }),
    ];
    fill(this.ghost, paths.map(leg));
    for (const element of [this.ghost, this.label]) element.classList.toggle("illegal", !legal && !far);
    const note = legal ? (limit ? " · the limit" : "") : far ? " · as far as it can" : " · not allowed";
    fill(this.label, h("strong", `${capital(verb)} ${distance}${cost && ` · ${cost}`}${note}`), h("span", where));
    this.label.classList.toggle("low", this.point.y < this.map.stage.element.getBoundingClientRect().top + 200);
    this.loupe?.show(this.ghost);
  }

  async drop(point) {
    const { play, map } = this;
    const { left, right, top, bottom } = map.stage.element.getBoundingClientRect();
    const outside = point.x < left || point.x > right || point.y < top || point.y > bottom;
    const home = apart(map.counterAt(play.unit(this.units[0])), point) < 6;
    this.cancel();
    if (outside || home || !map.drawing.isConnected) return;
    const { plan, refusal } = await this.#plan(point);
    if (plan) await play.say(plan.line, { shown: this.shown, instead: plan.instead });
    else if (refusal) play.refuse(refusal);
  }

  cancel() {
    this.over = true;
    for (const part of [this.ghost, this.label, this.loupe]) part?.remove();
  }
}
