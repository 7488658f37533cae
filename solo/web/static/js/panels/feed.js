// Events, as the player reads them.
import { h } from "../dom.js";
import { openSheet } from "../sheet.js";
import { forTouch } from "../wording.js";

const FOLDED = { table: "How to lay the table" };

/** A unit's label is set apart, to find it at a glance. */
const marked = (line) => line.split(/(\(x?[a-z]{1,3}\d+\)|\bx?[a-z]{1,3}\d+\b)/).map((part, i) => (i % 2 ? tag(part.replace(/[()]/g, "")) : part));

/** Text with its indented lines as a list. */
export function prose(text) {
  return text.split("\n").map((line) => h(/^\s{4}/.test(line) ? "p.item.deep" : /^\s/.test(line) ? "p.item" : "p", marked(line.trim())));
}

export const tag = (label) => h(/^x/.test(label) ? "b.tag.foe" : "b.tag", label);

/** A tap on a card shows every throw, reason and measurement behind it. */
function opening({ detail }) {
  if (!detail) return {};
  const open = () => openSheet("Details", h("div.event", { "data-kind": "reply" }, prose(detail)));
  return { "data-more": true, tabindex: 0, title: "Details", onclick: open, onkeydown: ({ key }) => key === "Enter" && open() };
}

export function entry(event) {
  const { kind, text, enemy, number, cost, why, wait, detail } = event;
  if (kind === "turn") return h("h3.turn", opening(event), text);
  if (event.picture) return h("img", { src: event.picture, alt: text.split("\n")[0], width: "100%" });
  if (kind === "briefing") {
    const [title, ...rest] = text.split("\n");
    if (!rest.length && detail) return h("details.event", h("summary", title), prose(detail.replace(/^.*\n/, "")));
    return h("details.event", { open: true }, h("summary", title), h("div", opening(event), prose(rest.join("\n"))));
  }
  if (kind in FOLDED) return h("details.event", h("summary", FOLDED[kind]), h("div", opening(event), prose(text.includes("\n") ? text : detail || text)));
  // A volley's first line is its title.
  const title = number && kind !== "shot" ? "Enemy orders" : "";
  return h(
    `article.event.${enemy ? "enemy" : ""}`,
    { "data-kind": kind, "data-hands": (wait && kind !== "deploy") || kind === "markers", "data-long": text.includes("\n"), ...opening(event) },
    (title || cost) && h("header", h("span", title), h("span", cost)),
    prose(kind === "note" ? forTouch(text) : text),
    why && h("p.why", marked(`Why: ${why}.`)),
  );
}

export const feed = (events) => h("div.feed", events.map(entry));
