"""Terrain-weighted routes."""

import math
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from campaigns.table.compass import Point
from campaigns.table.lattice import Fences, Mask, Row
from campaigns.table.sight import along
from campaigns.table.terrain import Table

_NEIGHBOURS = ((1, 0), (0, 1), (1, 1), (-1, 1), (2, 1), (1, 2), (-1, 2), (-2, 1))


class Going(NamedTuple):
    """How one kind of unit crosses terrain.

    `slow` gives the move used for each unit of distance, `barred` is impassable, and `paved`
    counts as open ground whatever lies under it.
    """

    slow: tuple[tuple[str, float], ...] = ()
    barred: tuple[str, ...] = ()
    paved: tuple[str, ...] = ("road", "bridge", "ford")


class Route(NamedTuple):
    points: tuple[Point, ...]
    cost: float

    @property
    def length(self) -> float:
        return sum(math.dist(a, b) for a, b in pairwise(self.points))

    def walk(self, pace: float) -> Iterator["Route"]:
        """Ever longer beginnings of this route, ending with all of it. Their cost is not kept."""
        for index, (a, b) in enumerate(pairwise(self.points), 1):
            for paces in range(1, math.ceil(math.dist(a, b) / pace)):
                x, y = along(a, b, paces * pace)
                yield Route((*self.points[:index], (round(x, 2), round(y, 2))), self.cost)
            yield Route(self.points[: index + 1], self.cost)


