// The table wins disputes: put the program right about where units are, and what state they are in.
import { button, capital, h, toggle } from "../dom.js";
import { feed } from "./feed.js";
import { compass, unitHeading } from "./orders.js";

export function stepper(unit, most, set) {
  const step = (label, name, to) => button(label, () => set(to), "", { "aria-label": `${name} ${unit.tag}`, disabled: to < 1 || to > most });
  return h("div.stepper", step("−", "Weaken", unit.strength - 1), h("b", `${unit.strength}`), step("+", "Strengthen", unit.strength + 1));
}

export const markToggles = (play, unit, marks) =>
  marks.map((mark) => {
    const on = unit.marks.includes(mark);
    return toggle(capital(mark), on, () => play.say(`set ${unit.tag} ${on ? "not " : ""}${mark}`));
  });

const rulings = (play, lines) => Object.entries(lines).map(([label, line]) => button(label, () => play.say(line)));

function oneUnit(play, unit) {
  const { tag } = unit;
  return [
    h(
      "div.row",
      markToggles(play, unit, play.state.table.states),
      unit.full > 1 && stepper(unit, unit.full, (to) => play.say(`set ${tag} strength ${to}`)),
      rulings(play, { "In cover": `in cover ${tag}`, "No cover": `no cover ${tag}`, Remove: `remove ${tag}` }),
    ),
    unit.faces && compass(play, (degrees) => play.say(`place ${tag} at ${unit.spot} facing ${degrees}`)),
    h("p.quiet", "Tap a unit of the other side to rule on sight or range."),
  ];
}

function twoUnits(play, units) {
  const pair = units.map(({ tag }) => tag).join(" ");
  const lines = { "No sight": "no sight", "In sight": "sight", "In range": "in range", "Out of range": "out of range" };
  return h("div.row", Object.entries(lines).map(([label, line]) => button(label, () => play.say(`${line} ${pair}`))));
}

function casualties(play) {
  const gone = play.state.table.units.filter(({ status }) => ["lost", "withdrawn"].includes(status));
  const restore = ({ name, tag }) =>
    button(`${name} (${tag})`, () => play.set({ picking: { text: `Tap where ${name} stands.`, line: (spot) => `place ${tag} at ${spot}` } }));
  return gone.length > 0 && [h("h4", "Put back on the table"), h("div.row", gone.map(restore))];
}

export function correctionPanel(play) {
  const units = play.selected.map((id) => play.unit(id));
  const opposed = units.length === 2 && units[0].mine !== units[1].mine;
  return {
    head: h("div.question", h("p", "Drag any unit to where it really stands, or tap it to change its state.")),
    body: [
      units.length ? h("section.chosen", unitHeading(units), opposed ? twoUnits(play, units) : oneUnit(play, units[0])) : casualties(play),
      feed(play.state.events.filter(({ kind }) => ["correction", "put back", "reveal"].includes(kind))),
    ],
    actions: button("Back to the game", () => play.set({ correcting: false, selected: [], picking: null }), "primary"),
  };
}
