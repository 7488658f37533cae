"""Sight lines between base centres, or for a unit in a place, from its middle."""

import math
from collections.abc import Mapping

import numpy as np
import shapely

from campaigns.table.compass import Point
from campaigns.table.lattice import Fences, Mask
from campaigns.table.pieces import Feature
from campaigns.table.places import cells
from campaigns.table.terrain import Table


class Sight:
    """`blocks` names the kinds of terrain that sight never passes through, each with how far it
    reaches into or out of such a piece. A hill has no such limit: give it more than the table.
    A place never blocks sight into or out of itself."""

    def __init__(self, table: Table, blocks: Mapping[str, float]) -> None:
        self._table = table
        pieces = [f for f in table.features if f.kind in blocks]
        self._pieces, self._areas = pieces, [f.area for f in pieces]
        self._depths = np.array([blocks[f.kind] for f in pieces], dtype=float)
        self._tree = shapely.STRtree(self._areas)
        self._fences = Fences(table.lattice, self._areas)
        inside = [table.lattice.inside(area) for area in self._areas]
        self._inside = np.array(inside, dtype=bool).reshape(len(pieces), len(table.lattice))

    def clear(self, a: Point, b: Point) -> bool:
        ends = (a, b) if a < b else (b, a)
        return a == b or self._table.memo.get((self, ends), lambda: self._trace(*ends))

    def _trace(self, a: Point, b: Point) -> bool:
        table = self._table
        own = (table.place_at(a), table.place_at(b))
        if (a := table.middle(a)) == (b := table.middle(b)):
            return True
        line = shapely.LineString([a, b])
        for index in self._tree.query(line, predicate="intersects"):
            if any(place is self._pieces[index] for place in own):
                continue
            area, depth = self._areas[index], self._depths[index]
            from_inside, to_inside = (shapely.intersects_xy(area, *end) for end in (a, b))
            if from_inside and to_inside:
                blocked = line.length > depth
            elif from_inside or to_inside:
                inner, outer = (a, b) if from_inside else (b, a)
                blocked = line.length > depth and area.intersects(
                    shapely.LineString([along(inner, outer, depth + 1e-6), outer])
                )
            else:
                blocked = not area.touches(line)
            if blocked:
                return False
        return True

    def row(self, origin: Point) -> Mask:
        """Which waypoints a point can see."""
        table = self._table
        own = table.place_at(origin)

        def look() -> Mask:
            seen = self._sweep(table.middle(origin), own)
            for there in cells(table).values():
                seen[there] = self.clear(origin, table.lattice.points[there[0]])
            return seen

        return table.rows.get((self, own or origin), look)

    def _sweep(self, origin: Point, own: Feature | None) -> Mask:
        far = self._table.lattice.distances(origin)
        seen = np.ones(len(far), dtype=bool)
        if not self._areas:
            return seen
        open_to_it = np.array([piece is own for piece in self._pieces])
        home = shapely.intersects_xy(self._areas, *origin) & ~open_to_it
        area, spot, share = self._fences.crossings(origin)
        depth = self._depths[area]
        leaving = home[area] & (share * far[spot] <= depth)
        entering = self._inside[area, spot] & ((1 - share) * far[spot] <= depth)
        seen[spot[~(leaving | entering | open_to_it[area])]] = False
        for index in np.flatnonzero(home):
            seen[self._inside[index] & (far > self._depths[index])] = False
        return seen


def along(a: Point, b: Point, distance: float) -> Point:
    share = distance / (math.dist(a, b) or 1)
    return (a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share)


def gap_to_line(point: Point, a: Point, b: Point) -> float:
    """How near the line from a to b passes a point."""
    dx, dy = b[0] - a[0], b[1] - a[1]
    share = ((point[0] - a[0]) * dx + (point[1] - a[1]) * dy) / (dx * dx + dy * dy or 1)
    share = min(max(share, 0), 1)
    return math.dist(point, (a[0] + dx * share, a[1] + dy * share))
