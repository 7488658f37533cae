// The Roads tab. In a draft, each road joins two places.
import { h, segments } from "../../js/dom.js";
import { choiceField, discard, hint, inspector, labelled, worded } from "../fields.js";
import { closest, gapToLine, trail } from "../marks.js";
import { placeAt, placeNamed, ringAround } from "./places.js";

const ends = (bench, road) => road.through.map((name) => placeNamed(bench, name)?.at).filter(Boolean);
const kinds = ({ file, palette }) => worded([...new Set([...palette.roads, ...Object.keys(file.road_kinds ?? {})])]);

/** Lay a road, or change the kind of the one that is there. */
function join(bench, from, to) {
  const { roads } = bench.file;
  const there = roads.find(({ through }) => through.includes(from.name) && through.includes(to.name));
  const kind = bench.brush?.kind ?? "road";
  bench.edit(() => {
    if (there) there.kind = kind;
    else roads.push({ through: [from.name, to.name], kind });
    Object.assign(bench, { selected: null, brush: { kind } });
  });
}

export const roadsTab = {
  name: "Roads",
  icon: "road",
  panel(bench) {
    const { selected: road, brush } = bench;
    if (road) {
      const kind = choiceField(bench, "Kind", kinds(bench), road.kind ?? "road", (word) => (road.kind = word));
      return inspector(bench, h("h3", road.through.join(" to ")), () => discard(bench.file.roads, road), kind);
    }
    return [
      labelled("Lay a", segments(kinds(bench), brush?.kind ?? "road", (kind) => bench.choose({ brush: { ...brush, kind } }))),
      hint(brush?.from ? `From ${brush.from.name}: now tap the other end.` : "Drag from one place to another, or tap each in turn. Tap a road to change or remove it."),
    ];
  },
  tap(bench, point) {
    const [place, from] = [placeAt(bench, point), bench.brush?.from];
    if (place && from && place !== from) return join(bench, from, place);
    const away = (road) => (ends(bench, road).length === 2 ? gapToLine(point, ...ends(bench, road)) : Infinity);
    const selected = place ? null : closest(bench.file.roads, away, bench.easel.finger);
    bench.choose({ selected, brush: { ...bench.brush, from: place === from ? null : place } });
  },
  grab(bench, start) {
    const from = placeAt(bench, start);
    const end = (point) => [placeAt(bench, point)].find((place) => place !== from);
    return (
      from && {
        move: (point) => bench.easel.preview([trail([from.at, end(point)?.at ?? point]), end(point) && ringAround(bench, end(point).at)]),
        drop: (point) => end(point) && join(bench, from, end(point)),
      }
    );
  },
  marks: (bench) => [bench.selected && trail(ends(bench, bench.selected)), bench.brush?.from && ringAround(bench, bench.brush.from.at)],
};
