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
from campaigns.table.narrows import PAVED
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
    paved: tuple[str, ...] = PAVED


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
        self._xy = np.column_stack([self._lattice.x, self._lattice.y])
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

    def route(self, a: Point, b: Point, limit: float = math.inf) -> Route:
        """The cheapest way found from a to b, with its exact cost.

        It takes a bend that saves little only if the straight line is over the limit.
        """
        return self._table.memo.get((self, a, b, limit), lambda: self._route(a, b, limit))

    def _route(self, a: Point, b: Point, limit: float) -> Route:
        direct = Route((a, b), self.straight(a, b))
        if direct.cost <= math.dist(a, b) + 1e-6 or not self.passable(b):
            return direct
        costs, previous = self._search(a)
        exact = self._table.exact_routes
        node = self.join(costs, b)[0] if exact else self._entry(b)
        slight = costs[node] >= direct.cost - self._lattice.pitch / 2
        if slight and not (exact and direct.cost > limit and costs[node] < math.inf):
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

    def within(self, waypoint: int, limit: float) -> Mask:
        """The waypoints that a route from one reaches within a limit. Quicker than `costs`."""
        from scipy.sparse.csgraph import dijkstra

        return np.asarray(dijkstra(self._searched, indices=waypoint, limit=limit) <= limit)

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

            graph, node, count = self._searched, self._entry(origin), len(self._lattice)
            if self._lattice.points[node] != origin:
                graph, node = self._graph_from(origin), count
            costs, previous = dijkstra(graph, indices=node, return_predecessors=True)
            return costs[:count], np.where(previous == count, -1, previous)

        return self._table.rows.get((self, origin), search)

    def _hops(self, point: Point) -> dict[int, float]:
        """The exact cost from a point to each waypoint near it that a straight line reaches."""
        lattice = self._lattice
        gaps = np.where(self.open, lattice.distances(point), np.inf)
        for pitches in (1.6, 4, 10) if self._table.exact_routes else (1.6,):
            near = np.flatnonzero(gaps < lattice.pitch * pitches).tolist()
            hops = {node: self.straight(point, lattice.points[node]) for node in near}
            if hops := {node: cost for node, cost in hops.items() if cost < math.inf}:
                return hops
        return {(entry := self._entry(point)): math.dist(point, lattice.points[entry])}

    def join(self, costs: Row, point: Point) -> tuple[int, float]:
        """Given each waypoint's cost: the best one to go to a point by, and the point's cost."""
        if self._lattice.points[node := self._entry(point)] == point:
            return node, costs[node]
        totals = {node: costs[node] + hop for node, hop in self._hops(point).items()}
        return min(totals.items(), key=lambda pair: pair[1])

    def _graph_from(self, origin: Point) -> Any:
        """The graph with one more node, for a start that lies between waypoints."""
        from scipy.sparse import csr_matrix

        graph, hops = self._searched, self._hops(origin)
        data = np.append(graph.data, list(hops.values()))
        ends = np.append(graph.indices, np.array(list(hops), dtype=graph.indices.dtype))
        starts = np.append(graph.indptr, np.array([len(data)], dtype=graph.indptr.dtype))
        return csr_matrix((data, ends, starts), shape=(len(self._lattice) + 1,) * 2)

    @cached_property
    def graph(self) -> Any:
        """The legal straight hops between nearby waypoints, each with its exact cost."""
        ends, lines = self._edges
        a, b = self._xy[ends.T]
        rate = np.ones(len(ends))
        for area, slow in self._slow:
            rate += (slow - 1) * _shares_inside(area, a, b, lines)
        return self._weighted(rate)

    @cached_property
    def _searched(self) -> Any:
        """Without `exact_routes`, a hop is priced by the ground at its two ends."""
        if self._table.exact_routes:
            return self.graph
        rate = np.ones(len(self._lattice))
        for area, slow in self._slow:
            rate[self._lattice.inside(area)] = slow
        return self._weighted(rate[self._edges[0]].mean(axis=1))

    @cached_property
    def regions(self) -> dict[Point, int]:
        """The open waypoints, with the same number for those that a route joins."""
        from scipy.sparse.csgraph import connected_components

        labels = connected_components(self.graph)[1].tolist()
        return {self._lattice.points[node]: labels[node] for node in np.flatnonzero(self.open)}

    def _weighted(self, rate: Row) -> Any:
        from scipy.sparse import csr_matrix

        start, end = self._edges[0].T
        cost = np.hypot(*(self._xy[end] - self._xy[start]).T) * rate
        both = (np.concatenate([start, end]), np.concatenate([end, start]))
        return csr_matrix((np.concatenate([cost, cost]), both), shape=(len(self._lattice),) * 2)

    @cached_property
    def _edges(self) -> tuple[NDArray[np.intp], NDArray[Any]]:
        """The unbarred hops, as pairs of waypoints and as lines."""
        ends, lines = self._table.kept.get("hops", self._all_hops)
        usable = ~shapely.intersects(self._barred, lines)
        return ends[usable], lines[usable]

    def _all_hops(self) -> tuple[NDArray[np.intp], Any]:
        lattice, size = self._lattice, len(self._lattice)
        line, column = np.divmod(np.arange(size), lattice.columns)
        pairs = [np.array([min(link) * size + max(link) for link in lattice.links], dtype=np.intp)]
        for across, up in _NEIGHBOURS:
            fits = (column + across >= 0) & (column + across < lattice.columns)
            start = np.flatnonzero(fits & (line + up < lattice.lines))
            pairs.append(start * size + start + up * lattice.columns + across)
        ends = np.column_stack(np.divmod(np.unique(np.concatenate(pairs)), size))
        return ends, shapely.linestrings(self._xy[ends])


def _shares_inside(area: BaseGeometry, a: Row, b: Row, lines: NDArray[Any]) -> Row:
    """The share of each line from a to b that is in an area. Clipping each is far slower."""
    # Grown and shifted by a hair, so that no line ends on its rim or runs through a corner.
    area = shapely.transform(area.buffer(1e-7, join_style="mitre"), lambda xy: xy + (1e-8, 3.7e-8))
    rings = shapely.get_rings(shapely.get_parts(area))
    corners = [shapely.get_coordinates(ring) for ring in rings]
    rim = np.concatenate([np.stack([ring[:-1], ring[1:]], axis=1) for ring in corners])
    hop, side = shapely.STRtree(np.asarray(shapely.linestrings(rim))).query(lines)
    way, p, q = (b - a)[hop], rim[side, 0] - a[hop], rim[side, 1] - a[hop]

    def cross(u: Row, v: Row) -> Row:
        product: Row = u[:, 0] * v[:, 1] - u[:, 1] * v[:, 0]
        return product

    with np.errstate(divide="ignore", invalid="ignore"):
        at = cross(p, q - p) / cross(way, q - p)
    real = ((cross(way, p) > 0) != (cross(way, q) > 0)) & (at > 0) & (at < 1)
    order = np.lexsort((at[real], hop[real]))
    hop, at = hop[real][order], at[real][order]
    # Crossings of the rim lead in and out by turns.
    shapely.prepare(area)
    inside = np.asarray(shapely.intersects_xy(area, *a.T), dtype=bool)
    leaving = (np.arange(len(hop)) - np.searchsorted(hop, hop) + inside[hop]) % 2
    shares: Row = inside + np.bincount(hop, (1 - at) * (1 - 2 * leaving), len(a))
    return shares


def ground(table: Table, going: Going) -> Ground:
    return table.kept.get(going, lambda: Ground(table, going))
