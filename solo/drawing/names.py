"""The names of terrain pieces and objectives, each where it covers least."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import shapely

from campaigns.engine import Objective
from campaigns.table import Feature, Point
from solo.drawing import svg
from solo.drawing.label_layout import Room
from solo.drawing.paper import Paper
from solo.drawing.pieces import piece_of
from solo.drawing.svg import INK, Box, around

_SMALL, _LARGE = 20, 25
_WET, _MINOR = ("lake", "river", "swamp", "ford"), ("hedge", "wall", "fence", "trench", "road")


class Name(NamedTuple):
    words: str
    markup: str
    box: Box


def names(paper: Paper, objectives: tuple[Objective, ...]) -> list[Name]:
    """A minor piece goes unnamed where there is no room."""
    return paper.memo.get(("names", objectives), lambda: _written(paper, objectives))


def lettered(written: Iterable[Name]) -> str:
    markup = "".join(name.markup for name in written)
    return svg.tag("g", markup, font_family=svg.SERIF, font_style="italic")


def _written(paper: Paper, objectives: tuple[Objective, ...]) -> list[Name]:
    flags = (paper.spot(objective.at) for objective in objectives)
    room = Room(paper.box, (around((x + 8, y - 16), 40, 48) for x, y in flags))
    features, written = paper.table.features, []
    room.taken += [
        paper.area(f).bounds for f in features if f.kind == "building" and not paper.table.hexes
    ]
    named = {feature.name for feature in features}
    for objective in objectives:
        if objective.name not in named:
            x, y = paper.spot(objective.at)
            spots = [(x, y + 34), (x, y - 56), (x, y + 58)]
            written.append(_name(room, objective.name, [(s, 0.0) for s in spots], _LARGE, INK, 9))
    for feature in sorted(features, key=lambda f: (f.kind in _MINOR, f.shape == "line")):
        minor = feature.kind in _MINOR
        size = _SMALL if minor or paper.table.hexes else _LARGE
        colour = "#245a78" if feature.kind in _WET else INK
        spots_there = list(_spots(paper, feature, size, objectives))
        written.append(_name(room, feature.name, spots_there, size, colour, 0.15 if minor else 9))
    return [name for name in written if name]


def _name(
    room: Room, name: str, spots: list[tuple[Point, float]], size: float, colour: str, most: float
) -> Name | None:
    words, name = name, svg.shortened(name, 28)
    width, (left, _, right, _) = svg.text_width(name, size), room.within
    choices: list[tuple[float, int, Box, Point, float]] = []
    for (x, y), angle in spots:
        cos, sin = abs(math.cos(math.radians(angle))), abs(math.sin(math.radians(angle)))
        across, down = width * cos + size * sin, width * sin + size * cos
        x = min(max(x, left + across / 2 + 3), right - across / 2 - 3)
        box = around((x, y), across, down)
        choices.append((room.clash(box), len(choices), box, (x, y), angle))
    if not choices or (best := min(choices))[0] > most:
        return None
    _, _, box, (x, y), angle = best
    room.taken.append(box)
    turn = f"rotate({angle:.0f} {x:.0f} {y:.0f})" if round(angle) else None
    markup = svg.haloed(name, (x, y), size, colour, transform=turn, stroke_opacity=0.85)
    return Name(words, markup, box)


def _spots(
    paper: Paper, feature: Feature, size: float, objectives: tuple[Objective, ...]
) -> Iterator[tuple[Point, float]]:
    """Places for a name, best first, each with its slope."""
    piece = piece_of(paper, feature)
    if piece.area.is_empty:
        return
    if piece.width and feature.kind not in ("bridge", "ford") and not paper.table.hexes:
        reach = svg.text_width(feature.name, size) / 2
        for share in (0.5, 0.3, 0.7, 0.15, 0.85, 0.4, 0.6):
            middle = piece.line.length * share
            gaps = [max(middle - reach, 0), middle, middle + reach]
            a, b, c = (piece.line.interpolate(gap).coords[0] for gap in gaps)
            angle = (math.degrees(math.atan2(c[1] - a[1], c[0] - a[0])) + 90) % 180 - 90
            lift = (
                0
                if feature.kind in ("road", "river") and piece.width > size
                else max(piece.width / 2, 7) + size * 0.6
            )
            for way in (lift, -lift):
                dx, dy = way * math.sin(math.radians(angle)), -way * math.cos(math.radians(angle))
                yield (float(b[0] + dx), float(b[1] + dy)), angle
        return
    if paper.table.hexes:
        middle_cell = paper.table.centre(feature)
        for at in sorted(feature.points, key=lambda at: paper.table.distance(at, middle_cell)):
            x, y = paper.spot(at)
            yield (x, y + paper.scale * 0.44), 0.0
        yield (x, y), 0.0
        return
    # Units stand in the middle of a piece, so its name keeps to the rim.
    left, top, right, bottom = piece.area.bounds
    x, y, aside = (left + right) / 2, (top + bottom) / 2, svg.text_width(feature.name, size) / 2 + 6
    inside = [(x, bottom - size), (x, top + size)] if bottom - top > size * 4.5 else []
    outside = [(x, bottom + size * 0.6), (x, top - size * 0.6), (x, y)]
    for objective in objectives:
        if feature.area.distance(shapely.Point(objective.at)) == 0 and not inside:
            # Troops crowd an objective, so its name goes outside the ring.
            flag, ring = paper.spot(objective.at), objective.radius * paper.scale + size * 0.6
            yield from (((flag[0], flag[1] + way), 0.0) for way in (-ring, ring))
    for spot in (*inside, *outside, (right + aside, y), (left - aside, y)):
        yield spot, 0.0
