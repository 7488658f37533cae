// Events, as the player reads them.
import { h } from "../dom.js";

const FOLDED = { table: "How to lay the table", briefing: "Briefing", deploy: "Where each unit stands" };

/** Text with its indented lines as a list. A unit's label is set apart, to find it at a glance. */
export function prose(text) {
  const marked = (line) => line.split(/\((x?[a-z]{1,3}\d+)\)/).map((part, i) => (i % 2 ? tag(part) : part));
  return text.split("\n").map((line) => h(/^\s{4}/.test(line) ? "p.item.deep" : /^\s/.test(line) ? "p.item" : "p", marked(line.trim())));
}

export const tag = (label) => h(/^x/.test(label) ? "b.tag.foe" : "b.tag", label);

export function entry(event, { open = false } = {}) {
  const { kind, text, enemy, number, cost, why } = event;
  if (kind === "turn") return h("h3.turn", text);
  if (event.picture) return h("img", { src: event.picture, alt: text.split("\n")[0], width: "100%" });
  if (kind in FOLDED && !(event.wait && enemy)) {
    return h("details.event", { open: open && kind === "briefing" }, h("summary", FOLDED[kind]), prose(text));
  }
  return h(
    `article.event.${enemy ? "enemy" : ""}`,
    { "data-kind": kind },
    (number || cost) && h("header", h("span", number ? `Enemy order ${number}` : ""), h("span", cost)),
    prose(text),
    why && h("p.why", `Why: ${why}.`),
  );
}

export const feed = (events) => h("div.feed", events.map((event) => entry(event, { open: true })));
