// Starting a game from the draft as it stands, saved or not.
import { api } from "../js/api.js";
import { sendPhotograph } from "../js/photograph.js";
import { LEARNING, startSheet } from "../js/starting.js";
import { isSound, warningLines } from "./faults.js";
import { hint } from "./fields.js";
import { UNSENT } from "./offline.js";
import { pictureOf } from "./pictures.js";

const WAYS = [[true, "It is on my table now"], [false, "Set it up afresh"]];

export async function playSheet(bench) {
  if (!(await isSound(bench, playSheet))) return;
  const { file, editor, palette } = bench;
  const placed = file.sides.every(({ units }) => units?.some(({ at }) => at));
  const rows = (choice, wanted) => [
    warningLines(bench),
    choice("Your side", "side", file.sides.map(({ name }, side) => [side, name])),
    editor.kind === "campaign" && choice("Your habits", "learns", LEARNING),
    editor.kind === "scenario" && choice("The battle", "under_way", WAYS),
    wanted.under_way && [
      choice("Who moves now", "mover", [[1 - wanted.side, "The enemy"], [wanted.side, "I do"]]),
      hint("The terrain and the units stay where you put them, in plain view, and a fresh turn begins."),
    ],
  ];
  async function start({ mover, ...settings }) {
    const first = file.sides[mover].id;
    const made = await api(`editors/${editor.kind}/games`, { ...settings, draft: settings.under_way ? { ...file, first } : file });
    const picture = editor.kind === "scenario" && pictureOf(bench);
    if (made.key && picture?.shown) await sendPhotograph(`games/${encodeURIComponent(made.key)}`, picture.url);
    return made.offline ? { refusal: UNSENT } : made;
  }
  const mover = Math.max(file.sides.findIndex(({ id }) => id === file.first), 0);
  startSheet(`Play ${file.name}`, palette.levels, { under_way: placed, mover }, rows, start);
}
