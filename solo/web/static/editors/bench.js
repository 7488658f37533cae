// What both editors are: a draft, the server's picture of it, and a row of tabs that work on it.
//
// A tab has a `name`, an `icon` and a `panel(bench)`. On the map it may also `tap(bench, at)`,
// `grab(bench, at)` to begin a drag, and give `marks(bench)` to draw. Points are [x, y], y north.
import { api } from "../js/api.js";
import { button, fill, h } from "../js/dom.js";
import { iconButton } from "../js/icons.js";
import { closeSheet, openSheet } from "../js/sheet.js";
import { Draft } from "./draft.js";
import { Easel } from "./easel.js";
import { faultButton } from "./faults.js";
import { chooseFile, saveSheet } from "./filing.js";
import { wordBanner } from "./offline.js";
import { playSheet } from "./playing.js";

export class Bench {
  /** The thing in the file that the panel shows, and what a tap on the map would put down. */
  selected = null;
  brush = null;
  /** The side that is being given units. */
  side = 0;
  #sketching = null;

  constructor(editor, root, signal) {
    Object.assign(this, { editor, root, signal, tab: editor.tabs[0], draft: new Draft(editor.kind) });
    this.easel = new Easel(this);
    [this.bar, this.tabs, this.body] = [h("header.bar"), h("nav.tools"), h("div.body")];
    this.screen = h("div.editor", this.bar, this.tabs, this.easel.element, h("section.panel", this.body));
    addEventListener("keydown", (event) => this.#key(event), { signal });
    // Tabs share one draft. A sleeping tab misses the others' changes, and so looks when it wakes.
    for (const event of ["storage", "focus", "pageshow", "visibilitychange"]) addEventListener(event, () => this.#catchUp(), { signal });
    wordBanner(signal);
  }

  get file() {
    return this.draft.state.file;
  }

  async begin() {
    document.title = `${this.editor.title} · Solo`;
    document.body.dataset.side = 0;
    fill(this.root, this.screen);
    if (this.draft.state) return this.#reset();
    this.#drawBar();
    chooseFile(this);
  }

  /** Take up another file, and `then` go on. Work that is not saved is given up only if the player says so. */
  open(file, { name = "", saved = JSON.stringify(file), then = () => {} } = {}) {
    const replace = () => {
      closeSheet();
      this.#replace(file, name, saved);
      then();
    };
    this.#catchUp();
    if (!this.draft.unsaved) return replace();
    const words = h("p", `${this.file.name} is not saved. If you replace it, Undo brings it back only until you leave the editor.`);
    // The safe answer lies where the second half of a double tap would fall.
    openSheet("Replace your draft?", words, [button("Replace it", replace), button("Keep it", closeSheet, "primary")]);
  }

  #replace(file, name, saved) {
    const id = `${Date.now()}-${Math.random()}`;
    this.draft.change(() => (this.draft.state = { id, file, name, saved, sheet: this.editor.sheet?.(file) }));
    this.tab = this.editor.tabs[0];
    return this.#reset();
  }

  /** Change the draft. While a `field` is being typed in, the panel is left as it is. */
  edit(change, field = null) {
    if (this.#catchUp()) return this.#overtaken();
    this.draft.change(change, field);
    field ? this.#drawBar() : this.draw();
    this.#sketch();
  }

  /** Change what is chosen: any of tab, side, selected and brush. */
  choose(choices) {
    Object.assign(this, choices);
    this.draw();
  }

  draw() {
    this.#drawBar();
    const pick = (tab) => () => this.choose({ tab, selected: null, brush: null });
    fill(this.tabs, this.editor.tabs.map((tab) => iconButton(tab.icon, tab.name, pick(tab), { "aria-pressed": tab === this.tab })));
    const same = this.shown?.tab === this.tab && this.shown.selected === this.selected;
    const scrolled = same ? this.body.scrollTop : 0;
    fill(this.body, this.tab.panel(this));
    this.body.scrollTop = scrolled;
    this.shown = { tab: this.tab, selected: this.selected };
    this.easel.mark();
  }

  /** Make sure that the faults are those of the draft as it now is. False if the server does not answer. */
  async checked() {
    if (!this.#sketching) return true;
    const reply = await api(`editors/${this.editor.kind}/sketch`, { draft: this.file, sheet: this.draft.state.sheet });
    if (!reply.offline) this.#judged(reply);
    return !reply.offline;
  }

  #drawBar() {
    const { draft, editor } = this;
    const open = draft.state && this.palette;
    const filed = draft.unsaved ? "Not saved" : draft.state?.name && `${draft.state.name}.toml`;
    // Buttons stay the same elements, or a tap that takes the focus from a field would miss.
    this.buttons ??= [
      iconButton("undo", "Undo", () => this.#step("undo")),
      iconButton("redo", "Redo", () => this.#step("redo")),
      iconButton("files", "New or open", () => chooseFile(this)),
      iconButton("save", "Save", () => saveSheet(this)),
      iconButton("play", "Play", () => playSheet(this)),
    ];
    [draft.canUndo, draft.canRedo, true, open, open].forEach((on, index) => (this.buttons[index].disabled = !on));
    if (!this.title) fill(this.bar, iconButton("back", "All games", () => (location.hash = "#/")), (this.title = h("div.title")), this.buttons);
    fill(this.title, h("h1", open ? this.file.name : editor.title), open && h("small", filed || this.palette.name));
  }

  async #reset() {
    this.selected = this.brush = null;
    this.screen.setAttribute("aria-busy", true);
    const { rules } = this.file;
    if (this.palette?.rules !== rules) {
      const palette = await api(`editors/rules/${encodeURIComponent(rules)}`);
      if (palette.offline) return setTimeout(() => this.signal.aborted || this.#reset(), 3000);
      if (palette.refusal) {
        this.palette = null;
        this.screen.setAttribute("aria-busy", false);
        this.#drawBar();
        return fill(this.body, h("p.refusal", palette.refusal));
      }
      this.palette = { ...palette, rules };
    }
    this.draw();
    this.#sketch();
  }

  #catchUp() {
    const changed = this.draft.catchUp();
    if (changed) {
      closeSheet();
      this.#reset();
    }
    return changed;
  }

  #overtaken() {
    openSheet("Changed in another tab", h("p", "This is the draft as another tab left it. Make your last change again."));
  }

  #judged({ faults, refusal, warnings = [] }) {
    Object.assign(this, { faults: faults ?? [refusal], warnings });
    fill(this.easel.check, faultButton(this));
  }

  #step(way) {
    if (this.#catchUp()) return this.#overtaken();
    this.draft[way]();
    this.#reset();
  }

  /** One request at a time, and another afterwards if the draft has changed meanwhile. */
  #sketch() {
    const wanted = () => JSON.stringify({ draft: this.file, sheet: this.draft.state.sheet });
    const run = async () => {
      for (let sent; sent !== wanted() && !this.signal.aborted; ) {
        sent = wanted();
        const reply = await api(`editors/${this.editor.kind}/sketch`, JSON.parse(sent));
        if (reply.offline) sent = await new Promise((again) => setTimeout(again, 3000));
        else if (sent === wanted()) {
          this.#judged(reply);
          if (reply.svg) this.easel.show((this.sketch = reply));
        }
      }
      this.#sketching = null;
      this.screen.setAttribute("aria-busy", false);
    };
    this.screen.setAttribute("aria-busy", true);
    this.#sketching ??= run();
  }

  #key(event) {
    if (!this.palette || event.target.closest("input, textarea, select, dialog")) return;
    const key = event.key.toLowerCase();
    if ((event.ctrlKey || event.metaKey) && "zy".includes(key)) this.#step(key === "y" || event.shiftKey ? "redo" : "undo");
    else if (key === "escape") this.choose({ selected: null, brush: null });
    else if (key === "delete" || key === "backspace") this.body.querySelector(".inspector [aria-label=Remove]")?.click();
    else return;
    event.preventDefault();
  }
}
