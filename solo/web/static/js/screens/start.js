// The first screen: continue a game, or start one.
import { editorTiles } from "../../editors/entry.js";
import { captioned, fill, h } from "../dom.js";
import { loaded } from "../forms.js";
import { card, setUp } from "../offers.js";
import { rulebookTiles } from "../rulebook.js";
import { savedTile } from "../saved.js";

const RECENT = 2;

const shelf = (title, tiles, style = "tiles") => tiles.length > 0 && h("section", h("h2", title), h(`div.${style}`, tiles));
const link = (href, name, note) => h("a.tile", { href }, captioned(name, note));

export async function startScreen(root, signal) {
  document.title = "Solo";
  const all = await loaded(root, signal, "start");
  if (!all) return;
  const offer = (kind) => (row) =>
    card(kind, row.id, row.name, [all.rules[row.rules], row.file].filter(Boolean).join(" · "), () => setUp(kind, row.id, row.name, all.levels), signal);
  const [first, ...campaigns] = all.campaign;
  const generated = (kind, name) =>
    card(kind, first.rules, name, "Any of the rules. For example:", () => setUp(kind, first.rules, name, all.levels, all.random), signal);
  const going = all.games.filter((game) => game.fault || game.over === false).slice(0, RECENT);
  fill(
    root,
    h("header.masthead", h("div", h("h1", "Solo"), h("p", "Your table, and an enemy that thinks.")), h("a.tile", { href: "#/games" }, all.games.length ? `Games (${all.games.length})` : "Games")),
    h(
      "main.start",
      shelf("Continue", going.map((game) => savedTile(game, () => startScreen(root, signal))), "cards"),
      shelf(going.length ? "Or start a campaign" : "Start here: a campaign", [offer("campaign")(first)], "lead"),
      shelf("Make it yours", [
        link("#/my-table", "My table and figures", "Every game then fits them"),
        link("#/armies", "Army lists", "Field your own troops"),
        link("#/house-rules", "House rules", "Change any number"),
        rulebookTiles(all),
      ]),
      shelf("Fight one battle", [all.scenario.map(offer("scenario")), generated("random", "A battle on a new table")], "cards"),
      shelf("More campaigns", [campaigns.map(offer("campaign")), generated("random_campaign", "A campaign on a new map")], "cards"),
      shelf("Draw your own", editorTiles()),
      h("p.quiet", "Times are rough: 15 minutes to set up, then 15 seconds for each unit in each turn, to the last turn."),
    ),
  );
}
