// Taps and drags on the table, and the marks that show what they can do.
import { api } from "../api.js";
import { fill, svg } from "../dom.js";
import { catchingUp } from "../panels/enemy.js";
import { Drag } from "./drag.js";
import { apart, nearest, origin } from "./gestures.js";

const SMALL_SCREEN = 600;
const COUNTER = 37; // from a counter's middle to just past its corners, in its own units

/** Whether an option is aimed at a unit, or at the spot where it stands. */
export const aimsAt = (option, unit) => option.aim === unit.id || (option.spot !== "" && option.spot === unit.spot);

/** The options by which some units attack a target. Plain fire comes first. */
function attacks(play, units, target) {
  const fits = (option) => aimsAt(option, target) && option.actors.some((id) => units.includes(id));
  return play.options.filter(fits).sort((a, b) => b.say.startsWith("fire") - a.say.startsWith("fire"));
}

export class TableMap {
  constructor(play, stage, drawing) {
    Object.assign(this, { play, stage, drawing, table: play.state.table, kind: play.state.prompt?.kind });
    this.plane = drawing.querySelector("#table");
    this.units = this.table.units.filter((unit) => unit.at);
    this.shade = svg("g", { class: "reach" });
    this.rings = svg("g", { class: "rings" });
    const groups = [...drawing.querySelectorAll(".unit")];
    this.counters = new Map(groups.map((group) => [group.dataset.unit, group.querySelector(".counter")]));
    this.plane.insertBefore(this.shade, groups[0] ?? null);
    this.plane.insertBefore(this.rings, drawing.querySelector(".arrows"));
  }

  onScreen([x, y]) {
    return new DOMPoint(x, y).matrixTransform(this.plane.getScreenCTM());
  }

  onTable({ x, y }) {
    const point = new DOMPoint(x, y).matrixTransform(this.plane.getScreenCTM().inverse());
    return [point.x, point.y];
  }

  /** Where a unit's counter is on the screen: in a crowd, a little off its true spot. */
  counterAt(unit) {
    return origin(this.counters.get(unit.id));
  }

  /** The length of table that one pixel covers. */
  get pixel() {
    const { a, b } = this.plane.getScreenCTM();
    return 1 / Math.hypot(a, b);
  }

  /** On a small screen, close in on the enemy's order, or on the units when the turn comes back. */
  aim(before) {
    const { camera } = this.stage;
    const { focus, turn } = this.table;
    const order = this.kind === "pause" && !catchingUp(this.play) ? focus.map((at) => this.onScreen(at)) : [];
    const hidden = !order.every((point) => camera.shows(point));
    const small = this.drawing.getBoundingClientRect().width < SMALL_SCREEN;
    if (hidden || (order.length && small && !camera.manual)) return camera.frame(order, 2);
    const settled = before?.kind !== "pause" && this.kind !== "pause" && before?.table?.turn === turn;
    if (!camera.manual && !settled) camera.fit();
  }

