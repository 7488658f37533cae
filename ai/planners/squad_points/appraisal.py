"""What a place is worth to a figure, alone or in a group of some size."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from typing import NamedTuple, TypeVar

import numpy as np

from ai.considerations import Appraisal, Cells, Terms
from ai.curves import ramp
from ai.goals import Goal, assign_goals
from ai.planners.squad_points.picture import Picture, picture, protection, worth
from campaigns.engine import Unit
from campaigns.rules.pips.figures import SUPPRESSED, groups, has_grenade, middle, vehicle
from campaigns.rules.pips.orders import Spend
from campaigns.rules.pips.squads import leaders, squads
from campaigns.table import EDGES, Point, bearing, off_arc
from campaigns.table.lattice import Mask, Row, off_arcs
from campaigns.table.waypoints import distances

T = TypeVar("T")


class Bid(NamedTuple):
    """Something that points could buy. Bids of a lower `stage` are carried out first.

    `make` works out the exact order and its reason, and is called only for those that matter.
    """

    cost: int
    terms: dict[str, float]
    stage: int
    make: Callable[[], tuple[Spend, str] | None]
    gain: float
    squad: str = ""


def _once(make: Callable[[], T]) -> Callable[[], T]:
    """`functools.cache`, without the cost of dressing up a function that is seldom called."""
    made: list[T] = []

    def recall() -> T:
        if not made:
            made.append(make())
        return made[0]

    return recall


def bid(
    cost: int, terms: dict[str, float], stage: int, make: Callable[[], tuple[Spend, str] | None]
) -> Bid:
    return Bid(cost, terms, stage, _once(make), sum(terms.values()))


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
    def goals(self) -> dict[str, Goal]:
        """A platoon sends whole squads to its objectives, and a few odd men follow the nearest."""
        view, force = self.view, squads(self.view, self.view.side).values()
        guides = {men[0].group: middle(men) for men in force if len(men) > self.doctrine["team"]}
        if len(guides) < 3 or view.scenario.sides[view.side].exit_turn:
            return assign_goals(view, self.doctrine, self.journey)
        sketch = view.but(units={unit.id: unit for unit in (*guides.values(), *view.enemies)})
        goals = assign_goals(sketch, self.doctrine, self.journey)

        def guide(unit: Unit) -> Unit:
            return guides.get(unit.group) or min(guides.values(), key=partial(view.distance, unit))

        return {unit.id: goals[guide(unit).id] for unit in view.friends}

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
    def _standing(self) -> Row:
        return self._within(self.view.on_table(), self.rules.base * 1.2)

    def vacant(self, unit: Unit) -> Mask:
        mask: Mask = self._standing <= (distances(self.table, unit.spot) < self.rules.base * 1.2)
        return mask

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

    def standing(self, unit: Unit, cells: Cells, size: int, lot: Sequence[Unit]) -> Terms:
        """What a figure gains at each cell, by moving there. The last cell is staying put."""
        weight, goal = self.doctrine, self.goals[unit.id]
        terms: Terms = {"objective": self.objective(unit, cells)}
        if goal.aim == "take" and self.behind:
            terms["objective"] *= weight["pressing"]
        if goal.aim != "leave" and unit is lot[0]:
            terms["objective"] += self.claim(lot)[cells]
        terms["cover"] = np.where(self.covered[cells], weight["cover"] * self.worth(unit), 0.0)
        if self.turns_left > 1 and size > 1:
            march = self.way(unit, goal.at, goal.radius)[cells] / (self.rules.pace(unit) or 1)
            terms["points saved"] = weight["bunching"] * (1 - 1 / size) * np.minimum(march, 3)
        if not unit.note("leads"):
            terms["command"] = weight["in_command"] * self._commanded(unit)[cells]
        if self.enemy.sources:
            dealt, field = (row[cells] for row in self._best_shots(unit))
            ahead, round_about = self.shot_from_here(unit)
            dealt[-1], field[-1] = ahead, (field[-1] + ahead) / 2 if round_about else field[-1]
            risk = self.danger(unit, cells, size, lot)
            terms["harm dealt"] = weight["harm_dealt"] * dealt
            if self.turns_left > 1:
                # By next turn a fat target will have moved, and this figure may have been hit.
                most, alive = weight["best_field"], np.maximum(1 - risk / self.worth(unit), 0)
                terms["field of fire"] = (
                    weight["field_of_fire"] * alive * most * -np.expm1(-field / most)
                )
            if self.turns_left > 1 or self.view.side == self.view.scenario.first:
                terms["harm risked"] = -risk
        if unit.hidden:
            kept = self.covered[cells] | (cells == self.here(unit))
            terms["stays hidden"] = np.where(kept, weight["unseen"] * self.worth(unit), 0.0)
        return terms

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
            elif any(unit in lot for lot in self.lots if lot[1:]):
                yield "opens out, so that one shot cannot hit several"
            else:
                yield "keeps its distance, so that one burst cannot hit several"
        elif term == "objective" and (post := self._post_at(cell)):
            yield post
        elif term == "points saved":
            yield "closes up, so that one point will move them all"
        elif term == "stays hidden":
            yield "keeps to cover"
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
