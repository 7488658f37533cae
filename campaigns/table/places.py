"""Our convention that a building or a small wood is one place, in which a unit has no spot."""

import math
from collections.abc import Iterable

import numpy as np
import shapely
from numpy.typing import NDArray

from campaigns.table.compass import Point
from campaigns.table.lattice import Mask, Row
from campaigns.table.pieces import Feature
from campaigns.table.terrain import Table
from campaigns.table.waypoints import distances


def cells(table: Table) -> dict[Feature, NDArray[np.intp]]:
    """The waypoints of each place that has any."""

    def find() -> dict[Feature, NDArray[np.intp]]:
        found, points = {}, table.lattice.points
        for place in table.places:
            inside = np.flatnonzero(table.lattice.inside(place.area)).tolist()
            if own := [cell for cell in inside if table.place_at(points[cell]) is place]:
                found[place] = np.array(own, dtype=np.intp)
        return found

    return table.kept.get("place cells", find)


def outside(table: Table, places: Iterable[Feature | None]) -> Mask:
    """The waypoints that are in none of some places."""
    mask, each = np.ones(len(table.lattice), dtype=bool), cells(table)
    for place in places:
        if place and place in each:
            mask[each[place]] = False
    return mask


def room(table: Table, place: Feature) -> int:
    """How many units of one side a place holds."""
    assert table.place_rule is not None
    most = len(cells(table).get(place, ()))
    return max(1, min(most, math.floor(place.area.area / (table.place_rule.ground or 1e-6))))


def levelled(table: Table, row: Row) -> Row:
    """A row in which every waypoint of a place has the least value of any."""
    level = row.copy() if table.places else row
    for own in cells(table).values():
        level[own] = np.where(np.isfinite(row[own]), row[own].min(), np.inf)
    return level


def ranges(table: Table, point: Point) -> Row:
    """`Table.separation` a point and each waypoint."""
    if not table.places:
        return distances(table, point)
    home = table.place_at(point)

    def measure() -> Row:
        lattice, origin = table.lattice, home.area if home else shapely.Point(point)
        if home:
            row: Row = np.asarray(shapely.distance(origin, shapely.points(lattice.x, lattice.y)))
        else:
            row = lattice.distances(point)
        each = cells(table)
        gaps = shapely.distance([place.area for place in each], origin) if each else ()
        for own, gap in zip(each.values(), gaps, strict=True):
            row[own] = gap
        return row

    return table.rows.get(("ranges", home or point), measure)


def doorsteps(table: Table, a: Point, b: Point) -> tuple[Point, Point]:
    """The nearest ends of a line between two spots, each of which stands for its place."""
    ends = (place.area if (place := table.place_at(at)) else shapely.Point(at) for at in (a, b))
    (ax, ay), (bx, by) = shapely.shortest_line(*ends).coords
    return (round(ax, 2), round(ay, 2)), (round(bx, 2), round(by, 2))


def in_blast(table: Table, spot: Point, at: Point, radius: float) -> bool:
    """A blast takes in all who are in a place if it falls there or reaches its middle."""
    place = table.place_at(spot)
    hit = place is not None and table.place_at(at) is place
    return hit or math.dist(table.middle(spot), at) <= radius
