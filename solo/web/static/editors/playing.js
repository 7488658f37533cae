// Starting a game from the draft as it stands, saved or not.
import { api } from "../js/api.js";
import { button, fill, h, segments } from "../js/dom.js";
import { recall, remember } from "../js/prefs.js";
import { DICE } from "../js/screens/start.js";
import { openSheet } from "../js/sheet.js";
import { isSound } from "./faults.js";
import { hint, worded } from "./fields.js";

const WAYS = [[true, "It is on my table now"], [false, "Set it up afresh"]];

export async function playSheet(bench) {
  if (!(await isSound(bench))) return;
  const { file, editor, palette } = bench;
  const placed = file.sides.every(({ units }) => units?.some(({ at }) => at));
  const wanted = { side: 0, level: palette.levels[0], dice: recall("dice") ?? "program", under_way: placed, enemy: true };
  const form = h("div");
  const choice = (title, name, choices) => [
    h("h3", title),
    segments(choices, wanted[name], (value) => {
      wanted[name] = value;
      draw();
    }),
  ];
  const draw = (refusal) =>
    fill(
      form,
      refusal && h("p.refusal", refusal),
      choice("Your side", "side", file.sides.map(({ name }, side) => [side, name])),
      editor.kind === "scenario" && choice("The battle", "under_way", WAYS),
      wanted.under_way && [
        choice("Who moves now", "enemy", [[true, "The enemy"], [false, "I do"]]),
        hint("The terrain and the units stay where you put them, in plain view, and a fresh turn begins."),
      ],
      choice("Dice", "dice", DICE),
      choice("Opponent", "level", worded(palette.levels)),
    );
  async function begin({ currentTarget }) {
    const { enemy, ...settings } = wanted;
    const first = file.sides[enemy ? 1 - wanted.side : wanted.side].id;
    currentTarget.disabled = true;
    remember("dice", wanted.dice);
    const made = await api(`editors/${editor.kind}/games`, { ...settings, draft: wanted.under_way ? { ...file, first } : file });
    currentTarget.disabled = false;
    if (made.key) location.hash = `#/game/${encodeURIComponent(made.key)}`;
    else draw(made.refusal);
  }
  draw();
  openSheet(`Play ${file.name}`, form, button("Start", begin, "primary"));
}
