// The result form, for a battle fought away from the program. It starts from "nothing changed".
import { button, h, parsed, segments } from "../dom.js";
import { openSheet } from "../sheet.js";
import { noteAnswer } from "../taps.js";
import { feed, tag } from "./feed.js";
import { amending, markToggles, stepper } from "./units.js";

function row(play, unit) {
  const lost = unit.status === "lost";
  const mark = amending(play, unit, (now) => now && `set ${now.tag} ${now.status === "lost" ? "not " : ""}lost`);
  return h(
    `div.return.${lost ? "lost" : ""}`,
    h("div.who", h("p", h("strong", unit.name), " ", tag(unit.tag)), h("small", unit.type)),
    !lost && unit.full > 1 && stepper(play, unit, unit.entered),
    !lost && markToggles(play, unit, play.state.form.lasting),
    button("Lost", mark, "", { "aria-pressed": lost, "aria-label": `${unit.tag} lost` }),
  );
}

function openSetup({ key, state: { form } }) {
  const sheet = h("a.option", { href: `/games/${key}/sheet`, target: "_blank" }, "Printable set-up sheet");
  openSheet("Set-up", [h("div.plan", parsed(form.svg)), feed(form.setup), h("div.list", sheet)]);
}

export function formPanel(play) {
  const { form, side, sides, events } = play.state;
  const winner = form.winner === null ? "draw" : form.winner === side ? "me" : "enemy";
  const winners = [["me", `${sides[side]} victory`], ["draw", "A draw"], ["enemy", `${sides[1 - side]} victory`]];
  const army = (mine) => [
    h("h4", `${sides[mine ? side : 1 - side]} units`),
    form.units.filter((unit) => unit.mine === mine).map((unit) => row(play, unit)),
  ];
  const enter = (line) => play.queue(() => play.state.form && line);
  return {
    head: [h("div.question", h("p", `How did it end? ${form.name}`)), segments(winners, winner, (who) => enter(`winner ${who}`))],
    body: [feed(events.filter(({ kind }) => kind === "intention")), army(true), army(false), feed(form.setup)],
    actions: [button("Set-up", () => openSetup(play)), button("Enter this result", () => (noteAnswer(), enter("done")), "primary")],
    keepsPlace: "form",
  };
}
