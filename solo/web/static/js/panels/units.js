// A unit's heading and controls, which orders, corrections and the result form share.
import { button, capital, h, toggle } from "../dom.js";
import { icon } from "../icons.js";
import { EDGES } from "../maps/stage.js";
import { tag } from "./feed.js";

const POINTS = ["north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west"];

/** Its type, strength and state, without what its name or its state has said already. */
export function condition({ name, type, strength, full, state }) {
  const counted = full === 1 || (strength === full && state.some((words) => words.startsWith(`${full} `)));
  return [!name.includes(type) && type, !counted && `${strength} of ${full}`, ...state].filter(Boolean).join(" · ");
}

export function unitHeading(units) {
  const [unit] = units;
  if (units.length === 1) return h("div.who", h("h3", unit.name, " ", tag(unit.tag)), h("small", condition(unit)));
  if (units.length > 4) return h("div.who", h("h3", `${units.length} units`));
  return h("div.who", h("h3", units.map((one) => [tag(one.tag), " "])));
}

/** Arrows that point as they do on the screen, whichever edge the player stands at. */
export function compass(play, choose) {
  const turned = EDGES.indexOf(play.state.table.bottom) * 90;
  const point = (name, index) => {
    const arrow = icon("north");
    arrow.style.rotate = `${index * 45 - turned}deg`;
    const labels = { "aria-label": `Face ${name}`, "aria-pressed": play.facing === index * 45 };
    return button(arrow, () => choose(index * 45), "", labels);
  };
  const arrows = POINTS.map(point);
  return h("div.compass", arrows.slice(turned / 45), arrows.slice(0, turned / 45));
}

/** A tap that amends a unit. Its line is worked out once every earlier tap has been answered. */
export const amending = (play, { id }, line) => () =>
  play.queue(() => line((play.state.form ?? play.state.table)?.units.find((unit) => unit.id === id)));

export function stepper(play, unit, most) {
  const allows = (to) => to >= 1 && to <= most;
  const step = (label, name, by) => {
    const line = (now) => now && now.status !== "lost" && allows(now.strength + by) && `set ${now.tag} strength ${now.strength + by}`;
    return button(label, amending(play, unit, line), "", { "aria-label": `${name} ${unit.tag}`, disabled: !allows(unit.strength + by) });
  };
  return h("div.stepper", step("−", "Weaken", -1), h("b", `${unit.strength}`), step("+", "Strengthen", 1));
}

export const markToggles = (play, unit, marks) =>
  marks
    .filter((mark) => unit.marks.includes(mark) || !unit.unfit.includes(mark))
    .map((mark) => {
      const line = (now) => now && now.status !== "lost" && `set ${now.tag} ${now.marks.includes(mark) ? "not " : ""}${mark}`;
      return toggle(capital(mark), unit.marks.includes(mark), amending(play, unit, line));
    });
