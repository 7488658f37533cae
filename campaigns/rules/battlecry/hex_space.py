"""The hex board as arrays: distance, sight, cover and room to retreat."""

from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from campaigns.engine import Unit, View
from campaigns.rules.battlecry.ground import Ground, built, edge, ground, hexes
from campaigns.rules.battlecry.movers import Steps
from campaigns.rules.battlecry.units import kind
from campaigns.table import HexBoard, Point
from campaigns.table.lattice import Mask, Row
from campaigns.tactics import Cells, Space

Counts = NDArray[np.int8]

# No weapon on the board reaches further, so longer lines are not worked out.
_FAR = 8


class Room(NamedTuple):
    """The hexes that a unit can retreat, and whether the next flag takes it off the board."""

    steps: int
    off: bool = False


# A ground level is the dice taken off, plus STEP for each place down this list. COVERED is for
# a passenger or an attached figure, who cannot be fired at.
ROOMS = (Room(9), Room(1, True), Room(0), Room(0, True))
STEP = 4
COVERED = STEP * len(ROOMS)


@lru_cache(maxsize=4)
def _geometry(width: float, depth: float) -> tuple[Row, list[Cells]]:
    """All distances, and for each hex the lines that it cuts or lies left or right of."""
    board = HexBoard(width, depth, "hex")
    cells = board.cells()
    index, size = {at: number for number, at in enumerate(cells)}, len(cells)
    distance = np.array([[board.distance(a, b) for b in cells] for a in cells], dtype=float)
    lines: list[list[int]] = [[] for _ in cells]
    for a, b in np.argwhere(np.triu((distance > 1) & (distance <= _FAR))).tolist():
        for lot, crossed in enumerate(board.between(cells[a], cells[b])):
            for at in filter(index.__contains__, crossed):
                lines[index[at]] += ((lot * size + a) * size + b, (lot * size + b) * size + a)
    return distance, [np.array(found, dtype=np.intp) for found in lines]


class Survey:
    """What only building changes. `cover[side][from, to]` is the dice taken off an attack."""

    def __init__(self, here: Ground) -> None:
        table, tiles = here.table, here.tiles
        self.cells = table.cells()
        self.index = {at: number for number, at in enumerate(self.cells)}
        self.distance, self._lines = _geometry(table.width, table.depth)
        self.no_fire = np.array([tiles[at].no_fire for at in self.cells])
        wading = np.array([[-tiles[at].fires] for at in self.cells])
        self.cover = [np.clip(self._cover(here, side) + wading, 0, STEP - 1) for side in (0, 1)]
        self.shelter = [np.array([_dice(here, at, side) for at in self.cells]) for side in (0, 1)]
        empty = np.zeros(3 * len(self.cells) ** 2, dtype=np.int8)
        self.terrain = self.blocked(empty, (at for at in self.cells if tiles[at].blocks))

    def _cover(self, here: Ground, side: int) -> Cells:
        cover = np.zeros(self.distance.shape, dtype=np.intp)
        for to, at in enumerate(self.cells):
            cover[:, to] = _dice(here, at, side)
            if any(piece.only_from for piece in here.tiles[at].covers):
                for source in np.flatnonzero(self.distance[to] <= _FAR).tolist():
                    cover[source, to] = _dice(here, at, side, self.cells[source])
        return cover

    def blocked(self, counts: Counts, cells: Iterable[Point], change: int = 1) -> Counts:
        """The obstacles on each line, with those in some hexes added or taken away."""
        counts = counts.copy()
        for at in cells:
            counts[self._lines[self.index[at]]] += change
        return counts

    def sight(self, counts: Counts, cells: Sequence[int]) -> Mask:
        cut, left, right = counts.reshape(3, len(self.cells), -1)[:, cells] > 0
        seen: Mask = (self.distance[cells] <= _FAR) & ~(cut | (left & right))
        return seen


def _dice(here: Ground, at: Point, side: int, source: Point | None = None) -> int:
    cover = here.cover(at, side, source)
    return cover.dice if cover else 0


