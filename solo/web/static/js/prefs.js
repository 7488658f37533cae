// What this device remembers. A browser may refuse storage, and the page must still play.
const unsaved = new Map();

export function recall(name) {
  try {
    return unsaved.get(name) ?? JSON.parse(localStorage.getItem(`solo.${name}`));
  } catch {
    return null;
  }
}

export function remember(name, value) {
  try {
    localStorage.setItem(`solo.${name}`, JSON.stringify(value));
  } catch {
    unsaved.set(name, value);
  }
}
