"""Moves and shots, drawn with the distance that the tape should show."""

import math
import re
from collections.abc import Hashable, Sequence

import shapely
from shapely.geometry.base import BaseGeometry

from campaigns.engine import Event
from campaigns.table import Point
from solo.drawing import svg
from solo.drawing.label_layout import Room, overlap
from solo.drawing.paper import Paper
from solo.drawing.svg import COLOURS, INK, WHITE, Box, shape, stroke, through
from solo.drawing.terrain import BURST

_FIRE = "#c2410c"
Route = tuple[Point, ...]


def _paths(paper: Paper, events: Sequence[Event]) -> dict[tuple[Route, bool], Event]:
    """Each route or line of fire once. Men who move shoulder to shoulder share an arrow."""
    paths: dict[tuple[Route, bool], Event] = {}
    for event in events:
        fire, ends = event.kind == "shot" or bool(event.target), list[tuple[Point, Point]]()
        for path in filter(None, event.paths):
            start, end = paper.spot(path[0]), paper.spot(path[-1])
            if fire or all(max(math.dist(start, a), math.dist(end, b)) > 36 for a, b in ends):
                paths[path, fire] = event
                ends.append((start, end))
    return paths


def lanes(paper: Paper, events: Sequence[Event]) -> list[Box]:
    """The room that moves need. A long one may end under its counter; a short one may not."""
    boxes = []
    for path, fire in _paths(paper, events):
        points = [paper.spot(at) for at in path]
        if not fire and (length := round(_length(points))):
            backs = range(55 if length > 90 else 0, length + 12, 12)
            width = 16 if length > 90 else 28
            boxes += [svg.around(_back(points, back), width, width) for back in backs]
    return boxes


def draw_arrows(
    paper: Paper, events: Sequence[Event], counters: list[Box], names: Sequence[Box] = ()
) -> str:
    """To go over the counters. Shots and distances keep off those, and distances off the
    landmarks' `names` too."""
    table, lines, over = paper.table, [], []
    paths = _paths(paper, events)
    fired = any(fire for _, fire in paths)
    crowd = shapely.union_all([shapely.box(*box) for box in counters if fired])
    # Shots at one target share a label, with the shortest range and the longest. So do the moves
    # of one order that are of one length.
    measured: dict[Hashable, tuple[list[Point], str, list[float]]] = {}
    for (path, fire), event in paths.items():
        points = [paper.spot(at) for at in path]
        colour = _FIRE if fire else INK if event.side is None else COLOURS[event.side]
        length = sum(map(table.distance, path, path[1:]))
        key = path[-1] if fire else (id(event), table.length(length))
        if fire and key not in measured:
            over.append(svg.moved(shape(BURST, "#ffd84d", _FIRE, 2.0), _back(points, 30)))
        if length:
            line = _shot(points, crowd) if fire else _route(_short_of(points, counters), colour)
            lines.append(line)
            measured.setdefault(key, (points, colour, []))[2].append(length)
    room, covered = Room(paper.box, lanes(paper, events)), [*counters, *names]
    size = 25 if len(measured) <= 3 else 19
    for points, colour, lengths in measured.values():
        least, words = table.length(min(lengths)), table.length(max(lengths))
        if least != words:
            words = f"{re.sub('[^0-9.]', '', least)}–{words}"
        extent = svg.text_width(words, size) + size, size * 1.35
        # In a crowd a distance may have no room. It is still in the card's details.
        boxes = {at: svg.around(at, *extent) for at in _label_spots(points)}
        if free := [at for at, box in boxes.items() if not any(overlap(box, b) for b in covered)]:
            covered.append(boxes[at := room.take(free, *extent)])
            over.append(svg.pill(words, at, size, colour, WHITE))
    return "".join([*lines, *over])


def _shot(points: list[Point], counters: BaseGeometry) -> str:
    gaps = shapely.get_parts(shapely.LineString(points) - counters)
    data = "".join(through(gap.coords) for gap in gaps if gap.length)
    return stroke(data, WHITE, 8, opacity=0.75) + stroke(data, _FIRE, 4, stroke_dasharray="11 9")


def _route(points: list[Point], colour: str) -> str:
    data, (x, y) = through(_cut(points, 12)), points[0]
    start = svg.tag("circle", cx=x, cy=y, r=8, fill=WHITE, stroke=colour, stroke_width=4)
    return (
        stroke(data, WHITE, 11, opacity=0.75)
        + stroke(data, colour, 6)
        + start
        + _head(points, colour)
    )


def _back(points: Sequence[Point], distance: float) -> Point:
    """The point that is some way back from the end of a route, or else its start."""
    for end, start in zip(points[::-1], points[-2::-1], strict=False):
        if (leg := math.dist(start, end)) > distance:
            share = distance / leg
            return (end[0] + (start[0] - end[0]) * share, end[1] + (start[1] - end[1]) * share)
        distance -= leg
    return points[0]


def _length(points: Sequence[Point]) -> float:
    return sum(map(math.dist, points, points[1:]))


def _cut(points: Sequence[Point], distance: float) -> list[Point]:
    """A route without the last part of its length."""
    kept = (at for n, at in enumerate(points) if not n or _length(points[n:]) > distance)
    return [*kept, _back(points, distance)]


def _short_of(points: Sequence[Point], counters: Sequence[Box]) -> list[Point]:
    """A route up to the rim of the counters that it ends in; all of it if little would be left."""
    for back in range(0, min(round(_length(points)) - 16, 120), 4):
        tip = svg.around(_back(points, back), 1, 1)
        if not any(overlap(tip, box) for box in counters):
            return _cut(points, back)
    return list(points)


def _head(points: Sequence[Point], colour: str) -> str:
    (x, y), (a, b) = points[-1], _back(points, 12)
    turn = f"translate({x:.0f} {y:.0f}) rotate({math.degrees(math.atan2(y - b, x - a)):.0f})"
    return shape("M2 0l-22-12 4 12-4 12z", colour, WHITE, transform=turn)


def _label_spots(points: Sequence[Point]) -> list[Point]:
    length = _length(points)
    on_line = [_back(points, length * share) for share in (0.55, 0.7, 0.4, 0.85)]
    (x, y), (a, b) = on_line[0], points[0]
    beside = [(x + 58, y), (x - 58, y), (a, b + 32), (a, b - 32), (x, y + 52), (x, y - 52)]
    further = [(x + 90, y), (x - 90, y), (a, b + 66), (a, b - 66)]
    # On a short arrow the label would hide it.
    return (on_line if length > 150 else []) + beside + further
