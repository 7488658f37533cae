// The leaders' traits that a campaign defines for itself.
import { button, capital, h } from "../../js/dom.js";
import { countField, freshName, nameField, put, row } from "../fields.js";
import { switchField } from "./when.js";

const leaders = ({ sides }) => sides.flatMap(({ forces }) => forces.map(({ leader }) => leader).filter(Boolean));
const everyTrait = ({ file, palette }) => Object.keys({ ...palette.leaders, ...file.traits }).map((name) => ({ name }));

/** The usual traits and the file's own, for a list. */
export function traitChoices({ file, palette }) {
  const own = Object.fromEntries(Object.keys(file.traits ?? {}).map((name) => [name, "this campaign's own"]));
  return Object.entries({ ...palette.leaders, ...own }).map(([name, effect]) => [name, `${capital(name)}: ${effect}`]);
}

/** Its leaders follow. With no new name it is removed. */
function rename(file, trait, name) {
  const entries = Object.entries(file.traits);
  const [old] = entries.find(([, other]) => other === trait);
  const kept = entries.map(([key, other]) => [key === old ? name : key, other]).filter(([key]) => key);
  put(file, "traits", kept.length ? Object.fromEntries(kept) : null);
  for (const leader of leaders(file)) if (leader.trait === old) put(leader, "trait", name);
}

function card(bench, name, trait) {
  const among = everyTrait(bench).filter((other) => other.name !== name);
  const amount = (label, key, most) => countField(bench, label, trait, key, { min: -most, max: most, placeholder: 0 });
  return h(
    "div.when",
    row(
      nameField(bench, { name }, { label: "Trait", among, set: (to) => rename(bench.file, trait, to.toLowerCase()) }),
      button("Remove", () => bench.edit(() => rename(bench.file, trait, null))),
    ),
    row(amount("Command in attack", "attack", 1), amount("In defence", "defence", 1), amount("Casualty rolls", "casualties", 3)),
    h("div.row", switchField(bench, "Watchful", trait, "watchful"), switchField(bench, "Tireless", trait, "tireless")),
  );
}

export function traitsField(bench) {
  const { file } = bench;
  const add = () => (file.traits = { ...file.traits, [freshName("gifted", everyTrait(bench))]: {} });
  return [
    h("h4", "Leaders' traits of your own"),
    Object.entries(file.traits ?? {}).map(([name, trait]) => card(bench, name, trait)),
    button("Add a trait", () => bench.edit(add)),
  ];
}
