// The enemy's turn: a large card for its moves, and one for its fire.
import { ask } from "../asking.js";
import { button, h } from "../dom.js";
import { openSheet } from "../sheet.js";
import { entry, feed, prose } from "./feed.js";

// In pixels: a line of text, and an order card with its buttons.
const LINE = 20;
const CARD = 250;

/** An order for several units may be impossible for just one of them. What no order caused is put right by hand. */
function cannot(play) {
  const { refusals, events } = play.state;
  if (!refusals.length) return play.set({ correcting: true, selected: (events.findLast(({ waiting }) => waiting)?.units ?? []).filter((id) => play.unit(id)?.at).slice(0, 1) });
  if (refusals.length === 1) return play.say(refusals[0].say);
  const one = ({ label, say }) => button(prose(label), () => play.say(say), "option");
  const all = refusals.every(({ order }) => !order) && button("None of them", () => play.say("can't"), "primary");
  openSheet("Which cannot be done?", h("div.list", refusals.map(one)), all || null);
}

export const cantButton = (play) => play.state.refusals.length > 0 && button("Can't", () => cannot(play));

/** The first of the orders that wait. One answer may bring several, such as a shot and the next firer showing itself. */
const waiting = (events) => events.findIndex((event) => event.waiting);

/** Whether so much came before the order, such as a volley's results, that it would hide the card. */
export function catchingUp({ state: { events }, caughtUp }) {
  const before = events.slice(0, Math.max(waiting(events), 0));
  if (before.some(({ kind }) => kind === "table")) return !caughtUp;
  const lines = before.flatMap(({ text }) => text.split("\n")).map((line) => Math.ceil(line.length / 45) + 0.3);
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
  events.forEach((event, place) => cards[place].classList.toggle("order", event.waiting));
  return {
    body: h("div.feed", cards.slice(play.caughtUp ? index : 0)),
    actions: [
      button("Can't", () => cannot(play)),
      button("Why", () => ask(play, "why", "Why")),
      button("Details", () => ask(play, "details", "Details")),
      button("Done", () => play.say("done"), "primary", { "data-done": true }),
    ],
  };
}

/** The enemy's whole turn, where the next prompt would leave no room to read it. */
export function newsPanel(play) {
  return { body: feed(play.state.events), actions: [cantButton(play), button("Next", () => play.readOn(), "primary")] };
}
