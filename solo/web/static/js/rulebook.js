// Bringing your own rulebook: a few questions make one, and an army list may come with it.
import { api } from "./api.js";
import { button, capital, captioned, fill, h, segments } from "./dom.js";
import { encoded } from "./forms.js";
import { startSheet } from "./starting.js";

const PATH = "editors/rulebooks";
const LARGEST = 1000000;
const WAYS = [
  ["bag", "A token from a bag"],
  ["sides", "Side by side"],
  ["alternating", "Unit by unit"],
  ["points", "Command points"],
  ["table", "I will say"],
];
const MARKERS = [
  ["pins", "Pins that add up"],
  ["pinned", "Pinned: no move"],
  ["suppressed", "No move or fire"],
  ["none", "Only losses"],
];

function questions(answers) {
  const box = h("div");
  const lengths = (inches) => inches.map((n) => [n, answers.unit === "cm" ? `${n * 2.5} cm` : `${n}"`]);
  const question = (heading, key, choices) => [
    h("h3", heading),
    segments(choices, answers[key], (value) => {
      answers[key] = value;
      draw();
    }),
  ];
  const draw = () =>
    fill(
      box,
      question("Who acts next?", "activation", WAYS),
      question("What do you measure in?", "unit", [["in", "Inches"], ["cm", "Centimetres"]]),
      question("How far does infantry move?", "move", lengths([4, 6, 8, 12])),
      question("How far does a rifle reach?", "range", lengths([12, 18, 24, 36])),
      question("What does fire leave on a unit?", "marker", MARKERS),
    );
  draw();
  const oninput = ({ target }) => (answers.name = target.value);
  const name = h("input", { "aria-label": "The rulebook's name", placeholder: "My rulebook", maxlength: 80, oninput });
  return h("div.answers", h("h3", "What is it called?"), name, box);
}

/** The upload, and under it the role that each of its types was taken for. */
function armyList(book) {
  const found = h("div.answers");
  function role([type, guess], roles) {
    const correct = ({ target }) => (book.army.roles[type] = target.value);
    const options = roles.map((value) => h("option", { value, selected: value === guess }, capital(value.replace("-", " "))));
    return h("label", h("span", type), h("select", { onchange: correct }, !guess && h("option", { value: "" }, "What is it?"), options));
  }
  async function onchange({ target }) {
    const [file] = target.files;
    book.army = null;
    if (!file) return fill(found);
    if (file.size > LARGEST) return fill(found, h("p.refusal", "That file is too large for an army list. Choose another."));
    book.army = { name: file.name, content: await encoded(file), roles: {} };
    const { types = [], roles, fault, refusal } = await api(`${PATH}/army`, book);
    return fill(found, (fault || refusal) && h("p.refusal", fault || refusal), types.map((type) => role(type, roles)));
  }
  const input = h("input", { type: "file", accept: ".csv,.tsv,.xlsx,.toml", "aria-label": "Army list", onchange });
  return h("div.answers", h("h3", "Your army list, if you have one"), input, found);
}

function setUp(all, kept) {
  const book = { kept: kept?.id ?? "", answers: { name: "", activation: "bag", unit: "in", move: 6, range: 24, marker: "pins" }, army: null };
  const games = [["random", "One battle"], ["random_campaign", "A campaign on a new map"], ...all.campaign.map(({ id, name }) => [id, name])];
  const onchange = ({ target }) => (book.play = target.value);
  const play = h("select", { "aria-label": "What to play", onchange }, games.map(([value, name]) => h("option", { value }, name)));
  // Made once, so that a choice below does not empty them.
  const rows = [!kept && questions(book.answers), armyList(book), h("div.answers", h("h3", "Play"), play)];
  const sides = (choice) => [rows, choice("Your side", "side", [[0, "The first"], [1, "The second"]])];
  startSheet(kept?.name ?? "Your own rulebook", all.levels, {}, sides, (wanted) => api(`${PATH}/games`, { ...wanted, ...book }));
}

export const rulebookTiles = (all) => [
  ...all.rulebooks.map((kept) => button(captioned(kept.name, kept.id), () => setUp(all, kept), "tile")),
  button(captioned("A new rulebook", "Any WWII rules, in six questions"), () => setUp(all, null), "tile"),
];
