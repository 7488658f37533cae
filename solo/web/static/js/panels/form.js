// The result form, for a battle fought away from the program. It starts from "nothing changed".
import { button, h, segments } from "../dom.js";
import { feed, tag } from "./feed.js";
import { markToggles, stepper } from "./units.js";

function row(play, unit) {
  const lost = unit.status === "lost";
  const mark = () => play.say(`${lost ? "restore" : "lost"} ${unit.tag}`);
  return h(
    `div.return.${lost ? "lost" : ""}`,
    h("div.who", h("p", h("strong", unit.name), " ", tag(unit.tag)), h("small", unit.type)),
    !lost && unit.full > 1 && stepper(unit, unit.entered, (to) => play.say(`set ${unit.tag} strength ${to}`)),
    !lost && markToggles(play, unit, play.state.form.lasting),
    button("Lost", mark, "", { "aria-pressed": lost, "aria-label": `${unit.tag} lost` }),
  );
}

export function formPanel(play) {
  const { form, side, sides, events } = play.state;
  const winner = form.winner === null ? "draw" : form.winner === side ? "me" : "enemy";
  const winners = [["me", `${sides[side]} victory`], ["draw", "A draw"], ["enemy", `${sides[1 - side]} victory`]];
  const army = (mine) => [
    h("h4", `${sides[mine ? side : 1 - side]} units`),
    form.units.filter((unit) => unit.mine === mine).map((unit) => row(play, unit)),
  ];
  const briefing = events.filter(({ kind }) => kind === "briefing" || kind === "table");
  return {
    head: [h("div.question", h("p", `How did it end? ${form.name}`)), segments(winners, winner, (who) => play.say(`winner ${who}`))],
    body: [feed(events.filter(({ kind }) => kind === "intention")), army(true), army(false), feed(briefing)],
    actions: button("Enter this result", () => play.say("done"), "primary"),
    keepsPlace: "form",
  };
}
