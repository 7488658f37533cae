// Starting a file, opening one, and saving it in the games folder.
import { api } from "../js/api.js";
import { button, captioned, fill, h } from "../js/dom.js";
import { closeSheet, openSheet } from "../js/sheet.js";
import { isSound } from "./faults.js";
import { hint, labelled } from "./fields.js";
import { offlineSheet, UNSENT } from "./offline.js";
import { keepPicture, pictureOf } from "./pictures.js";
import { playSheet } from "./playing.js";

export const refusal = (reply) => (reply.refusal || reply.offline) && h("p.refusal", reply.refusal ?? UNSENT);

export async function chooseFile(bench) {
  const { editor } = bench;
  const all = await api(`editors/${editor.kind}/files`);
  if (all.offline && !bench.signal.aborted) return offlineSheet(() => chooseFile(bench));
  if (!all.rules || bench.signal.aborted) return;
  const trouble = h("div");
  async function take(path, make, name) {
    const reply = await api(path);
    fill(trouble, refusal(reply));
    if (reply.refusal || reply.offline) return trouble.scrollIntoView();
    bench.open(make(reply), { name });
  }
  const tile = (name, note, onclick) => button(captioned(name, note), onclick, "tile");
  const blank = ([id, name]) => tile(name, "", () => take(`editors/rules/${id}`, (palette) => editor.blank(id, palette)));
  const filed = ({ id, name, rules, file }) =>
    tile(name, file ?? all.rules[rules], () =>
      take(`editors/${editor.kind}/files/${encodeURIComponent(id)}`, (reply) => reply.draft, file?.replace(/\.toml$/, "")),
    );
  const shelf = (title, tiles) => tiles.length > 0 && [h("h3", title), h("div.tiles", tiles)];
  openSheet(editor.title, [
    trouble,
    shelf("Start afresh, with these rules", Object.entries(all.rules).map(blank)),
    shelf("Open one of yours", all.own.map(filed)),
    shelf("Change a copy of a shipped one", all.shipped.map(filed)),
  ]);
}

export async function saveSheet(bench) {
  if (!(await isSound(bench, saveSheet))) return;
  const { draft, editor, file } = bench;
  const usual = file.name.toLowerCase().match(/[\p{L}\p{N}]+/gu)?.join("-").slice(0, 50) ?? editor.kind;
  const input = h("input", { "aria-label": "File name", maxlength: 50, value: draft.state.name || usual, autocapitalize: "off" });
  const [trouble, actions] = [h("div"), h("div.actions")];
  function ask() {
    fill(trouble);
    fill(actions, button("Save", () => save(false), "primary"));
  }
  async function save(replace) {
    const name = input.value.trim().replace(/\.toml$/i, "");
    const reply = await api(`editors/${editor.kind}/files`, { draft: file, name, replace });
    if (reply.path) return saved(name, reply.path);
    if (reply.offline) fill(actions, button("Try again", () => save(replace), "primary"));
    if (!reply.taken) return fill(trouble, refusal(reply));
    fill(trouble, h("p.refusal", `${name}.toml exists already. Replacing it loses what is in it, comments too.`));
    // The safe answer lies where the second half of a double tap would fall.
    fill(actions, button("Replace it", () => save(true)), button("Use another name", () => (ask(), input.select()), "primary"));
  }
  function saved(name, path) {
    const picture = pictureOf(bench);
    draft.savedAs(name);
    if (picture) keepPicture(bench, picture);
    bench.draw();
    const command = `solo new evening --${editor.kind} "${path}"`;
    const body = [h("p", "It is now on the first screen, with the shipped ones."), hint("To start it from the command line:"), h("code", command)];
    openSheet("Saved", body, [button("Keep editing", closeSheet), button("Play it", () => playSheet(bench), "primary")]);
  }
  input.addEventListener("input", ask);
  input.addEventListener("keydown", ({ key }) => key === "Enter" && save(false));
  ask();
  openSheet(`Save ${file.name}`, h("div.form", labelled("File name", input), trouble), actions);
}