class Ground:
    """One table as one kind of unit finds it. Get it from `ground`, which caches it."""

    def __init__(self, table: Table, going: Going) -> None:
        self._table, self._lattice = table, table.lattice
        taken = self._union(going.paved)
        self._barred = self._union(going.barred).difference(taken)
        self._slow: list[tuple[BaseGeometry, float]] = []
        for kind, rate in sorted(going.slow, key=lambda pair: -pair[1]):
            area = self._union((kind,)).difference(taken)
            if not area.is_empty:
                self._slow.append((area, rate))
                taken = taken.union(area)
        shapely.prepare([self._barred, *(area for area, _ in self._slow)])
        self.open: Mask = ~self._lattice.inside(self._barred)

    def _union(self, kinds: tuple[str, ...]) -> BaseGeometry:
        return shapely.union_all([f.area for f in self._table.features if f.kind in kinds])

    def passable(self, point: Point) -> bool:
        return self._table.contains(point) and not shapely.intersects_xy(self._barred, *point)

    def straight(self, a: Point, b: Point) -> float:
        """The exact move that a straight line uses; infinite if it is barred."""
        if a == b:
            return 0.0
        line = shapely.LineString([a, b])
        # A base that the player has placed on barred ground must be able to leave it.
        if self._barred.intersects(line) and (self.passable(a) or not self.passable(b)):
            return math.inf
        crossed = ((area, rate) for area, rate in self._slow if area.intersects(line))
        return line.length + sum(area.intersection(line).length * (r - 1) for area, r in crossed)

    def route(self, a: Point, b: Point) -> Route:
        """The cheapest way found from a to b, with its exact cost."""
        return self._table.memo.get((self, a, b), lambda: self._route(a, b))

    def _route(self, a: Point, b: Point) -> Route:
        direct = Route((a, b), self.straight(a, b))
        if direct.cost <= math.dist(a, b) + 1e-6 or not self.passable(b):
            return direct
        costs, previous = self._search(a)
        node = self._entry(b)
        if costs[node] >= direct.cost - self._lattice.pitch / 2:
            return direct
        stops = [b]
        while node >= 0:
            stops.append(self._lattice.points[node])
            node = int(previous[node])
        return min(direct, self._tighten([a, *reversed(stops)]), key=lambda route: route.cost)

    def _tighten(self, stops: list[Point]) -> Route:
        """Drop each bend that saves nothing, so that a tape can follow the route."""
        kept, total, leg = [stops[0]], 0.0, 0.0
        for here, onward in pairwise(stops):
            hop, cut = self.straight(here, onward), self.straight(kept[-1], onward)
            if cut <= leg + hop + 1e-6:
                leg = cut
            else:
                kept.append(here)
                total, leg = total + leg, hop
        return Route((*kept, stops[-1]), total + leg)

    def costs(self, origin: Point) -> Row:
        """About what the route from a point to each waypoint costs."""
        return self._search(origin)[0]

    def moves(self, limit: float) -> NDArray[np.intp]:
        """A column for each waypoint: those within one short move of it, padded with itself."""

        def search() -> NDArray[np.intp]:
            from scipy.sparse.csgraph import dijkstra

            start, end = np.nonzero(np.isfinite(dijkstra(self._graph, limit=limit)))
            rank = np.arange(len(start)) - np.searchsorted(start, start)
            ends = np.tile(np.arange(len(self._lattice)), (rank.max() + 1, 1))
            ends[rank, start] = end
            return ends

        return self._table.kept.get((self, "moves", limit), search)

    def straight_costs(self, origin: Point) -> Row:
        """The distance to each waypoint that a straight line reaches unbarred."""

        def sweep() -> Row:
            row = np.where(self.open, self._lattice.distances(origin), np.inf)
            if self.passable(origin):
                row[self._fences.crossings(origin)[1]] = np.inf
            return row

        return self._table.rows.get((self, "straight", origin), sweep)

    @cached_property
    def _fences(self) -> Fences:
        return Fences(self._lattice, [] if self._barred.is_empty else [self._barred])

    def _entry(self, point: Point) -> int:
        node = self._lattice.nearest(point)
        if self.open[node]:
            return node
        return int(np.where(self.open, self._lattice.distances(point), np.inf).argmin())

    def _search(self, origin: Point) -> tuple[Row, NDArray[np.int32]]:
        def search() -> tuple[Row, NDArray[np.int32]]:
            from scipy.sparse.csgraph import dijkstra  # slow to import, and often not needed

            graph, node, count = self._graph, self._entry(origin), len(self._lattice)
            if self._lattice.points[node] != origin:
                graph, node = self._graph_from(origin, node), count
            costs, previous = dijkstra(graph, indices=node, return_predecessors=True)
            return costs[:count], np.where(previous == count, -1, previous)

        return self._table.rows.get((self, origin), search)

    def _graph_from(self, origin: Point, entry: int) -> Any:
        """The graph with one more node, for a start that lies between waypoints."""
        from scipy.sparse import csr_matrix

        graph, lattice = self._graph, self._lattice
        near = np.flatnonzero(self.open & (lattice.distances(origin) < lattice.pitch * 1.6))
        hops = {int(node): self.straight(origin, lattice.points[node]) for node in near}
        hops = {node: cost for node, cost in hops.items() if cost < math.inf}
        hops = hops or {entry: math.dist(origin, lattice.points[entry])}
        data = np.append(graph.data, list(hops.values()))
        ends = np.append(graph.indices, np.array(list(hops), dtype=graph.indices.dtype))
        starts = np.append(graph.indptr, np.array([len(data)], dtype=graph.indptr.dtype))
        return csr_matrix((data, ends, starts), shape=(len(lattice) + 1,) * 2)

    @cached_property
    def _graph(self) -> Any:
        from scipy.sparse import csr_matrix

        lattice = self._lattice
        line, column = np.divmod(np.arange(len(lattice)), lattice.columns)
        starts, ends = [], []
        for across, up in _NEIGHBOURS:
            fits = (column + across >= 0) & (column + across < lattice.columns)
            starts.append(np.flatnonzero(fits & (line + up < lattice.lines)))
            ends.append(starts[-1] + up * lattice.columns + across)
        start, end = np.concatenate(starts), np.concatenate(ends)
        xy = np.column_stack([lattice.x, lattice.y])
        usable = self.open[start] & self.open[end]
        if not self._barred.is_empty:
            near = lattice.inside(self._barred.buffer(lattice.pitch * 2.3, quad_segs=2))
            doubt = np.flatnonzero(usable & near[start])
            hops = shapely.linestrings(np.stack([xy[start[doubt]], xy[end[doubt]]], axis=1))
            usable[doubt] = ~shapely.intersects(self._barred, hops)
        start, end = start[usable], end[usable]
        rate = np.ones(len(lattice))
        for area, slow in self._slow:
            rate[lattice.inside(area)] = slow
        cost = np.hypot(*(xy[end] - xy[start]).T) * (rate[start] + rate[end]) / 2
        both = (np.concatenate([start, end]), np.concatenate([end, start]))
        return csr_matrix((np.concatenate([cost, cost]), both), shape=(len(lattice),) * 2)


def ground(table: Table, going: Going) -> Ground:
    return table.kept.get(going, lambda: Ground(table, going))
