// The table wins disputes: put the program right about where units are, and what state they are in.
import { button, h } from "../dom.js";
import { feed } from "./feed.js";
import { compass, markToggles, stepper, unitHeading } from "./units.js";

const rulings = (play, lines, about) => Object.entries(lines).map(([label, line]) => button(label, () => play.say(`${line} ${about}`)));

function oneUnit(play, unit) {
  const { tag } = unit;
  return [
    h(
      "div.row",
      markToggles(play, unit, play.state.table.states),
      unit.full > 1 && stepper(play, unit, unit.full),
      rulings(play, { "In cover": "in cover", "No cover": "no cover", Remove: "remove" }, tag),
    ),
    unit.faces && compass(play, (degrees) => play.say(`place ${tag} at ${unit.spot} facing ${degrees}`)),
    h("p.quiet", "Tap a unit of the other side to rule on sight or range."),
  ];
}

function twoUnits(play, units) {
  const pair = units.map(({ tag }) => tag).join(" ");
  const lines = { "No sight": "no sight", "In sight": "sight", "In range": "in range", "Out of range": "out of range" };
  return h("div.row", rulings(play, lines, pair));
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
