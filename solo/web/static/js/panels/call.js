// What the player's own rules have settled, such as the result of a shot: one tap reports it.
import { button, h } from "../dom.js";
import { cantButton } from "./enemy.js";
import { feed } from "./feed.js";
import { primary, question } from "./options.js";
import { unread } from "./outcome.js";

export function callPanel(play) {
  const obvious = play.options.find(({ say }) => say === play.state.prompt.default);
  const roll = play.options.find((option) => option.say === "roll" && option !== obvious);
  const key = ({ say, label }) =>
    button(/^\d+ m[ae]n$/.test(label) ? `−${say}` : label, () => play.say(say), "", { "data-say": say, "aria-label": label });
  const keys = play.options.filter((option) => option !== obvious && option !== roll).map(key);
  return {
    body: feed(unread(play)),
    pad: [question(play), h("div.row.calls", keys)],
    actions: [cantButton(play), roll && key(roll), primary(play, obvious)],
  };
}
