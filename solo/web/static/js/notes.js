// The player's own notes and photographs, which the replay and the diary show at their moments.
import { fileButton } from "../editors/pictures.js";
import { api } from "./api.js";
import { button, fill, h } from "./dom.js";
import { openSheet } from "./sheet.js";

const UNSENT = "Solo is not answering, so this is not saved yet. Try again when it is back.";
// A note that is half written outlives its sheet, which one stray tap closes.
const drafts = new Map();

const address = (play, note) => note.photograph && `/games/${play.key}/photographs/${encodeURIComponent(note.photograph)}`;

function asDataUrl(file) {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onloadend = () => resolve(reader.result);
    reader.readAsDataURL(file);
  });
}

export async function openNotes(play) {
  const book = await api(`${play.path}/notes`);
  if (book.notes) showNotes(play, book);
  else openSheet("Notes", h("p.refusal", book.refusal ?? "Solo is not answering. Try again when it is back."));
}

function row(play, book, note) {
  const picture = note.photograph && h("img", { src: address(play, note), alt: "Your photograph", loading: "lazy" });
  const words = h("span", h("small", note.when), h("p", note.text));
  return button([picture, words], () => showNotes(play, book, note), "option.jotted");
}

/** The sheet for a new note, over the list of the others, or for changing an `old` one. */
function showNotes(play, book, old = null) {
  const slot = `${play.key}/${old?.key ?? ""}`;
  if (!drafts.has(slot)) drafts.set(slot, { text: old?.text ?? "", url: null, bare: false, entry: "" });
  const draft = drafts.get(slot);
  const [fault, picture] = [h("div", { role: "alert" }), h("div.picture")];
  const text = h("textarea", { "aria-label": "Your note", rows: 3, placeholder: "What happened?", oninput: () => (draft.text = text.value) }, draft.text);
  const moments = [["", old?.when ?? "Now"], ...[...book.moments].reverse()];
  const when = h(
    "select",
    { "aria-label": "When", onchange: () => (draft.entry = when.value) },
    moments.map(([value, label]) => h("option", { value, selected: String(value) === draft.entry }, label)),
  );

  function refuse(message) {
    fill(fault, message && h("p.refusal", message));
    fault.scrollIntoView({ block: "nearest" });
  }

  function showPicture(change = {}) {
    Object.assign(draft, change);
    const src = draft.url ?? (old && !draft.bare && address(play, old));
    const unreadable = () => {
      if (!draft.url) return;
      showPicture({ url: null });
      refuse("That is not a whole picture. Choose a JPEG, PNG or WebP file.");
    };
    fill(
      picture,
      src && h("img", { src, alt: "Your photograph", onerror: unreadable }),
      // Asked for these kinds, a phone offers its camera too.
      fileButton(src ? "Another photograph" : "Add a photograph", "image/jpeg,image/png,image/webp", choose),
      src && button("No photograph", () => showPicture({ url: null, bare: true })),
    );
  }

  async function choose(file) {
    if (file.size > book.largest) return refuse(book.too_large);
    const url = await asDataUrl(file);
    refuse(url ? "" : "That file cannot be read. Choose another.");
    if (url) showPicture({ url });
  }

  async function send(path, body) {
    const buttons = [...sheet.querySelectorAll("footer button")];
    for (const each of buttons) each.disabled = true;
    const reply = await api(`${play.path}/${path}`, body);
    for (const each of buttons) each.disabled = false;
    if (!reply.notes) return refuse(reply.refusal ?? UNSENT);
    drafts.delete(slot);
    if (sheet.isConnected) showNotes(play, reply);
  }

  function save() {
    const data = draft.url ? draft.url.split(",")[1] ?? "" : null;
    send("notes", { key: old?.key, text: draft.text, picture: data, bare: draft.bare, entry: Number(draft.entry) || null });
  }

  function askToDelete() {
    refuse("Delete this note? Undo does not bring it back.");
    fill(sheet.querySelector("footer"), button("Keep it", () => showNotes(play, book, old)), button("Yes, delete it", () => send("notes/delete", { key: old.key })));
  }

  function cancel() {
    drafts.delete(slot);
    showNotes(play, book);
  }

  const others = !old && book.notes.length > 0 && [h("h3", "In the diary"), h("div.list", [...book.notes].reverse().map((note) => row(play, book, note)))];
  const actions = [old && [button("Delete", askToDelete), button("Cancel", cancel)], button("Save the note", save, "primary")];
  const sheet = openSheet(old ? "Change the note" : "Notes and photographs", [h("div.field.jotting", text, when, picture, fault), others], actions);
  showPicture();
}
