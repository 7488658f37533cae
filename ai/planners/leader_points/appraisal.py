"""What pins, panic, hiding and the leader add to the appraisal of the table."""

from collections.abc import Iterator
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from ai.considerations import Appraisal, Cells, Terms
from campaigns.engine import Order, Unit
from campaigns.rules.metsasota.bases import PANICKING, PINNED, RELOADING, is_pinned, leader
from campaigns.table import Point
from campaigns.table.lattice import Row
from campaigns.table.waypoints import distances


class Bid(NamedTuple):
    """An order that could be bought. `cost` is in moves, of which a point buys two."""

    order: Order
    cost: int
    terms: dict[str, float]
    reason: str

    @property
    def gain(self) -> float:
        return sum(self.terms.values())


class Forest(Appraisal):
    def severity(self, outcome: str, target: Unit) -> float:
        harm = self.doctrine.harm.get(outcome, 0.0)
        if PANICKING in target.marks:
            return 1 - self.doctrine.harm["panic"] if harm == 1 else 0.0
        if is_pinned(target) and harm <= self.doctrine.harm["pinned"]:
            return self.doctrine["keeps_pin"]
        return harm

    def readiness(self, enemy: Unit) -> float:
        if PANICKING in enemy.marks or RELOADING in enemy.marks:
            return 0.0
        return self.doctrine["pinned_fires"] if PINNED in enemy.marks else 1.0

    def closing(self, unit: Unit) -> float:
        stuck = self.rules.stuck(unit)
        return 0.0 if stuck else float(self.rules.tables["move"]["and_fire"]) * 0.8

    @cached_property
    def _standing(self) -> tuple[list[Unit], Row]:
        units = self.view.on_table()
        return units, np.array([unit.spot for unit in units]).reshape(-1, 2)

    def around(self, at: Point, steps: float) -> list[Unit]:
        """The units within so much of a spot, counted across and then along."""
        units, spots = self._standing
        return [units[n] for n in np.flatnonzero(abs(spots - at).sum(axis=1) <= steps).tolist()]

    @cached_property
    def moves_a_point(self) -> int:
        return int(self.rules.tables["command"]["bases_a_point"])

    @cached_property
    def chief(self) -> Unit | None:
        return leader(self.view, self.view.side)

    @cached_property
    def _coming(self) -> dict[str, Row]:
        """For each friend that can move, the enemies whose fire it could walk into this turn."""
        coming, enemies = {}, self.view.enemies
        spots = np.array([enemy.spot for enemy in enemies]).reshape(-1, 2)
        for unit in self.view.friends:
            if not unit.hidden and not self.rules.stuck(unit):
                gaps = np.hypot(*(spots - unit.spot).T)
                reach = self.shared("reach", unit, partial(self._reach, unit))
                safe = self.all_threats(unit)[:, self.here(unit)] == 0
                coming[unit.id] = 1.0 * (safe & (gaps <= reach + self.rules.pace(unit)))
        return coming

    def _reach(self, unit: Unit) -> Row:
        """How far each enemy fires at a friend."""
        bands = (self.rules.bands(enemy, unit) for enemy in self.view.enemies)
        return np.array([max(each, default=-np.inf) for each in bands])

    @cached_property
    def _all_coming(self) -> Row:
        return np.array(sum(self._coming.values(), 0.0))

    def attention(self, unit: Unit) -> Row:
        """Nobody goes in alone: those who are about to advance will draw fire too."""
        others = self._all_coming - self._coming.get(unit.id, 0)
        share: Row = super().attention(unit) / (1 + self.doctrine["fire_coming"] * others)
        return share

    def risk(self, unit: Unit, cells: Cells, fires: Row | float) -> Row:
        risk = super().risk(unit, cells, fires)
        if unit.hidden:
            # A hidden base that has nothing to shoot at stays hidden while it is in cover.
            risk *= ~self.sheltered(unit)[cells] | (self.duel(unit).now[cells] * fires > 0)
        return risk

    def terms(self, unit: Unit, cells: Cells, fires: Row | float) -> Terms:
        terms = super().terms(unit, cells, fires)
        if self.view.unseen:
            terms["cover"] = terms["cover"] * 1.5
        if self.chief and unit.id == self.chief.id and self.view.enemies:
            gap = np.min([distances(self.table, e.spot)[cells] for e in self.view.enemies], axis=0)
            reach = self.rules.tables["move"]["free"] * 1.5
            terms["leader safety"] = -self.doctrine["leader_safety"] * np.clip(
                1 - gap / reach, 0, 1
            )
        return terms

    def phrases(self, term: str, unit: Unit, cell: int) -> Iterator[str]:
        if term == "leader safety":
            yield "keeps the leader out of harm's way"
            return
        if term in ("harm dealt", "field of fire"):
            later = self.all_shots(unit, later=True)[:, cell]
            prey = self.view.enemies[int(later.argmax())]
            if is_pinned(prey) and later.max() > self.doctrine.harm["panic"]:
                yield f"closes in to finish {prey} while it is pinned"
                return
        yield from super().phrases(term, unit, cell)
