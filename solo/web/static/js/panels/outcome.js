// The end of a battle in a campaign, and the end of the game.
import { debrief } from "../asking.js";
import { chooseDebrief, hasDebrief } from "../debriefs.js";
import { button, capital, h } from "../dom.js";
import { feed } from "./feed.js";

function verdict({ sides, side }, winner, reason, words = winner === null ? "A draw" : `${sides[winner]} victory`) {
  return [h(`h2.verdict.${winner === side ? "won" : ""}`, words), h("p.reason", capital(reason))];
}

/** With real dice the casualties come some throws after the result, under a heading that numbers the battle. */
const endsBattle = ({ kind, target }) => kind === "result" || (kind === "aftermath" && target);

/** How many of the events tell of a battle that has just ended, and of its casualties. */
const told = ({ events }) => (events.some(endsBattle) ? events.findLastIndex(({ kind }) => kind === "result" || kind === "aftermath") + 1 : 0);

export const justFought = (play) => told(play.state) > 0 && !play.caughtUp;
export const unread = (play) => play.state.events.slice(told(play.state));

/** The war goes straight on, so without a stop here the green button would start its next battle. */
export function outcomePanel(play) {
  const { events, prompt, war } = play.state;
  // With real dice the casualties are still to be thrown for, and only then is there a debrief.
  const settled = prompt.kind !== "dice";
  const last = play.state.battles.at(-1);
  const result = events.find(({ kind }) => kind === "result");
  return {
    head: result ? verdict(play.state, result.side, result.text.slice(result.text.indexOf(": ") + 1).trim()) : verdict(play.state, war.last.winner, `${war.last.reason}.`),
    body: feed(events.slice(0, told(play.state)).filter((event) => event !== result)),
    actions: [settled && last?.debrief && button("Debrief", () => debrief(play, last.number)), button(settled ? "Back to the war" : "Next", () => play.readOn(), "primary")],
  };
}

export function endPanel(play) {
  const { result, events, war, sides } = play.state;
  const rest = events.filter(({ kind, text }) => kind !== "result" || !text.includes(result.reason));
  const title = result.winner === null ? "The war is drawn" : `The ${sides[result.winner]} side wins the war`;
  // The last battle may have gone the other way, so its result gets no banner.
  const plain = rest.map((event) => (event.kind === "result" ? { ...event, kind: "aftermath" } : event));
  return {
    head: verdict(play.state, result.winner, `${result.reason}.`, war ? title : undefined),
    body: war ? [rest.some(endsBattle) && h("h4", "The last battle"), feed(plain)] : feed(rest),
    actions: [
      hasDebrief(play) && button("Debrief", () => chooseDebrief(play)),
      button("Replay", () => location.assign(`/games/${play.key}/replay`)),
      button("Another game", () => (location.hash = "#/"), "primary"),
    ],
  };
}
