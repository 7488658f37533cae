"""A grid of waypoints, so that a question about every spot is one numpy row."""

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from campaigns.memo import Memo
from campaigns.table.compass import Point

Row = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]

WAYPOINTS = 1200


def off_arcs(facings: float | Row, bearings: Row) -> Row:
    """`off_arc` for many bearings at once."""
    off: Row = np.abs((bearings - facings + 180) % 360 - 180)
    return off


class Lattice:
    def __init__(self, width: float, depth: float) -> None:
        self.pitch = max(0.5, round(math.sqrt(width * depth / WAYPOINTS) * 2) / 2)
        self.columns = max(1, int(width / self.pitch))
        self.lines = max(1, int(depth / self.pitch))
        self._west = (width - (self.columns - 1) * self.pitch) / 2
        self._south = (depth - (self.lines - 1) * self.pitch) / 2
        index = np.arange(self.columns * self.lines)
        self.x: Row = self._west + index % self.columns * self.pitch
        self.y: Row = self._south + index // self.columns * self.pitch
        self.points: list[Point] = list(zip(self.x.tolist(), self.y.tolist(), strict=True))
        # Pairs of waypoints that follow each other through a narrow passage.
        self.links: list[tuple[int, int]] = []
        self._nearest = Memo(20_000)

    def thread(self, ways: Iterable[Sequence[Point]]) -> None:
        """Shift the nearest waypoints onto some ways. Each keeps its index in the grid."""
        shifted = np.zeros(len(self), dtype=bool)

        def shift(spot: Point) -> int:
            gaps = self.distances(spot)
            index = int(np.where(shifted & (gaps > 0), np.inf, gaps).argmin())
            self.x[index], self.y[index] = self.points[index] = spot
            shifted[index] = True
            return index

        for way in ways:
            self.links += [(a, b) for a, b in pairwise(map(shift, way)) if a != b]

    def margin(self, edge: str) -> float:
        """How far the outermost rank of the grid is from an edge."""
        return self._west if edge in ("west", "east") else self._south

    def __len__(self) -> int:
        return len(self.points)

    def nearest(self, point: Point) -> int:
        return self._nearest.of(self._find, point)

    def _find(self, point: Point) -> int:
        if self.links:
            return int(self.distances(point).argmin())
        column = min(max(round((point[0] - self._west) / self.pitch), 0), self.columns - 1)
        line = min(max(round((point[1] - self._south) / self.pitch), 0), self.lines - 1)
        return line * self.columns + column

    def distances(self, point: Point) -> Row:
        row: Row = np.sqrt((self.x - point[0]) ** 2 + (self.y - point[1]) ** 2)
        return row

    def bearings(self, point: Point) -> Row:
        """Degrees from a point to each waypoint."""
        row: Row = np.degrees(np.arctan2(self.x - point[0], self.y - point[1])) % 360
        return row

    def inside(self, area: BaseGeometry) -> Mask:
        return np.asarray(shapely.intersects_xy(area, self.x, self.y), dtype=bool)


class Fences:
    """The outlines of some areas, for testing lines from one point to every waypoint at once."""

    def __init__(self, lattice: Lattice, areas: Sequence[BaseGeometry]) -> None:
        self._lattice = lattice
        rings = [
            (owner, shapely.get_coordinates(ring))
            for owner, area in enumerate(areas)
            for ring in shapely.get_rings(shapely.get_parts(area))
        ]
        self._owner = np.array([owner for owner, ring in rings for _ in ring[1:]], dtype=np.intp)
        self._corners = np.concatenate([ring for _, ring in rings] or [np.empty((0, 2))])
        # An edge runs from each corner to the next, but for the last of a ring.
        ends = np.cumsum([len(ring) for _, ring in rings], dtype=np.intp) - 1
        self._starts = np.setdiff1d(np.arange(len(self._corners)), ends)
        self._a, self._b = self._corners[self._starts], self._corners[self._starts + 1]

    def crossings(self, origin: Point) -> tuple[NDArray[np.intp], NDArray[np.intp], Row]:
        """Each crossing as (area, waypoint, share of the way from the origin to the waypoint)."""
        a, b = self._a - origin, self._b - origin
        x, y = self._lattice.x - origin[0], self._lattice.y - origin[1]
        # A ray passes between an edge's ends where they lie on opposite sides of it.
        rays = np.stack([y, -x])
        left = (self._corners - origin) @ rays > 0
        spans = (left[:-1] != left[1:])[self._starts]
        edge, spot = np.divmod(np.flatnonzero(spans), len(x))
        span = b - a
        lever = a[:, 0] * span[:, 1] - a[:, 1] * span[:, 0]
        with np.errstate(divide="ignore", invalid="ignore"):
            share = lever[edge] / (x[spot] * span[edge, 1] - y[spot] * span[edge, 0])
        real = (share > 0) & (share < 1)
        return self._owner[edge[real]], spot[real], share[real]
