// What is always at hand: the toolbar, the menu, and the sheets that they open.
import { button, h, segments, toggle } from "./dom.js";
import { iconButton } from "./icons.js";
import { roster } from "./panels/campaign.js";
import { feed } from "./panels/feed.js";
import { recall, remember } from "./prefs.js";
import { DICE } from "./starting.js";
import { closeSheet, openSheet } from "./sheet.js";
import { canSpeak, speak } from "./speech.js";

/** Send a line, and if it was a question, show the reply in a sheet. */
export async function ask(play, line, title) {
  const reply = await play.say(line);
  return reply && openSheet(title, feed(reply.map((event) => pictured(play, event))));
}

/** The debrief's chart comes as text for the terminal; the page has a drawing of it. */
function pictured(play, event) {
  const picture = `/games/${play.key}/balance/${event.target}?step=${play.state.step}`;
  return event.kind === "chart" ? { ...event, picture } : event;
}

async function hint(play) {
  const { step } = play.state;
  const reply = await play.say("hint");
  if (!reply) return;
  const [advice, line] = reply[0].text.replace(/^Hint: /, "").split(/\n\s*Type: /);
  const follow = button("Do that", () => play.say(line, { step }), "primary");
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
      ? iconButton("correct", "Correct", correct, { "aria-pressed": play.correcting })
      : iconButton("roster", "Roster", () => openSheet("Roster", roster(play.state.war))),
    iconButton("log", "Log", () => log(play)),
    iconButton("rules", "Rules", () => ask(play, "rules", play.state.rules)),
  ];
}

/** Any order that the terminal takes, for the few that have no gesture. */
export function typeOrder(play) {
  const input = h("input", { "aria-label": "Order", autocapitalize: "off", autocomplete: "off", spellcheck: "false" });
  const submit = (event) => {
    event.preventDefault();
    if (input.value.trim()) ask(play, input.value, input.value);
  };
  const begin = (verb) => {
    const chosen = play.selected.map((id) => play.unit(id)?.tag ?? "");
    input.value = `${[verb, ...chosen].join(" ").trim()} `;
    input.focus();
  };
  const verbs = Object.entries(play.state.prompt?.verbs ?? {});
  openSheet("Type an order", [
    h("form.typing", { onsubmit: submit }, input, h("button.primary", "Send")),
    h("div.list", verbs.map(([verb, help]) => button([h("strong", verb), h("small", help)], () => begin(verb), "option"))),
  ]);
  input.focus();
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
  const fighting = table && !result;
  openSheet("Menu", [
    h(
      "div.list",
      item("Type an order", () => typeOrder(play)),
      table && item("Units", () => ask(play, "units", "Units")),
      table && item("How to lay the table", () => ask(play, "setup", "The table as it stands")),
      table && link("Printable set-up sheet", `/games/${play.key}/sheet`, "_blank"),
      table && war && item("Campaign roster", () => openSheet("Roster", roster(war))),
      fighting && item("Let the program finish", () => confirmed(play, "Finish", "The program fights the rest of this battle for both sides.", "finish")),
      fighting && item("Concede", () => confirmed(play, "Concede", "You give up the field.", "concede")),
      (result || war) && item("Debrief the last battle", () => ask(play, "debrief", "Debrief")),
      link("Replay and war diary", `/games/${play.key}/replay`),
      link("All games", "#/"),
    ),
    !result && [h("h3", "Dice"), segments(DICE, dice, (whose) => play.say(`dice ${whose}`))],
    canSpeak && [h("h3", "Speech"), h("div.segments", toggle("Read orders aloud", !!recall("speech"), toggleSpeech))],
  ]);
}
