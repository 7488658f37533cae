"""Where a finger meant: a fingertip covers some 12 cm of table on a phone."""

import math
from collections.abc import Callable, Iterator, Sequence

import shapely

from campaigns.engine import Board, Mover, TapeRules, Unit
from campaigns.table import HexBoard, Point, Table
from solo.drawing import drawn_at

Allows = Callable[[Point], bool]


def spot_under(table: Table, point: Point) -> Point:
    """The hex, or the spot on the table, that is nearest to a point of the drawing."""
    if isinstance(table, HexBoard):
        return min(table.cells(), key=lambda at: math.dist(table.xy(at), point))
    x, y = min(max(point[0], 0), table.width), min(max(point[1], 0), table.depth)
    return (round(x, 2), round(y, 2))


def into_cover(board: Board, unit: Unit, spot: Point, within: float) -> Iterator[Point]:
    """For a spot that just misses some cover, spots just inside it, nearest first."""
    if not isinstance(board.rules, TapeRules):
        return
    table, kinds, here = board.table, board.rules.shelter(unit), shapely.Point(spot)
    if table.feature_at(spot, kinds):
        return
    near = [f.area for f in table.features if f.kind in kinds and f.area.distance(here) <= within]
    for area in sorted(near, key=here.distance):
        cores = (area.buffer(-table.slack / share) for share in (2, 8, 32))
        if core := next((core for core in cores if not core.is_empty), None):
            x, y = shapely.shortest_line(core, here).coords[0]
            yield spot_under(table, (x, y))


def at_limit(mover: Mover, allows: Allows, spot: Point, taken: Sequence[Point]) -> Point | None:
    """The allowed spot that comes nearest to one that is not."""
    table = mover.board.table

    def gap(at: Point) -> float:
        return math.dist(drawn_at(table, at), drawn_at(table, spot))

    free = sorted((at for at in mover.spots() if at not in taken), key=gap)
    found = next((at for at in free[:12] if allows(at)), None)
    if table.hexes:
        return found
    # Waypoints fall short of the limit by up to their spacing, so go on from there and the start.
    starts = [at for at in (found, mover.unit.at) if at]
    ends = [end for start in starts if (end := _farthest(table, allows, start, spot))]
    return min(filter(None, [found, *ends]), key=gap, default=None)


def _farthest(table: Table, allows: Allows, start: Point, goal: Point) -> Point | None:
    low, high, best = 0.0, 1.0, None
    while (high - low) * math.dist(start, goal) > table.slack / 16:
        part = (low + high) / 2
        x, y = (a + (b - a) * part for a, b in zip(start, goal, strict=True))
        if allows(spot := spot_under(table, (x, y))):
            low, best = part, spot
        else:
            high = part
    return best
