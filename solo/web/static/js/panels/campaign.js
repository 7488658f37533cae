// Between battles: orders on the map, and the choice of how to fight.
import { ask, typeOrder } from "../asking.js";
import { button, capital, h } from "../dom.js";
import { feed, prose, tag } from "./feed.js";
import { obvious, optionButton, primary, question, shortLabel } from "./options.js";
import { unread } from "./outcome.js";
import { openSplit } from "./roster.js";

// Orders whose names do not say what they are good for.
const EXPLAINED = ["attack", "dig", "rest", "scout", "hold"];

const placeName = (war, id) => war.places.find((place) => place.id === id).name;

function forceCard(war, force) {
  const age = force.age ? `, seen ${force.age} turn${force.age > 1 ? "s" : ""} ago` : "";
  const errand = force.order && h("em", capital(force.order));
  return [h("p", h("strong", force.name), " ", tag(force.label), errand), h("small", `${placeName(war, force.place)}${age} · ${force.text}`)];
}

const report = (war, force) => h("article.event.enemy", forceCard(war, force));
const back = (play) => button("Back", () => play.select([]));

function chosenForce(play, force) {
  const { war, prompt } = play.state;
  const verbOf = ({ say }) => say.split(" ")[0];
  // Marches come last, since a tap on the map gives those too.
  const options = play.options.filter(({ actors }) => actors.includes(force.id)).sort((a, b) => Boolean(a.aim) - Boolean(b.aim));
  function order(option) {
    const label = shortLabel(option, `${force.name} (${force.label}): `);
    const help = EXPLAINED.includes(verbOf(option)) && prompt.verbs[verbOf(option)].split(": ").at(-1).replace(`${label}, `, "");
    return optionButton(play, option, label, help);
  }
  const buttons = options.map(order);
  const split = options.findLastIndex((option) => verbOf(option) === "split");
  if (split >= 0) buttons.splice(split + 1, 0, button("Choose units to detach", () => openSplit(play, force), "option"));
  return h(
    "section.chosen",
    h("header", h("div.who", forceCard(war, force)), back(play)),
    h("div.pairs", h("div.list", buttons)),
  );
}

function chosenPlace(play, { id, name, holder, value, notes }) {
  const { war, sides } = play.state;
  const facts = [holder === null ? "Held by nobody" : `Held by the ${sides[holder]} side`, `worth ${value}`, ...notes];
  return h(
    "section.chosen",
    h("header", h("div.who", h("h3", name), h("small", facts.join(" · "))), back(play)),
    war.forces.filter((force) => force.place === id && !force.mine).map((force) => report(war, force)),
  );
}

export function mapPanel(play) {
  const { war } = play.state;
  const events = unread(play).filter(({ kind }) => kind !== "order");
  const mine = war.forces.filter((force) => force.mine);
  const [force, place] = [mine, war.places].map((all) => all.find(({ id }) => play.selected.includes(id)));
  const reports = war.forces.filter((other) => !other.mine);
  const forces = force
    ? chosenForce(play, force)
    : [place && chosenPlace(play, place), h("div.list", mine.map((one) => button(forceCard(war, one), () => play.select([one.id]), "option")))];
  return {
    head: [question(play), h("p.status", force ? "Tap any place on the map to march there." : "Tap a force to give it an order.")],
    body: [
      play.selected === play.presumed ? [feed(events), forces] : [forces, feed(events)],
      reports.length > 0 && [h("h4", "Reports of the enemy"), reports.map((one) => report(war, one))],
      button("Dossier on the enemy", () => ask(play, "dossier", "Dossier"), "option"),
      h("h4", "How the war stands"),
      h("article.event", prose(war.summary.join("\n"))),
    ],
    actions: [button("Type", () => typeOrder(play)), primary(play, obvious(play))],
  };
}

export function fightPanel(play) {
  const main = obvious(play);
  const way = (option) => (option === main ? primary(play, option) : optionButton(play, option));
  return { body: feed(unread(play)), pad: [question(play), h("div.list.ways", play.options.map(way))] };
}
