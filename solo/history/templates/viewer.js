// Shows frames that were drawn beforehand; it knows no rules.
// A frame is [time, turn, lines, picture, battle], where lines and picture are numbers in the pool.

const $ = (id) => document.getElementById(id);
const PLAY = $("play").querySelector("path").getAttribute("d");
const PAUSE = "M6 4h4v16H6zM14 4h4v16h-4z";
const SPEEDS = [1, 2, 4, 0.5];
const calm = matchMedia("(prefers-reduced-motion: reduce)");

async function unpack() {
  const bytes = Uint8Array.from(atob($("data").textContent), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

const { chapters, figures, pool } = await unpack();
const joined = (numbers) => numbers.map((number) => pool[number]).join("");
const campaign = chapters.find((each) => each.number === 0);
let chapter, reel, at = 0, wanted = "all", speed = 0, timer = null;

function make(name, className, text = "", side = null) {
  const element = Object.assign(document.createElement(name), { className, textContent: text });
  if (side !== null) element.dataset.side = side;
  return element;
}

function card(number) {
  const [kind, side, text, faces, why, photograph] = pool[number];
  const element = make("div", `event ${kind}`, text, side);
  if (faces.length) {
    element.appendChild(make("div", "dice")).append(...faces.map((face) => make("span", "", face)));
  }
  // The diary holds each photograph, so the file has it only once.
  const picture = [...$("account").querySelectorAll("img")].find((each) => each.dataset.photograph === photograph);
  if (picture) element.append(picture.cloneNode());
  if (why) element.append(make("small", "", `Why: ${why}.`));
  return element;
}

// Where each counter is, in the units of the group that holds it.
function counters() {
  const found = new Map();
  for (const piece of $("stage").querySelectorAll("[data-unit], [data-force]")) {
    const own = piece.querySelector(".counter").getCTM();
    const { e, f } = piece.parentNode.getCTM().inverse().multiply(own);
    found.set(piece.dataset.unit ?? piece.dataset.force, { piece, x: e, y: f });
  }
  return found;
}

function draw(picture, glide) {
  const before = glide && !calm.matches ? counters() : new Map();
  if (reel.table === undefined) {
    $("stage").innerHTML = pool[picture];
  } else {
    const table = $("stage").querySelector("#table");
    table.replaceChildren(table.firstChild);
    table.insertAdjacentHTML("beforeend", joined(picture));
  }
  if (!before.size) return;
  for (const [id, { piece, x, y }] of counters()) {
    const was = before.get(id);
    if (was && Math.hypot(was.x - x, was.y - y) > 0.01) {
      const transform = [`translate(${was.x - x}px, ${was.y - y}px)`, "none"];
      piece.animate({ transform }, { duration: 450 / SPEEDS[speed], easing: "ease-in-out" });
    }
  }
}

function show(index) {
  const { frames } = reel, last = frames.length - 1, from = at;
  at = Math.max(0, Math.min(index, last));
  const [, turn, lines, picture, battle] = frames[at];
  draw(picture, Math.abs(at - from) === 1);
  $("scrub").value = at;
  $("when").textContent = `${chapter.title}: ${turn ? `turn ${turn}${chapter.dates?.[turn] ?? ""}` : "setting up"}`;
  const whatIf = $("what-if");
  if (whatIf) whatIf.href = `${whatIf.dataset.game}/${chapter.number || battle}/${battle ? 0 : turn}`;
  $("told").replaceChildren(...lines.map(card));
  const earlier = frames.slice(Math.max(at - 6, 0), at).flatMap((frame) => frame[2]);
  $("earlier").replaceChildren(...earlier.reverse().slice(0, 8).map(card));
  $("told").parentNode.scrollTop = 0;
  $("back").disabled = $("turn-back").disabled = at === 0;
  $("next").disabled = $("turn-next").disabled = at === last;
  if (battle && chapters.some((each) => each.number === battle)) {
    offer(`Watch battle ${battle}`, `#battle-${battle}`);
  } else if (campaign && chapter !== campaign && at === last) {
    offer("Back to the campaign", `#after-${chapter.number}`);
  } else {
    offer("", "");
  }
}

function offer(textContent, href) {
  Object.assign($("onward"), { textContent, href, hidden: !href });
}

function drawTimeline() {
  const { frames } = reel, ticks = [];
  let named = -1;
  frames.forEach(([, turn, , , battle], index) => {
    const share = index / Math.max(frames.length - 1, 1), marks = [];
    if (turn && turn !== frames[index - 1]?.[1] && share - named > 0.045) {
      marks.push(make("span", "", turn));
      named = share;
    }
    const fought = battle && chapters.find((each) => each.number === battle);
    if (fought) marks.push(make("span", "fight", "", fought.winner));
    for (const mark of marks) mark.style.left = `${100 * share}%`;
    ticks.push(...marks);
  });
  $("ticks").replaceChildren(...ticks);
  $("scrub").max = frames.length - 1;
}

// Put on a chapter's reel for the wanted viewer, or the only one there is, at the frame that `find` picks.
function load(next, find) {
  chapter = next;
  const viewer = wanted in chapter.reels ? wanted : Object.keys(chapter.reels)[0];
  reel = chapter.reels[viewer];
  for (const button of $("viewers").children) {
    button.disabled = !(button.dataset.viewer in chapter.reels);
    button.title = button.disabled ? "Secret until it is over" : "";
    button.setAttribute("aria-current", button.dataset.viewer === viewer);
  }
  chapters.forEach((each, index) => $("chapters").children[index].setAttribute("aria-current", each === chapter));
  $("chapters").querySelector("[aria-current=true]").scrollIntoView({ block: "nearest", inline: "center" });
  if (reel.table !== undefined) $("stage").innerHTML = `${pool[reel.table]}</g></svg>`;
  drawTimeline();
  at = Math.max(find(reel.frames), 0);
  show(at);
}

function play(on) {
  clearTimeout(timer);
  timer = null;
  if (on && at < reel.frames.length - 1) {
    const letters = $("told").textContent.length;
    timer = setTimeout(() => {
      show(at + 1);
      play(true);
    }, Math.min(700 + 5 * letters, 2500) / SPEEDS[speed]);
  }
  $("play").querySelector("path").setAttribute("d", timer ? PAUSE : PLAY);
  $("play").setAttribute("aria-pressed", timer !== null);
}

function go(index) {
  play(false);
  show(index);
}

const turnStart = (turn) => reel.frames.findIndex((frame) => frame[1] >= turn);
const actions = {
  back: () => go(at - 1),
  next: () => go(at + 1),
  "turn-back": () => go(turnStart(reel.frames[Math.max(at - 1, 0)][1])),
  "turn-next": () => {
    const index = turnStart(reel.frames[at][1] + 1);
    go(index < 0 ? Infinity : index);
  },
  play: () => {
    if (!timer && at === reel.frames.length - 1) show(0);
    play(!timer);
  },
  speed: () => {
    speed = (speed + 1) % SPEEDS.length;
    $("speed").textContent = `${SPEEDS[speed]}×`;
  },
};
const KEYS = { ArrowLeft: "back", ArrowRight: "next", PageUp: "turn-back", PageDown: "turn-next", " ": "play" };

for (const [id, action] of Object.entries(actions)) $(id).onclick = action;
$("scrub").oninput = () => go(Number($("scrub").value));
for (const button of $("viewers").children) {
  button.onclick = () => {
    const now = reel.frames[at][0];
    wanted = button.dataset.viewer;
    load(chapter, (frames) => frames.findLastIndex((frame) => frame[0] <= now));
  };
}
addEventListener("keydown", (event) => {
  const presses = event.key === " " && event.target.matches("button:focus-visible");
  if ($("player").hidden || !KEYS[event.key] || presses || event.altKey || event.metaKey) return;
  event.preventDefault();
  actions[KEYS[event.key]]();
});

let read = 0;

// The address says what is shown: #diary, #map, #battle-3, or #after-3 for the map after that battle.
function route() {
  const [page, digits] = location.hash.slice(1).split("-"), number = Number(digits);
  const diary = page === "diary";
  if (!$("account").hidden) read = scrollY;
  $("account").hidden = !diary;
  $("player").hidden = diary;
  $("to-diary").setAttribute("aria-current", diary);
  $("to-replay").setAttribute("aria-current", !diary);
  if (reel) play(false);
  if (diary) {
    drawFigures();
    scrollTo(0, read);
  } else if (page === "after" && campaign) {
    load(campaign, (frames) => frames.findLastIndex((frame) => frame[4] === number) + 1);
  } else if (page !== "replay" || !reel) {
    load(chapters.find((each) => each.number === number) ?? chapters[0], () => 0);
  }
}

function drawFigures() {
  for (const figure of document.querySelectorAll("figure[data-figure]")) {
    figure.insertAdjacentHTML("afterbegin", joined(figures[figure.dataset.figure]));
    figure.querySelector("#table")?.removeAttribute("id");
    delete figure.dataset.figure;
  }
}

for (const { number, title, verdict, winner = null } of chapters) {
  const link = make("a", "button", number && campaign ? `${number}. ${title}` : title, winner);
  link.href = number ? `#battle-${number}` : "#map";
  if (verdict) link.append(make("small", "", verdict));
  $("chapters").append(link);
}
$("chapters").hidden = chapters.length === 1;
$("plain").hidden = true;
$("tabs").hidden = false;
addEventListener("hashchange", route);
addEventListener("beforeprint", drawFigures);
route();
