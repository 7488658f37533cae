// A prompt's options as buttons.
import { button, capital, h } from "../dom.js";
import { icon, iconButton } from "../icons.js";
import { forTouch } from "../wording.js";
import { prose } from "./feed.js";

export const question = (play) => h("div.question", prose(forTouch(play.state.prompt.text)));

export function optionButton(play, option, label = option.label, help = "") {
  const odds = option.odds && h("small.odds", option.odds);
  const main = button([prose(capital(label)), odds, help && h("small", capital(help))], () => play.say(option.say), "option", { "data-say": option.say });
  if (!option.spot) return main;
  const line = (spot) => option.say.replace(` ${option.spot}`, ` ${spot}`);
  const pick = () => play.set({ picking: { text: `Tap the spot for '${option.say.split(" ")[0]}'.`, line } });
  return h("div.aimed", main, iconButton("aim", "Aim at another spot", pick));
}

/** A crosshair for each order that takes any spot, whether or not an enemy is in sight. */
export function crosshairs(play) {
  const pick = (text, line) => play.set({ picking: { text: `${text}: tap the map.`, line: (spot) => line.replace("{}", spot) } });
  const lines = Object.entries(play.state.prompt.aimed ?? {});
  return lines.length > 0 && h("div.row", lines.map(([label, line]) => button([icon("aim"), label], () => pick(label, line), "crosshair")));
}

/** `subject` is left off the front of a label, where a heading has already named it. */
export const shortLabel = ({ label }, subject) => (label.startsWith(subject) ? label.slice(subject.length) : label);

export const optionList = (play, options, subject = "") =>
  h("div.list", options.map((option) => optionButton(play, option, shortLabel(option, subject))));

/** The big button: what a bare Enter would do, or failing that "done". */
export function obvious(play) {
  const say = play.state.prompt.default ?? "done";
  return play.options.find((option) => option.say === say) ?? (play.state.prompt.default && { say, label: say });
}

export const primary = (play, option) =>
  option && button(prose(capital(option.label)), () => play.say(option.say), "primary", { "data-say": option.say });
