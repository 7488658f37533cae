// The Places tab. Roads, forces and goals name their places, so they follow a rename or a removal.
import { h, toggle } from "../../js/dom.js";
import { countField, discard, freshName, hint, inspector, labelled, nameField, put, row, sideField } from "../fields.js";
import { clamp, closest, gap, ring, tidy, trail } from "../marks.js";
import { countryField } from "./countries.js";
import { whens } from "./when.js";

const across = ({ draft }) => draft.state.sheet[2] - draft.state.sheet[0];
export const placeNamed = ({ file }, name) => file.places.find((place) => place.name === name);
export const placeAt = (bench, point) => closest(bench.file.places, ({ at }) => gap(at, point), Math.max(bench.easel.finger, across(bench) * 0.025));
export const ringAround = (bench, at) => ring(at, across(bench) * 0.038);

function spotAt(bench, point) {
  const { sheet } = bench.draft.state;
  const margin = across(bench) * 0.02;
  const places = Math.max(Math.ceil(2.3 - Math.log10(across(bench))), 0);
  return point.map((value, axis) => tidy(clamp(value, sheet[axis] + margin, sheet[axis + 2] - margin), places));
}

function rename({ file }, place, name) {
  const renamed = (other) => (other === place.name ? name : other);
  for (const road of file.roads) road.through = road.through.map(renamed);
  for (const side of file.sides) {
    put(side, "goals", side.goals?.map(renamed));
    for (const force of side.forces) force.at = renamed(force.at);
  }
  for (const [thing, key] of whens(file)) put(thing[key], "falls", renamed(thing[key].falls));
  place.name = name;
}

function remove({ file }, place) {
  discard(file.places, place);
  file.roads = file.roads.filter(({ through }) => !through.includes(place.name));
  for (const side of file.sides) {
    put(side, "goals", side.goals?.filter((goal) => goal !== place.name));
    side.forces = side.forces.filter(({ at }) => at !== place.name);
  }
}

function card(bench, place) {
  const { file } = bench;
  function goal(side) {
    const goals = () => side.goals ?? [];
    const flip = () => put(side, "goals", goals().includes(place.name) ? goals().filter((name) => name !== place.name) : [...goals(), place.name]);
    return toggle(side.name, goals().includes(place.name), () => bench.edit(flip));
  }
  return inspector(
    bench,
    nameField(bench, place, { among: file.places, set: (name) => rename(bench, place, name) }),
    () => remove(bench, place),
    sideField(bench, "Supply source for", place, "supplies"),
    sideField(bench, "Held by", place, "held_by"),
    labelled("A goal for", h("div.segments", file.sides.map(goal))),
    row(
      countField(bench, "Value", place, "value", { placeholder: 1 }),
      countryField(bench, place),
    ),
    place.table && hint("This place has a table of its own, which is kept."),
  );
}

export const placesTab = {
  name: "Places",
  icon: "place",
  panel: (bench) => [
    bench.selected && card(bench, bench.selected),
    hint("Tap the map to add a place. Drag one to move it, or tap it for its name and worth. Each side needs a supply source."),
  ],
  tap(bench, point) {
    const { places } = bench.file;
    const selected = placeAt(bench, point);
    if (selected) bench.choose({ selected });
    else bench.edit(() => places.push((bench.selected = { name: freshName("Place", places), at: spotAt(bench, point) })));
  },
  grab(bench, start) {
    const place = placeAt(bench, start);
    if (!place) return null;
    const ends = bench.file.roads.filter(({ through }) => through.includes(place.name)).flatMap(({ through }) => through);
    const neighbours = bench.file.places.filter((other) => other !== place && ends.includes(other.name));
    return {
      move(point) {
        const at = spotAt(bench, point);
        bench.easel.preview([neighbours.map((other) => trail([other.at, at])), ringAround(bench, at)]);
      },
      drop: (point) => bench.edit(() => (place.at = spotAt(bench, point))),
    };
  },
  marks: (bench) => bench.selected && ringAround(bench, bench.selected.at),
};
