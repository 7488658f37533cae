// What the screens beside the first share: a frame, plain controls, and reading a chosen file.
import { api } from "./api.js";
import { button, fill, h } from "./dom.js";
import { icon, iconButton } from "./icons.js";
import { closeSheet, openSheet } from "./sheet.js";

const LARGEST = 1000000;
const RETRY = 3000;

/** A screen's first request, tried until Solo answers. Null if it is refused, or the player has left. */
export async function loaded(root, signal, path) {
  let reply = await api(path);
  while (reply.offline && !signal.aborted) {
    await new Promise((done) => setTimeout(done, RETRY));
    reply = await api(path);
  }
  if (signal.aborted) return null;
  if (reply.refusal) fill(root, h("main.start", h("p.refusal", reply.refusal), h("a.tile", { href: "#/" }, "The first screen")));
  return reply.refusal ? null : reply;
}

export const failure = (reply) => reply.refusal ?? (reply.offline && "Solo did not answer. Try again when it is back.");

/** A line that says how the last thing went. */
export function status() {
  const element = h("div.status", { role: "status" });
  return {
    element,
    say: (...words) => fill(element, words.length > 0 && h("p.done", words)),
    /** Shows a reply's failure, and gives whether it had one. */
    failed(reply) {
      const text = failure(reply);
      fill(element, text && h("p.refusal", text));
      return Boolean(text);
    },
  };
}

export function frame(root, title, body, foot, leave = () => (location.hash = "#/")) {
  document.title = `${title} · Solo`;
  const head = h("header", iconButton("back", "Back", leave), h("h1", title));
  fill(root, h("div.framed", head, h("main", h("div.start", body)), foot && h("footer", foot)));
}

/** A frame with Save, which asks before unsaved work is left. `save` resolves to whether it saved. */
export function form(root, signal, { title, body, told, save, snapshot, back = () => (location.hash = "#/") }) {
  let saved = JSON.stringify(snapshot());
  const unsaved = () => JSON.stringify(snapshot()) !== saved;
  async function keep() {
    const wrong = [...root.querySelectorAll("input")].find((input) => !input.validity.valid);
    if (wrong) {
      wrong.focus();
      return !told.failed({ refusal: `${wrong.getAttribute("aria-label")}: ${wrong.validationMessage} Nothing was saved.` });
    }
    const sent = JSON.stringify(snapshot());
    const kept = await save();
    if (kept) saved = sent;
    return kept;
  }
  function leave(go) {
    if (!unsaved()) return go();
    const first = async () => {
      closeSheet();
      if (await keep()) go();
    };
    const discard = () => {
      closeSheet();
      go();
    };
    return openSheet("Not saved", h("p", "Your changes are not saved yet."), [button("Discard", discard), button("Save first", first, "primary")]);
  }
  addEventListener("beforeunload", (event) => root.contains(told.element) && unsaved() && event.preventDefault(), { signal });
  frame(root, title, body, [told.element, h("div.actions", button("Save", keep, "primary"))], () => leave(back));
  return { leave };
}

export const labelled = (label, control) => h("label.entry", h("span", label), control);

export function textInput(label, value, set, attributes = {}) {
  const oninput = ({ target }) => set(target.value);
  return h("input", { "aria-label": label, value: value ?? "", maxlength: 80, autocomplete: "off", oninput, ...attributes });
}

/** An empty box is `undefined`, which JSON leaves out. */
export const numberInput = (label, value, set, attributes = {}) =>
  textInput(label, value, (text) => set(text === "" ? undefined : Number(text)), { type: "number", step: "any", ...attributes });

/** `choices` are [value, label] pairs. */
export function select(label, choices, chosen, set) {
  const onchange = ({ target }) => set(choices[target.selectedIndex][0]);
  return h("select", { "aria-label": label, onchange }, choices.map(([value, text]) => h("option", { selected: value === chosen }, text)));
}

export const removeButton = (label, onclick) => button(icon("remove"), onclick, "tool", { "aria-label": label });

/** A button that asks for a file, and hands it to `take`. */
export function fileButton(label, accept, take) {
  const onchange = () => {
    const [file] = input.files;
    input.value = "";
    if (file) take(file);
  };
  const input = h("input", { type: "file", accept, hidden: true, onchange });
  return [button(label, () => input.click()), input];
}

export const encoded = (file) =>
  new Promise((done) => {
    const reader = new FileReader();
    reader.onloadend = () => done(reader.result?.split(",").at(-1) ?? "");
    reader.readAsDataURL(file);
  });

export async function sendFile(path, file, more = {}) {
  if (file.size > LARGEST) return { refusal: `${file.name} is over 1 MB. Check that it is the right file.` };
  return api(path, { name: file.name, content: await encoded(file), ...more });
}
