// One game as the page holds it: the server's last word, and what the player has half done.
import { api } from "./api.js";
import { recall, remember } from "./prefs.js";
import { closeSheet } from "./sheet.js";
import { speak } from "./speech.js";
import { lifted, noteAnswer } from "./taps.js";
import { forTouch } from "./wording.js";

const idle = () => ({
  selected: [], // ids of units, or of one force or place
  adding: false, // a tap adds to the selection
  facing: null, // for the next move
  picking: null, // {text, line(spot)}: the next tap on the map finishes an order
  refusal: null, // {text, choices: [[label, line]]}
  caughtUp: false, // a battle's outcome, or what came before the enemy's order, has been read
  faces: [], // dice or cards entered so far
});

export class Play {
  state = null;
  busy = false;
  correcting = false;
  #queued = Promise.resolve();
  presumed = []; // the selection that the page made, as against one that the player did

  constructor(key, redraw) {
    Object.assign(this, idle(), { key, redraw, path: `games/${key}` });
  }

  get options() {
    return this.state.prompt?.options ?? [];
  }

  get bottom() {
    return recall(`bottom.${this.key}`);
  }

  unit(id) {
    return this.state.table?.units.find((unit) => unit.id === id);
  }

  set(changes) {
    Object.assign(this, changes);
    this.redraw();
  }

  select(selected) {
    this.set({ ...idle(), selected, faces: this.faces, caughtUp: this.caughtUp, adding: this.adding && selected.length > 0 });
  }

  /** Go on from news that had the panel to itself. */
  readOn() {
    noteAnswer();
    this.set({ caughtUp: true });
  }

  #take(state) {
    const moved = state.stamp !== this.state?.stamp;
    this.state = state;
    if (!moved) return this.redraw();
    // Where only one unit or force can act, choosing it would be a wasted tap.
    const movable = state.table?.units.filter((unit) => unit.moves.length).map((unit) => unit.id) ?? [];
    const actors = new Set([...movable, ...this.options.flatMap((option) => option.actors)]);
    this.correcting &&= state.table !== null;
    const obvious = actors.size === 1 && !state.form ? [...actors] : [];
    this.presumed = this.correcting ? this.selected.filter((id) => this.unit(id)?.at) : obvious;
    this.set({ ...idle(), selected: this.presumed });
  }

  /** Catch up with the server, after a reload, a sleep, or an answer from another window. */
  async look(always = false) {
    if (this.busy) return {};
    const query = new URLSearchParams();
    if (this.bottom) query.set("bottom", this.bottom);
    if (this.state && !always) query.set("since", this.state.step);
    if (this.state) query.set("stamp", this.state.stamp);
    const before = this.state;
    const reply = await api(`${this.path}?${query}`);
    if (reply.state && this.state === before) this.#take(reply.state);
    return reply;
  }

  turnTo(edge) {
    remember(`bottom.${this.key}`, edge);
    return this.look(true);
  }

  /** Send a typed line. Resolves to the events of a question's reply, if it was a question. */
  async say(text, { shown = this.state, instead = null, keep = false, queued = false } = {}) {
    if (this.busy) return null;
    if (!queued) noteAnswer();
    this.#wait(true);
    const reply = await api(`${this.path}/answer`, { text, step: shown.step, stamp: shown.stamp, bottom: this.bottom });
    if (queued) await lifted();
    else if (!reply.reply) closeSheet();
    const { selected } = this;
    if (reply.state) this.#take(reply.state);
    if (reply.state && keep) this.select(selected);
    if (reply.refusal) {
      const choices = [reply.anyway && ["Anyway", `${text} anyway`], instead && ["As far as it can", instead]];
      this.refuse(reply.refusal, choices.filter(Boolean));
    } else if (reply.state) speak(reply.state.events);
    else if (reply.offline) this.set({ faces: [] });
    this.#wait(false);
    return reply.reply ?? null;
  }

  /** For taps that come in runs and all count. `line` gives what to send when its turn comes, if anything. */
  queue(line) {
    const send = () => {
      const text = line();
      return text && this.say(text, { queued: true });
    };
    this.#queued = this.#queued.then(send, send);
  }

  refuse(text, choices = []) {
    this.set({ refusal: { text: forTouch(text), choices }, faces: [], picking: null });
  }

  #wait(busy) {
    this.busy = busy;
    document.body.setAttribute("aria-busy", busy);
  }
}