class HexSpace(Space):
    levels = COVERED + 1
    bands = (*map(float, range(1, _FAR + 1)), 99.0)

    def __init__(self, view: View) -> None:
        super().__init__(view)
        self.here = ground(view)
        self.survey = hexes(view).kept.get(("survey", built(view)), lambda: Survey(self.here))
        self.points = self.survey.cells

    def cell(self, point: Point) -> int:
        index = self.survey.index
        return index[point] if point in index else index[self.here.table.nearest_cell(point)]

    def distances(self, point: Point) -> Row:
        row: Row = self.survey.distance[self.cell(point)]
        return row

    def from_edge(self, edge: str) -> Row:
        table = self.table
        return table.kept.get(
            edge, lambda: np.array([table.from_edge(p, edge) for p in self.points])
        )

    def routes(self, unit: Unit) -> tuple[Hashable, Any]:
        pace, tiles = kind(self.view, unit).move or 1, self.here.tiles
        key = (built(self.view), pace)

        def link() -> Any:
            from scipy.sparse import csr_matrix

            costs = np.zeros(self.survey.distance.shape)
            for cell, at in enumerate(self.points):
                costs[cell] = 0 if tiles[at].barred else pace if tiles[at].stop else 1
            costs[:, [tiles[at].barred for at in self.points]] = 0
            return csr_matrix(costs * (self.survey.distance == 1))

        return key, self.table.kept.get(("routes", key), link)

    @cached_property
    def _obstacles(self) -> Counts:
        return self.survey.blocked(self.survey.terrain, self.here.stacks)

    def sight(self, spots: tuple[Point, ...], mover: Unit) -> Mask:
        gone = [mover.spot] if mover.at in self.here.stacks and self.here.in_front(mover) else []

        def look() -> Mask:
            counts = self.survey.blocked(self._obstacles, gone, -1)
            return self.survey.sight(counts, [self.cell(spot) for spot in spots])

        return self.view.kept(("sight", spots, *gone), look)

    def all_sight(self, unit: Unit) -> Mask:
        return self.survey.sight(self.survey.terrain, range(len(self.points)))

    def approach(self, unit: Unit, distance: float) -> tuple[Row, Row]:
        """Only the terrain blocks these lines, since units will have moved."""
        survey = self.survey
        onward = Steps(self.view, unit, int(distance)).spots() if distance else ()
        cells = [self.cell(at) for at in onward if not self.here.tiles[at].no_fire]
        cells.append(self.cell(unit.spot))
        seen = survey.sight(survey.terrain, cells) | kind(self.view, unit).indirect
        far = np.where(seen & (survey.distance[cells] > 0), survey.distance[cells], 99).min(axis=0)
        return far, np.asarray(seen.any(axis=0), dtype=float)

    def spotted(self, unit: Unit) -> Row | None:
        view, its = self.view, kind(self.view, unit)
        if its.calls == "observer":
            requests = view.rules.tables["requests"]
            share = len(requests["observer_blind"]) / (len(requests["observer"]) or 1)
            return np.full(len(self.points), share)
        if not its.indirect:
            return None
        army = (u for u in view.army(unit.side) if not self.here.aboard(u))
        eyes = [self.cell(u.spot) for u in army if kind(view, u).arm == "infantry"]
        return np.asarray(self.survey.sight(self._obstacles, eyes).any(axis=0)) * 1.0

    def room_at(self, at: Point, side: int) -> int:
        """Which of ROOMS is nearest to the way back from a hex."""
        here = self.here
        if not (behind := here.behind(at, side)):
            return 3
        free = [to for to in behind if to not in here.stacks]
        if all(here.tiles[to].barred for to in free):
            return 2
        return 0 if here.behind(behind[0], side) else 1

    def _rooms(self, unit: Unit) -> Cells:
        """The way back from each hex, once a unit has left its own."""
        side, table = unit.side, self.here.table

        def link() -> Row:
            ways = np.zeros(self.survey.distance.shape)
            for cell, at in enumerate(self.points):
                behind = (to for to in self.here.behind(at, side) if not self.here.tiles[to].barred)
                ways[cell, [self.cell(to) for to in behind]] = 1
            return ways

        home, free = self.from_edge(edge(self.view, side)), np.ones(len(self.points))
        free[[self.cell(at) for at in self.here.stacks if at != unit.at]] = 0
        ways = table.kept.get(("ways back", edge(self.view, side)), link) @ free
        return np.where(home == 0, 3, np.where(ways == 0, 2, home == 1)) * STEP

    def level(self, unit: Unit, source: Point | None = None) -> int:
        if not self.here.in_front(unit):
            return COVERED
        to = self.cell(unit.spot)
        cover = self.survey.cover[unit.side][to if source is None else self.cell(source), to]
        return int(cover) + STEP * self.room_at(unit.spot, unit.side)

    def ground_at(self, unit: Unit, firers: Sequence[Unit]) -> Cells:
        sources = [self.cell(firer.at or self.points[0]) for firer in firers]
        levels: Cells = self.survey.cover[unit.side][sources] + self.view.kept(
            ("rooms", unit.at), lambda: self._rooms(unit)
        )
        if kind(self.view, unit).calls or (unit.at and self.here.aboard(unit)):
            hosts = (at for at, stack in self.here.stacks.items() if stack.unit)
            levels[:, [self.cell(at) for at in hosts]] = COVERED
        return levels

    def ground_of(self, targets: Sequence[Unit], unit: Unit) -> Cells:
        def row(target: Unit) -> Cells:
            if target.at is None or (
                target.at in self.here.stacks and not self.here.in_front(target)
            ):
                return np.full(len(self.points), COVERED)
            cover: Cells = self.survey.cover[target.side][:, self.cell(target.at)]
            return cover + STEP * self.room_at(target.at, target.side)

        key = ("ground of", *(target.id for target in targets))
        return self.view.kept(key, lambda: np.array([row(target) for target in targets]))

    def shelter(self, unit: Unit) -> Row:
        row: Row = np.minimum(self.survey.shelter[unit.side], 2) / 2
        return row
