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

export function stepper(unit, most, set) {
  const step = (label, name, to) => button(label, () => set(to), "", { "aria-label": `${name} ${unit.tag}`, disabled: to < 1 || to > most });
  return h("div.stepper", step("−", "Weaken", unit.strength - 1), h("b", `${unit.strength}`), step("+", "Strengthen", unit.strength + 1));
}

export const markToggles = (play, unit, marks) =>
  marks.map((mark) => {
    const on = unit.marks.includes(mark);
    return toggle(capital(mark), on, () => play.say(`set ${unit.tag} ${on ? "not " : ""}${mark}`));
  });
