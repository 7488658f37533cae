// Every saved game, those that were deleted, and uploading one.
import { api } from "../api.js";
import { button, captioned, h } from "../dom.js";
import { fileButton, frame, loaded, status } from "../forms.js";
import { savedTile, standing } from "../saved.js";

async function upload(file, largest) {
  if (file.size > largest) return { refusal: `${file.name} is over ${largest / 1e6} MB. Copy it into the games folder instead.` };
  try {
    const response = await fetch(`/api/upload?${new URLSearchParams({ name: file.name })}`, { method: "PUT", body: file });
    return response.status >= 500 ? { refusal: "Solo failed on that file, and nothing was changed. Try another." } : await response.json();
  } catch {
    return { offline: true };
  }
}

export async function screen(root, signal) {
  const told = status();
  async function draw(words) {
    const all = await loaded(root, signal, "games");
    if (!all) return;
    const after = (reply, did) => told.failed(reply) || draw(`${did} as ${reply.key}.`);
    const take = async (file) => {
      told.say(`Reading ${file.name}…`);
      after(await upload(file, all.largest), "Uploaded");
    };
    const gone = (game) => {
      const bringBack = async () => after(await api(`deleted/${game.id}/bring-back`, {}), "Brought back");
      const caption = captioned(game.file, game.fault ? "It cannot be read" : standing(game));
      return h("div.kept", h("p.tile.broken", caption), button("Bring back", bringBack, "", { "aria-label": `Bring back ${game.file}` }));
    };
    const shelf = (title, tiles) => tiles.length > 0 && h("section", h("h2", title), h("div.cards", tiles));
    const games = (over) => all.games.filter((game) => Boolean(game.over) === over).map((game) => savedTile(game, draw));
    const body = [
      all.games.length === 0 && h("p.quiet", "There is no saved game. Start one from the first screen, or upload one."),
      shelf("In progress", games(false)),
      shelf("Over", games(true)),
      shelf("Deleted games", all.deleted.map(gone)),
    ];
    // An iPhone greys out every file if it is asked for a suffix that it does not know.
    frame(root, "Games", body, [told.element, h("div.actions", fileButton("Upload a game", null, take))]);
    if (words) told.say(words);
  }
  await draw();
}
