// The file being edited, with its undo. This device keeps it, so a reload loses nothing.
import { recall, remember } from "../js/prefs.js";

const STEPS = 200;

export class Draft {
  #past = [];
  #future = [];
  #typing = null;

  /** `state` has the `file`'s data, the `name` it is saved under, and the `sheet` that a map is on. */
  constructor(kind) {
    this.slot = `draft.${kind}`;
    this.state = recall(this.slot);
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
    remember(this.slot, this.state);
  }

  savedAs(name) {
    Object.assign(this.state, { name, saved: JSON.stringify(this.state.file) });
    remember(this.slot, this.state);
  }

  undo() {
    this.#step(this.#past, this.#future);
  }

  redo() {
    this.#step(this.#future, this.#past);
  }

  #step(from, to) {
    if (!from.length) return;
    const [now, then] = [this.state, JSON.parse(from.pop())];
    to.push(JSON.stringify(now));
    // What is on the disk does not change with an undo.
    this.state = then.id === now.id ? { ...then, name: now.name, saved: now.saved } : then;
    this.#typing = null;
    remember(this.slot, this.state);
  }
}
