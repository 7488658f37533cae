// A battle or a campaign on offer: its card on the first screen, and the sheet that starts it.
import { api } from "./api.js";
import { button, fill, h } from "./dom.js";
import { select } from "./forms.js";
import { openSheet } from "./sheet.js";
import { startSheet } from "./starting.js";

const LENGTHS = [["short", "Short"], ["medium", "Medium"], ["long", "Long"]];
const path = (kind, id) => `start/${kind}/${encodeURIComponent(id)}`;
const lines = ({ figures, table, time }) => [figures, `Table: ${table}`, time].map((text) => h("span", text));

/** Its picture and its needs are fetched as it nears the screen, into room that is kept for them. */
export function card(kind, id, name, note, open, signal) {
  const [picture, needs] = [h("span.picture"), h("small.needs")];
  const element = button([picture, h("span.words", h("strong", name), h("small", note), needs)], open, "tile.offer");
  const watcher = new IntersectionObserver(show, { rootMargin: "200px" });
  async function show(entries) {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    watcher.disconnect();
    const reply = await api(`${path(kind, id)}/needs`);
    if (reply.fault) fill(needs, "Its file has a fault. Tap to read it.");
    if (!reply.needs || signal.aborted) return;
    fill(needs, lines(reply.needs));
    fill(picture, h("img", { src: `/api/${path(kind, id)}/picture`, alt: "" }));
  }
  watcher.observe(element);
  signal.addEventListener("abort", () => watcher.disconnect());
  return element;
}

/** What is generated has a choice of `books`, and is shown by an example. */
export async function setUp(kind, id, title, levels, books = null, before = {}) {
  const about = await api(`${path(kind, id)}?length=${before.length ?? "medium"}`);
  if (!about.sides) return about.refusal && openSheet(title, h("p.refusal", about.refusal));
  const { needs } = about;
  function rows(choice, wanted) {
    const again = (key, more) => setUp(kind, key, title, levels, books, { side: wanted.side, length: wanted.length, ...more });
    const armies = [["", "The troops that it comes with"], ...about.armies.map(({ name }) => [name, name])];
    return [
      books && h("div.entries", select("Rules", books.map((book) => [book.id, book.name]), id, again),
        kind === "random_campaign" && select("Length", LENGTHS, wanted.length, (length) => again(id, { length }))),
      h("div.offer", h("span.picture", h("img", { src: `/api/${path(kind, id)}/picture`, alt: "" })), h("span.words", books && h("small", "For example:"), h("span.needs", lines(needs)))),
      about.briefing && h("p", about.briefing),
      about.mine.map((line) => h("p.quiet", line)),
      h("p.quiet", `Rules: ${about.credit}.`),
      h("details", h("summary", kind.endsWith("campaign") ? "The whole armies" : "The figures, by type"), needs.armies.map((army, side) => h("p", h("strong", `${about.sides[side]}: `), army))),
      choice("Your side", "side", [...about.sides.entries()]),
      about.armies.length > 0 && [h("h3", "Your army"), select("Your army", armies, wanted.army, (name) => (wanted.army = name))],
      about.house && choice("House rules", "house", [[true, "Mine"], [false, "As shipped"]]),
      about.places && choice("Buildings and small woods", "places", [[true, "One place each"], [false, "Measured inside"]]),
    ];
  }
  const defaults = { kind, id, places: true, house: about.house, army: "", length: "medium", ...before };
  return startSheet(title, levels, defaults, rows, (wanted) => api("games", wanted));
}
