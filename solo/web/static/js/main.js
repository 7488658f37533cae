// Chooses the screen by the address. A screen is a function (root, signal, argument).
import { editorScreen } from "../editors/entry.js";
import { stayAwake } from "./awake.js";
import { gameScreen } from "./screens/game.js";
import { startScreen } from "./screens/start.js";
import { closeSheet } from "./sheet.js";
import { allowSpeech } from "./speech.js";
import { ignoreDoubleTaps } from "./taps.js";

// Fetched when it is opened, so that the first screen waits for none of them.
const later = (name) => async (root, signal, ...rest) => {
  const { screen } = await import(`./screens/${name}.js`);
  if (!signal.aborted) screen(root, signal, ...rest);
};
const LATER = ["games", "what-if", "my-table", "armies", "house-rules"].map((name) => [name, later(name)]);
const SCREENS = { game: gameScreen, edit: editorScreen, ...Object.fromEntries(LATER) };
let leaving = new AbortController();

function route() {
  leaving.abort();
  leaving = new AbortController();
  closeSheet();
  const [, name, argument = "", ...more] = location.hash.split("/");
  const root = document.getElementById("screen");
  root.replaceChildren();
  const screen = Object.hasOwn(SCREENS, name) ? SCREENS[name] : startScreen;
  screen(root, leaving.signal, argument, ...more);
}

addEventListener("hashchange", route);
ignoreDoubleTaps();
stayAwake();
allowSpeech();
route();
