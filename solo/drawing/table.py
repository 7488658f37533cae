"""The table as one picture, built of layers so that a replay can keep each of them once."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from campaigns.engine import Board, Event, Objective, View, presenter
from campaigns.table import HexBoard
from solo.drawing import svg
from solo.drawing.arrows import draw_arrows, lanes
from solo.drawing.counters import counters
from solo.drawing.ground import frame, ground
from solo.drawing.group_markers import group_markers
from solo.drawing.landmarks import landmarks
from solo.drawing.paper import Paper, traced
from solo.drawing.svg import COLOURS, FACES, GOLD, INK, WHITE, shape, stroke, tag
from solo.drawing.terrain import paint

# Nobody's flag is a pennant, the first side's is square and the second's is forked.
_FLAGS = {None: "M0-38l28 10-28 10z", 0: "M0-38h27v20h-27z", 1: "M0-38h30l-9 10 9 10h-30z"}
CLOSING = "</g></svg>"


class Layers(NamedTuple):
    """A position's markup, from the bottom up. `units` has each counter by its unit's id."""

    marks: str
    landmarks: str
    units: dict[str, str]
    arrows: str


def table_svg(view: Board, *, arrows: Sequence[Event] = (), bottom: str = "south") -> str:
    """A side's view, or the whole world, as seen from the `bottom` edge, with events' paths.

    The group with the id "table" is in drawing units (see `drawn_at`), with y to the north.
    """
    return "".join(table_pieces(view, arrows, bottom))


def table_pieces(board: Board, arrows: Sequence[Event], bottom: str) -> list[str]:
    marks, glow, units, over = layers(board, arrows, bottom)
    return [opening(board, bottom), marks, glow, *units.values(), over, CLOSING]


def opening(board: Board, bottom: str) -> str:
    """The picture up to its first layer: all that stays the same through a battle."""
    paper, objectives, name = _paper(board, bottom), board.scenario.objectives, board.scenario.name

    def draw() -> str:
        under = paper.upright(ground(paper, objectives), class_="ground")
        table = tag("g", under, id="table", transform=paper.transform)
        return svg.picture(frame(paper), f"The table: {name}", table).removesuffix(CLOSING)

    return board.table.kept.get(("ground", bottom, objectives, name), draw)


def layers(board: Board, arrows: Sequence[Event], bottom: str) -> Layers:
    paper, viewer = _paper(board, bottom), board.side if isinstance(board, View) else None
    heard = [event for event in arrows if viewer is None or event.known_to(viewer)]
    orders = [event for event in heard if viewer is None or event.side != viewer]
    named = landmarks(paper, board.scenario.objectives, orders)
    # A counter stays in its hex, so there the names go over it instead.
    clear = () if paper.table.hexes else (*named.boxes, *lanes(paper, orders))
    units, boxes = counters(paper, board, viewer, clear)
    labels = draw_arrows(paper, heard, boxes, named.boxes)
    labels += named.names if paper.table.hexes else ""
    labels += group_markers(paper, board)
    litter = tuple(presenter(board).litter(board))
    objectives, deploying = board.scenario.objectives, board.turn == 0 and not board.over
    zones = tuple((a.name, a.edge, a.zone) for a in board.scenario.sides if deploying)

    def marks() -> str:
        washes = [_zone(paper, board, side) for side in range(len(zones))]
        held = zip(objectives, board.holders or [o.holder for o in objectives], strict=True)
        flags = [_objective(paper, board, objective, holder) for objective, holder in held]
        return "".join([*washes, paint(paper, litter), *flags])

    key = ("marks", objectives, board.holders, litter, zones)
    return Layers(
        paper.upright(paper.memo.get(key, marks), class_="marks"),
        paper.upright(named.glow, class_="landmarks", pointer_events="none"),
        units,
        paper.upright(labels, class_="arrows", pointer_events="none"),
    )


def _paper(board: Board, bottom: str) -> Paper:
    return board.table.kept.get(("paper", bottom), lambda: Paper(board.table, bottom))


def _zone(paper: Paper, board: Board, side: int) -> str:
    table, army = board.table, board.scenario.sides[side]
    near, far = army.zone
    if isinstance(table, HexBoard):
        area = paper.cells(
            [c for c in table.cells() if near <= table.from_edge(c, army.edge) <= far]
        )
    else:
        width, depth = table.width, table.depth
        corners = {
            "south": ((0.0, near), (width, far)),
            "north": ((0.0, depth - near), (width, depth - far)),
            "west": ((near, 0.0), (far, depth)),
            "east": ((width - near, 0.0), (width - far, depth)),
        }[army.edge]
        area = paper.surface & shapely.box(*paper.plot(corners[0]), *paper.plot(corners[1]))
    colour = COLOURS[side]
    wash = shape(traced(area), colour, colour, 2.5, fill_opacity=0.1, stroke_dasharray="12 8")
    return tag("g", svg.title(f"{army.name} deployment zone") + wash, class_="zone")


def _objective(paper: Paper, board: Board, objective: Objective, holder: int | None) -> str:
    x, y = paper.spot(objective.at)
    colour = "#8a6a00" if holder is None else COLOURS[holder]
    area: BaseGeometry
    if isinstance(table := paper.table, HexBoard):
        near = [c for c in table.cells() if table.distance(c, objective.at) <= objective.radius]
        area = paper.cells(near).buffer(-3)
        x, y = x + paper.scale * 0.3, y - paper.scale * 0.12
    else:
        held_from: BaseGeometry = shapely.Point(x, y)
        if place := table.place_at(objective.at):
            held_from = shapely.transform(place.area, lambda xy: np.array([*map(paper.plot, xy)]))
        area = paper.surface & held_from.buffer(objective.radius * paper.scale)
    ring = traced(area)
    held = "nobody" if holder is None else f"the {board.name(holder)} side"
    return tag(
        "g",
        svg.title(f"Objective: {objective.name}, held by {held}")
        + stroke(ring, colour, 3, stroke_dasharray="3 7" if holder is None else None, opacity=0.8)
        + svg.moved(flag(holder), (x, y)),
        class_="objective",
    )


def flag(holder: int | None) -> str:
    """A flag with the foot of its pole at the origin."""
    cloth, rim = (GOLD, INK) if holder is None else (FACES[holder], (WHITE, COLOURS[1])[holder])
    pole = stroke("M0 0v-39", WHITE, 6) + stroke("M0 0v-39", INK, 3) + stroke("M0 0h0", INK, 8)
    return shape(_FLAGS[holder], cloth, rim, 2.5) + pole
