// The campaign editor: what it gives the bench.
import { svg } from "../../js/dom.js";
import { briefingField, countField, hint, nameField, row } from "../fields.js";
import { sidePanel } from "../sides.js";
import { countryFields } from "./countries.js";
import { calendarTab } from "./calendar.js";
import { forcesTab } from "./forces.js";
import { mapTab, sheetFor } from "./map.js";
import { placesTab } from "./places.js";
import { roadsTab } from "./roads.js";
import { traitsField } from "./traits.js";
import { troopsField } from "./troops.js";

// The renderer draws every sheet this wide.
const WIDTH = 1000;

const sidesTab = {
  name: "Sides",
  icon: "sides",
  panel: (bench) => sidePanel(bench, (side) => troopsField(bench, "Replacements", side, "replacements")),
};

const warTab = {
  name: "Campaign",
  icon: "settings",
  panel: (bench) => [
    row(nameField(bench, bench.file), countField(bench, "Turns", bench.file, "turns", { min: 1, max: 200, placeholder: "No limit" })),
    hint("A side wins by holding all its goals. After the last turn, the places' values decide."),
    briefingField(bench, bench.file),
    countryFields(bench),
    traitsField(bench),
  ],
};

export const editor = {
  kind: "campaign",
  title: "Campaign editor",
  tabs: [placesTab, roadsTab, forcesTab, sidesTab, calendarTab, warTab, mapTab],
  sheet: sheetFor,

  blank: (rules) => ({
    name: "My campaign",
    rules,
    turns: 10,
    places: [],
    roads: [],
    sides: [
      { id: "blue", name: "Blue", forces: [] },
      { id: "red", name: "Red", forces: [] },
    ],
  }),

  /** A group whose coordinates are the file's. */
  plane(bench, drawing) {
    const [west, , east, north] = bench.draft.state.sheet;
    const scale = WIDTH / (east - west);
    return drawing.appendChild(svg("g", { id: "table", transform: `matrix(${scale} 0 0 ${-scale} ${-west * scale} ${north * scale})` }));
  },

  underlay(bench, drawing, image, { box }) {
    const [west, , east, north] = bench.draft.state.sheet;
    const lengths = { x: box[0] - west, y: north - box[3], width: box[2] - box[0], height: box[3] - box[1] };
    for (const [name, length] of Object.entries(lengths)) image.setAttribute(name, (length * WIDTH) / (east - west));
    drawing.querySelector(".front").before(image);
  },

  /** Where to put right a fault, given the steps of its key and the things along it. */
  locate(steps, things) {
    if (steps[0] === "places" || steps.includes("goals")) return { tab: placesTab, selected: steps[0] === "places" ? things[0] : null };
    if (["events", "starts", "days_a_turn"].includes(steps[0])) return { tab: calendarTab, selected: things[0] };
    if (steps[0] === "roads") return { tab: roadsTab, selected: things[0] };
    if (steps.includes("forces")) return { tab: forcesTab, selected: things[1] };
    return { tab: steps[0] === "sides" ? sidesTab : warTab };
  },
};
