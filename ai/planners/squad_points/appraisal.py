"""What a place is worth to a figure, alone or in a group of some size."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ai.considerations import Appraisal, Cells, Terms
from ai.curves import ramp
from ai.planners.squad_points.picture import Picture, picture, protection, worth
from campaigns.engine import Unit
from campaigns.engine.strides import distances
from campaigns.rules.pips.figures import groups, has_grenade, vehicle, weapons
from campaigns.rules.pips.orders import Spend
from campaigns.rules.pips.squads import leaders
from campaigns.table import EDGES, Point, bearing, off_arc
from campaigns.table.lattice import Mask, Row


class Bid(NamedTuple):
    """Something that points could buy. Bids of a lower `stage` are carried out first.

    `make` works out the exact order and its reason, and is called only for those that matter.
    """

    cost: int
    terms: dict[str, float]
    stage: int
    make: Callable[[], tuple[Spend, str] | None]
    gain: float


def bid(
    cost: int, terms: dict[str, float], stage: int, make: Callable[[], tuple[Spend, str] | None]
) -> Bid:
    return Bid(cost, terms, stage, make, sum(terms.values()))


SPOT, RALLY, MOVE = range(3)


class Skirmish(Appraisal):
    def worth(self, unit: Unit) -> float:
        return worth(self.rules, self.doctrine, unit)

    @cached_property
    def enemy(self) -> Picture:
        return picture(self.view, self.doctrine)

    @cached_property
    def lots(self) -> list[list[Unit]]:
        return groups(self.rules, self.view.friends)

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
    def _standing(self) -> Row:
        return self._within(self.view.on_table(), self.rules.base * 1.2)

    def vacant(self, unit: Unit) -> Mask:
        mask: Mask = self._standing <= (distances(self.table, unit.spot) < self.rules.base * 1.2)
        return mask

    @cached_property
    def _in_sights(self) -> dict[str, Row]:
        """For each friend in view, how surely each enemy bears on it."""
        rows = {}
        for unit in self.view.friends:
            threats = self.enemy.threats(unit)[:, self.here(unit)]
            rows[unit.id] = np.minimum(threats * 25, 1.0) * (not unit.hidden)
        return rows

    @cached_property
    def _targets(self) -> Row:
        return np.asarray(np.sum(list(self._in_sights.values()), axis=0))

    def danger(self, unit: Unit, cells: Cells, size: int, lot: Sequence[Unit]) -> Row:
        """The worth that a figure expects to lose as one of `size` who touch.

        An enemy shoots one target, so its fire is shared among those that it sees; but every
        shot at a group is a shot at each man in it. `lot` are those who go where it goes.
        """
        others = self._targets - sum(self._in_sights[friend.id] for friend in lot)
        share = size / (size + self.doctrine["fire_shared"] * np.maximum(others, 0))
        # A group is the better target, and so draws more than its share.
        expected = (share ** (0.7 if size > 1 else 1.0)) @ self.enemy.threats(unit)[:, cells]
        reach = self.rules.base * 2.05
        own = sum(distances(self.table, friend.spot)[cells] < reach for friend in lot)
        expected *= 1 + self.doctrine["crowding"] * (self._neighbours[cells] - own)
        if unit.hidden:
            kept = self.covered[cells] | (cells == self.here(unit))
            expected *= np.where(kept, self.doctrine["hidden"], 1.0)
        risk: Row = self.doctrine["harm_risked"] * self.worth(unit) * (1 - np.exp(-expected))
        return risk

    def standing(self, unit: Unit, cells: Cells, size: int, lot: Sequence[Unit]) -> Terms:
        """What a figure gains at each cell, by moving there. The last cell is staying put."""
        weight, goal = self.doctrine, self.goals[unit.id]
        terms: Terms = {"objective": self.objective(unit, cells)}
        if goal.aim != "leave" and unit is lot[0]:
            terms["objective"] += self.claim(lot)[cells]
        terms["cover"] = np.where(self.covered[cells], weight["cover"] * self.worth(unit), 0.0)
        if self.turns_left > 1 and size > 1:
            march = self.way(unit, goal.at, goal.radius)[cells] / (self.rules.pace(unit) or 1)
            terms["points saved"] = weight["bunching"] * (1 - 1 / size) * np.minimum(march, 3)
        if not unit.note("leads"):
            terms["command"] = weight["in_command"] * self._commanded(unit)[cells]
        if self.enemy.sources:
            grenade = has_grenade(self.rules, unit)
            now, later = (self.enemy.best_shots(unit, moved, grenade) for moved in (True, False))
            dealt, field = now[0][cells], later[1][cells]
            ahead, round_about = self.shot_from_here(unit)
            dealt[-1], field[-1] = ahead, (field[-1] + ahead) / 2 if round_about else field[-1]
            terms["harm dealt"] = weight["harm_dealt"] * dealt
            if self.turns_left > 1:
                terms["field of fire"] = weight["field_of_fire"] * field
            last_word = self.turns_left == 1 and self.view.side != self.view.scenario.first
            if not last_word:
                terms["harm risked"] = -self.danger(unit, cells, size, lot)
        return terms

    def _commanded(self, unit: Unit) -> Row:
        if (key := ("command", unit.group)) not in self._rows:
            radius = self.rules.tables["command"]["radius"] - 1
            self._rows[key] = np.minimum(self._within(leaders(self.view, unit), radius), 1.0)
        return self._rows[key]

    @cached_property
    def _posts(self) -> list[tuple[Mask, float, set[str]]]:
        """Each objective: its waypoints, what a first figure there is worth, and who is there."""
        view, found = self.view, []
        late = 1 + self.doctrine["urgency"] * 2 * ramp(self.turns_left, 5, 1)
        guard = view.scenario.sides[view.side].exit_turn and self.view.turn > 0
        for objective, holder in zip(view.scenario.objectives, view.holders, strict=True):
            area = distances(self.table, objective.at) <= objective.radius - 0.3
            gaps = {u.id: self.table.distance(u.spot, objective.at) for u in view.on_table()}
            mine = {
                u.id
                for u in view.friends
                if gaps[u.id] <= objective.radius and self.rules.claims(u)
            }
            nearest = min((gaps[enemy.id] for enemy in view.enemies), default=np.inf)
            if holder == view.side:
                share = 1.0 if nearest <= objective.radius + 12 else 0.2
                share *= 2 if guard else 1
            else:
                share = 0.25 if nearest <= objective.radius else 1.0
            found.append((area, self.doctrine["claim"] * late * share, mine))
        return found

    def claim(self, lot: Sequence[Unit]) -> Row:
        """One man is enough to take an objective, or to keep the enemy from taking it."""
        row, ids = np.zeros(len(self.lattice)), {unit.id for unit in lot}
        if any(map(self.rules.claims, lot)):
            for area, value, there in self._posts:
                if there <= ids:
                    row[area] += value
        return row

    def _shots_at(self, unit: Unit, cell: int) -> Row:
        arms = weapons(self.rules, unit)
        rows = [self.enemy.shots(unit, False, weapon)[:, cell] for weapon in arms]
        return np.asarray(np.sum(rows, axis=0)) if rows else np.zeros(len(self.enemy.sources))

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
        off = np.abs((ways - np.arange(0, 360, 45)[:, None] + 180) % 360 - 180)
        inside = pull * (off <= self.rules.tables["fire"]["arc"] - 4)
        return 45.0 * int((inside.max(axis=1) * 4 + (inside * (1 - off / 90)).sum(axis=1)).argmax())

    def _name(self, index: int) -> str:
        source = self.enemy.sources[index]
        return source.name if source.label == "?" else str(source)

    def phrases(self, term: str, unit: Unit, cell: int) -> Iterator[str]:
        if term in ("harm dealt", "field of fire"):
            shots = self._shots_at(unit, cell)
            index = shots.argmax() if shots.any() else self.enemy.far[:, cell].argmin()
            yield f"bears on {self._name(int(index))}"
        elif term == "harm risked":
            threats = self.enemy.threats(unit)
            eased = threats[:, self.here(unit)] - threats[:, cell]
            if eased.max() > 0:
                yield f"is safer from {self._name(int(eased.argmax()))}"
            else:
                yield "opens out, so that one shot cannot hit several"
        elif term == "objective" and (post := self._post_at(cell)):
            yield post
        elif term == "points saved":
            yield "closes up, so that one point will move them all"
        elif term == "command":
            yield "comes back within reach of its leader"
        else:
            yield from super().phrases(term, unit, cell)

    def _post_at(self, cell: int) -> str:
        objectives = zip(self.view.scenario.objectives, self.view.holders, self._posts, strict=True)
        for objective, holder, (area, _, _) in objectives:
            if area[cell] and not self.view.scenario.sides[self.view.side].exit_turn:
                return f"{'holds' if holder == self.view.side else 'takes'} {objective.name}"
        return ""
