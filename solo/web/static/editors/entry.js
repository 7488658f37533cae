// The way in from the first screen. An editor's own code is fetched only when it is opened.
import { captioned, h } from "../js/dom.js";

export const editorTiles = () => [
  h("a.tile", { href: "#/edit/table" }, captioned("Table editor", "Draw a battle, or take up the one on your table")),
  h("a.tile", { href: "#/edit/campaign" }, captioned("Campaign editor", "Places, roads and forces")),
];

export async function editorScreen(root, signal, which) {
  const [{ Bench }, { editor }] = await Promise.all([
    import("./bench.js"),
    which === "campaign" ? import("./campaign/editor.js") : import("./table/editor.js"),
  ]);
  if (!signal.aborted) new Bench(editor, root, signal).begin();
}
