// The umpire's sheets. Each button sends the line that the terminal would take.
import { button, captioned, h, segments } from "../dom.js";
import { closeSheet, openSheet } from "../sheet.js";

const quoted = (name) => `"${name.trim().replaceAll('"', "”")}"`;
const item = (name, note, open) => button(captioned(name, note), open, "option");
const back = (play) => button("Back", () => openUmpire(play));
const titled = ({ name, label }) => `${name} (${label})`;
const placeChoices = ({ places }) => places.map(({ id, name }) => [id, name]);

function choice(label, choices, chosen) {
  return h("select", { "aria-label": label }, choices.map(([value, text]) => h("option", { value, selected: value === chosen }, text)));
}

const nameField = (more) => h("input", { "aria-label": "Name", maxlength: 80, autocomplete: "off", ...more });

/** Some fields and a button, which sends what `line` makes of their values. */
function ruling(play, verb, fields, line) {
  const onsubmit = (event) => {
    event.preventDefault();
    play.say(line(...fields.map(({ value }) => value)));
  };
  return h("form.ruling", { onsubmit }, fields, h("button", verb));
}

const renaming = (play, key, name) => ruling(play, "Rename", [nameField({ value: name, required: true })], (to) => `rename ${key} to ${quoted(to)}`);

const recruitFields = ({ umpire }) => [
  h("input", { "aria-label": "How many", type: "number", min: 1, max: 200, value: 1, required: true }),
  choice("Type", umpire.types),
];

function openUnit(play, unit, mine) {
  const { war } = play.state;
  const key = `unit ${unit.id}`;
  const hosts = war.forces.filter((force) => force.mine === mine).map((force) => [force.id, titled(force)]);
  const serves = !mine || unit.force;
  const where = choice("Where", [...hosts, ...(war.umpire.battle ? [] : placeChoices(war))]);
  openSheet(
    titled(unit),
    [renaming(play, key, unit.name), ruling(play, serves ? "Place" : "Bring back", [where], (to) => `place ${key} in ${to}`)],
    [back(play), serves && button("Remove", () => play.say(`remove ${key}`))],
  );
}

const unitList = (play, title, units, mine) =>
  units.length > 0 && [
    h("h3", title),
    h("div.list", units.map((unit) => item(titled(unit), [unit.type, ...(unit.state ?? [])].join(" · "), () => openUnit(play, unit, mine)))),
  ];

function openForce(play, force) {
  const { war } = play.state;
  const { id, mine } = force;
  const adding = (count, type, name) => `add ${count} ${type} to ${id}${name.trim() && ` called ${quoted(name)}`}`;
  openSheet(
    titled(force),
    [
      !mine && h("p.quiet", "A ruling falls on whatever is behind this report. You are not told if it is false."),
      renaming(play, id, force.name),
      !war.umpire.battle && ruling(play, "Place", [choice("Where", placeChoices(war), force.place)], (to) => `place ${id} at ${to}`),
      h("h3", "New units"),
      ruling(play, "Add", [...recruitFields(war), nameField({ placeholder: "Name, if any" })], adding),
      unitList(play, "Its units", war.roster.filter((row) => force.units.includes(row.id)), true),
    ],
    [back(play), button("Remove the force", () => play.say(`remove ${id}`))],
  );
}

function openNewForce(play) {
  const { war, sides, side } = play.state;
  const home = war.forces.find(({ mine }) => mine)?.place;
  const fields = [
    choice("Side", [["my", sides[side]], ["enemy", sides[1 - side]]]),
    nameField({ placeholder: "Name, if any" }),
    choice("Where", placeChoices(war), home),
    ...recruitFields(war),
  ];
  const line = (whose, name, place, count, type) => `add ${whose} force ${name.trim() && quoted(name)} at ${place} with ${count} ${type}`;
  openSheet("A new force", [h("p.quiet", "It takes the place. Add other types of unit to it afterwards."), ruling(play, "Add", fields, line)], back(play));
}

function openPlaces(play) {
  const { war, sides, side } = play.state;
  const holders = [["me", sides[side]], ["nobody", "Nobody"], ["enemy", sides[1 - side]]];
  function row({ id, name, holder }) {
    const now = holder === null ? "nobody" : holder === side ? "me" : "enemy";
    const give = (whom) => whom !== now && play.say(`give ${id} to ${whom}`);
    return h("div", { role: "group", "aria-label": name }, h("h3", name), segments(holders, now, give));
  }
  openSheet("Who holds each place", [h("p.quiet", "Another side's forces there make way, to its nearest ground."), war.places.map(row)], back(play));
}

function openSwap(play) {
  const { sides, side } = play.state;
  const warning = `You take the ${sides[1 - side]} side, and see all its forces and orders. Undo takes the swap back, but not what you have seen.`;
  openSheet("Swap sides", h("p", warning), [button("Cancel", closeSheet), button("Swap sides", () => play.say("swap sides"), "primary")]);
}

export function openUmpire(play) {
  const { war } = play.state;
  const { battle, enemies } = war.umpire;
  const where = ({ place }) => war.places.find(({ id }) => id === place).name;
  const forces = (mine) => war.forces.filter((force) => force.mine === mine).map((force) => item(titled(force), where(force), () => openForce(play, force)));
  openSheet("Umpire", [
    h("p.quiet", "Each ruling goes into the diary, and Undo takes it back."),
    h("div.list", forces(true), forces(false)),
    h("h3", "The war"),
    h(
      "div.list",
      !battle && [item("A new force", "", () => openNewForce(play)), item("Who holds each place", "", () => openPlaces(play))],
      item("Swap sides", "", () => openSwap(play)),
    ),
    unitList(play, "Out of the line", war.roster.filter((row) => !row.force), true),
    unitList(play, "Enemy units that you have met", enemies, false),
  ]);
}
