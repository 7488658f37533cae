"""The campaign map: places, roads, the ground that each side holds, and forces."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from random import Random

import shapely
from shapely.geometry.base import BaseGeometry

from campaigns.table import Point
from campaigns.theatre.chart import Chart, ChartForce, ChartPlace, own_kinds
from solo.drawing import svg
from solo.drawing.counters import SIZE, face
from solo.drawing.label_layout import Room
from solo.drawing.looks import look_of
from solo.drawing.paper import WIDTH, traced
from solo.drawing.pieces import Piece, scatter, stamps
from solo.drawing.svg import COLOURS, FACES, GOLD, INK, PAPER, PRINTS, WHITE, Box, stroke, tag
from solo.drawing.terrain import BURST, GROUND, SHORE

_MARGIN, _KEY = 85.0, 44.0
_HELD = ("#cbd6cf", "#ecd5b7")
_MARKERS = ("M-15-15h30v30h-30z", "M0-21l21 21-21 21-21-21z")
_BATTLE = svg.shape(BURST, "#ffd84d", "#c2410c", 1.0, transform="scale(3)", class_="battle")
# A railway, and then any other kinds of road that a file adds: colours, and patterns for grey.
_OWN_ROADS = (
    (INK, "14 14"),
    ("#b5541c", "26 6"),
    ("#5b4a8a", "4 8"),
    ("#2f6f5a", "16 5 4 5"),
    ("#8a2f55", "4 22"),
)
_ROUND = "M0-16a16 16 0 1 0 .1 0z"


def chart_svg(chart: Chart, side: int | None, battle: str = "", sheet: Box | None = None) -> str:
    """The map as one side knows it, or as an onlooker does, with a `battle` at one place.

    It fits its places, unless a `sheet` gives its west, south, east and north edges.
    """
    spots, box = _on_sheet(chart, sheet) if sheet else _plotted(chart)
    left, top, right, bottom = box
    room = Room(box, (svg.around(spot, 46, 46) for spot in spots.values()))
    room.taken += [
        svg.around(_between(spots[road.a], spots[road.b], share), 14, 14)
        for road in chart.roads
        for share in (0.2, 0.35, 0.5, 0.65, 0.8)
    ]
    # Names are as large as the crowd allows, so that a phone shows them without a zoom.
    apart = math.sqrt((right - left) * (bottom - top) / max(len(spots), 1))
    size = min(max(apart / 7, 25), 32)
    places = [_place(room, place, spots[place.id], size) for place in chart.places]
    forces = [_force(room, force, spots[force.place], side) for force in chart.forces]
    holders = tuple((spots[place.id], place.holder) for place in chart.places)
    looks = tuple((spots[place.id], place.look) for place in chart.places)
    dressed = any(look_of(look) != look_of("") for _, look in looks)
    whole = (left - 4, top - 4, right + 4, bottom + _KEY)
    own = own_kinds(chart)
    parts = [
        svg.rect(whole, PAPER),
        svg.rect(box, GROUND),
        _lands(looks, box) if dressed else "",
        _territory(holders, box, dressed),
        *(_road(spots[road.a], spots[road.b], road.kind, own) for road in chart.roads),
        *_marches(chart, spots),
        svg.rect(box, "none", stroke=INK, stroke_width=2.5),
        *(svg.moved(_BATTLE, spot) for key, spot in spots.items() if key == battle),
        *places,
        *forces,
        *_key(chart, left, bottom + _KEY / 2),
    ]
    return svg.picture(whole, "The campaign map", "".join(parts))


def _plotted(chart: Chart) -> tuple[dict[str, Point], Box]:
    xs, ys = zip(*(place.at for place in chart.places), strict=True)
    across, down = max(xs) - min(xs), max(ys) - min(ys)
    # Screens give the map less height than width, so a tall one is squeezed. Only its roads count.
    span = WIDTH - 2 * _MARGIN
    scale = span / (max(across, down * 1.25) or 1)
    wide = min(scale * 1.5, span / across) if across else scale
    start = (WIDTH - across * wide) / 2
    spots = {
        p.id: (start + (p.at[0] - min(xs)) * wide, _MARGIN + (max(ys) - p.at[1]) * scale)
        for p in chart.places
    }
    return spots, (0.0, 0.0, WIDTH, down * scale + 2 * _MARGIN)


def _on_sheet(chart: Chart, sheet: Box) -> tuple[dict[str, Point], Box]:
    west, south, east, north = sheet
    scale = WIDTH / (east - west)
    spots = {p.id: ((p.at[0] - west) * scale, (north - p.at[1]) * scale) for p in chart.places}
    return spots, (0.0, 0.0, WIDTH, (north - south) * scale)


def _between(a: Point, b: Point, share: float) -> Point:
    return (a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share)


def _cells(spots: Iterable[Point], sheet: BaseGeometry) -> list[BaseGeometry]:
    """The ground that is nearest to each spot."""
    sites = shapely.MultiPoint(list(dict.fromkeys(spots)))
    beyond = sheet.buffer(200, join_style="mitre")
    return list(shapely.get_parts(shapely.voronoi_polygons(sites, extend_to=beyond)))


@lru_cache(maxsize=8)
def _lands(looks: tuple[tuple[Point, str], ...], box: Box) -> str:
    """The ground around each place, in the look of its country. The commonest lies under all."""
    sheet, parts = shapely.box(*box), list[str]()
    cells = _cells((spot for spot, _ in looks), sheet)
    for look, _ in Counter(look_of(name) for _, name in looks).most_common():
        own = shapely.MultiPoint([spot for spot, name in looks if look_of(name) == look])
        land = shapely.union_all([cell.buffer(0.5) for cell in cells if cell.intersects(own)])
        land = land.buffer(-30).buffer(30) & sheet if parts else sheet
        if not land.is_empty:
            spots = scatter(Piece(land, land, 0.0, Random(0), look), 60, 12, jitter=0.4)
            tufts = stroke(stamps(spots, look.tuft), look.tufts, 1.6)
            parts.append(svg.shape(traced(land), look.ground) + tufts)
    return tag("g", "".join(parts), class_="lands")


@lru_cache(maxsize=64)
def _territory(holders: tuple[tuple[Point, int | None], ...], box: Box, sheer: bool) -> str:
    """The ground nearest to each side's places, whose edge is the front."""
    sheet = shapely.box(*box)
    cells = _cells((spot for spot, _ in holders), sheet)
    washes, fronts = [], []
    for side in (0, 1):
        own = shapely.MultiPoint([spot for spot, holder in holders if holder == side])
        land = shapely.union_all([cell.buffer(0.5) for cell in cells if cell.intersects(own)])
        land = land.buffer(30).buffer(-64).buffer(30)
        if not land.is_empty:
            fill, opacity = (COLOURS[side], 0.1) if sheer else (_HELD[side], None)
            washes.append(svg.shape(traced(land & sheet), fill, opacity=opacity))
            dashes = (None, "14 9")[side]
            line = traced(land.boundary & sheet)
            fronts.append(stroke(line, COLOURS[side], 4, opacity=0.55, stroke_dasharray=dashes))
    return tag("g", "".join(washes + fronts), class_="front")


