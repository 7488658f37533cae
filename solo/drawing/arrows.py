"""Moves and shots, drawn with the distance that the tape should show."""

import math
import re
from collections.abc import Hashable, Sequence

from campaigns.engine import Event
from campaigns.table import Point
from solo.drawing import svg
from solo.drawing.label_layout import Room, overlap
from solo.drawing.paper import Paper
from solo.drawing.svg import COLOURS, INK, WHITE, Box, shape, stroke, through
from solo.drawing.terrain import BURST

_FIRE = "#c2410c"


def draw_arrows(paper: Paper, events: Sequence[Event], counters: list[Box]) -> tuple[str, str]:
    """The lines, to go under the counters, and their heads and distances, to go over them."""
    table, under, over = paper.table, [], []
    # Shots at one target share a label, with the shortest range and the longest. So do the moves
    # of one order that are of one length.
    measured: dict[Hashable, tuple[list[Point], str, list[float]]] = {}
    paths = {(p, e.kind == "shot" or bool(e.target)): e for e in events for p in e.paths if p}
    for (path, fire), event in paths.items():
        points = [paper.spot(at) for at in path]
        colour = _FIRE if fire else INK if event.side is None else COLOURS[event.side]
        length = sum(map(table.distance, path, path[1:]))
        key = path[-1] if fire else (id(event), table.length(length))
        if fire and key not in measured:
            over.append(svg.moved(shape(BURST, "#ffd84d", _FIRE, 2.0), _back(points, 30)))
        if length:
            under.append(_shot(points) if fire else _route(points, colour))
            over.append("" if fire else _head(points, colour, counters))
            measured.setdefault(key, (points, colour, []))[2].append(length)
    room = Room(paper.box, counters)
    size = 25 if len(measured) <= 3 else 19
    for points, colour, lengths in measured.values():
        least, words = table.length(min(lengths)), table.length(max(lengths))
        if least != words:
            words = f"{re.sub('[^0-9.]', '', least)}–{words}"
        at = room.take(_label_spots(points), svg.text_width(words, size) + size, size * 1.35)
        over.append(svg.pill(words, at, size, colour, WHITE))
    return "".join(under), "".join(over)


def _shot(points: list[Point]) -> str:
    data = through(points)
    return stroke(data, WHITE, 8, opacity=0.75) + stroke(data, _FIRE, 4, stroke_dasharray="11 9")


def _route(points: list[Point], colour: str) -> str:
    data, (x, y) = through(points), points[0]
    start = svg.tag("circle", cx=x, cy=y, r=8, fill=WHITE, stroke=colour, stroke_width=4)
    return stroke(data, WHITE, 11, opacity=0.75) + stroke(data, colour, 6) + start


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


def _head(points: Sequence[Point], colour: str, counters: list[Box]) -> str:
    """An arrowhead, which stops short of the counter that it points at."""
    covered = any(overlap(svg.around(points[-1], 2, 2), box) for box in counters)
    short = 25 if covered else 0
    if _length(points) < short + 12:
        return ""
    (x, y), (a, b) = _back(points, short), _back(points, short + 12)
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
