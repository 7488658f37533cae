// The Calendar tab: the dates, and the events that are fixed to a turn or a condition.
import { button, h } from "../../js/dom.js";
import { briefingField, countField, dateField, discard, freshName, hint, inspector, labelled, listField, nameField, put, row, sidesOf, wordsField } from "../fields.js";
import { switchField, whenField, whenWords } from "./when.js";

function remove(file, event) {
  discard(file.events, event);
  put(file, "events", file.events);
}

function card(bench, event) {
  const { file, palette } = bench;
  const roads = [...new Set([...palette.roads, ...Object.keys(file.road_kinds ?? {})])];
  const sides = [[null, "Both sides"], ...sidesOf(file), ["either", "One, by lot"], ["behind", "Whoever is behind"]];
  const switches = (keys) => h("div.row", Object.entries(keys).map(([key, words]) => switchField(bench, words, event, key)));
  return inspector(
    bench,
    nameField(bench, event),
    () => remove(file, event),
    briefingField(bench, event, "Text", "text"),
    whenField(bench, "Happens", event, "when"),
    wordsField(bench, "Slows", event, "slows", roads),
    labelled("Weather", switches({ blinds: "Blinds patrols", grounds_aircraft: "Grounds aircraft" })),
    countField(bench, "Turns that the weather lasts", event, "lasts", { min: 1, max: 200, placeholder: 1 }),
    listField(bench, "The rest affects", sides, event.side, (side) => put(event, "side", side)),
    row(
      countField(bench, "Replacements drawn", event, "replacements", { placeholder: 0 }),
      countField(bench, "Fuel lost", event, "drains", { placeholder: 0 }),
    ),
    switches({ delays: "Delays a force", reveals: "Reveals the enemy" }),
  );
}

export const calendarTab = {
  name: "Calendar",
  icon: "calendar",
  panel(bench) {
    const { file, selected } = bench;
    if (selected?.when) return card(bench, selected);
    const events = file.events ?? [];
    const line = (event) => button([event.name, h("small", whenWords(event.when))], () => bench.choose({ selected: event }), "option");
    const add = () => (file.events = [...events, (bench.selected = { name: freshName("Event", events), when: { turn: 2 } })]);
    return [
      row(dateField(bench, "First day", file, "starts"), countField(bench, "Days a turn", file, "days_a_turn", { min: 1, max: 31, placeholder: 1 })),
      h("h4", "Fixed events"),
      h("div.palette.wide", events.filter(({ when }) => when).map(line)),
      button("Add an event", () => bench.edit(add)),
      hint("A force's arrival and withdrawal are under Forces, and those of replacements under Sides."),
    ];
  },
};
