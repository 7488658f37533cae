// Chooses the panel for a prompt. A panel is {head, body, pad, actions}.
import { button, h } from "../dom.js";
import { ask } from "../menu.js";
import { fightPanel, mapPanel } from "./campaign.js";
import { correctionPanel } from "./corrections.js";
import { dicePanel } from "./dice.js";
import { enemyPanel } from "./enemy.js";
import { feed } from "./feed.js";
import { formPanel } from "./form.js";
import { ordersPanel } from "./orders.js";

const PANELS = {
  pause: enemyPanel,
  dice: dicePanel,
  cards: dicePanel,
  map: mapPanel,
  fight: fightPanel,
  form: formPanel,
};

function endPanel(play) {
  const { result, side, sides, events } = play.state;
  const verdict = result.winner === null ? "A draw" : `${sides[result.winner]} victory`;
  return {
    head: h(`h2.verdict.${result.winner === side ? "won" : ""}`, verdict),
    body: feed(events),
    actions: [
      button("Debrief", () => ask(play, "debrief", "Debrief")),
      button("Replay", () => location.assign(`/games/${play.key}/replay`)),
      button("Another game", () => (location.hash = "#/"), "primary"),
    ],
  };
}

export function panelFor(play) {
  const { prompt } = play.state;
  if (!prompt) return endPanel(play);
  return play.correcting ? correctionPanel(play) : (PANELS[prompt.kind] ?? ordersPanel)(play);
}
