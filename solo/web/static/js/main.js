// Chooses the screen by the address. A screen is a function (root, signal, argument).
import { editorScreen } from "../editors/entry.js";
import { stayAwake } from "./awake.js";
import { gameScreen } from "./screens/game.js";
import { startScreen } from "./screens/start.js";
import { closeSheet } from "./sheet.js";
import { ignoreDoubleTaps } from "./taps.js";

const SCREENS = { game: gameScreen, edit: editorScreen };
let leaving = new AbortController();

function route() {
  leaving.abort();
  leaving = new AbortController();
  closeSheet();
  const [, name, argument = ""] = location.hash.split("/");
  const root = document.getElementById("screen");
  root.replaceChildren();
  const screen = Object.hasOwn(SCREENS, name) ? SCREENS[name] : startScreen;
  screen(root, leaving.signal, argument);
}

addEventListener("hashchange", route);
ignoreDoubleTaps();
stayAwake();
route();
