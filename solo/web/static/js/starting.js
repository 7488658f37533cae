// The sheet of choices that starts a game, from the first screen or from an editor.
import { button, capital, fill, h, segments } from "./dom.js";
import { personalityChoice } from "./personality.js";
import { recall, remember } from "./prefs.js";
import { openSheet } from "./sheet.js";

export const DICE = [["program", "The program's"], ["mine", "Mine, for my side"], ["all", "Mine, for both"]];
export const LEARNING = [[true, "The enemy learns them"], [false, "It never learns"]];
export const address = (key) => `#/game/${encodeURIComponent(key)}`;

/** `rows(choice, wanted)` lays out its own choices, and `start(wanted)` asks the server for the game. */
export function startSheet(title, levels, defaults, rows, start) {
  const wanted = { side: 0, level: "regular", sealed: false, learns: true, dice: recall("dice") ?? "program", ...defaults };
  const form = h("div");
  const personality = personalityChoice(wanted);
  const choice = (heading, name, choices) => [
    h("h3", heading),
    segments(choices, wanted[name], (value) => {
      wanted[name] = value;
      draw();
    }),
  ];
  const draw = (refusal) =>
    fill(
      form,
      refusal && h("p.refusal", refusal),
      rows(choice, wanted),
      !wanted.under_way && choice("Positions", "sealed", [[false, "I enter them"], [true, "None: sealed orders"]]),
      choice("Dice", "dice", DICE),
      choice("Opponent", "level", levels.map((level) => [level, capital(level)])),
      wanted.kind?.endsWith("campaign") && choice("Your habits", "learns", LEARNING),
      personality,
    );
  async function begin({ currentTarget }) {
    currentTarget.disabled = true;
    remember("dice", wanted.dice);
    const made = await start(wanted);
    currentTarget.disabled = false;
    if (made.key) location.hash = address(made.key);
    else draw(made.refusal);
    form.querySelector(".refusal")?.scrollIntoView({ block: "nearest" });
  }
  draw();
  openSheet(title, form, button("Start", begin, "primary"));
}
