// The player's army lists, and the form for one: typed in, or read from a spreadsheet.
import { api } from "../api.js";
import { button, capital, captioned, fill, h, toggle } from "../dom.js";
import { fileButton, form, frame, labelled, loaded, numberInput, removeButton, select, sendFile, status, textInput } from "../forms.js";
import { actionSheet } from "../saved.js";

const PATH = "editors/armies";
const back = () => (location.hash = "#/armies");

function listOfLists(root, { armies, rules }) {
  const rulesOf = (army) => rules.find(({ id }) => id === army.rules)?.name;
  const kept = (army) => h("a.tile", { href: `#/armies/list/${encodeURIComponent(army.name)}` }, captioned(army.name, rulesOf(army)));
  frame(root, "Army lists", [
    h("p", "Field your own troops. When you start a battle or a campaign, a list for its rules can take the place of your side's."),
    armies.length > 0 && [h("h2", "Your lists"), h("div.tiles", armies.map(kept))],
    h("h2", "A new list for"),
    h("div.tiles", rules.map(({ id, name }) => h("a.tile", { href: `#/armies/new/${id}` }, captioned(name)))),
    h("p.quiet", "For your own rulebook, give the list when you start its game."),
  ]);
}

function editor(root, signal, book, army) {
  const [lines, total, told] = [h("div.answers"), h("h2"), status()];
  const typeOf = (line) => book.types.find(([id]) => id === line.type);
  function addUp() {
    const sum = (each) => army.roster.reduce((all, line) => all + (line.count ?? 1) * each(line), 0);
    fill(total, `Units: ${sum(() => 1)} · Points: ${sum((line) => typeOf(line)[2])}`);
  }
  function row(line) {
    const [, type] = typeOf(line);
    const text = (label, key, placeholder) => labelled(label, textInput(`${type}: ${label}`, line[key], (value) => (line[key] = value.trim() || undefined), { placeholder }));
    const count = (value) => {
      line.count = value;
      addUp();
    };
    const trait = (word) =>
      toggle(capital(word), line.traits?.includes(word) ?? false, () => {
        line.traits = line.traits?.includes(word) ? line.traits.filter((other) => other !== word) : [...(line.traits ?? []), word];
        draw();
      });
    const remove = () => {
      army.roster.splice(army.roster.indexOf(line), 1);
      draw();
    };
    const many = numberInput(`${type}: How many`, line.count ?? 1, count, { min: 1, max: 200, step: 1, required: true, inputmode: "numeric" });
    return h(
      "div.item",
      h("header", h("strong", type), removeButton(`Remove ${type}`, remove)),
      h("div.entries", labelled("How many", many), text("Name", "name", type), text("Force or squad", "force", "Any"), line.side && text("Side", "side", "Yours")),
      h("div.row", book.traits.map(trait)),
    );
  }
  function add(type) {
    army.roster.push({ type });
    draw();
  }
  function draw() {
    fill(lines, army.roster.map(row), select("Add a unit", [["", "Add a unit…"], ...book.types], "", add));
    addUp();
  }
  const name = textInput("The list's name", army.name, (text) => (army.name = text), { required: true });
  async function read(file) {
    const reply = await sendFile(`${PATH}/read`, file, { rules: book.id });
    if (told.failed(reply)) return;
    army.roster.push(...reply.roster);
    name.value = army.name ||= file.name.replace(/\.\w+$/, "");
    draw();
    told.say([`The units in ${file.name} are added. Save keeps them.`, ...reply.notes].join(" "));
  }
  async function save() {
    if (army.roster.length === 0) return !told.failed({ refusal: "The list has no units. Add one, then save." });
    const roster = army.roster.map((line) => ({ ...line, name: line.name ?? typeOf(line)[1] }));
    const reply = await api(`${PATH}/lists`, { ...army, roster, rules: book.id });
    if (told.failed(reply)) return false;
    army.was = reply.name;
    told.say(`Saved. Choose it under Your army when you start a game of ${book.name}.`);
    return true;
  }
  function deleteList() {
    const act = () => api(`${PATH}/lists/${encodeURIComponent(army.was)}/delete`, {});
    actionSheet(`Delete ${army.was}?`, h("p", `Games in progress keep their troops. The file stays in the games folder, as armies/${army.was}.old.`), "Delete", act, back);
  }
  draw();
  const body = [labelled("The list's name", name), total, lines, fileButton("Read a spreadsheet", ".csv,.tsv,.xlsx,.toml", read), army.was && button("Delete this list", deleteList)];
  form(root, signal, { title: book.name, body, told, save, snapshot: () => [army.name, army.roster], back });
}

export async function screen(root, signal, which, key) {
  const all = await loaded(root, signal, PATH);
  const army = all && (which === "list" ? await loaded(root, signal, `${PATH}/lists/${key}`) : { rules: key, roster: [] });
  if (!army) return;
  const book = all.rules.find(({ id }) => id === army.rules);
  const name = which === "list" ? decodeURIComponent(key) : "";
  if (book) editor(root, signal, book, { roster: army.roster, name, was: name });
  else listOfLists(root, all);
}
