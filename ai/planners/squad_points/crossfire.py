"""What a figure would deal and risk on each waypoint, given where its friends stand now."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ai.considerations import Appraisal, Cells
from ai.planners.squad_points.picture import Picture, picture, protection, worth
from campaigns.engine import Unit
from campaigns.rules.pips.figures import SUPPRESSED, groups, has_grenade, vehicle
from campaigns.table import EDGES, Point, bearing, off_arc
from campaigns.table.lattice import Mask, Row, off_arcs
from campaigns.table.waypoints import distances


class Crossfire(Appraisal):
    def worth(self, unit: Unit) -> float:
        return worth(self.rules, self.doctrine, unit)

    @cached_property
    def enemy(self) -> Picture:
        return picture(self.view, self.doctrine)

    @cached_property
    def lots(self) -> list[list[Unit]]:
        return groups(self.rules, self.view.friends)

    @cached_property
    def behind(self) -> bool:
        """Whether the clock is against it. Waiting then loses as surely as casualties do."""
        holders, side = self.view.holders, self.view.side
        return holders.count(1 - side) > holders.count(side)

    @cached_property
    def covered(self) -> Mask:
        mask: Mask = protection(self.view)[0] > 0
        return mask

    def _within(self, units: Sequence[Unit], reach: float) -> Row:
        """How many of some figures stand within a distance of each waypoint."""
        rows = [distances(self.table, unit.spot) for unit in units]
        return np.asarray((np.array(rows) < reach).sum(axis=0)) if rows else self.lattice.x * 0

    @cached_property
    def _neighbours(self) -> Row:
        return self._within(self.view.friends, self.rules.base * 2.05)

    @cached_property
    def _in_sights(self) -> dict[str, Row]:
        """For each friend, its part of how tempting a target its group is to each enemy."""
        return {
            unit.id: self.enemy.threats(unit)[:, self.here(unit)] ** 2
            * len(lot)
            * (not unit.hidden)
            for lot in self.lots
            for unit in lot
        }

    @cached_property
    def _targets(self) -> Row:
        return np.asarray(np.sum(list(self._in_sights.values()), axis=0))

    def danger(self, unit: Unit, cells: Cells, size: int, lot: Sequence[Unit]) -> Row:
        """The worth that a figure expects to lose as one of `size` who touch.

        An enemy shoots one target, so its fire is shared among those that it sees, and the easier
        mark draws more; but every shot at a group is a shot at each man in it. `lot` are those
        who go where it goes.
        """
        others = self._targets - sum(self._in_sights[friend.id] for friend in lot)
        rivals = self.doctrine["fire_shared"] * np.maximum(others, 0)[:, None] + 1e-9
        threats = self.enemy.threats(unit)[:, cells]
        appeal = (threats * size) ** 2
        expected = (threats * appeal / (appeal + rivals)).sum(axis=0)
        reach = self.rules.base * 2.05
        own = sum(distances(self.table, friend.spot)[cells] < reach for friend in lot)
        expected *= 1 + self.doctrine["crowding"] * (self._neighbours[cells] - own)
        if unit.hidden:
            kept = self.covered[cells] | (cells == self.here(unit))
            expected *= np.where(kept, self.doctrine["hidden"], 1.0)
        caution = self.doctrine["harm_risked"] * (self.doctrine["daring"] if self.behind else 1.0)
        risk: Row = caution * self.worth(unit) * (1 - np.exp(-expected))
        return risk

    @cached_property
    def _wanted(self) -> Row:
        """What one more shot at each enemy is worth, given the friends who bear on it already."""
        load, known = np.zeros(len(self.enemy.sources)), len(self.view.enemies)
        for unit in self.view.friends if known else ():
            shots = self._raw_shots(unit, self.here(unit))[:known]
            if SUPPRESSED not in unit.marks and (total := shots.sum()):
                load[:known] += shots * shots / total
        stakes = [sum(map(self.worth, self.enemy.lots.get(u.id, [u]))) for u in self.enemy.sources]
        return np.asarray(1 / (1 + self.doctrine["overkill"] * load / np.array(stakes)))

    def _best_shots(self, unit: Unit) -> tuple[Row, Row]:
        """From each waypoint: its best shot on arriving, and its best a turn later."""
        grenade, known = has_grenade(self.rules, unit), len(self.view.enemies)
        keys = [("best", self.rules.profile(unit), grenade, moved) for moved in (True, False)]
        if keys[0] not in self._rows:
            now, later = (self.enemy.all_shots(unit, moved, grenade) for moved in (True, False))
            self._rows[keys[0]] = (now * self._wanted[:, None])[:known].max(axis=0, initial=0)
            self._rows[keys[1]] = (later * self._wanted[:, None]).max(axis=0)
        return self._rows[keys[0]], self._rows[keys[1]]

    def _raw_shots(self, unit: Unit, cell: int) -> Row:
        return self.enemy.all_shots(unit, False, has_grenade(self.rules, unit))[:, cell]

    def _shots_at(self, unit: Unit, cell: int) -> Row:
        return self._raw_shots(unit, cell) * self._wanted

    def shot_from_here(self, unit: Unit) -> tuple[float, float]:
        """Its best shot as it faces now, and its best if it were to turn."""
        shots = self._shots_at(unit, self.here(unit))[: len(self.view.enemies)]
        arc = 180 if vehicle(self.rules, unit) else self.rules.tables["fire"]["arc"]
        best = 0.0
        for index in np.argsort(-shots, kind="stable")[: np.count_nonzero(shots)]:
            enemy = self.view.enemies[index]
            if self.view.ruling("sight", unit, enemy) is False:
                continue
            best = best or float(shots[index])
            if off_arc(unit.facing, bearing(unit.spot, enemy.spot)) <= arc:
                return float(shots[index]), best
        return 0.0, best

    def facing(self, unit: Unit, at: Point) -> float:
        """The compass point that takes in its best target and most others; else the threat."""
        sources, cell = self.enemy.sources, self.lattice.nearest(at)
        if not sources:
            return EDGES[self.view.scenario.sides[1 - self.view.side].edge]
        pull = self._shots_at(unit, cell) + 0.02 / (1 + self.enemy.far[:, cell])
        ways = np.array([bearing(at, source.spot) for source in sources])
        off = off_arcs(np.arange(0.0, 360, 45)[:, None], ways)
        inside = pull * (off <= self.rules.tables["fire"]["arc"] - 4)
        return 45.0 * int((inside.max(axis=1) * 4 + (inside * (1 - off / 90)).sum(axis=1)).argmax())
