// Chooses the panel for a prompt. A panel is {head, body, pad, actions}.
import { callPanel } from "./call.js";
import { fightPanel, mapPanel } from "./campaign.js";
import { correctionPanel } from "./corrections.js";
import { dicePanel } from "./dice.js";
import { enemyPanel } from "./enemy.js";
import { formPanel } from "./form.js";
import { ordersPanel } from "./orders.js";
import { endPanel, justFought, outcomePanel } from "./outcome.js";
import { sealedPanel } from "./sealed.js";

const PANELS = {
  pause: enemyPanel,
  dice: dicePanel,
  cards: dicePanel,
  call: callPanel,
  map: mapPanel,
  fight: fightPanel,
  form: formPanel,
  orders: sealedPanel,
};

export function panelFor(play) {
  const { prompt } = play.state;
  if (!prompt) return endPanel(play);
  if (justFought(play)) return outcomePanel(play);
  return play.correcting ? correctionPanel(play) : (PANELS[prompt.kind] ?? ordersPanel)(play);
}
