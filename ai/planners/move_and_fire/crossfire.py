"""What a model would deal and risk on each waypoint, from the rules' own odds.

Arrays here have a row for each enemy and a column for each waypoint asked about.
"""

from collections.abc import Collection, Hashable, Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai.considerations import Appraisal, Cells
from campaigns.engine import Unit
from campaigns.rules.combat.models import DISARMED, FATAL, IMMOBILISED, is_vehicle, passengers
from campaigns.rules.combat.shots import bands, chart, weapon_for
from campaigns.table.lattice import Row
from campaigns.table.routes import ground
from campaigns.table.waypoints import distances


class Outlook(NamedTuple):
    """How likely each enemy is to be a target and to be a threat, and at which range column."""

    target: Row
    threat: Row
    shot_band: NDArray[np.intp]
    threat_band: NDArray[np.intp]


class Crossfire(Appraisal):
    def severity(self, outcome: str, target: Unit) -> float:
        if outcome in target.marks:
            return 0.0
        abandoned = {IMMOBILISED, DISARMED} <= {outcome, *target.marks}
        return self.doctrine.harm.get(FATAL[0] if abandoned else outcome, 0.0)

    def stake(self, unit: Unit) -> float:
        """What goes with a model: a half-track takes some of its passengers with it."""
        if not is_vehicle(self.rules, unit):
            return self.worth(unit)
        hit = float(self.rules.tables["passengers"]["hit_on"]) / 6
        return self.worth(unit) + hit * sum(map(self.worth, passengers(self.view, unit)))

    @cached_property
    def enemy_worth(self) -> Row:
        return np.array([self.stake(enemy) for enemy in self.view.enemies])

    @cached_property
    def armoured(self) -> NDArray[np.bool_]:
        return np.array([is_vehicle(self.rules, enemy) for enemy in self.view.enemies], dtype=bool)

    @cached_property
    def moves_last(self) -> bool:
        return self.view.notes.get("first") == 1 - self.view.side

    @cached_property
    def columns(self) -> Row:
        """Every weapon's range columns together."""
        limits = {x for weapon in self.rules.tables["weapons"] for x in bands(self.rules, weapon)}
        return np.array(sorted(limits))

    def volley(self, firer: Unit, target: Unit) -> Row:
        """The share of a target that a turn's fire takes, by cover (rows) and range column."""

        def draw() -> Row:
            weapon = weapon_for(self.rules, firer, is_vehicle(self.rules, target))
            shots = chart(self.rules, weapon).get("shots", 1) if weapon else 0
            harms = [
                [self.harm(self.rules.shot_odds(firer, target, x, cover), target) for x in limits]
                for limits in [[*self.columns.tolist(), np.inf]]
                for cover in self.covers(target)[0]
            ]
            taken: Row = 1 - (1 - np.array(harms)) ** shots
            return taken

        return self.rules.memo.get(("volley", self._pair(firer, target)), draw)

    def glimpses(self, enemy: Unit) -> Row:
        """How likely an enemy is to see each waypoint once it has made a move."""
        pace, going = self.rules.pace(enemy), self.rules.going(enemy)

        def sweep() -> Row:
            lattice, cell = self.lattice, np.arange(len(self.lattice))
            gap = 2 if pace < lattice.pitch * 6 else 4
            sample = (cell % lattice.columns % gap == 0) & (cell // lattice.columns % gap == 0)
            near = ground(self.table, going).costs(enemy.spot) <= pace
            spots = [enemy.spot, *(lattice.points[i] for i in np.flatnonzero(near & sample))]
            share: Row = np.mean([self.sight.row(spot) for spot in spots], axis=0)
            return share

        return self.table.rows.get(("glimpses", enemy.spot, pace, going), sweep)

    @cached_property
    def _far(self) -> Row:
        return np.array([distances(self.table, enemy.spot) for enemy in self.view.enemies])

    @cached_property
    def _sight(self) -> Row:
        seen = np.array([self.sight.row(enemy.spot) for enemy in self.view.enemies], dtype=float)
        # The edge of a sight line is soft, since no model stands exactly where it is told to.
        grid = seen.reshape(len(seen), self.lattice.lines, self.lattice.columns)
        grid = np.pad(grid, ((0, 0), (1, 1), (1, 1)), mode="edge")
        beside = grid[:, :-2, 1:-1] + grid[:, 2:, 1:-1] + grid[:, 1:-1, :-2] + grid[:, 1:-1, 2:]
        seen += self.doctrine["tape_error"] * (beside.reshape(seen.shape) / 4 - seen)
        for row, enemy in enumerate(self.view.enemies if self.view.rulings else ()):
            for friend in self.view.friends:
                if (ruled := self.view.ruling("sight", friend, enemy)) is not None:
                    seen[row, self.here(friend)] = ruled
        return seen

    @cached_property
    def now(self) -> Outlook:
        """This turn's fire."""
        if not self.moves_last:
            return self.later
        # It counts on no range that is only just made, nor on one that is only just avoided.
        margin = self.table.slack / 4
        shot, threat = (np.searchsorted(self.columns, self._far + x) for x in (margin, -margin))
        return Outlook(self._sight, self._sight, shot, threat)

    @cached_property
    def later(self) -> Outlook:
        """Fire after the enemy has moved again."""
        enemies, stays = self.view.enemies, self.doctrine["stays_put"]
        glimpses = np.array([self.glimpses(enemy) for enemy in enemies])
        target = stays * self._sight + (1 - stays) * glimpses
        threat = np.maximum(self._sight, np.minimum(glimpses * self.doctrine["round_corner"], 1))
        closing = np.array([[min(self.rules.pace(enemy), self.columns[0])] for enemy in enemies])
        # A vehicle that can drive does not wait beside a bazooka.
        opening = closing * self.armoured[:, None] * self.doctrine["drives_off"]
        shot = np.searchsorted(self.columns, self._far + opening)
        near = np.searchsorted(self.columns, self._far - closing * 0.9)
        return Outlook(target, threat, shot, near)

    @cached_property
    def _charts(self) -> dict[Hashable, tuple[Row, Row]]:
        return {}

    def charts(self, unit: Unit) -> tuple[Row, Row]:
        """Its fire by enemy and column, and theirs by enemy, its own cover and column."""
        if (key := self.rules.profile(unit)) not in self._charts:
            enemies = self.view.enemies
            shots = [
                self.volley(unit, enemy)[self.covers(enemy)[0].index(self._enemy_cover[enemy.id])]
                for enemy in enemies
            ]
            threats = [self.volley(enemy, unit) for enemy in enemies]
            self._charts[key] = np.array(shots), np.array(threats)
        return self._charts[key]

    def hits(self, unit: Unit, cells: Cells, outlook: Outlook) -> Row:
        """The share of each enemy that it would take by firing at him."""
        rows = np.arange(len(self.view.enemies))[:, None]
        hits: Row = self.charts(unit)[0][rows, outlook.shot_band[:, cells]]
        return hits * outlook.target[:, cells]

    def wounds(self, unit: Unit, cells: Cells, outlook: Outlook) -> Row:
        """The share of it that each enemy would take by firing at it."""
        rows, cover = np.arange(len(self.view.enemies))[:, None], self.covers(unit)[1][cells]
        if unit.at and self.view.ruling("cover", unit) is not None:
            ruled = self.covers(unit)[0].index(self.rules.cover(self.view, unit))
            cover = np.where(cells == self.here(unit), ruled, cover)
        wounds: Row = self.charts(unit)[1][rows, cover, outlook.threat_band[:, cells]]
        return wounds * outlook.threat[:, cells]

    @cached_property
    def _stands(self) -> dict[tuple[str, int], Row]:
        return {}

    def standing(self, unit: Unit, cell: int) -> Row:
        """For a friend on one waypoint: what it takes of each enemy, then how it tempts his
        small arms, then his gun."""
        if (unit.id, cell) not in self._stands:
            at, rows = np.array([cell]), np.zeros((3, len(self.view.enemies)))
            hits = self.hits(unit, at, self.now)[:, 0]
            # It fires each weapon at one target, so its fire is spread by how it likes them.
            liking = hits * self.enemy_worth
            totals = np.where(self.armoured, liking @ self.armoured, liking @ ~self.armoured)
            rows[0] = hits * liking / np.maximum(totals, 1e-9)
            tempts = self.wounds(unit, at, self.now)[:, 0] * self.worth(unit)
            rows[1 + is_vehicle(self.rules, unit)] = tempts
            self._stands[unit.id, cell] = rows
        return self._stands[unit.id, cell]

    def backing(self, without: Collection[str], moved: Mapping[str, int] | None = None) -> Row:
        """The sum of `standing` for its other models, some of them `moved` to new waypoints."""
        rows = np.zeros((3, len(self.view.enemies)))
        for unit in self.view.friends if self.view.enemies else ():
            if unit.id not in without:
                rows += self.standing(unit, (moved or {}).get(unit.id, self.here(unit)))
        return rows

    def exchange(
        self, unit: Unit, cells: Cells, outlook: Outlook, backing: Row | None = None, lot: int = 1
    ) -> tuple[Row, Row]:
        """The worth that it expects to take and to lose, in a `lot` of so many like it.

        An enemy shoots one target, so his fire is shared among all whom he could choose.
        """
        if not self.view.enemies:
            return np.zeros(len(cells)), np.zeros(len(cells))
        weight, company = self.doctrine, lot - 1
        rows = (self.backing([unit.id]) if backing is None else backing)[:, :, None]
        covered, tempted = rows[0], rows[1 + is_vehicle(self.rules, unit)]
        prizes = self.enemy_worth[:, None] / (1 + weight["overkill"] * covered)
        takes = self.hits(unit, cells, outlook) * prizes
        dealt = sum(takes[kind].max(axis=0, initial=0) for kind in (self.armoured, ~self.armoured))
        wounds = self.wounds(unit, cells, outlook)
        tempts = wounds * self.worth(unit)
        rivals = weight["fire_shared"] * (tempted + company * tempts * weight["company"])
        drawn = tempts / np.maximum(tempts + rivals, 1e-9)
        # It can be lost only once, however many fire at it.
        risked = self.stake(unit) * (1 - np.prod(1 - wounds * drawn, axis=0))
        return weight["harm_dealt"] * np.asarray(dealt), weight["harm_risked"] * risked
