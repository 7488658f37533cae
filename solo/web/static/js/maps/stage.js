// The map's place on the screen. It holds the table or the campaign map, whichever is in play.
import { fill, h, parsed } from "../dom.js";
import { iconButton } from "../icons.js";
import { layPhotograph } from "../photograph.js";
import { Camera } from "./camera.js";
import { ChartMap } from "./chart.js";
import { watchGestures } from "./gestures.js";
import { TableMap } from "./table.js";

export const EDGES = ["south", "west", "north", "east"];

export class Stage {
  camera = new Camera();
  canvas = h("div.canvas");
  buttons = h("div.view");
  element = h("section.stage", this.canvas, this.buttons);

  constructor(play) {
    this.play = play;
    watchGestures(this.canvas, this.camera, {
      tap: (point, event) => play.busy || this.map.tap(point, event),
      grab: (point, touch) => (play.busy ? null : this.map.grab(point, touch)),
    });
  }

  draw() {
    const { play } = this;
    if (play.state !== this.drawn) this.#replace();
    else if (play.caughtUp && !this.caughtUp) this.map.aim?.();
    this.caughtUp = play.caughtUp;
    this.element.classList.toggle("correcting", play.correcting);
    this.map.mark();
  }

  #replace() {
    const { play, camera } = this;
    const { table, war } = (this.drawn = play.state);
    const drawing = parsed(table?.svg ?? war.svg);
    layPhotograph(play, drawing);
    fill(this.canvas, drawing);
    camera.attach(drawing, table ? `${table.name} ${table.bottom}` : "chart");
    const before = this.map;
    this.map = table ? new TableMap(play, this, drawing) : new ChartMap(play, drawing);
    this.map.aim?.(before);
    const turn = () => play.turnTo(EDGES[(EDGES.indexOf(table.bottom) + 1) % 4]);
    fill(
      this.buttons,
      iconButton("fit", "Show the whole map", () => camera.fit(), { "data-fit": true }),
      table && iconButton("turn", `Turn the view: you stand at the ${table.bottom} edge`, turn),
    );
  }
}
