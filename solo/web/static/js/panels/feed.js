// Events, as the player reads them.
import { h } from "../dom.js";
import { forTouch } from "../wording.js";

const FOLDED = { table: "How to lay the table", deploy: "Where each unit stands" };

/** A unit's label is set apart, to find it at a glance. */
const marked = (line) => line.split(/\((x?[a-z]{1,3}\d+)\)/).map((part, i) => (i % 2 ? tag(part) : part));

/** Text with its indented lines as a list. */
export function prose(text) {
  return text.split("\n").map((line) => h(/^\s{4}/.test(line) ? "p.item.deep" : /^\s/.test(line) ? "p.item" : "p", marked(line.trim())));
}

export const tag = (label) => h(/^x/.test(label) ? "b.tag.foe" : "b.tag", label);

export function entry(event) {
  const { kind, text, enemy, number, cost, why } = event;
  if (kind === "turn") return h("h3.turn", text);
  if (event.picture) return h("img", { src: event.picture, alt: text.split("\n")[0], width: "100%" });
  if (kind === "briefing") {
    const [title, ...rest] = text.split("\n");
    return h("details.event", { open: true }, h("summary", title), prose(rest.join("\n")));
  }
  // Units that arrive need the player's hands, so they are never folded away.
  if (kind in FOLDED && !event.wait) return h("details.event", h("summary", FOLDED[kind]), prose(text));
  return h(
    `article.event.${enemy ? "enemy" : ""}`,
    { "data-kind": kind },
    (number || cost) && h("header", h("span", number ? `Enemy order ${number}` : ""), h("span", cost)),
    prose(kind === "note" ? forTouch(text) : text),
    why && h("p.why", marked(`Why: ${why}.`)),
  );
}

export const feed = (events) => h("div.feed", events.map(entry));
