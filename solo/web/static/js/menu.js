// What is always at hand: the toolbar, the menu, and the sheets that they open.
import { ask, typeOrder } from "./asking.js";
import { chooseDebrief, hasDebrief } from "./debriefs.js";
import { button, h, segments, toggle } from "./dom.js";
import { iconButton } from "./icons.js";
import { openNotes } from "./notes.js";
import { feed } from "./panels/feed.js";
import { openRoster } from "./panels/roster.js";
import { openUmpire } from "./panels/umpire.js";
import { openPhotograph } from "./photograph.js";
import { recall, remember } from "./prefs.js";
import { DICE } from "./starting.js";
import { closeSheet, openSheet } from "./sheet.js";
import { canSpeak, speak } from "./speech.js";

async function hint(play) {
  const shown = play.state;
  const reply = await play.say("hint");
  if (!reply) return;
  const [advice, line] = reply[0].text.replace(/^Hint: /, "").split(/\n\s*Type: /);
  const follow = button("Do that", () => play.say(line, { shown }), "primary");
  openSheet("Hint", feed([{ ...reply[0], text: advice }]), follow);
}

async function log(play) {
  const body = (await ask(play, "log", "Log"))?.querySelector(".body");
  body?.scrollTo(0, body.scrollHeight);
}

export function toolbar(play) {
  const correct = () => play.set({ correcting: !play.correcting, selected: [], refusal: null, picking: null });
  return [
    iconButton("undo", "Undo", () => play.say("undo")),
    iconButton("hint", "Hint", () => hint(play), { disabled: !["battle", "map"].includes(play.state.prompt?.kind) }),
    play.state.table
      ? iconButton("correct", "Correct", correct, { "aria-pressed": play.correcting, disabled: Boolean(play.state.sealed) })
      : iconButton("roster", "Roster", () => openRoster(play.state.war)),
    iconButton("log", "Log", () => log(play)),
    iconButton("rules", "Rules", () => ask(play, "rules", play.state.rules)),
  ];
}

function confirmed(play, title, text, line) {
  const actions = [button("Cancel", closeSheet), button(title, () => play.say(line), "primary")];
  openSheet(title, h("p", `${text} Undo takes it back.`), actions);
}

export function openMenu(play) {
  const { table, war, dice, result } = play.state;
  const item = (label, action) => button(label, action, "option");
  const link = (label, href, target = null) => h("a.option", { href, target }, label);
  function toggleSpeech() {
    remember("speech", !recall("speech"));
    speak(play.state.events);
    openMenu(play);
  }
  const fighting = table && !result && !play.state.form;
  openSheet("Menu", [
    h(
      "div.list",
      item("Notes and photographs", () => openNotes(play)),
      item("Type an order", () => typeOrder(play)),
      war?.umpire && item("Umpire: change units, forces or places", () => openUmpire(play)),
      table && item("Photograph of the table", () => openPhotograph(play)),
      table && item("Units", () => ask(play, "units", "Units")),
      table && item("How to lay the table", () => ask(play, "setup", "The table as it stands")),
      table && link("Printable set-up sheet", `/games/${play.key}/sheet`, "_blank"),
      table && war && item("Campaign roster", () => openRoster(war)),
      fighting && !play.state.sealed && item("Let the program finish", () => confirmed(play, "Finish", "The program fights the rest of this battle for both sides.", "finish")),
      fighting && item("Concede", () => confirmed(play, "Concede", "You give up the field.", "concede")),
      hasDebrief(play) && item("Debrief a battle", () => chooseDebrief(play)),
      war && item("Dossier on the enemy", () => ask(play, "dossier", "Dossier")),
      link("Replay and war diary", `/games/${play.key}/replay`),
      link("All games", "#/"),
    ),
    !result && [h("h3", "Dice"), segments(DICE, dice, (whose) => play.say(`dice ${whose}`))],
    canSpeak && [h("h3", "Speech"), h("div.segments", toggle("Read orders aloud", !!recall("speech"), toggleSpeech))],
  ]);
}