def _road(a: Point, b: Point, kind: str, own: list[str]) -> str:
    """`own` lists the kinds that the campaign's file added."""
    data = svg.through((a, b))
    if kind in own:
        colour, dashes = _OWN_ROADS[0 if "rail" in kind else 1 + own.index(kind) % 4]
        marks = stroke(data, WHITE, 4, stroke_dasharray=dashes, stroke_linecap="butt")
        return stroke(data, colour, 9) + marks
    if kind == "track":
        return stroke(data, "#7a6238", 4, stroke_dasharray="12 9")
    if kind == "bog":
        return stroke(data, "#3f7f86", 5, stroke_dasharray="0 11")
    road = stroke(data, "#7a6238", 10) + stroke(data, "#f7edcf", 5.5)
    if kind != "bridge":
        return road
    x, y = _between(a, b, 0.5)
    turn = f"translate({x:.0f} {y:.0f}) rotate({_slope(a, b):.0f})"
    stream = stroke("M0-17q-6 8 0 17t0 17", SHORE, 7, transform=turn)
    rails = stroke("M-15-13l5 5h20l5-5M-15 13l5-5h20l5 5", INK, 2.5, transform=turn)
    return stream + road + rails


def _slope(a: Point, b: Point) -> float:
    return math.degrees(math.atan2(b[1] - a[1], b[0] - a[0]))


