"""Fire over a tape-measured table, as one side sees it: what each waypoint deals and risks.

Everything is in points of worth, and comes from the rule set's own exact odds.
"""

from collections.abc import Callable, Hashable
from functools import cached_property, partial
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from ai.doctrine import Doctrine
from campaigns.engine import Odds, TapeRules, Unit, View
from campaigns.memo import T
from campaigns.table.lattice import Mask, Row
from campaigns.table.waypoints import distances, inside


class Field:
    """A planner subclasses this to say what is special in its rules."""

    def __init__(self, view: View, doctrine: Doctrine) -> None:
        self.view, self.doctrine = view, doctrine
        self.rules = cast(TapeRules, view.rules)
        self.table, self.lattice = view.table, view.table.lattice
        self.sight = self.rules.sight(view.table)
        # Each unit has rows for every kind of enemy, and a large battle must not lose them.
        self.table.rows.make_room(len(view.units) * 50)
        self._rows: dict[Hashable, Row] = {}
        self._ruled: dict[str, dict[Hashable, Any]] = {}

    def worth(self, unit: Unit) -> float:
        """A whole unit's points, scaled by how much the doctrine prizes its type."""
        return self.rules.types[unit.type].points * self.doctrine.worth.get(unit.type, 1.0)

    def harm(self, odds: Odds, target: Unit) -> float:
        """The share of a target's worth that an attack is expected to take."""
        return sum(float(p) * self.severity(outcome, target) for outcome, p in odds.items())

    def severity(self, outcome: str, target: Unit) -> float:
        """May depend only on the target's `profile`, under which it is cached."""
        return self.doctrine.harm.get(outcome, 0.0)

    def readiness(self, enemy: Unit) -> float:
        """How likely an enemy is to fire when it next can."""
        return 1.0

    def closing(self, unit: Unit) -> float:
        """How much nearer a unit can get and still shoot soon."""
        return self.rules.pace(unit) / 2

    def here(self, unit: Unit) -> int:
        return self.lattice.nearest(unit.spot)

    def value(self, firer: Unit, target: Unit) -> float:
        """What one shot is worth as the two stand, sight aside."""
        return self.harm(self.rules.odds_now(self.view, firer, target), target) * self.worth(target)

    def covers(self, unit: Unit) -> tuple[tuple[str, ...], NDArray[np.intp]]:
        """The kinds of cover for a unit, none first, and which of them each waypoint gives."""
        shelter = tuple(self.rules.shelter(unit).items())

        def find() -> tuple[tuple[str, ...], NDArray[np.intp]]:
            names = ("", *dict.fromkeys(cover for _, cover in shelter))
            index = np.zeros(len(self.lattice), dtype=np.intp)
            for kind, cover in reversed(shelter):
                # Not the very rim: the order should still work when the base is a little off.
                index[inside(self.table, (kind,), self.table.slack / 4)] = names.index(cover)
            return names, index

        return self.table.kept.get(("covers", shelter), find)

    def sheltered(self, unit: Unit) -> Mask:
        mask: Mask = self.covers(unit)[1] > 0
        return mask

    def _chart(self, firer: Unit, target: Unit, covers: tuple[str, ...]) -> tuple[Row, Row]:
        """The range bands, and the harm in each cover (rows) and band (columns, then 0)."""

        def draw() -> tuple[Row, Row]:
            bands = self.rules.bands(firer, target)
            rows = [
                [self.harm(self.rules.shot_odds(firer, target, d, cover), target) for d in bands]
                for cover in covers
            ]
            return np.array(bands, dtype=float), np.array([[*row, 0.0] for row in rows])

        return self.rules.memo.get((*self._pair(firer, target), covers), draw)

    def _pair(self, firer: Unit, target: Unit) -> tuple[Hashable, ...]:
        return (self.doctrine.basis, self.rules.profile(firer), self.rules.profile(target))

    def _shots(self, firer: Unit, target: Unit, closing: float) -> Row:
        """From each waypoint: the share of a target that one shot takes.

        With `closing`, the shot is one taken later, after coming that much nearer.
        """
        bands, chart = self._chart(firer, target, (self._enemy_cover[target.id],))
        # Half the tape's slack keeps it from counting on a range that is only just made.
        nearer = closing + self.table.gap - self.table.slack / 4
        far = distances(self.table, target.spot) - nearer
        return self._seen(chart[0][np.searchsorted(bands, far)], target, closing)

    def _threat(self, firer: Unit, target: Unit, closing: float) -> Row:
        """At each waypoint: the share of a friend that one enemy's shot would take."""
        names, cover = self.covers(target)
        bands, chart = self._chart(firer, target, names)
        far = distances(self.table, firer.spot) - closing - self.table.gap
        return self._seen(chart[cover, np.searchsorted(bands, far)], firer, closing)

    def _seen(self, row: Row, enemy: Unit, closing: float) -> Row:
        # Whoever moves first may yet come round the corner.
        unseen = self.doctrine["round_corner"] if closing else 0.0
        return np.where(self.sight.row(enemy.spot), row, row * unseen)

    @cached_property
    def _enemy_cover(self) -> dict[str, str]:
        return {enemy.id: self.rules.cover(self.view, enemy) for enemy in self.view.enemies}

    @cached_property
    def _postures(self) -> tuple[Hashable, ...]:
        """All that each enemy's rows depend on."""
        return tuple(
            (
                self.rules.profile(enemy),
                enemy.spot,
                self._enemy_cover[enemy.id],
                self.closing(enemy),
            )
            for enemy in self.view.enemies
        )

    @cached_property
    def _front(self) -> dict[Hashable, Any]:
        """The enemy stands still through our turn, so its arrays outlast one decision."""
        return self.table.fronts.get((self.doctrine.basis, self._postures), dict)

    def _blind(self, unit: Unit) -> list[int]:
        """The enemies that the player has said a friend cannot see from where it stands."""
        if unit.at is None or all(each.kind != "sight" for each in self.view.rulings_on(unit)):
            return []
        ruled = (self.view.ruling("sight", unit, enemy) for enemy in self.view.enemies)
        return [index for index, sees in enumerate(ruled) if sees is False]

    def shared(self, name: Hashable, unit: Unit, make: Callable[[], T]) -> T:
        """Arrays about a friend and the enemy, made once for all the friends that are alike."""
        key = (name, self.rules.profile(unit), self.closing(unit))
        kept = self._ruled.setdefault(unit.id, {}) if self._blind(unit) else self._front
        if key not in kept:
            kept[key] = make()
        return cast(T, kept[key])

    def _stack(self, kind: str, unit: Unit, later: bool) -> Row:
        """One row for each enemy."""

        def row(enemy: Unit) -> Row:
            if kind == "shots":
                return self._shots(unit, enemy, self.closing(unit) * later)
            return self._threat(enemy, unit, self.closing(enemy) * later)

        def stack() -> Row:
            enemies, memo = self.view.enemies, self.table.rows
            own = (kind, later, self.doctrine.basis, self.rules.profile(unit), self.closing(unit))
            rows = [
                memo.get((own, posture), partial(row, enemy))
                for enemy, posture in zip(enemies, self._postures, strict=True)
            ]
            stacked = np.array(rows).reshape(len(rows), len(self.lattice))
            for index in self._blind(unit):
                if not (later and self.closing(unit if kind == "shots" else enemies[index])):
                    stacked[index, self.here(unit)] = 0.0
            return stacked

        return self.shared((kind, later), unit, stack)

    def all_shots(self, unit: Unit, later: bool = False) -> Row:
        return self._stack("shots", unit, later)

    def all_threats(self, unit: Unit, later: bool = False) -> Row:
        return self._stack("threats", unit, later)

    @cached_property
    def enemy_worth(self) -> Row:
        return np.array([self.worth(enemy) for enemy in self.view.enemies])

    @cached_property
    def _exposed(self) -> dict[str, Mask]:
        """For each friend in plain view, the enemies that can fire on it now."""
        friends = (unit for unit in self.view.friends if not unit.hidden)
        return {unit.id: self.all_threats(unit)[:, self.here(unit)] > 0 for unit in friends}

    @cached_property
    def _busy(self) -> tuple[Row, Row]:
        ready = np.array([self.readiness(enemy) for enemy in self.view.enemies])
        return ready, np.sum([np.zeros(len(ready)), *self._exposed.values()], axis=0)

    def attention(self, unit: Unit) -> Row:
        """The share of each enemy's fire that a friend should expect.

        An enemy shoots one target. Counting all of its fire against everyone would freeze us.
        """
        ready, targets = self._busy
        others = targets - self._exposed.get(unit.id, 0)
        share: Row = ready / (1 + self.doctrine["fire_shared"] * others)
        return share
