// Real dice and cards: a pad of large faces. The last face wanted sends them all.
import { button, capital, h, svg } from "../dom.js";
import { cantButton } from "./enemy.js";
import { feed, prose, tag } from "./feed.js";
import { question } from "./options.js";
import { unread } from "./outcome.js";

const PIPS = ["4", "08", "048", "0268", "02468", "023568"];
const SUITS = { S: "♠", H: "♥", D: "♦", C: "♣" };
const RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"];
const playingCard = (face) => /^(10|[2-9AJQK])([SHDC])$/.exec(face);

function picture(face, dotted) {
  const card = playingCard(face);
  if (card) return h("HD".includes(card[2]) ? "span.red" : "span", card[1] + SUITS[card[2]]);
  if (!dotted) return h(/^\d+$/.test(face) ? "span" : "span.word", capital(face.replaceAll("-", " ")));
  const pip = (place) => svg("circle", { cx: 1 + (place % 3), cy: 1 + Math.floor(place / 3), r: 0.38 });
  return svg("svg", { viewBox: "0 0 4 4" }, [...PIPS[face - 1]].map(pip));
}

function inSuits(faces) {
  const rank = (face) => "SHDC".indexOf(face.at(-1)) * 20 + RANKS.indexOf(face.slice(0, -1));
  return faces.every(playingCard) ? [...faces].sort((a, b) => rank(a) - rank(b)) : faces;
}

export function dicePanel(play) {
  const { kind, faces, wanted, slots } = play.state.prompt;
  const dotted = faces.join("") === "123456";
  function enter(face) {
    const entered = [...play.faces, face];
    if (entered.length < wanted) play.set({ faces: entered, refusal: null });
    else play.say(entered.join(" "));
  }
  const key = (face) =>
    button(picture(face, dotted), () => enter(face), "face", {
      "aria-label": face,
      "data-ace": /^A[SHDC]$/.test(face),
      disabled: Boolean(playingCard(face)) && play.faces.includes(face),
    });
  const slot = (_, index) => {
    const box = h("span.slot", play.faces[index] && picture(play.faces[index], dotted));
    const label = /\((\w+)\)$/.exec(slots[index] ?? "");
    return label ? h("span.taker", { title: slots[index], "aria-current": index === play.faces.length }, box, tag(label[1])) : box;
  };
  const tray = (wanted > 1 || slots.length > 0) && h("div.tray", Array.from({ length: wanted }, slot));
  const pad = h(`div.pad.${kind}`, { "data-faces": faces.length }, inSuits(faces).map(key));
  const asked = slots.length ? h("div.question", prose(`The card for ${slots[play.faces.length].replace(/^Your/, "your")}`)) : question(play);
  const many = faces.length > 12;
  return {
    head: many && [asked, tray],
    body: [many && pad, feed(unread(play))],
    pad: !many && [asked, tray, pad],
    actions: [
      play.faces.length > 0 ? button("Take one back", () => play.set({ faces: play.faces.slice(0, -1) })) : cantButton(play),
      button(`${kind === "cards" ? "Deal" : "Roll"} ${play.faces.length ? "the rest" : "for me"}`, () => play.say([...play.faces, "roll"].join(" ")), "primary"),
    ],
  };
}
