"""Units as counters: a silhouette, a label, strength, markers and facing."""

import math
from collections.abc import Sequence
from functools import lru_cache

from campaigns.engine import Board, Unit
from campaigns.table import Point
from solo.drawing import svg
from solo.drawing.paper import Paper
from solo.drawing.svg import COLOURS, FACES, GOLD, INK, PRINTS, WHITE, Box, shape, stroke, tag
from solo.drawing.symbols import symbol

SIZE = 50.0
# The first side's counters are square and the second's have their corners cut off.
_OUTLINES = (
    "M-21-24h42q3 0 3 3v42q0 3-3 3h-42q-3 0-3-3v-42q0-3 3-3z",
    "M-15-24h30l10 10v30l-8 8h-34l-8-8v-30z",
)


@lru_cache(maxsize=1024)
def face(side: int, kind: str, label: str, hidden: bool = False) -> str:
    """A counter about the origin. One that the enemy has not found is faint, with a broken rim."""
    outline, ink = _OUTLINES[side], PRINTS[side]
    size = min(25, 25 * 44 / max(svg.text_width(label, 25), 1))
    if hidden:
        plate = shape(outline, FACES[side], INK, 2.5, fill_opacity=0.7, stroke_dasharray="5 6")
    else:
        shadow = svg.moved(shape(outline, INK, opacity=0.35), (2, 3))
        plate = shadow + shape(outline, FACES[side], ink, 2.0)
    picture = svg.moved(symbol(kind, ink), (0, -11))
    return plate + picture + svg.text(label, (0, 10), size, ink, font_weight="bold")


def symbol_of(board: Board, unit: Unit) -> str:
    return str(board.rules.tables["units"][unit.type].get("symbol", "infantry"))


def spread(spots: Sequence[Point], size: float, within: Box) -> list[Point]:
    """Places for counters, nudged apart until none hides another and all are in the picture."""
    # Counters on the very same spot must start out a little apart.
    places = [[x + index * 1e-3, y] for index, (x, y) in enumerate(spots)]
    left, top, right, bottom = within
    for _ in range(40):
        crowded = False
        for place in places:
            place[0] = min(max(place[0], left + size / 2), right - size / 2)
            place[1] = min(max(place[1], top + size / 2), bottom - size / 2)
        row = sorted(places)
        for index, a in enumerate(row):
            for b in row[index + 1 :]:
                if b[0] - a[0] >= size:
                    break
                gaps = (b[0] - a[0], b[1] - a[1])
                axis = int(abs(gaps[1]) > abs(gaps[0]))
                if (short := size - abs(gaps[axis])) > 1:
                    push = math.copysign(short * 0.6, gaps[axis])
                    a[axis], b[axis], crowded = a[axis] - push, b[axis] + push, True
        if not crowded:
            break
    return [(round(x), round(y)) for x, y in places]


def counters(paper: Paper, board: Board, viewer: int | None) -> tuple[dict[str, str], list[Box]]:
    """Each unit on the table by its id, and the room that they take."""
    units = [unit for unit in board.on_table() if unit.at is not None]
    scale = round(_scale(paper, board), 2)
    size, spots = (SIZE + 3) * scale, [paper.spot(unit.spot) for unit in units]
    places = spread(spots, size, paper.box)
    drawn = {}
    for unit, (x, y), (a, b) in zip(units, spots, places, strict=True):
        counter = tag("g", _counter(paper, board, unit, viewer), class_="counter")
        shift = f"translate({a - x:.0f} {b - y:.0f}) scale({scale:g})"
        inside = tag("g", counter, transform=shift)
        if max(abs(a - x), abs(b - y)) > size / 2:
            # Nudged right off its spot, it keeps a thread to it.
            thread = stroke(f"M0 0L{a - x:.0f} {b - y:.0f}", COLOURS[unit.side], 2)
            inside = thread + stroke("M0 0h0", COLOURS[unit.side], 8) + inside
        kind = board.rules.types[unit.type].name
        words = ", ".join([f"{unit.name} ({unit.tag(viewer)})", kind, *board.rules.state(unit)])
        inside = svg.title(words) + paper.upright(inside, (x, y))
        drawn[unit.id] = tag("g", inside, class_="unit", data_unit=unit.id, data_side=unit.side)
    return drawn, [svg.around(place, size, size) for place in places]


def _scale(paper: Paper, board: Board) -> float:
    if paper.table.hexes:
        return min(paper.scale * 0.68 / SIZE, 1.3)
    # Two crowds of single figures need smaller counters than a dozen bases do.
    return min(max(math.sqrt(26 / max(len(board.scenario.units), 1)), 0.8), 1.0)


def _counter(paper: Paper, board: Board, unit: Unit, viewer: int | None) -> str:
    rules = board.rules
    parts = [_pointer(unit.side, paper.turned(way)) for way in dict.fromkeys(rules.facings(unit))]
    parts.append(face(unit.side, symbol_of(board, unit), unit.tag(viewer), unit.hidden))
    if (full := rules.types[unit.type].strength) > 1:
        parts.append(_strength(unit.strength, full))
    for row, marker in enumerate(rules.markers(unit)):
        parts.append(svg.pill(svg.shortened(marker, 12), (0, 32 + row * 19), 15, GOLD, INK, INK))
    return "".join(parts)


def _pointer(side: int, degrees: float) -> str:
    angle = math.radians(degrees)
    rim = min(24 / max(abs(math.sin(angle)), abs(math.cos(angle))), 30)
    data = f"M-11 {2 - rim:.0f}l11-15 11 15z"
    return shape(data, COLOURS[side], WHITE, transform=f"rotate({degrees:.0f})")


def _strength(left: int, full: int) -> str:
    disc = tag("circle", cx=22, cy=-22, r=11, fill=WHITE if left >= full else GOLD, stroke=INK)
    return disc + svg.text(str(left), (22, -22), 18 if left < 10 else 15, font_weight="bold")
