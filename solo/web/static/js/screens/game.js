// The screen of one game: a map, a panel for the prompt, and the tools that are always at hand.
import { button, fill, h } from "../dom.js";
import { iconButton } from "../icons.js";
import { Stage } from "../maps/stage.js";
import { openMenu, toolbar } from "../menu.js";
import { newsPanel } from "../panels/enemy.js";
import { panelFor } from "../panels/index.js";
import { Play } from "../play.js";
import { noteAnswer } from "../taps.js";

const POLL = 3000;
// In pixels: the least height in which the enemy's turn can be read, and the least to leave it above a hand of cards.
const READABLE = 110;
const ROOMY = 260;

export async function gameScreen(root, signal, key) {
  const play = new Play(key, draw);
  const stage = new Stage(play);
  const [title, tools] = [h("div.title"), h("nav.tools")];
  const [head, body, foot] = [h("div.ask"), h("div.body", { "aria-live": "polite" }), h("div.foot")];
  const screen = h(
    "div.game",
    h("header.bar", iconButton("menu", "Menu", () => openMenu(play)), title),
    tools,
    stage.element,
    h("section.panel", head, body, foot),
  );
  let showing = "";

  function show(panel) {
    fill(head, panel.head);
    fill(body, panel.body);
    fill(foot, notice(play), panel.pad && h("div.choices", panel.pad), h("div.actions", panel.actions));
  }

  function scrollTo(card) {
    body.scrollTop += card.getBoundingClientRect().top - body.getBoundingClientRect().top - 6;
  }

  /** One answer may bring more lines than fit. Done waits until each has been on the screen. */
  function offerUnseen() {
    const { top, bottom } = body.getBoundingClientRect();
    const lines = [...body.querySelectorAll(".order p:not(.why)")];
    const below = lines.find((line) => line.getBoundingClientRect().bottom > bottom + 2 && line.getBoundingClientRect().top > top + 12);
    const done = foot.querySelector("[data-done]");
    if (!done) return;
    done.hidden = Boolean(below);
    foot.querySelector("[data-next]")?.remove();
    if (below) done.before(button("Next", () => (noteAnswer(), scrollTo(below), offerUnseen()), "primary", { "data-next": true }));
  }
  body.addEventListener("scroll", offerUnseen);

  function draw() {
    if (signal.aborted) return;
    const { state } = play;
    if (!screen.isConnected) fill(root, screen);
    const panel = panelFor(play);
    Object.assign(screen.dataset, { kind: state.prompt?.kind ?? "over", step: state.step });
    document.body.dataset.side = state.side;
    document.title = `${state.name} · Solo`;
    fill(title, h("h1", state.table?.name ?? state.name), h("small", subtitle(state)));
    fill(tools, toolbar(play));
    const scrolled = body.scrollTop;
    const controls = () => [...screen.querySelectorAll(".panel button")];
    const named = (control) => `${control.closest(".return")?.querySelector(".tag").textContent} ${control.ariaLabel ?? control.textContent}`;
    const focused = panel.keepsPlace === showing && controls().find((control) => control === document.activeElement);
    show(panel);
    if (focused) controls().find((control) => named(control) === named(focused))?.focus({ preventScroll: true });
    const unread = !play.caughtUp && !play.refusal && !play.faces.length && play.selected === play.presumed && !play.correcting;
    const news = state.events.some(({ kind, enemy, wait, waiting }) => kind === "put back" || (enemy && wait && !waiting));
    const least = panel.pad && state.prompt.kind === "battle" && play.options.length > 3 ? ROOMY : READABLE;
    const squeezed = body.clientHeight < least && body.scrollHeight > body.clientHeight + 4;
    if (unread && news && squeezed && state.prompt) show(newsPanel(play));
    head.querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest", inline: "center" });
    const now = panel.keepsPlace ?? `${state.step} ${play.selected} ${play.correcting} ${play.caughtUp} ${innerWidth}`;
    body.scrollTop = now === showing ? scrolled : 0;
    const hands = body.querySelector(`.order, [data-hands], [data-kind="put back"]${["dice", "call"].includes(state.prompt?.kind) ? ", .enemy" : ""}`);
    if (hands && now !== showing && play.selected === play.presumed) scrollTo(hands);
    offerUnseen();
    showing = now;
    stage.draw();
  }

  const look = () => document.hidden || play.look();
  const timer = setInterval(look, POLL);
  signal.addEventListener("abort", () => clearInterval(timer));
  document.addEventListener("visibilitychange", look, { signal });
  addEventListener("resize", () => play.state && draw(), { signal });
  addEventListener("keydown", (event) => keyPressed(play, event), { signal });
  const { refusal } = await play.look();
  if (refusal && !signal.aborted) {
    clearInterval(timer);
    fill(root, h("main.start", h("p.refusal", refusal), h("a.tile", { href: "#/" }, "All games")));
  }
}

function subtitle({ table, war, sides, side }) {
  const battle = table && (table.turn ? `Turn ${table.turn} of ${table.turns}` : "Setting up");
  return `${battle ?? (war.date ? `Turn ${war.turn}, ${war.date}` : `Campaign turn ${war.turn}`)} · ${sides[side]}`;
}

function notice(play) {
  const { refusal, picking } = play;
  if (!refusal && !picking) return null;
  return h(
    refusal ? "div.notice.refusal" : "div.notice",
    { role: "alert" },
    h("p", (refusal ?? picking).text),
    iconButton("close", "Dismiss", () => play.set({ refusal: null, picking: null })),
    refusal?.choices.length > 0 && h("div.row", refusal.choices.map(([label, line]) => button(label, () => play.say(line)))),
  );
}

function keyPressed(play, event) {
  if (!play.state || event.repeat || document.querySelector("dialog")) return;
  if (event.key === "Escape") play.select([]);
  else if (event.key === "z" && (event.ctrlKey || event.metaKey)) play.say("undo");
  else if (event.key === "Enter" && event.target === document.body && !play.state.form) {
    document.querySelector(".foot .primary")?.click();
  }
}
