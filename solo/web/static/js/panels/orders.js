// The player's turn: the prompt, the chosen units, and what they can do.
import { api } from "../api.js";
import { typeOrder } from "../asking.js";
import { button, h, toggle } from "../dom.js";
import { aimsAt } from "../maps/table.js";
import { openSheet } from "../sheet.js";
import { cantButton } from "./enemy.js";
import { feed, prose } from "./feed.js";
import { crosshairs, obvious, optionList, primary, question } from "./options.js";
import { compass, unitHeading } from "./units.js";

const FEW = 8;
const NEWS = ["shot", "loss", "put back", "markers", "reveal", "briefing"];

function facing(play, units) {
  const turn = () => play.say(`move ${units.map((u) => `${u.tag} to ${u.spot} facing ${play.facing}`).join(" and ")}`);
  return [
    h("h4", "Facing after the move"),
    compass(play, (degrees) => play.set({ facing: play.facing === degrees ? null : degrees })),
    play.facing !== null && h("div.row", button("Turn on the spot", turn)),
  ];
}

/** Asks first where it costs points. */
async function closeUp(play) {
  const { plan, refusal } = await api(`${play.path}/close-up`, { units: play.selected });
  if (refusal) play.refuse(refusal);
  else if (plan?.cost) play.set({ refusal: { text: `Closing up costs ${plan.cost}.`, choices: [["Close them up", plan.line]] } });
  else if (plan) await play.say(plan.line, { keep: true });
}

function grouping(play, [unit]) {
  const { units, cells } = play.state.table;
  const acting = new Set(play.options.flatMap(({ actors }) => actors));
  const moves = unit.moves.length > 0;
  const able = units.filter((other) => other.mine && other.at && (moves ? other.moves.length : acting.has(other.id)));
  if (!able.includes(unit)) return null;
  const squad = able.filter(({ group }) => group && group === unit.group).map(({ id }) => id);
  const all = (label, ids) => ids.length > play.selected.length && button(label, () => play.select(ids));
  const firing = !units.some((other) => other.moves.length) && play.options.some(({ say }) => say.startsWith("fire "));
  return [
    all(`All ${unit.group}`, squad) || (firing && all("All", able.map(({ id }) => id))),
    moves && play.selected.length > 1 && !cells.length && button("Close up", () => closeUp(play)),
    able.length > 1 && toggle("Add units", play.adding, () => play.set({ adding: !play.adding })),
  ];
}

/** A drag does these better than a list of buttons. */
const dragged = (play, option) =>
  option.actors.some((id) => play.unit(id)?.moves.length) && option.say.startsWith("move ");

function chosen(play, units, offered) {
  const ids = units.map(({ id }) => id);
  const theirs = offered.filter((option) => aimsAt(option, units[0]) || option.actors.some((id) => ids.includes(id)));
  const moves = units[0].moves.length > 0;
  const shoots = units[0].mine && play.state.table.units.some((unit) => !unit.mine && theirs.some((option) => aimsAt(option, unit)));
  const how = [moves && "Drag to move.", shoots && "Tap a ringed enemy to attack it."].filter(Boolean).join(" ");
  return h(
    "section.chosen",
    h("header", unitHeading(units), grouping(play, units)),
    how && h("p.quiet", how),
    optionList(play, theirs.sort((a, b) => !a.aim - !b.aim), units.length === 1 ? `Your ${units[0].name} (${units[0].tag}) ` : ""),
    moves && units[0].faces && facing(play, units),
  );
}

/** What no tap on the map can reach: cards, responses, and units that are off the table. */
function offTheMap(play, options) {
  const placed = ({ actors }) => actors.some((id) => play.unit(id)?.at);
  const away = [...new Set(options.filter((option) => !placed(option)).map(({ actors }) => play.unit(actors[0])))];
  const choose = (unit) => button(unitHeading([unit]), () => play.select([unit.id]), "option");
  const dragging = play.state.table?.units.some((unit) => unit.moves.length);
  if (options.length <= FEW && !play.selected.length && !dragging) return optionList(play, options);
  return [
    optionList(play, options.filter(({ actors }) => !play.unit(actors[0]))),
    h("div.list", away.filter((unit) => unit && !play.selected.includes(unit.id)).map(choose)),
  ];
}

function standing(play) {
  const { can_wait: canWait, default: enter } = play.state.prompt;
  const halt = enter === "march" && button("Halt them", () => play.say("halt"));
  return canWait && h("div.row", button("Wait for something to happen", () => play.say("wait")), halt);
}

export function ordersPanel(play) {
  const { table, events } = play.state;
  const main = obvious(play);
  const done = play.options.find((option) => option.say === "done" && option !== main);
  const offered = play.options.filter((option) => option !== done && !dragged(play, option));
  const units = play.selected.map((id) => play.unit(id)).filter(Boolean);
  const movable = table?.units.some((unit) => unit.moves.length);
  const choices = [
    units.length > 0 && chosen(play, units, offered.filter((option) => option !== main || option.odds)),
    crosshairs(play),
    offTheMap(play, offered.filter((option) => option !== main)),
    standing(play),
    !units.length && movable && h("p.quiet", "Drag a unit to move it, or tap it to see what it can do."),
  ];
  // What has just happened needs the player's hands first, until they pick a unit themselves.
  const news = play.selected === play.presumed && !play.caughtUp && (events.some(({ kind, wait }) => wait || NEWS.includes(kind)) || !table?.turn);
  const more = () => openSheet("All orders", optionList(play, play.options.filter((option) => !dragged(play, option))), button("Type an order", () => typeOrder(play)));
  // A response, or a choice with no obvious answer, is all options, so they stay in sight.
  const few = main ? play.options.length === 2 && offered.length + Boolean(done) === 2 : !movable && play.options.length <= FEW;
  const status = table?.turn > 0 && h("div.status", prose(table.status.join(" ")));
  return {
    head: [question(play), !few && status],
    body: few ? [feed(play.caughtUp ? [] : events), crosshairs(play), standing(play), status] : news ? [feed(events), choices] : [choices, feed(events)],
    pad: few && h(main ? "div" : "div.pairs", optionList(play, play.options.filter((option) => option !== main))),
    actions: few ? [!play.caughtUp && cantButton(play), primary(play, main)] : [cantButton(play), button("More", more), done && button("Pass", () => play.say("done")), primary(play, main)],
  };
}
