// When something on the calendar happens: a turn, a date or a condition.
import { h, toggle } from "../../js/dom.js";
import { countField, dateField, listField, put, row, sidesOf } from "../fields.js";

export const switchField = (bench, label, thing, key) =>
  toggle(label, Boolean(thing[key]), () => bench.edit(() => put(thing, key, thing[key] ? null : true)));

/** Every `when` of a file, each as the thing that has it and its key there. */
export function whens({ sides, events = [] }) {
  const troops = sides.flatMap(({ forces = [], replacements = [] }) => [...forces, ...replacements]);
  const keyed = [...troops.flatMap((thing) => [[thing, "arrives"], [thing, "withdrawn"]]), ...events.map((event) => [event, "when"])];
  return keyed.filter(([thing, key]) => thing[key]);
}

/** The kinds of condition that this file can have, each with its words and a first value. */
function conditions({ starts, places, sides }) {
  return [
    ["turn", "On a turn", 2],
    ["date", "On a date", starts],
    ["falls", "When a place falls", places[0]?.name],
    ["cut_off", "When a force is cut off", sides[0].id],
    ["battles", "After some battles", 1],
  ];
}

export function whenWords(when) {
  const words = { turn: `turn ${when.turn}`, date: when.date, falls: `${when.falls} falls`, cut_off: `${when.cut_off} cut off`, battles: `after battle ${when.battles}` };
  return Object.keys(words).filter((key) => when[key]).map((key) => words[key]).join(", ");
}

function details(bench, label, when) {
  const { file } = bench;
  const choice = (words, choices, key) => listField(bench, words, choices, when[key], (value) => put(when, key, value));
  return [
    "turn" in when && countField(bench, `${label}: turn`, when, "turn", { min: 1, max: 200 }),
    "date" in when && dateField(bench, `${label}: date`, when, "date", true),
    "falls" in when && [
      choice(`${label}: place`, file.places.map(({ name }) => [name, name]), "falls"),
      choice("Falls to", [[null, "Either side"], ...sidesOf(file)], "to"),
    ],
    "cut_off" in when && choice(`${label}: side`, sidesOf(file), "cut_off"),
    "battles" in when && countField(bench, `${label}: battles`, when, "battles", { min: 1, max: 200 }),
  ];
}

/** `none` are the words for having no such key. Without them it is needed. */
export function whenField(bench, label, thing, key, none) {
  const when = thing[key];
  const kinds = conditions(bench.file).filter(([kind, , first]) => first || when?.[kind]);
  const choices = [...(none ? [[null, none]] : []), ...kinds.map(([kind, words]) => [kind, words])];
  function set(chosen) {
    const first = kinds.find(([kind]) => kind === chosen)?.[2];
    put(thing, key, chosen && { [chosen]: first, ...(when?.known && { known: true }) });
  }
  const picker = listField(bench, label, choices, kinds.findLast(([kind]) => when?.[kind])?.[0], set);
  if (!when) return picker;
  const later = !(when.turn || when.date) || when.delay;
  return h(
    "div.when",
    picker,
    row(details(bench, label, when)),
    row(later && countField(bench, "Turns of delay", when, "delay", { placeholder: 0 }), switchField(bench, "Both sides know", when, "known")),
  );
}

export const stayFields = (bench, thing) => [
  whenField(bench, "Arrives", thing, "arrives", "At the start"),
  whenField(bench, "Withdrawn", thing, "withdrawn", "Never"),
];