def _marches(chart: Chart, spots: dict[str, Point]) -> Iterator[str]:
    """An arrow from each force to the place that its order names."""
    for force in chart.forces:
        named = [p for p in chart.places if force.order.endswith(f" {p.name}")]
        if not named or (goal := max(named, key=lambda p: len(p.name))).id == force.place:
            continue
        a, b, colour = spots[force.place], spots[goal.id], COLOURS[force.side]
        if (length := math.dist(a, b)) < 60:
            continue
        tip = length - 26
        data = f"M20 0Q{tip / 2:.0f} -34 {tip - 14:.0f} -9"
        head = svg.shape(f"M{tip:.0f}-4l-20-20-2 13-7 11z", colour, WHITE)
        turn = f"translate({a[0]:.0f} {a[1]:.0f}) rotate({_slope(a, b):.0f})"
        arrow = stroke(data, WHITE, 11, opacity=0.7) + stroke(data, colour, 6) + head
        yield tag("g", arrow, transform=turn, class_="march", pointer_events="none")


def _place(room: Room, place: ChartPlace, at: Point, size: float) -> str:
    holder, (x, y) = place.holder, at
    name = svg.shortened(place.name, 22)
    width = svg.text_width(name, size)
    aside, rise = width / 2 + 28, 27 + size / 2
    spots = [(x + dx, y + dy) for dx in (0, width / 3, -width / 3) for dy in (rise, -rise)]
    label = room.take([*spots, (x + aside, y), (x - aside, y)], width, size + 3)
    if holder is None:
        marker, ink = svg.shape(_ROUND, WHITE, INK, 2.5), INK
    else:
        marker, ink = (
            svg.shape(_MARKERS[holder], FACES[holder], PRINTS[holder], 2.5),
            PRINTS[holder],
        )
    # A clear disc makes it wide enough for a finger.
    parts = [tag("circle", r=56, fill=WHITE, fill_opacity=0)]
    if any(note.endswith(" goal") for note in place.notes):
        parts.append(tag("circle", r=26, fill=GOLD, stroke=INK, stroke_width=1.5))
    parts += [marker, svg.text(str(place.value), (0, 0), 22, ink, font_weight="bold")]
    if any(note.endswith(" supply source") for note in place.notes):
        parts.append(svg.moved(_SUPPLY, (-24, -20)))
    inside = (
        svg.title(", ".join([place.name, f"worth {place.value}", *place.notes]))
        + svg.moved("".join(parts), at)
        + svg.haloed(name, label, size, font_family=svg.SERIF)
    )
    return tag("g", inside, class_="place", data_place=place.id)


_SUPPLY = tag("circle", r=10, fill=WHITE, stroke=INK, stroke_width=2) + svg.shape(
    "M-10 1h20a10 9 0 0 1-20 0z", INK
)


def _force(room: Room, force: ChartForce, at: Point, viewer: int | None) -> str:
    ring = [
        (
            at[0] + reach * math.sin(turn * math.tau / 12),
            at[1] - reach * math.cos(turn * math.tau / 12),
        )
        for reach in (54, 70, 104)
        for turn in (0, 1, 11, 2, 10, 3, 9, 4, 8, 5, 7, 6)
    ]
    spot = room.take(ring, SIZE + 4, SIZE + 4)
    counter = face(force.side, "infantry", force.label, hidden=force.age > 0)
    age = f"last seen {force.age} {'turn' if force.age == 1 else 'turns'} ago" if force.age else ""
    if age:
        counter += svg.pill("?", (22, -22), 18, GOLD, INK, INK)
    words = "; ".join(filter(None, [f"{force.name} ({force.label})", force.text, force.order, age]))
    start = _between(at, spot, 22 / math.dist(at, spot))
    thread = stroke(svg.through((start, spot)), COLOURS[force.side], 3)
    inside = svg.title(words) + thread + svg.moved(tag("g", counter, class_="counter"), spot)
    kind = "force" if viewer in (None, force.side) else "force enemy"
    return tag("g", inside, class_=kind, data_force=force.id, data_side=force.side)


def _key(chart: Chart, x: float, y: float) -> Iterator[str]:
    samples = {
        kind: _road((0, 0), (50, 0), kind, own_kinds(chart))
        for kind in dict.fromkeys(r.kind for r in chart.roads)
    }
    notes = [note for place in chart.places for note in place.notes]
    if any(note.endswith(" goal") for note in notes):
        samples["goal"] = tag("circle", cx=38, r=12, fill=GOLD, stroke=INK, stroke_width=1.5)
    if any(note.endswith(" supply source") for note in notes):
        samples["supply"] = svg.moved(_SUPPLY, (40, 0))
    for name, sample in samples.items():
        yield svg.moved(sample + svg.text(name, (62, 0), 22, text_anchor="start"), (x + 8, y))
        x += 86 + svg.text_width(name, 22)
