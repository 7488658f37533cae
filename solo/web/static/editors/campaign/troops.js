// A list of units, for a force or for a side's replacements.
import { button, h, toggle } from "../../js/dom.js";
import { discard, labelled, listField, put } from "../fields.js";
import { stayFields } from "./when.js";

const countOf = (entry) => entry.names?.length || (entry.count ?? 1);

export function troopsField(bench, label, owner, key) {
  const types = bench.palette.units.map(({ id, name }) => [id, name]);
  const entries = owner[key] ?? [];
  function resize(entry, by) {
    const count = Math.min(countOf(entry) + by, 200);
    if (!count) discard(entries, entry);
    else if (!entry.names?.length) put(entry, "count", count > 1 ? count : null);
    else if (by < 0) entry.names.pop();
    else add(entry.type);
  }
  function add(type) {
    const plain = entries.find((entry) => entry.type === type && !entry.name && !entry.names && !entry.traits && !entry.arrives && !entry.withdrawn);
    if (plain) resize(plain, 1);
    else owner[key] = [...entries, { type }];
  }
  function line(entry) {
    const type = types.find(([id]) => id === entry.type)?.[1] ?? entry.type;
    const note = [entry.names?.join(", ") ?? entry.name, entry.group, entry.traits?.join(", ")].filter(Boolean).join(" · ");
    const step = (sign, words, by) => button(sign, () => bench.edit(() => resize(entry, by)), "", { "aria-label": `${words} ${type}` });
    const [isGreen, others] = [Boolean(entry.traits?.includes("green")), (entry.traits ?? []).filter((trait) => trait !== "green")];
    const green = toggle("Green", isGreen, () => bench.edit(() => put(entry, "traits", isGreen ? others : [...others, "green"])));
    const troop = h("div.troop", h("span", type, h("small", note)), green, step("−", "One fewer", -1), h("b", `${countOf(entry)}`), step("+", "One more", 1));
    return key === "replacements" ? h("div.when", troop, stayFields(bench, entry)) : troop;
  }
  return [
    entries.length > 0 && labelled(label, h("div.list", entries.map(line))),
    listField(bench, `Add to the ${label.toLowerCase()}`, [[null, "Choose a type"], ...types], null, add),
  ];
}
