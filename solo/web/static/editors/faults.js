// The faults that `solo check` would find, each leading to the thing that has it.
import { button, capital, h } from "../js/dom.js";
import { closeSheet, openSheet } from "../js/sheet.js";
import { offlineSheet } from "./offline.js";

/** "sides[1].units[2].type: …" as the things along that key, and words that name them. */
function read(file, fault) {
  const [, key = "", message = fault] = fault.match(/^([\w.[\]]+): (.*)$/s) ?? [];
  const steps = key.match(/\w+/g) ?? [];
  const things = [];
  let [thing, words] = [file, []];
  for (const step of steps) {
    const listed = Array.isArray(thing);
    thing = thing?.[listed ? step - 1 : step];
    if (listed && thing?.constructor === Object) things.push(thing);
    if (listed && thing?.name) words = [...words.slice(0, -1), thing.name];
    else words = listed ? [...words.slice(0, -1), `${words.at(-1)} ${step}`] : [...words, step.replaceAll("_", " ")];
  }
  const plain = message
    .replace(/^List should have at least (\d+) items? after validation, not \d+/, (_, least) => `Add at least ${{ 1: "one", 2: "two" }[least] ?? least}`)
    .replace(/Give one supplies = .*/, "Make one place its supply source.")
    .replace(/Set 'turns', or a side's 'goals'/, "Set the turns, or give a side a goal");
  return { steps, things, where: capital(words.join(", ")), message: capital(plain) };
}

function faultSheet(bench) {
  const lines = bench.faults.map((fault) => {
    const { steps, things, where, message } = read(bench.file, fault);
    function visit() {
      closeSheet();
      const side = steps[0] === "sides" && steps[1] ? steps[1] - 1 : bench.side;
      bench.choose({ side, brush: null, selected: null, ...bench.editor.locate(steps, things) });
    }
    return button([h("strong", where), h("span", message)], visit, "option");
  });
  openSheet("Still to put right", h("div.list", lines));
}

export const warningLines = ({ warnings }) => warnings.map((warning) => h("p.refusal", warning));

export function faultButton(bench) {
  const [count, doubts] = [bench.faults.length, bench.warnings.length];
  return [
    count ? button(`${count} to put right`, () => faultSheet(bench), "faults") : !doubts && h("p.sound", "Ready to play"),
    doubts > 0 && button(`${doubts} ${doubts > 1 ? "warnings" : "warning"}`, () => openSheet("Warnings", warningLines(bench)), "faults.doubts"),
  ];
}

/** True if the draft has no fault. Otherwise they are shown, or if they cannot be had, a way to try `again`. */
export async function isSound(bench, again) {
  if (!(await bench.checked())) return offlineSheet(() => again(bench));
  if (bench.faults.length) faultSheet(bench);
  return !bench.faults.length;
}
