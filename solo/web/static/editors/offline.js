// What the editors say while the server cannot be reached. A draft is no game: only this device has it.
import { button, h } from "../js/dom.js";
import { closeSheet, openSheet } from "../js/sheet.js";

export const UNSENT = "Solo is not answering, so nothing was saved or started. Your draft is kept on this device.";

/** Words the page's banner for an editor, until it is left. */
export function wordBanner(signal) {
  const banner = document.getElementById("offline");
  const usual = banner.textContent;
  banner.textContent = "Solo is not answering. Your draft is on this device only.";
  signal.addEventListener("abort", () => (banner.textContent = usual));
}

export function offlineSheet(again) {
  openSheet("No answer", h("p.refusal", UNSENT), [button("Keep editing", closeSheet), button("Try again", again, "primary")]);
}
