// The reply to a tap can arrive before the second half of a double tap, which would then answer a
// prompt that nobody has read. So a tap just where and when the last answer was given is dropped.
const MILLISECONDS = 400;
const PIXELS = 30;
let latest = null;
let answering = null;
let pressed = null;

export function noteAnswer() {
  answering = latest;
}

export const isEcho = () =>
  answering !== null &&
  latest !== answering &&
  latest.time - answering.time < MILLISECONDS &&
  Math.hypot(latest.x - answering.x, latest.y - answering.y) < PIXELS;

/** Resolves once no finger is down. A button that is redrawn under a finger never gets its click. */
export const lifted = () => pressed;

function notePress() {
  const over = new AbortController();
  pressed = new Promise((resolve) => {
    const lift = () => (over.abort(), setTimeout(resolve));
    for (const type of ["pointerup", "pointercancel", "contextmenu", "blur"]) addEventListener(type, lift, { signal: over.signal });
  });
}

export function ignoreDoubleTaps() {
  addEventListener("pointerdown", notePress, true);
  const note = (event) => (latest = { x: event.clientX, y: event.clientY, time: Date.now() });
  const drop = (event) => event.detail && isEcho() && event.stopPropagation();
  addEventListener("pointerup", note, true);
  addEventListener("click", drop, true);
}
