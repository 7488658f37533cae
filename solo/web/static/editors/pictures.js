// The picture that the player traces over. Each editor keeps one, in the browser.
import { button, h, toggle } from "../js/dom.js";
import { recall, remember } from "../js/prefs.js";
import { openSheet } from "../js/sheet.js";

const LONGEST = 2000;
const slot = (bench) => `picture.${bench.editor.kind}`;

/** It belongs to the draft that it was laid under, and to that file once it is saved. */
export function pictureOf(bench) {
  const picture = (bench.picture ??= recall(slot(bench)) ?? {});
  const { id, name } = bench.draft.state;
  return picture.url && (picture.id === id || (name && picture.name === name)) ? picture : null;
}

export function keepPicture(bench, picture) {
  const { id, name } = bench.draft.state;
  bench.picture = { shown: true, ...picture, id, name };
  remember(slot(bench), bench.picture);
  bench.easel.lay();
  bench.draw();
}

export const asUrl = (canvas) => canvas.toDataURL("image/jpeg", 0.82);

/** A button that asks for a file on this device. */
export function fileButton(label, accept, take, style = "") {
  function onchange() {
    if (input.files[0]) take(input.files[0]);
    input.value = "";
  }
  const input = h("input", { type: "file", accept, hidden: true, onchange });
  return [button(label, () => input.click(), style), input];
}

/** `take` is given the picture on a canvas, made small enough to work with. */
export function pictureChooser(label, take, style) {
  async function read(file) {
    const image = await createImageBitmap(file).catch(() => null);
    if (!image) return openSheet(file.name, h("p.refusal", "This browser cannot read that as a picture. Choose a JPEG or a PNG."));
    const scale = Math.min(LONGEST / Math.max(image.width, image.height), 1);
    const canvas = h("canvas", { width: Math.ceil(image.width * scale), height: Math.ceil(image.height * scale) });
    const pen = canvas.getContext("2d", { willReadFrequently: true });
    pen.fillStyle = "#fff";
    pen.fillRect(0, 0, canvas.width, canvas.height);
    pen.drawImage(image, 0, 0, canvas.width, canvas.height);
    take(canvas);
  }
  return fileButton(label, "image/*", read, style);
}

export function pictureButtons(bench, label, take, ...more) {
  const picture = pictureOf(bench);
  const shown = () => toggle("Show it", picture.shown, () => keepPicture(bench, { ...picture, shown: !picture.shown }));
  return h(
    "div.row",
    pictureChooser(label, take, picture ? "" : "primary"),
    picture && [more, shown(), button("Take it away", () => keepPicture(bench, {}))],
  );
}
