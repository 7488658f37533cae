"""The hex board as arrays: distance, sight and cover between every two hexes."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from campaigns.engine import View
from campaigns.rules.battlecry.ground import Ground, built, ground, hexes
from campaigns.table import HexBoard, Point

Array = NDArray[Any]
# No weapon on the board reaches further, so longer lines are not worked out.
FAR = 8


@lru_cache(maxsize=4)
def _geometry(width: float, depth: float) -> tuple[Array, list[Array]]:
    """All distances, and for each hex the lines that it cuts or lies left or right of."""
    board = HexBoard(width, depth, "hex")
    cells = board.cells()
    index, size = {at: number for number, at in enumerate(cells)}, len(cells)
    distance = np.array([[board.distance(a, b) for b in cells] for a in cells])
    lines: list[list[int]] = [[] for _ in cells]
    for a, b in np.argwhere(np.triu((distance > 1) & (distance <= FAR))).tolist():
        for lot, crossed in enumerate(board.between(cells[a], cells[b])):
            for at in filter(index.__contains__, crossed):
                lines[index[at]] += ((lot * size + a) * size + b, (lot * size + b) * size + a)
    return distance, [np.array(found, dtype=np.intp) for found in lines]


class Survey:
    """`cover[side][from, to]` is the dice that a side's unit takes off an attack."""

    def __init__(self, here: Ground) -> None:
        table, tiles = here.table, here.tiles
        self.cells = table.cells()
        self.index = {at: number for number, at in enumerate(self.cells)}
        self.distance, self._lines = _geometry(table.width, table.depth)
        self.no_fire = np.array([tiles[at].no_fire for at in self.cells])
        self.fires = np.array([tiles[at].fires for at in self.cells])
        self.hill = np.array(["hill" in tiles[at].kinds for at in self.cells])
        self.cover = [self._cover(here, side) for side in (0, 1)]
        self.shelter = [np.array([self._dice(here, at, s) for at in self.cells]) for s in (0, 1)]
        self._near = self.distance <= FAR
        empty = np.zeros(3 * len(self.cells) ** 2, dtype=np.int8)
        self.terrain = self.blocked(empty, (at for at in self.cells if tiles[at].blocks))

    @staticmethod
    def _dice(here: Ground, at: Point, side: int, source: Point | None = None) -> int:
        cover = here.cover(at, side, source)
        return cover.dice if cover else 0

    def _cover(self, here: Ground, side: int) -> Array:
        cover = np.zeros_like(self.distance)
        for to, at in enumerate(self.cells):
            cover[:, to] = self._dice(here, at, side)
            if any(piece.only_from for piece in here.tiles[at].covers):
                for source in np.flatnonzero(self.distance[to] <= FAR).tolist():
                    cover[source, to] = self._dice(here, at, side, self.cells[source])
        return cover

    def blocked(self, counts: Array, cells: Iterable[Point], change: int = 1) -> Array:
        """The obstacles on each line, with those in some hexes added or taken away."""
        counts = counts.copy()
        for at in cells:
            counts[self._lines[self.index[at]]] += change
        return counts

    def sight(self, counts: Array) -> Array:
        cut, left, right = counts.reshape(3, len(self.cells), -1) > 0
        seen: Array = self._near & ~(cut | (left & right))
        return seen


def survey(view: View) -> Survey:
    return hexes(view).kept.get(("survey", built(view)), lambda: Survey(ground(view)))
