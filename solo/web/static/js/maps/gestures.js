// Tells a tap from a drag, a pan and a pinch.
import { isEcho } from "../taps.js";

const SLOP = 7;
const at = (event) => ({ x: event.clientX, y: event.clientY });
export const apart = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
export const origin = (group) => new DOMPoint().matrixTransform(group.getScreenCTM());
const between = (a, b) => ({ x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 });

/** `grab(point, touch)` gives a drag, with move, drop and cancel, or null to pan instead. */
export function watchGestures(element, camera, { tap, grab }) {
  const fingers = new Map();
  let start = null; // where the only finger came down, until it has moved
  let drag = null;

  element.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    element.setPointerCapture(event.pointerId);
    fingers.set(event.pointerId, at(event));
    start = fingers.size === 1 ? at(event) : null;
    drag?.cancel();
    drag = null;
  });

  element.addEventListener("pointermove", (event) => {
    const [was, now] = [fingers.get(event.pointerId), at(event)];
    if (!was || (start && apart(start, now) < SLOP)) return;
    if (start) drag = grab(start, event.pointerType !== "mouse");
    start = null;
    fingers.set(event.pointerId, now);
    const other = [...fingers.values()].find((finger) => finger !== now);
    if (drag) drag.move(now);
    else if (!other) camera.pan(now.x - was.x, now.y - was.y);
    else {
      camera.pan((now.x - was.x) / 2, (now.y - was.y) / 2);
      camera.zoom(apart(now, other) / (apart(was, other) || 1), between(now, other));
    }
  });

  function lift(event) {
    if (!fingers.delete(event.pointerId)) return;
    if (event.type === "pointercancel") drag?.cancel();
    else if (drag) drag.drop(at(event));
    else if (start && !isEcho()) tap(start, event);
    start = drag = null;
  }
  element.addEventListener("pointerup", lift);
  element.addEventListener("pointercancel", lift);

  function wheel(event) {
    event.preventDefault();
    camera.zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002)), at(event));
  }
  element.addEventListener("wheel", wheel, { passive: false });
}

/** The item nearest to a point, within a touch target's radius of it. */
export function nearest(items, point, where, radius = 24) {
  const near = items.map((item) => [apart(where(item), point), item]).filter(([gap]) => gap <= radius);
  return near.sort((a, b) => a[0] - b[0])[0]?.[1];
}
