// The first screen: continue a game, or start one.
import { editorTiles } from "../../editors/entry.js";
import { api } from "../api.js";
import { button, captioned, fill, h } from "../dom.js";
import { rulebookTiles } from "../rulebook.js";
import { openSheet } from "../sheet.js";
import { address, startSheet } from "../starting.js";

const RECENT = 4;

const shelf = (title, tiles) => tiles.length > 0 && h("section", h("h2", title), h("div.tiles", tiles));

export async function startScreen(root, signal) {
  document.title = "Solo";
  const all = await api("start");
  if (signal.aborted) return;
  if (all.offline) return setTimeout(() => signal.aborted || startScreen(root, signal), 3000);
  if (all.refusal) return fill(root, h("main.start", h("p.refusal", all.refusal)));
  const offer = (kind, note) => (row) =>
    button(captioned(row.name, note ?? [all.rules[row.rules], row.file].filter(Boolean).join(" · ")), () => setUp(kind, row, all.levels), "tile");
  const games = all.games.map((game) => saved(game, all.rules));
  const older = games.splice(RECENT);
  fill(
    root,
    h("header.masthead", h("h1", "Solo"), h("p", "Your figures, your table, and an enemy that thinks.")),
    h(
      "main.start",
      shelf("Continue", games),
      older.length > 0 && h("details", h("summary", `Older games (${older.length})`), h("div.tiles", older)),
      shelf("Start a campaign", all.campaign.map(offer("campaign"))),
      shelf("Play by your own rules", rulebookTiles(all)),
      shelf("Make your own", editorTiles()),
      shelf("Fight one battle", all.scenario.map(offer("scenario"))),
      shelf("A battle on a new table", all.random.map(offer("random", "Two equal forces meet"))),
      shelf("A campaign on a new map", all.random.map(offer("random_campaign", "A generated front"))),
    ),
  );
}

function saved(game, rules) {
  if (game.fault) return h("p.tile.broken", captioned(game.name, game.fault));
  const day = new Date(game.played * 1000).toLocaleDateString(undefined, { day: "numeric", month: "short" });
  const note = [game.file, rules[game.rules], day].filter(Boolean).join(" · ");
  return h("a.tile.saved", { href: address(game.key) }, captioned(game.name, note));
}

async function setUp(kind, row, levels) {
  const about = await api(`start/${kind}/${row.id}`);
  if (!about.sides) return about.refusal && openSheet(row.name, h("p.refusal", about.refusal));
  const rows = (choice) => [
    about.briefing && h("p", about.briefing),
    h("p.quiet", `Rules: ${about.credit}.`),
    choice("Your side", "side", [...about.sides.entries()]),
    about.places && choice("Buildings and small woods", "places", [[true, "One place each"], [false, "Measured inside"]]),
  ];
  startSheet(row.name, levels, { kind, id: row.id, places: true }, rows, (wanted) => api("games", wanted));
}
