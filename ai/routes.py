"""How long a unit needs to get somewhere, and the best place that each cell leads to."""

from collections.abc import Callable, Hashable
from typing import Any

import numpy as np

from campaigns.engine import Unit
from campaigns.table import Point
from campaigns.table.lattice import Mask, Row
from campaigns.tactics import Space

# The turns counted for a place that a unit has no way to.
NEVER = 40.0


def _search(graph: Any, costs: Row, starts: Row) -> Row:
    """The least cost from each cell to any end, given each edge's cost and each end's own."""
    from scipy.sparse import csr_matrix  # slow to import, and often not needed
    from scipy.sparse.csgraph import dijkstra

    size, ends = len(starts), np.flatnonzero(np.isfinite(starts)).astype(graph.indices.dtype)
    rows = np.append(graph.indptr, graph.indptr.dtype.type(len(costs) + len(ends)))
    edges = (np.append(costs, starts[ends] + 1), np.append(graph.indices, ends), rows)
    found: Row = dijkstra(csr_matrix(edges, shape=(size + 1,) * 2), indices=size)[:size] - 1
    return found


def _way(space: Space, unit: Unit, key: Hashable, goal: Callable[[], tuple[Mask, Row]]) -> Row:
    """`goal` gives the cells to be reached, and each other's straight distance from them."""
    going, graph = space.routes(unit)

    def search() -> Row:
        ends, gaps = goal()
        way = _search(graph, graph.data, np.where(ends, 0.0, np.inf))
        # With no way there, nearer is still better.
        return np.where(np.isfinite(way), way, np.maximum(gaps, 0) * 3 + space.table.width * NEVER)

    return space.table.rows.get(("way", going, key), search)


def area(space: Space, at: Point, radius: float) -> Mask:
    """The cells that are surely within a radius, or failing that the nearest."""

    def find() -> Mask:
        gaps = space.ranges(at)
        return np.asarray(gaps <= max(radius - space.margin, gaps.min()))

    return space.table.rows.get(("area", at, radius), find)


def way_to(space: Space, unit: Unit, at: Point, radius: float) -> Row:
    """The move that a unit needs from each cell, by the real route, to be within a radius."""
    return _way(
        space, unit, (at, radius), lambda: (area(space, at, radius), space.ranges(at) - radius)
    )


def way_off(space: Space, unit: Unit, edge: str) -> Row:
    gaps = space.from_edge(edge)
    return _way(space, unit, edge, lambda: (gaps <= gaps.min(), gaps))


def best_onward(space: Space, unit: Unit, value: Row, toll: Row) -> Row:
    """For each cell: the best `value` that it leads to, less the `toll` on each unit of move."""
    graph, top = space.routes(unit)[1], value.max()
    costs = graph.data * np.repeat(toll, np.diff(graph.indptr))
    onward: Row = top - _search(graph, costs, top - value)
    return onward
