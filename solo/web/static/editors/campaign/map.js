// The Map tab: the sheet that the places lie on, an image to trace, and GraphML in and out.
import { api } from "../../js/api.js";
import { button, h } from "../../js/dom.js";
import { openSheet } from "../../js/sheet.js";
import { isSound } from "../faults.js";
import { hint } from "../fields.js";
import { refusal } from "../filing.js";
import { clamp } from "../marks.js";
import { asUrl, fileButton, keepPicture, pictureButtons } from "../pictures.js";

const LARGEST = 1_000_000;

/** The smallest box of some proportions around another, as west, south, east and north. */
function around([west, south, east, north], ratio, margin = 1) {
  const across = Math.max(east - west, (north - south) * ratio) * margin;
  const [x, y, deep] = [(west + east) / 2, (south + north) / 2, across / ratio];
  return [x - across / 2, y - deep / 2, x + across / 2, y + deep / 2];
}

export function sheetFor({ places }) {
  const [xs, ys] = [0, 1].map((axis) => places.map(({ at }) => at[axis]));
  const box = [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
  const [across, deep] = [box[2] - box[0], box[3] - box[1]];
  return across + deep > 0.01 ? around(box, clamp(across / deep, 0.8, 1.5), 1.3) : [0, 0, 48, 40];
}

function trace(bench, image) {
  const { state } = bench.draft;
  const box = around(state.sheet, image.width / image.height);
  bench.edit(() => (state.sheet = around(box, clamp(image.width / image.height, 0.4, 3))));
  keepPicture(bench, { url: asUrl(image), box });
}

function widen({ draft: { state } }) {
  const [west, south, east, north] = state.sheet;
  if (east - west < 10_000) state.sheet = around(state.sheet, (east - west) / (north - south), 1.3);
}

async function exportMap(bench) {
  if (!(await isSound(bench, exportMap))) return;
  const reply = await api("editors/campaign/export", { draft: bench.file });
  if (!reply.graphml) return openSheet("Export", refusal(reply));
  const href = URL.createObjectURL(new Blob([reply.graphml], { type: "application/graphml+xml" }));
  h("a", { href, download: `${bench.draft.state.name || bench.file.name}.graphml` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function importMap(bench, file) {
  if (file.size > LARGEST) return openSheet(file.name, refusal({ refusal: "That is over 1 MB. Check that it is the right file." }));
  const bytes = new Uint8Array(await file.arrayBuffer());
  const content = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const reply = await api("editors/campaign/import", { content, rules: bench.palette.rules });
  if (!reply.draft) return openSheet(file.name, refusal(reply));
  const tell = () => reply.notes.length > 0 && openSheet(file.name, reply.notes.map((note) => h("p", note)));
  bench.open(reply.draft, { saved: null, then: tell });
}

export const mapTab = {
  name: "Map",
  icon: "photo",
  panel: (bench) => [
    hint("An image of a real map can lie underneath, for you to trace. It stays on this device."),
    pictureButtons(bench, "Choose a map image", (image) => trace(bench, image)),
    h("h4", "The sheet"),
    h(
      "div.row",
      button("More room", () => bench.edit(() => widen(bench))),
      button("Fit the places", () => bench.edit(() => (bench.draft.state.sheet = sheetFor(bench.file)))),
    ),
    h("h4", "For a graph editor"),
    h("div.row", fileButton("Import GraphML", ".graphml,.xml", (file) => importMap(bench, file)), button("Export GraphML", () => exportMap(bench))),
  ],
};
