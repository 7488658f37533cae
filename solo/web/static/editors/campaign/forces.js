// The Forces tab: where each force starts, who leads it and what is in it.
import { button, capital, h, toggle } from "../../js/dom.js";
import { countField, discard, freshName, hint, inspector, listField, nameField, put, row } from "../fields.js";
import { trail } from "../marks.js";
import { sidePicker } from "../sides.js";
import { placeAt, placeNamed, ringAround } from "./places.js";
import { traitChoices } from "./traits.js";
import { troopsField } from "./troops.js";
import { stayFields, switchField, whenWords } from "./when.js";

const sideOf = (bench, force) => bench.file.sides.findIndex(({ forces }) => forces.includes(force));

function touchedForce(bench) {
  const [side, index] = bench.easel.touched("force")?.split("-") ?? [];
  return bench.file.sides[side]?.forces[index];
}

function raise(bench, place) {
  const { name, forces } = bench.file.sides[bench.side];
  const force = { name: freshName(`${name} Force`, forces), at: place.name, units: structuredClone(bench.palette.muster) };
  bench.edit(() => forces.push((bench.selected = force)));
}

function card(bench, force) {
  const { forces } = bench.file.sides[sideOf(bench, force)];
  const traits = traitChoices(bench);
  const setLeader = (name) => put(force, "leader", name ? { ...force.leader, name } : null);
  const setTrait = (trait) => put((force.leader ??= { name: "The commander" }), "trait", trait);
  const personalities = bench.palette.personalities.map((name) => [name, capital(name)]);
  const setPersonality = (name) => put((force.leader ??= { name: "The commander" }), "personality", name);
  const places = bench.file.places.map(({ name }) => [name, name]);
  return inspector(
    bench,
    nameField(bench, force, { among: forces }),
    () => discard(forces, force),
    troopsField(bench, "Units", force, "units"),
    row(
      nameField(bench, { ...force.leader }, { label: "Leader", placeholder: "None", set: setLeader }),
      listField(bench, "Leader's trait", [[null, "None"], ...traits], force.leader?.trait, setTrait),
    ),
    listField(bench, "Personality, as the enemy", [[null, "Drawn in secret"], ...personalities], force.leader?.personality, setPersonality),
    row(
      listField(bench, "Starts at", places, force.at, (name) => (force.at = name)),
      toggle("Dug in", Boolean(force.dug_in), () => bench.edit(() => put(force, "dug_in", force.dug_in ? null : true))),
    ),
    row(countField(bench, "Fuel, in roads", force, "fuel", { min: 1, placeholder: "Needs none" }), switchField(bench, "Motorised", force, "motorised")),
    stayFields(bench, force),
  );
}

export const forcesTab = {
  name: "Forces",
  icon: "units",
  panel(bench) {
    const { selected, side } = bench;
    const line = (force) => button([force.name, h("small", `At ${force.at}${force.arrives ? `: ${whenWords(force.arrives)}` : ""}`)], () => bench.choose({ selected: force }), "option");
    return [
      sidePicker(bench),
      selected && card(bench, selected),
      hint("Tap a place to raise a force there. Drag a force to another place, or tap it for its units."),
      h("div.palette.wide", bench.file.sides[side].forces.filter((force) => force !== selected).map(line)),
    ];
  },
  tap(bench, point) {
    const [force, place] = [touchedForce(bench), placeAt(bench, point)];
    if (force) bench.choose({ selected: force, side: sideOf(bench, force) });
    else if (place) raise(bench, place);
    else bench.choose({ selected: null });
  },
  grab(bench, start) {
    const force = touchedForce(bench);
    return (
      force && {
        move(point) {
          const place = placeAt(bench, point);
          bench.easel.preview([trail([start, place?.at ?? point]), place && ringAround(bench, place.at)], place?.name);
        },
        drop: (point) => bench.edit(() => (force.at = placeAt(bench, point)?.name ?? force.at)),
      }
    );
  },
  marks(bench) {
    const place = bench.selected && placeNamed(bench, bench.selected.at);
    return place && ringAround(bench, place.at);
  },
};
