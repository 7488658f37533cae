// The enemy's turn: one large order at a time.
import { ask } from "../asking.js";
import { button, h } from "../dom.js";
import { openSheet } from "../sheet.js";
import { entry, feed } from "./feed.js";

// In pixels: a line of text, and an order card with its buttons.
const LINE = 20;
const CARD = 250;

/** An order for several units may be impossible for just one of them. */
function cannot(play, order) {
  const units = (order?.vetoes ? order.units : []).map((id) => play.unit(id)).filter(Boolean);
  if (units.length < 2) return play.say("can't");
  const one = (unit) => button(`${unit.name} (${unit.tag})`, () => play.say(`can't ${unit.tag}`), "option");
  const all = button("None of them can", () => play.say("can't"), "primary");
  openSheet("Which cannot do it?", h("div.list", units.map(one)), all);
}

const waiting = (events) => events.findLastIndex((event) => event.enemy && event.wait);

/** Whether so much came before the order, such as a volley's results, that it would hide the card. */
export function catchingUp({ state: { events }, caughtUp }) {
  const lines = events.slice(0, Math.max(waiting(events), 0)).map(({ text }) => Math.ceil(text.length / 45) + 0.5);
  const room = document.querySelector(".panel")?.clientHeight ?? 0;
  return !caughtUp && lines.reduce((sum, count) => sum + count, 0) * LINE > Math.max(room - CARD, 4 * LINE);
}

export function enemyPanel(play) {
  const { events } = play.state;
  const index = waiting(events);
  if (catchingUp(play)) {
    return { body: feed(events.slice(0, index)), actions: button("Next", () => play.readOn(), "primary"), keepsPlace: `before ${play.state.step}` };
  }
  const cards = events.map(entry);
  cards[index]?.classList.add("order");
  const refusable = play.options.some((option) => option.say === "can't");
  return {
    body: h("div.feed", cards.slice(play.caughtUp ? index : 0)),
    actions: [
      button("Can't", () => cannot(play, events[index]), "", { disabled: !refusable }),
      button("Why", () => ask(play, "why", "Why")),
      button("Whole turn", () => play.say("all")),
      button("Done", () => play.say("done"), "primary"),
    ],
  };
}
