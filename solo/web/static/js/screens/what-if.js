// A new game from a point of another's replay. Battle 0 is the campaign map, and turn 0 the start.
import { api } from "../api.js";
import { button, h } from "../dom.js";
import { frame, labelled, status, textInput } from "../forms.js";
import { address } from "../starting.js";

export function screen(root, signal, key, battleWord, turnWord) {
  const [battle, turn] = [Number(battleWord) || null, Number(turnWord) || null];
  const told = status();
  const name = textInput("Name of the new game", "", () => {}, { placeholder: "Optional", autocapitalize: "off" });
  const start = button("Play from here", begin, "primary");
  async function begin() {
    start.disabled = true;
    const made = await api(`games/${key}/what-if`, { battle, turn: battle ? turn : (turn ?? 0), name: name.value });
    start.disabled = false;
    if (!told.failed(made) && !signal.aborted) location.replace(address(made.key));
  }
  const point = battle ? `${turn ? `turn ${turn} of ` : ""}battle ${battle}` : turn ? `campaign turn ${turn}` : "the game";
  const body = [
    h("p", `A new game begins at the start of ${point}. The one that you were watching stays as it is.`),
    h("p.quiet", "The same shot throws the same dice, so what changes is what you do."),
    labelled("Name of the new game", name),
  ];
  frame(root, "What if", body, [told.element, h("div.actions", start)], () => history.back());
}
