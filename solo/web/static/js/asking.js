// Lines whose reply is read in a sheet: a question, or whatever the player types.
import { button, captioned, h } from "./dom.js";
import { feed } from "./panels/feed.js";
import { openSheet } from "./sheet.js";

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

export const debrief = (play, number) => ask(play, `debrief ${number}`, "Debrief");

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
    h("div.list", verbs.map(([verb, help]) => button(captioned(verb, help), () => begin(verb), "option"))),
  ]);
  input.focus();
}
