"""The parts of the contract that are the same on any table measured with a tape."""

from collections.abc import Hashable, Sequence
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from campaigns.engine import Stride, Unit, View
from campaigns.engine.tape import tape
from campaigns.table import Point, places
from campaigns.table.lattice import Mask, Row
from campaigns.table.routes import ground
from campaigns.table.waypoints import distances, from_edge, inside
from campaigns.tactics.contract import Hiding, Tactics
from campaigns.tactics.effects import Effect, Effects, Situation, effects_of
from campaigns.tactics.space import Cells, Space

# Spots tried for an enemy's next move are every so many waypoints, so their sight is soon cached.
_COARSE = 3


class TapeSpace(Space):
    """Cells are the table's waypoints. Ground levels count a unit's kinds of cover from 1."""

    alike = True
    # The most spots that are tried for an enemy's move, and the least chance that is given to a
    # sight line from any of them.
    most_tried, least_chance = 8, 0.0

    def __init__(self, view: View) -> None:
        super().__init__(view)
        self.rules, self.lattice = tape(view), view.table.lattice
        self.points, self.margin = self.lattice.points, view.table.slack / 4
        self.nudge = 6.0 if view.table.unit == "cm" else 2.0
        self.room = self.rules.base * 0.95
        self.levels, self.bands = self.rules.memo.get("levels and bands", self._survey)
        # Each unit has rows of its own, and a large battle must not lose them.
        self.table.rows.make_room(len(view.units) * 50)

    def _survey(self) -> tuple[int, tuple[float, ...]]:
        rules = self.rules
        units = [Unit("", 0, kind.id, "", "", kind.strength) for kind in rules.types.values()]
        bands = {band for a in units for b in units for band in rules.bands(a, b)}
        return max(len(self.covers(unit)) for unit in units), tuple(sorted(bands - {np.inf}))

    def covers(self, unit: Unit) -> tuple[str, ...]:
        """The name of the cover at each ground level: none, and then the best first."""
        return ("", *dict.fromkeys(self.rules.shelter(unit).values()))

    def cell(self, point: Point) -> int:
        return self.lattice.nearest(point)

    def distances(self, point: Point) -> Row:
        return distances(self.table, point)

    def ranges(self, point: Point) -> Row:
        return places.ranges(self.table, point)

    def from_edge(self, edge: str) -> Row:
        return from_edge(self.table, edge)

    def routes(self, unit: Unit) -> tuple[Hashable, Any]:
        going = self.rules.going(unit)
        return going, ground(self.table, going).graph

    def sight(self, spots: tuple[Point, ...], mover: Unit) -> Mask:
        def look() -> Mask:
            rows = [self.rules.sight(self.table).row(spot) for spot in spots]
            return np.array(rows, dtype=bool).reshape(len(spots), len(self.points))

        return self.view.kept(("sight", spots), look)

    def approach(self, unit: Unit, distance: float) -> tuple[Row, Row]:
        going, sight, lattice = self.rules.going(unit), self.rules.sight(self.table), self.lattice

        def sweep() -> tuple[Row, Row]:
            seen, far = sight.row(unit.spot), self.ranges(unit.spot)
            if not distance:
                return far, seen * 1.0
            near = np.flatnonzero(ground(self.table, going).within(self.cell(unit.spot), distance))
            near = near[(near % lattice.columns % _COARSE + near // lattice.columns % _COARSE) == 0]
            tried = near[:: len(near) // self.most_tried + 1].tolist()
            rows = [seen, *(sight.row(lattice.points[cell]) for cell in tried)]
            # It picks its spot, so it finds a sight line oftener than by luck.
            found = np.mean(rows, axis=0) * 3 + self.least_chance * np.any(rows, axis=0)
            chance = np.maximum(seen, np.minimum(found, 1))
            return np.maximum(far - distance * 0.9, 0), chance

        return self.table.rows.get(("approach", unit.spot, going, distance), sweep)

    def _cover(self, unit: Unit) -> Cells:
        def find() -> Cells:
            index, names = np.zeros(len(self.points), dtype=np.intp), self.covers(unit)
            for kind, cover in reversed(shelter):
                # Not the very rim: the order should still work when the base is a little off.
                index[inside(self.table, (kind,), self.margin)] = names.index(cover)
                for place, cells in places.cells(self.table).items():
                    index[cells] = names.index(cover) if place.kind == kind else index[cells]
            return index

        shelter = tuple(self.rules.shelter(unit).items())
        return self.table.kept.get(("cover", shelter), find)

    def level(self, unit: Unit, source: Point | None = None) -> int:
        return self.covers(unit).index(self.rules.cover(self.view, unit))

    def ground_at(self, unit: Unit, firers: Sequence[Unit]) -> Cells:
        return self._cover(unit)[None, :]

    def ground_of(self, targets: Sequence[Unit], unit: Unit) -> Cells:
        def find() -> Cells:
            return np.array([self.level(u) if u.at else 0 for u in targets], np.intp)[:, None]

        return self.view.kept(("ground of", *(unit.id for unit in targets)), find)

    def shelter(self, unit: Unit) -> Row:
        index = self._cover(unit)
        key = ("shelter", *self.rules.shelter(unit).items())
        return self.table.kept.get(key, lambda: np.where(index > 0, 1.25 - 0.25 * index, 0.0))

    def reach(self, stride: Stride) -> Cells:
        """The free cells that a move can end in."""
        return self.abreast([stride], [stride.within()])

    def beyond(self, stride: Stride) -> Cells:
        """The next cells, where the going is too slow to reach them: see `Stride.onward`."""
        near = self.distances(stride.unit.spot) <= self.table.spacing * 1.5
        effort = stride.effort()
        return np.flatnonzero(near & (effort > stride.limit) & np.isfinite(effort))

    @cached_property
    def _crowd(self) -> Cells:
        """How many bases are in the way in each cell."""
        near = [self._near(unit.spot) for unit in self.view.on_table()]
        return np.asarray(np.sum(near, axis=0), dtype=np.intp)

    def _near(self, spot: Point) -> Mask:
        return self.table.rows.get(
            ("near", spot, self.room), lambda: self.distances(spot) < self.room
        )

    def abreast(self, strides: Sequence[Stride], masks: Sequence[Mask]) -> Cells:
        """The first unit's cells from which all end within their masks, keeping their places."""
        lattice, (x, y) = self.lattice, strides[0].unit.spot
        standing = (s.unit for s in strides if self.view.units[s.unit.id].at)
        free = self._crowd == sum((self._near(unit.spot) for unit in standing), start=0)
        free &= self.vacant([stride.unit.id for stride in strides], ())
        masks = [mask & free & s.ground.open for s, mask in zip(strides, masks, strict=True)]
        cells = np.flatnonzero(masks[0] & (self.distances((x, y)) > 0))
        for stride, mask in zip(strides[1:], masks[1:], strict=True):
            there = lattice.x[cells] + stride.unit.spot[0] - x
            along = lattice.y[cells] + stride.unit.spot[1] - y
            on = (there > 0) & (there < self.table.width) & (along > 0) & (along < self.table.depth)
            step = self.cell(stride.unit.spot) - self.cell((x, y))
            cells = cells[on & mask[np.clip(cells + step, 0, len(mask) - 1)]]
        return cells


class TapeTactics(Tactics):
    space_type: ClassVar[type[TapeSpace]] = TapeSpace

    def __init__(self, view: View) -> None:
        super().__init__(view)
        self.rules = tape(view)

    @cached_property
    def space(self) -> TapeSpace:
        return self.space_type(self.view)

    def effect(self, outcome: str, target: Unit) -> Effect:
        """What one of the rule set's outcomes does to a target."""
        raise NotImplementedError

    def _effects(self, odds: Any, target: Unit) -> Effects:
        return effects_of(odds, lambda outcome: self.effect(outcome, target))

    def attack(self, firer: Unit, target: Unit, situation: Situation) -> Effects:
        covers = self.space.covers(target)
        cover = covers[min(situation.ground, len(covers) - 1)]
        return self._effects(self.rules.shot_odds(firer, target, situation.range, cover), target)

    def hiding(self) -> Hiding:
        view, space = self.view, self.space
        likely = np.where(space.shelter(view.unseen[0]) > 0, 1.0, 0.02)
        for friend in view.friends:
            likely[space.ranges(friend.spot) <= self.rules.finds_within] = 0.0
        return Hiding(likely)
