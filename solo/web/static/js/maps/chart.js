// Taps on the campaign map: a force, then the place to send it.
import { nearest, origin } from "./gestures.js";

const centre = (group) => origin(group.querySelector(".counter") ?? group.querySelector("circle"));

/** A name may lie nearer to another place than to its own, so what is under the finger comes first. */
function touched(groups, { x, y }) {
  const holds = ({ left, right, top, bottom }) => x >= left && x <= right && y >= top && y <= bottom;
  const by = (selector) => groups.filter((group) => [...group.querySelectorAll(selector)].some((part) => holds(part.getBoundingClientRect())));
  const found = [".counter", ":scope.place > g > path", ":scope > text"].map(by).find((some) => some.length) ?? [];
  return nearest(found, { x, y }, centre, Infinity);
}

export class ChartMap {
  constructor(play, drawing) {
    this.play = play;
    this.groups = [...drawing.querySelectorAll("[data-place], [data-force]")];
  }

  tap(point) {
    const { play } = this;
    if (play.state.prompt?.kind !== "map") return;
    play.caughtUp = true; // To turn to the map is to have done with the last battle.
    const under = document.elementFromPoint(point.x, point.y)?.closest("[data-place], [data-force]");
    const group = touched(this.groups, point) ?? nearest(this.groups, point, centre) ?? under;
    if (!group) return play.select([]);
    const { forces } = play.state.war;
    const force = forces.find(({ id }) => id === group.dataset.force);
    if (force?.mine) return play.select([force.id]);
    const place = force?.place ?? group.dataset.place;
    const chosen = forces.find(({ id, mine }) => mine && play.selected.includes(id));
    if (!chosen || chosen.place === place) {
      const here = forces.filter((other) => other.mine && other.place === place);
      return play.select(here.length ? [here[(here.indexOf(chosen) + 1) % here.length].id] : [place]);
    }
    const option = play.options.find(({ aim, actors }) => aim === place && actors.includes(chosen.id));
    play.say(option?.say ?? `move ${chosen.label} to ${place}`);
  }

  grab() {
    return null;
  }

  mark() {
    const { selected, options } = this.play;
    const near = options.filter(({ actors }) => selected.includes(actors[0])).map(({ aim }) => aim);
    for (const group of this.groups) {
      group.classList.toggle("chosen", selected.includes(group.dataset.force));
      group.classList.toggle("near", !group.dataset.force && near.includes(group.dataset.place));
    }
  }
}
