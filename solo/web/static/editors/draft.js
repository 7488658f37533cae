// The file being edited, with its undo. This device keeps it, so a reload loses nothing.
import { recall, remember } from "../js/prefs.js";

const STEPS = 200;

export class Draft {
  #past = [];
  #future = [];
  #typing = null;
  #stored;

  /** `state` has the `file`'s data, the `name` it is saved under, and the `sheet` that a map is on. */
  constructor(kind) {
    this.slot = `draft.${kind}`;
    this.state = recall(this.slot);
    this.#stored = JSON.stringify(this.state);
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  get unsaved() {
    return Boolean(this.state) && JSON.stringify(this.state.file) !== this.state.saved;
  }

  /** Changes in a row from the same `field` are undone as one. */
  change(edit, field = null) {
    const before = JSON.stringify(this.state);
    edit();
    if (JSON.stringify(this.state) === before) return;
    if (before !== "null" && !(field && field === this.#typing)) this.#past = [...this.#past.slice(1 - STEPS), before];
    this.#typing = field;
    this.#future = [];
    this.#keep();
  }

  savedAs(name) {
    Object.assign(this.state, { name, saved: JSON.stringify(this.state.file) });
    this.#keep();
  }

  undo() {
    this.#step(this.#past, this.#future);
  }

  redo() {
    this.#step(this.#future, this.#past);
  }

  /** Take up what another tab has done to the draft, as a step that can be undone. True if it has. */
  catchUp() {
    const stored = JSON.stringify(recall(this.slot));
    if (stored === this.#stored || stored === "null") return false;
    this.change(() => (this.state = JSON.parse(stored)));
    this.#stored = stored;
    return true;
  }

  #keep() {
    this.#stored = JSON.stringify(this.state);
    remember(this.slot, this.state);
  }

  #step(from, to) {
    if (!from.length) return;
    const [now, then] = [this.state, JSON.parse(from.pop())];
    to.push(JSON.stringify(now));
    // What is on the disk does not change with an undo.
    this.state = then.id === now.id ? { ...then, name: now.name, saved: now.saved } : then;
    this.#typing = null;
    this.#keep();
  }
}
