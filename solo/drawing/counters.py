"""Units as counters: a silhouette, a label, strength, markers and facing."""

import math
from collections import Counter
from functools import lru_cache, partial
from typing import NamedTuple

from campaigns.engine import Board, Unit, rules_of
from campaigns.table import Point
from solo.drawing import svg
from solo.drawing.label_layout import spread
from solo.drawing.paper import Paper
from solo.drawing.svg import COLOURS, FACES, GOLD, INK, PRINTS, WHITE, Box, shape, stroke, tag
from solo.drawing.symbols import symbol

SIZE = 50.0
# A strength this low is a count of figures, and is shown even when it is full.
_FEW = 6
# The first side's counters are square and the second's have their corners cut off.
_OUTLINES = (
    "M-21-24h42q3 0 3 3v42q0 3-3 3h-42q-3 0-3-3v-42q0-3 3-3z",
    "M-15-24h30l10 10v30l-8 8h-34l-8-8v-30z",
)


@lru_cache(maxsize=1024)
def face(side: int, kind: str, label: str, hidden: bool = False) -> str:
    """A counter about the origin. One that the enemy has not found is faint, with a broken rim."""
    outline, ink = _OUTLINES[side], PRINTS[side]
    size = min(25, 25 * 42 / max(svg.text_width(label, 25), 1))
    if hidden:
        plate = shape(outline, FACES[side], INK, 2.5, fill_opacity=0.7, stroke_dasharray="5 6")
    else:
        shadow = svg.moved(shape(outline, INK, opacity=0.35), (2, 3))
        plate = shadow + shape(outline, FACES[side], ink, 2.0)
    picture = svg.moved(symbol(kind, ink), (0, -11))
    return plate + picture + svg.text(label, (0, 9), size, ink, font_weight="bold")


def symbol_of(board: Board, unit: Unit) -> str:
    return str(board.rules.tables["units"][unit.type].get("symbol", "infantry"))


class Look(NamedTuple):
    """A counter about the origin, the room that it needs, and its unit's state in words."""

    unit: Unit
    markup: str
    box: Box
    words: str


def counters(
    paper: Paper, board: Board, viewer: int | None, clear: tuple[Box, ...] = ()
) -> tuple[dict[str, str], list[Box]]:
    """Each unit on the table by its id, and the room that they take. They keep off `clear`."""
    units, scale = [u for u in board.on_table() if u.at], round(_scale(paper, board), 2)
    # Units that share a hex are drawn smaller, so that they stay in it.
    stacks = Counter(unit.at for unit in units if paper.table.hexes)
    scales = [scale * (0.68 if stacks[unit.at] > 1 else 1) for unit in units]
    # Most units are the very same objects from one position to the next. A look holds on to its
    # unit, so that the id is not used again while the look is kept.
    looks = [
        paper.memo.get((id(u), viewer, size), partial(_look, paper, board, u, viewer, size))
        for u, size in zip(units, scales, strict=True)
    ]
    drawn, taken = {}, []
    nudges = spread(tuple(look.box for look in looks), paper.box, clear)
    for look, nudge, scale in zip(looks, nudges, scales, strict=True):
        key = (look.unit.id, look.markup, look.box, look.words, nudge, scale)
        drawn[look.unit.id] = paper.memo.get(key, partial(_placed, paper, look, nudge, scale))
        taken.append(svg.shifted(look.box, nudge))
    return drawn, taken


def _placed(paper: Paper, look: Look, nudge: Point, scale: float) -> str:
    unit, (dx, dy) = look.unit, nudge
    counter = tag("g", look.markup, class_="counter")
    inside = tag("g", counter, transform=f"translate({dx} {dy}) scale({scale:g})")
    if max(abs(dx), abs(dy)) > SIZE * scale * 0.6:
        # Nudged right off its spot, it keeps a thread to it.
        colour = COLOURS[unit.side]
        inside = stroke(f"M0 0L{dx} {dy}", colour, 2) + stroke("M0 0h0", colour, 8) + inside
    inside = svg.title(look.words) + paper.upright(inside, paper.spot(unit.spot))
    return tag("g", inside, class_="unit", data_unit=unit.id, data_side=unit.side)


def _scale(paper: Paper, board: Board) -> float:
    if paper.table.hexes:
        return min(paper.scale * 0.68 / SIZE, 1.3)
    # Two crowds of single figures need smaller counters than a dozen bases do.
    return min(max(math.sqrt(26 / max(len(board.scenario.units), 1)), 0.8), 1.0)


def _look(paper: Paper, board: Board, unit: Unit, viewer: int | None, scale: float) -> Look:
    rules, kind = rules_of(board), board.rules.types[unit.type]
    parts = [_pointer(unit.side, paper.turned(way)) for way in dict.fromkeys(rules.facings(unit))]
    half = SIZE / 2 + (5 if parts else 2)
    parts.append(face(unit.side, symbol_of(board, unit), unit.tag(viewer), unit.hidden))
    if 1 < kind.strength <= _FEW or unit.strength < kind.strength:
        parts.append(_strength(unit.strength, kind.strength))
    markers = [svg.shortened(marker, 12) for marker in rules.presenter.markers(unit)]
    for row, marker in enumerate(markers):
        parts.append(svg.pill(marker, (0, 33 + row * 19), 15, GOLD, INK, INK))
    wide = max([half, *(svg.text_width(marker, 15) / 2 + 6 for marker in markers)])
    box = (-wide * scale, -half * scale, wide * scale, (half + 18 * len(markers)) * scale)
    words = ", ".join(
        [f"{unit.name} ({unit.tag(viewer)})", kind.name, *rules.presenter.state(unit)]
    )
    return Look(unit, "".join(parts), svg.shifted(box, paper.spot(unit.spot)), words)


def _pointer(side: int, degrees: float) -> str:
    angle = math.radians(degrees)
    rim = min(24 / max(abs(math.sin(angle)), abs(math.cos(angle))), 30)
    data = f"M-11 {2 - rim:.0f}l11-15 11 15z"
    return shape(data, COLOURS[side], WHITE, transform=f"rotate({degrees:.0f})")


def _strength(left: int, full: int) -> str:
    disc = tag("circle", cx=22, cy=-22, r=11, fill=WHITE if left >= full else GOLD, stroke=INK)
    return disc + svg.text(str(left), (22, -22), 18 if left < 10 else 15, font_weight="bold")
