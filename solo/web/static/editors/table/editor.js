// The table editor: what it gives the bench.
import { objectivesTab } from "./objectives.js";
import { photoTab } from "./photo.js";
import { battleTab, sidesTab } from "./settings.js";
import { terrainTab } from "./terrain.js";
import { unitsTab } from "./units.js";

export const editor = {
  kind: "scenario",
  title: "Table editor",
  tabs: [terrainTab, unitsTab, objectivesTab, sidesTab, battleTab, photoTab],

  blank: (rules, palette) => ({
    name: "My battle",
    rules,
    table: { size: palette.size, terrain: [] },
    sides: [
      { id: "blue", name: "Blue", edge: "south", units: [] },
      { id: "red", name: "Red", edge: "north", units: [] },
    ],
  }),

  /** The group whose coordinates are the drawing's. */
  plane: (bench, drawing) => drawing.querySelector("#table"),

  underlay(bench, drawing, image) {
    const [width, height] = bench.sketch.extent;
    for (const [name, value] of Object.entries({ width, height, transform: `matrix(1 0 0 -1 0 ${height})` })) image.setAttribute(name, value);
    drawing.querySelector("#table").prepend(image);
  },

  /** Where to put right a fault, given the steps of its key and the things along it. */
  locate(steps, things) {
    if (steps.includes("terrain")) return { tab: terrainTab, selected: things[0] };
    if (steps.includes("units")) return { tab: unitsTab, selected: things[1] };
    if (steps[0] === "objectives") return { tab: objectivesTab, selected: things[0] };
    return { tab: steps[0] === "sides" ? sidesTab : battleTab };
  },
};
