// The way to the debrief of any battle that has one.
import { debrief } from "./asking.js";
import { button, capital, captioned, h } from "./dom.js";
import { openSheet } from "./sheet.js";

const debriefed = (play) => play.state.battles.filter((battle) => battle.debrief);

export const hasDebrief = (play) => debriefed(play).length > 0;

export function chooseDebrief(play) {
  const { battles } = play.state;
  if (battles.length === 1) return debrief(play, 1);
  const row = (battle) =>
    battle.debrief
      ? button(captioned(battle.title, capital(battle.verdict)), () => debrief(play, battle.number), "option")
      : h("p.quiet", `${battle.title}: ${battle.verdict}. Only its result is known.`);
  return openSheet("Debrief a battle", h("div.list", [...battles].reverse().map(row)));
}
