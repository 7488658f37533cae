// A campaign's units: their service records, and choosing some to detach.
import { button, captioned, h } from "../dom.js";
import { openSheet } from "../sheet.js";
import { prose } from "./feed.js";
import { condition } from "./units.js";

const heading = (row) => captioned(row.name, condition({ ...row, state: row.state.filter((word) => word !== "present") }));

export function openRoster({ roster }) {
  const line = (row) =>
    row.record.length ? h("details.member", h("summary", heading(row)), prose(row.record.join("\n"))) : h("div.member", heading(row));
  function section(force) {
    const rows = roster.filter((row) => row.force === force);
    return rows.length > 0 && [h("h3", force || "Out of the line"), rows.map(line)];
  }
  const forces = new Set(roster.map((row) => row.force).filter(Boolean));
  openSheet("Roster", [...forces, ""].map(section));
}

export function openSplit(play, force) {
  const leaving = new Set();
  const detach = button("Detach", () => play.say(`split ${force.label} ${[...leaving].join(" ")}`), "primary", { disabled: true });
  function choice(row) {
    function flip({ currentTarget }) {
      if (!leaving.delete(row.label)) leaving.add(row.label);
      currentTarget.setAttribute("aria-pressed", leaving.has(row.label));
      detach.disabled = !leaving.size;
    }
    return button(heading(row), flip, "option", { "aria-pressed": false });
  }
  const rows = play.state.war.roster.filter((row) => force.units.includes(row.id));
  openSheet(`Who leaves ${force.name}?`, h("div.pairs", h("div.list", rows.map(choice))), detach);
}
