// Keeps the screen on. Wake Lock is not offered over plain HTTP, where a silent video does the job.
export function stayAwake() {
  let lock = null;
  let video = null;
  async function wake() {
    if (document.hidden) return;
    try {
      if (!navigator.wakeLock) await (video ??= new window.NoSleep()).enable();
      else if (!lock || lock.released) lock = await navigator.wakeLock.request("screen");
      document.body.dataset.awake = video ? "video" : "lock";
    } catch {
      // A low battery, or no touch yet: the next touch tries again.
      delete document.body.dataset.awake;
    }
  }
  addEventListener("pointerup", wake);
  document.addEventListener("visibilitychange", wake);
}
