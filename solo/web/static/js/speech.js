// Reads the enemy's orders aloud, with the browser's own voice.
import { recall } from "./prefs.js";

export const canSpeak = "speechSynthesis" in window;

const spoken = (text) =>
  text
    .replace(/ \(x?[a-z]+\d+\)/g, "")
    .replace(/\b([a-z]+\d+)-(?=[a-z]+\d)/g, "$1 to ")
    .replace(/\bx(?=[a-z]+\d)/g, "enemy ")
    .replace(/(\d)"/g, "$1 inches")
    .replace(/(\d) cm\b/g, "$1 centimetres");

/** WebKit drops all speech until one utterance is made inside a tap, and orders come after a reply. */
export function allowSpeech() {
  function hush({ type }) {
    if (!recall("speech")) return;
    speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(" "), { volume: 0 }));
    // The end of a drag may not count as a tap, so only a click settles it.
    if (type === "click") settled.abort();
  }
  const settled = new AbortController();
  for (const type of canSpeak ? ["pointerup", "click"] : []) addEventListener(type, hush, { signal: settled.signal });
}

export function speak(events) {
  if (!canSpeak) return;
  speechSynthesis.cancel();
  for (const event of recall("speech") ? events : []) {
    if (event.kind === "deploy" || !(event.enemy || ["shot", "loss", "result"].includes(event.kind))) continue;
    const utterance = new SpeechSynthesisUtterance(spoken(event.text));
    utterance.lang = "en";
    speechSynthesis.speak(utterance);
  }
}
