// Between battles: orders on the map, the choice of how to fight, and the roster.
import { button, capital, h } from "../dom.js";
import { typeOrder } from "../menu.js";
import { feed, prose, tag } from "./feed.js";
import { obvious, optionButton, optionList, primary, question } from "./options.js";

const placeName = (war, id) => war.places.find((place) => place.id === id).name;

function forceCard(war, force) {
  const age = force.age ? `, seen ${force.age} turn${force.age > 1 ? "s" : ""} ago` : "";
  const errand = force.order && h("em", capital(force.order));
  return [h("p", h("strong", force.name), " ", tag(force.label), errand), h("small", `${placeName(war, force.place)}${age} · ${force.text}`)];
}

function chosen(play, force) {
  const options = play.options.filter(({ actors }) => actors.includes(force.id));
  return h(
    "section.chosen",
    h("header", h("div.who", forceCard(play.state.war, force)), button("Back", () => play.select([]))),
    h("p.quiet", "Tap any place on the map to march there."),
    h("div.pairs", optionList(play, options, `${force.name} (${force.label}): `)),
  );
}

export function mapPanel(play) {
  const { war, events } = play.state;
  const mine = war.forces.filter((force) => force.mine);
  const force = mine.find(({ id }) => play.selected.includes(id));
  const reports = war.forces.filter((other) => !other.mine);
  const forces = force
    ? chosen(play, force)
    : h("div.list", mine.map((one) => button(forceCard(war, one), () => play.select([one.id]), "option")));
  const news = play.selected === play.presumed && events.some(({ kind }) => kind !== "order");
  return {
    head: question(play),
    body: [
      news ? [feed(events), forces] : [forces, feed(events.filter(({ kind }) => kind !== "order"))],
      reports.length > 0 && [h("h4", "Reports of the enemy"), reports.map((one) => h("article.event.enemy", forceCard(war, one)))],
      h("h4", "How the war stands"),
      h("article.event", prose(war.summary.join("\n"))),
    ],
    actions: [button("Type", () => typeOrder(play)), primary(play, obvious(play))],
  };
}

export function fightPanel(play) {
  const main = obvious(play);
  const way = (option) => (option === main ? primary(play, option) : optionButton(play, option));
  return { body: feed(play.state.events), pad: [question(play), h("div.list.ways", play.options.map(way))] };
}

export function roster({ roster: rows }) {
  const line = (row) => {
    const words = [row.type, row.full > 1 && `${row.strength} of ${row.full}`, ...row.state.filter((word) => word !== "present")];
    const heading = [h("strong", row.name), h("small", words.filter(Boolean).join(" · "))];
    return row.record.length
      ? h("details.member", h("summary", heading), prose(row.record.join("\n")))
      : h("div.member", heading);
  };
  return [...new Set(rows.map((row) => row.force))].map((force) => [
    h("h3", force || "Out of the line"),
    rows.filter((row) => row.force === force).map(line),
  ]);
}
