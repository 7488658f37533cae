"""Scoring where a unit could stand on a tape-measured table: one named row for each concern."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ai.curves import ramp
from ai.field import Field
from ai.goals import Goal, assign_goals
from campaigns.engine import Unit
from campaigns.table import Point
from campaigns.table.lattice import Row
from campaigns.table.routes import ground
from campaigns.table.waypoints import distances, from_edge

Terms = dict[str, Row]
Cells = NDArray[np.intp]


class Duel(NamedTuple):
    """At each waypoint: a unit's best shot `now` and `later`, and in a row for each enemy, that
    one's fire if the unit is `silent`, and the less that it fires back if the unit is `firing`."""

    now: Row
    later: Row
    silent: Row
    firing: Row


class Appraisal(Field):
    """Rows here cover only the `cells` asked about: the waypoints that a unit can reach."""

    def way(self, unit: Unit, at: Point, radius: float) -> Row:
        """The move still needed from each waypoint to be within a radius, by the real route."""
        going = self.rules.going(unit)

        def search() -> Row:
            far = distances(self.table, at)
            costs = ground(self.table, going).costs(at)
            there = far <= radius - self.table.slack / 2
            around = costs[there & np.isfinite(costs)]
            rim = min(radius, around.max(initial=0))
            route = np.maximum(np.where(np.isfinite(costs), costs - rim, far * 3), far - radius)
            return np.where(there, 0.0, np.maximum(route, self.lattice.pitch / 2))

        return self.table.rows.get(("way", going, at, radius), search)

    def journey(self, unit: Unit, at: Point, radius: float) -> float:
        left = float(self.way(unit, at, radius)[self.here(unit)])
        return left / (self.rules.pace(unit) or 0.01)

    @cached_property
    def goals(self) -> dict[str, Goal]:
        return assign_goals(self.view, self.doctrine, self.journey)

    @cached_property
    def turns_left(self) -> int:
        """Turns still to be played, this one included."""
        return self.view.scenario.turns - max(self.view.turn, 1) + 1

    def terms(self, unit: Unit, cells: Cells, fires: Row | float) -> Terms:
        """What standing on each cell is worth. `fires` is 1 where it still shoots this turn."""
        weight = self.doctrine
        terms: Terms = {
            "objective": self.objective(unit, cells),
            "cover": np.where(self.sheltered(unit)[cells], weight["cover"] * self.worth(unit), 0.0),
            "support": weight["support"] * self.support(unit, cells),
        }
        if self.view.enemies:
            fight = self.duel(unit)
            now = fight.now[cells]
            terms["harm dealt"] = weight["harm_dealt"] * now * fires
            if self.turns_left > 1:
                terms["field of fire"] = weight["field_of_fire"] * (now + fight.later[cells]) / 2
            terms["harm risked"] = -weight["harm_risked"] * self.risk(unit, cells, fires)
        return terms

    def duel(self, unit: Unit) -> Duel:
        def weigh() -> Duel:
            shots, worth = self.all_shots(unit), self.enemy_worth[:, None]
            now, later = self.all_threats(unit), self.all_threats(unit, later=True)
            threats = now + self.doctrine["enemy_closes"] * np.maximum(later - now, 0)
            best = (shots * worth).max(axis=0), (self.all_shots(unit, True) * worth).max(axis=0)
            return Duel(*best, threats, threats * (1 - np.minimum(shots, 1)))

        return self.shared("duel", unit, weigh)

    def risk(self, unit: Unit, cells: Cells, fires: Row | float) -> Row:
        """The worth that it expects to lose."""
        fight, attention = self.duel(unit), self.attention(unit)
        silent, firing = (attention @ fight.silent)[cells], (attention @ fight.firing)[cells]
        # It can be lost only once, however many fire at it.
        risk: Row = self.worth(unit) * (1 - np.exp(-np.where(fires, firing, silent)))
        return risk

    def objective(self, unit: Unit, cells: Cells) -> Row:
        goal, weight, pace = self.goals[unit.id], self.doctrine, self.rules.pace(unit) or 1.0
        if goal.aim == "leave":
            edge = self.view.scenario.sides[unit.side].edge
            way = np.minimum(self.way(unit, goal.at, 0), from_edge(self.table, edge) + pace)
            return -weight["leave"] * self.worth(unit) * way[cells] / pace
        stays_back = unit.type in weight.standoff and self.turns_left > 2
        way = self.way(unit, goal.at, goal.radius)
        turns = (
            np.maximum(way[cells] - weight.standoff[unit.type] if stays_back else way[cells], 0)
            / pace
        )
        # Under fire a move is shorter, so the clock presses well before the last turn.
        spare = self.turns_left - 2 * float(way[self.here(unit)]) / pace
        urgency = 1 + weight["urgency"] * ramp(spare, 6, 0)
        prize = 0.0 if stays_back or goal.aim == "hunt" else weight[f"objective_{goal.aim}"]
        row: Row = urgency * (prize * (turns == 0) - weight["advance"] * turns)
        return row

    @cached_property
    def _company(self) -> tuple[list[str], Cells, Row, Row]:
        """The friends in view, the nearest to each waypoint, and the gaps to it and the next."""
        friends = [unit for unit in self.view.friends if not unit.hidden]
        nobody = np.full(len(self.lattice), np.inf)
        gaps = np.array([*(distances(self.table, unit.spot) for unit in friends), nobody])
        nearest, first = gaps.argmin(axis=0), gaps.min(axis=0)
        gaps[nearest, np.arange(len(nearest))] = np.inf
        return [unit.id for unit in friends], nearest, first, gaps.min(axis=0)

    def support(self, unit: Unit, cells: Cells) -> Row:
        """1 with a friend near enough to help, but less when so near that one shell takes both.

        Hidden friends do not count: the reasons given would point to them.
        """
        friends, nearest, first, second = self._company
        if friends in ([], [unit.id]):
            return np.zeros(len(cells))
        own = friends.index(unit.id) if unit.id in friends else -1
        gap = np.where(nearest[cells] == own, second[cells], first[cells])
        near = self.table.grid * 1.5
        crowded = self.doctrine["crowding"] * (gap < self.rules.base * 1.9)
        row: Row = np.clip(2 - gap / near, 0, 1) - crowded
        return row

    def reason(self, unit: Unit, cell: int, gains: dict[str, float]) -> str:
        """The two biggest gains of a move, in words."""
        top = sorted(gains, key=lambda name: -gains[name])[:2]
        telling = [name for name in top if gains[name] > max(gains[top[0]] / 4, 0)]
        phrases = dict.fromkeys(p for name in telling for p in self.phrases(name, unit, cell))
        return ", and ".join(phrases) or "finds better ground"

    def phrases(self, term: str, unit: Unit, cell: int) -> Iterator[str]:
        enemies, spot = self.view.enemies, self.lattice.points[cell]
        if term == "objective":
            goal = self.goals[unit.id]
            if goal.aim == "leave":
                yield f"falls back to {goal.name}"
            elif goal.aim != "hunt" and not self.way(unit, goal.at, goal.radius)[cell]:
                yield f"{'holds' if goal.aim == 'keep' else 'takes'} {goal.name}"
            else:
                yield f"closes on {goal.name}"
        elif term == "cover" and (piece := self.table.feature_at(spot, self.rules.shelter(unit))):
            yield f"gains the cover of {piece.name}"
        elif term in ("harm dealt", "field of fire"):
            now = self.all_shots(unit)[:, cell] * self.enemy_worth
            later = self.all_shots(unit, later=True)[:, cell] * self.enemy_worth
            if now.any():
                yield f"bears on {enemies[int(now.argmax())]}"
            else:
                yield f"works towards a shot at {enemies[int(later.argmax())]}"
        elif term == "harm risked":
            threats = self.all_threats(unit) + self.all_threats(unit, later=True)
            eased = threats[:, self.here(unit)] - threats[:, cell]
            yield f"is safer from {enemies[int(eased.argmax())]}"
        elif term == "support":
            yield "keeps its distance from its neighbours without losing touch"
        else:
            yield term


def total(terms: Terms) -> Row:
    row: Row = np.sum(list(terms.values()), axis=0)
    return row
