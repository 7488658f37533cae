// The Units tab: both armies, on the table and off it, with each unit's state.
import { button, h } from "../../js/dom.js";
import { brushButton, choiceField, countField, discard, hint, inspector, nameField, numberField, put, row, wordsField } from "../fields.js";
import { sidePicker } from "../sides.js";
import { outsideList } from "./size.js";
import { carry, ringAt, sameSpot, spotAt, spotInWords, thingAt } from "./spots.js";
import { facingField } from "./terrain.js";

const everyone = (bench) => bench.file.sides.flatMap(({ units }) => units);
const sideOf = (bench, unit) => bench.file.sides.findIndex(({ units }) => units.includes(unit));
const typeOf = (bench, unit) => bench.palette.units.find(({ id }) => id === unit.type) ?? { name: unit.type, strength: 1 };
const isStandable = (bench, unit) => unit && !unit.at && !typeOf(bench, unit).support;

/** A hex holds one unit, and one of its side that joins units, as an officer does. */
function isFree(bench, spot, unit, side = sideOf(bench, unit)) {
  const there = everyone(bench).filter((other) => other !== unit && other.at && sameSpot(other.at, spot));
  return !bench.palette.hexes || there.every((other) => sideOf(bench, other) === side && typeOf(bench, other).joins !== typeOf(bench, unit).joins);
}

function unitAt(bench, point) {
  const [side, index] = bench.easel.touched("unit")?.split("-") ?? [];
  // With a unit in hand, a tap close beside another one puts it there.
  const inHand = bench.brush || isStandable(bench, bench.selected);
  return bench.file.sides[side]?.units[index] ?? (!inHand || bench.palette.hexes ? thingAt(bench, everyone(bench), point) : null);
}

/** Stand the first of an entry's units on the table. The rest wait, under the names they had. */
function standFirst(bench, entry, at) {
  const { units } = bench.file.sides[sideOf(bench, entry)];
  const { count = 1, ...unit } = entry;
  const each = Array.from({ length: count }, (_, n) => ({ ...structuredClone(unit), ...(unit.name && count > 1 && { name: `${unit.name} ${n + 1}` }) }));
  delete each[0].arrives;
  each[0].at = at;
  units.splice(units.indexOf(entry), 1, ...each);
  // The next one to deploy comes to hand, so that an army is stood out with one tap each.
  bench.selected = units.find((next) => isStandable(bench, next) && !next.arrives);
}

function card(bench, unit) {
  const { palette } = bench;
  const type = typeOf(bench, unit);
  const setStrength = (strength) => put(unit, "strength", strength < type.strength ? strength : null);
  const strengths = Array.from({ length: type.strength }, (_, n) => [n + 1, `${n + 1}`]);
  const off = [
    countField(bench, "How many", unit, "count", { min: 1, max: 200, placeholder: 1 }),
    !type.support && countField(bench, "Arrives on turn", unit, "arrives", { placeholder: "At the start" }),
  ];
  return inspector(
    bench,
    nameField(bench, unit, { label: unit.at ? `${type.name}: ${spotInWords(bench, unit.at)}` : type.name, placeholder: "Name" }),
    () => discard(bench.file.sides[sideOf(bench, unit)].units, unit),
    !unit.at && !type.support && hint("Tap the table to stand it there."),
    !unit.at && row(off),
    type.strength > 4 && numberField(bench, `Strength, of ${type.strength}`, unit.strength ?? type.strength, setStrength, { min: 1, max: type.strength }),
    type.strength > 1 && type.strength <= 4 && choiceField(bench, "Strength", strengths, unit.strength ?? type.strength, setStrength),
    wordsField(bench, "State", unit, "state", palette.states),
    wordsField(bench, "Traits", unit, "traits", palette.traits),
    row(unit.at && facingField(bench, unit, "The enemy"), nameField(bench, unit, { label: "Squad or group", key: "group", placeholder: "None" })),
    unit.at && button("Take it off, to deploy or arrive later", () => bench.edit(() => delete unit.at)),
  );
}

function offTable(bench, units) {
  const note = (unit) => (typeOf(bench, unit).support ? "Support" : unit.arrives ? `Arrives on turn ${unit.arrives}` : "Deploys");
  const line = (unit) =>
    button(
      [`${unit.count > 1 ? `${unit.count} × ` : ""}${unit.name ?? typeOf(bench, unit).name}`, h("small", note(unit))],
      () => bench.choose({ selected: unit, brush: null }),
      "option",
    );
  const waiting = units.filter(({ at }) => !at);
  return waiting.length > 0 && [h("h4", "Off the table"), h("div.palette.wide", waiting.map(line)), h("h4", "Add a unit")];
}

export const unitsTab = {
  name: "Units",
  icon: "units",
  panel(bench) {
    const { palette, side, selected, brush } = bench;
    const { units } = bench.file.sides[side];
    const support = (type) => button([type.name, h("small", "Off the table")], () => bench.edit(() => units.push((bench.selected = { type: type.id }))), "option");
    const offer = (type) => (type.support ? support(type) : brushButton(bench, { key: type.id }, type.faces[side], type.name));
    return [
      selected && card(bench, selected),
      sidePicker(bench),
      !selected && hint(brush ? "Tap the table once for each unit." : "Choose a type to place. Drag a unit to move it, or tap it for its state."),
      outsideList(bench),
      offTable(bench, units),
      h("div.palette.wide", palette.units.map(offer)),
      !units.length && button("Give this side a standard force, to deploy", () => bench.edit(() => units.push(...structuredClone(palette.muster)))),
    ];
  },
  tap(bench, point) {
    const { brush, selected } = bench;
    const [unit, at] = [unitAt(bench, point), spotAt(bench, point)];
    const inHand = brush ? { type: brush.key } : isStandable(bench, selected) && selected;
    const joining = inHand && bench.palette.hexes && isFree(bench, at, inHand, brush ? bench.side : sideOf(bench, inHand));
    if (unit && !joining) bench.choose({ selected: unit, side: sideOf(bench, unit), brush: null });
    else if (brush) bench.edit(() => bench.file.sides[bench.side].units.push({ type: brush.key, at }));
    else if (isStandable(bench, selected)) bench.edit(() => standFirst(bench, selected, at));
    else bench.choose({ selected: null });
  },
  grab(bench, point) {
    const unit = unitAt(bench, point);
    return unit?.at && carry(bench, unit, (spot) => isFree(bench, spot, unit));
  },
  marks: (bench) => bench.selected?.at && ringAt(bench, bench.selected.at),
};