  get #counterRadius() {
    const [counter] = this.counters.values();
    const { a, b } = counter?.getScreenCTM() ?? { a: 0, b: 0 };
    return COUNTER * Math.hypot(a, b);
  }

  #unitAt(point, among = this.units) {
    return nearest(among, point, (unit) => this.counterAt(unit), Math.max(24, this.#counterRadius));
  }

  /** A friend, other than those being dragged, on whose counter a point lies. */
  counterUnder(point, dragged) {
    const friends = this.units.filter(({ id, mine }) => mine && !dragged.includes(id));
    return nearest(friends, point, (unit) => this.counterAt(unit), this.#counterRadius * 0.75);
  }

  #cellAt(point) {
    return nearest(this.table.cells, point, (cell) => this.onScreen(cell), 0.6 / this.pixel);
  }

  tap(point, event) {
    const { play } = this;
    const cell = this.#cellAt(point);
    if (play.picking) {
      const spot = cell?.[2] ?? this.onTable(point).map((value) => value.toFixed(1)).join(",");
      return play.say(play.picking.line(spot));
    }
    const mine = play.selected.filter((id) => play.unit(id)?.mine);
    const stacked = cell && this.units.filter((unit) => unit.spot === cell[2]);
    // On hexes, a tap on an empty hex is as exact as a drag.
    if (cell && !stacked.length && !play.correcting && play.unit(mine[0])?.moves.length && this.#shades(cell)) {
      return new Drag(this, mine, false).drop(point);
    }
    // Of those that share a hex, a second tap takes the next.
    const last = stacked?.findIndex((unit) => play.selected.includes(unit.id));
    const next = last >= 0 ? stacked[(last + 1) % stacked.length] : null;
    const unit = next ?? this.#unitAt(point) ?? stacked?.[0];
    if (!unit) return play.select([]);
    if (!unit.mine && !play.correcting && this.kind === "battle") {
      const target = stacked?.find((other) => attacks(play, mine, other).length) ?? unit;
      if (this.#attack(mine, target)) return;
    }
    const [first] = play.selected;
    const pair = play.correcting && first && play.unit(first).mine !== unit.mine;
    if (pair) play.select([first, unit.id]);
    else if ((play.adding || event.shiftKey) && unit.mine) {
      play.select(mine.includes(unit.id) ? mine.filter((id) => id !== unit.id) : [...mine, unit.id]);
    } else play.select([unit.id]);
  }

  #shades([x, y]) {
    return this.spots?.some((spot) => Math.hypot(spot[0] - x, spot[1] - y) < 0.1);
  }

  #attack(firers, target) {
    const { play } = this;
    const lines = firers.map((id) => attacks(play, [id], target)[0]?.say).filter(Boolean);
    // With no such option, the game says why not, and offers "anyway" if the tape may overrule it.
    if (!lines.length && firers.length && play.state.prompt.verbs?.fire) {
      lines.push(`fire ${play.unit(firers[0]).tag} at ${target.tag}`);
    }
    if (lines.length) play.say([...new Set(lines)].join("; "));
    return lines.length > 0;
  }

  grab(point, touch) {
    const { play } = this;
    const movable = (unit) => play.correcting || unit.moves.length > 0;
    const closest = this.#unitAt(point, this.units.filter(movable));
    if (!closest || play.picking) return null;
    // In a crowd, the one that was chosen wins a near thing.
    const gap = (unit) => apart(this.counterAt(unit), point);
    const chosen = this.#unitAt(point, play.selected.map((id) => play.unit(id)).filter((u) => u.at && movable(u)));
    const unit = chosen && gap(chosen) <= gap(closest) + 6 ? chosen : closest;
    const group = play.selected.filter((id) => id !== unit.id && play.unit(id).mine === unit.mine);
    if (!play.selected.includes(unit.id)) play.select([unit.id]);
    return new Drag(this, unit === chosen ? [unit.id, ...group] : [unit.id], touch);
  }

  mark() {
    const { play } = this;
    // Square, since a circle round one counter would cross its neighbours.
    const r = this.#counterRadius * this.pixel * 0.75;
    const ring = (style) => (unit) => {
      const [cx, cy] = this.onTable(this.counterAt(unit));
      return ["rim", style].map((name) => svg("rect", { class: name, x: cx - r, y: cy - r, width: 2 * r, height: 2 * r, rx: r / 4 }));
    };
    const rings = (style, ids) => this.units.filter((unit) => ids.includes(unit.id)).map(ring(style));
    const firers = play.correcting ? [] : play.selected;
    const aimed = play.options.filter((option) => option.actors.some((id) => firers.includes(id)));
    const waiting = play.state.events.filter((event) => event.waiting);
    // While it is the player's turn, those of their units that can do nothing fade.
    const able = new Set(play.options.flatMap((option) => option.actors));
    for (const { id, mine, moves } of this.kind === "battle" ? this.units : []) {
      const spent = mine && !moves.length && !able.has(id) && !play.correcting;
      this.counters.get(id).classList.toggle("spent", spent && this.units.some((u) => u.moves.length));
    }
    fill(
      this.rings,
      rings("acting", waiting.flatMap((event) => (event.kind === "deploy" ? [] : event.units))),
      this.units.filter((unit) => !unit.mine && aimed.some((option) => aimsAt(option, unit))).map(ring("target")),
      rings("chosen", play.selected),
    );
    this.#shadeReach(firers.filter((id) => play.unit(id)?.moves.length));
  }

  async #shadeReach(units) {
    const query = new URLSearchParams(units.map((id) => ["unit", id])).toString();
    if (query === this.shaded) return;
    this.shaded = query;
    this.spots = null;
    fill(this.shade);
    const { spots } = query ? await api(`${this.play.path}/reach?${query}`) : {};
    if (!spots || query !== this.shaded) return;
    this.spots = spots;
    // One path of round dots, wide enough to run together on a table and to stay apart on hexes.
    const d = spots.map(([x, y]) => `M${x} ${y}h.001`).join("");
    fill(this.shade, svg("path", { d, "stroke-width": this.table.pitch * (this.table.cells.length ? 0.8 : 1.45) }));
  }
}
