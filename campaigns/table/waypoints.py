"""Measures of every waypoint on a table at once."""

import numpy as np

from campaigns.table import Point, Table
from campaigns.table.lattice import Mask, Row


def distances(table: Table, point: Point) -> Row:
    return table.rows.get(("distances", point), lambda: table.lattice.distances(point))


def inside(table: Table, kinds: tuple[str, ...], margin: float = 0.0) -> Mask:
    """The waypoints in terrain of some kinds, at least `margin` from its rim."""

    def find() -> Mask:
        mask = np.zeros(len(table.lattice), dtype=bool)
        for feature in table.features:
            if feature.kind in kinds:
                mask |= table.lattice.inside(feature.area.buffer(-margin))
        return mask

    return table.kept.get(("inside", kinds, margin), find)


def from_edge(table: Table, edge: str) -> Row:
    lattice = table.lattice
    row = lattice.x if edge in ("west", "east") else lattice.y
    row = {"east": table.width - row, "north": table.depth - row}.get(edge, row)
    # A waypoint that was shifted outwards still counts as one of the outermost rank.
    return np.maximum(row, lattice.margin(edge)) if lattice.links else row
