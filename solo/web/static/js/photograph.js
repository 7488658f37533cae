// A photograph of the player's own table, under the map of a battle.
import { pictureChooser } from "../editors/pictures.js";
import { guess, squareUp } from "../editors/table/photo.js";
import { api } from "./api.js";
import { button, h, svg, toggle } from "./dom.js";
import { EDGES } from "./maps/stage.js";
import { recall, remember } from "./prefs.js";
import { closeSheet, openSheet } from "./sheet.js";

const hidden = (play) => recall("photograph.hidden") === play.state.table.photograph;

/** `url` is a data URL, or null to take the photograph away. */
export const sendPhotograph = (path, url) => api(`${path}/photograph`, { picture: url && url.split(",")[1] });

export function layPhotograph(play, drawing) {
  const { table } = play.state;
  if (!table?.photograph || hidden(play)) return;
  const [width, height] = table.extent;
  const href = `/games/${play.key}/photographs/${table.photograph}`;
  const transform = `matrix(1 0 0 -1 0 ${height})`;
  drawing.classList.add("photographed");
  drawing.querySelector("#table").prepend(svg("image", { href, width, height, transform, preserveAspectRatio: "none" }));
}

async function keep(play, url) {
  closeSheet();
  const { refusal, offline } = await sendPhotograph(play.path, url);
  if (refusal) return play.refuse(refusal);
  if (offline) return play.refuse("The photograph was not sent. Choose it again when Solo is back.");
  await play.look(true);
  // In mid-battle, a new photograph is taken to put the counters right.
  if (url && play.state.table?.turn && play.state.prompt) play.set({ correcting: true, selected: [] });
}

export function openPhotograph(play) {
  const { extent, bottom, photograph } = play.state.table;
  // The next one is likely to be taken from where the last was.
  const corners = `corners.${play.key}.${bottom}`;
  function squared(url, found) {
    remember(corners, found);
    keep(play, url);
  }
  const take = (photo) => squareUp(extent, squared, photo, recall(corners) ?? guess(EDGES.indexOf(bottom)));
  function show() {
    remember("photograph.hidden", hidden(play) ? "" : photograph);
    closeSheet();
    play.look(true);
  }
  const editors = recall("picture.scenario")?.url;
  openSheet("Photograph of the table", [
    h("p", "Photograph the whole table, from as high as you can. It lies under the map, so that arrows fall on your own table, and you can drag each counter onto its figures."),
    h(
      "div.list.photograph",
      pictureChooser(photograph ? "Take a new one" : "Take or choose one", take, "primary"),
      editors && button("Use the table editor's", () => keep(play, editors)),
      photograph && [toggle("Show it", !hidden(play), show), button("Take it away", () => keep(play, null))],
    ),
  ]);
}
