// A saved game's tile, and the sheets that rename, delete, restore and download it.
import { api } from "./api.js";
import { button, capital, captioned, h } from "./dom.js";
import { status, textInput } from "./forms.js";
import { closeSheet, openSheet } from "./sheet.js";
import { address } from "./starting.js";

const path = (game) => `games/${encodeURIComponent(game.key)}`;
const joined = (...parts) => parts.filter(Boolean).join(" · ");
export const when = ({ played }) =>
  new Date(played * 1000).toLocaleString(undefined, { day: "numeric", month: "short", hour: "numeric", minute: "2-digit" });
export const standing = (game) => game.fault ?? joined(game.side, game.standing);

/** `changed(words, deleted)` is called once something has been done to the game. */
export function savedTile(game, changed) {
  const words = [h("strong", game.file), h("span", standing(game)), !game.fault && h("small", joined(game.name, when(game)))];
  const tile = game.fault ? h("p.tile.broken", words) : h(`a.tile.${game.over ? "over" : "saved"}`, { href: address(game.key) }, words);
  return h("div.kept", tile, button("⋯", () => manage(game, changed), "", { "aria-label": `Manage ${game.file}` }));
}

/** A sheet with one thing to do. `act` asks the server, and `then` follows if it agrees. */
export function actionSheet(title, body, label, act, then) {
  const told = status();
  const go = button(label, send, "primary");
  async function send(event) {
    event.preventDefault();
    if (go.disabled) return;
    go.disabled = true;
    const reply = await act();
    go.disabled = false;
    if (told.failed(reply)) return;
    closeSheet();
    then(reply);
  }
  return openSheet(title, h("form.answers", { onsubmit: send }, body, told.element), [button("Cancel", closeSheet), go]);
}

function manage(game, changed) {
  const item = (label, open) => button(label, () => open(game, changed), "option");
  openSheet(
    game.file,
    h(
      "div.list",
      !game.fault && h("a.option", { href: `/${path(game)}/replay` }, "Replay, and what if"),
      !game.elsewhere && item("Rename", rename),
      h("a.option", { href: `/${path(game)}/file`, download: `${game.file}.solo` }, "Download"),
      item("Restore a backup", chooseBackup),
      game.elsewhere ? h("p.quiet", "This game is kept outside the games folder. Rename or delete it there.") : item("Delete", remove),
    ),
  );
}

function rename(game, changed) {
  const input = textInput("New name", game.file, () => {}, { autocapitalize: "off" });
  const act = () => api(`${path(game)}/rename`, { name: input.value });
  actionSheet(`Rename ${game.file}`, input, "Rename", act, ({ key }) => changed(`${game.file} is now ${key}.`));
  input.focus();
  input.select();
}

function remove(game, changed) {
  const text = h("p", "It moves to Deleted games, with its backups. You can bring it back from there.");
  actionSheet(`Delete ${game.file}?`, text, "Delete", () => api(`${path(game)}/delete`, {}), () => changed(`${game.file} is in Deleted games.`));
}

function occasion(backup) {
  if (backup.occasion === "replaced") return "As it was before a restore";
  return backup.occasion.startsWith("battle-") ? `After ${backup.occasion.replace("-", " ")}` : capital(backup.occasion.replace("-", " "));
}

async function chooseBackup(game, changed) {
  const reply = await api(`${path(game)}/backups`);
  const told = status();
  const confirm = (backup) => {
    const text = h("p", `${standing(backup)}. The game as it stands now is kept among the backups, so you can come back to it.`);
    const act = () => api(`${path(game)}/restore`, { backup: backup.id });
    actionSheet(occasion(backup), text, "Restore", act, () => changed(`${game.file} is restored.`));
  };
  const row = (backup) =>
    button(captioned(occasion(backup), backup.fault ? "It cannot be read" : joined(backup.standing, when(backup))), () => confirm(backup), "option", {
      disabled: Boolean(backup.fault),
    });
  const none = h("p", "There is no backup yet: one is made after each battle. Undo, and What if in the replay, also go back.");
  openSheet(`Backups of ${game.file}`, told.failed(reply) ? told.element : reply.backups.length ? h("div.list", reply.backups.map(row)) : none);
}
