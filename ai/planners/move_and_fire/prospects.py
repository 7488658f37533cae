"""What standing on a waypoint is worth: this turn's fire, the objective, and the turns to come."""

import math
from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property

import numpy as np

from ai.considerations import Cells, Terms
from ai.curves import ramp
from ai.goals import Goal, assign_goals
from ai.planners.move_and_fire.crossfire import Crossfire
from campaigns.engine import Unit, stats
from campaigns.rules.combat.models import is_stuck, is_vehicle, parties, passengers
from campaigns.table.lattice import Row
from campaigns.table.routes import ground
from campaigns.table.waypoints import from_edge


class Prospects(Crossfire):
    @cached_property
    def goals(self) -> dict[str, Goal]:
        """A squad has one goal, set for its middle man. Passengers share their half-track's."""
        view = self.view
        lots = parties(view, (unit for unit in view.friends if not is_stuck(unit)))
        lots += [[unit] for unit in view.friends if is_stuck(unit) and passengers(view, unit)]
        leads = [min(lot, key=lambda a: sum(view.distance(a, b) for b in lot)) for lot in lots]
        # Men are too slow to change their minds, so their goals take no account of the vehicles'.
        men = [u for u in leads if not is_vehicle(self.rules, u) or passengers(view, u)]
        given: dict[str, Goal] = {}
        for army in (leads, men):
            few = view.but(units={unit.id: unit for unit in (*army, *view.enemies)})
            given |= assign_goals(few, self.doctrine, self.journey)
        goals: dict[str, Goal] = {}
        for lead, lot in zip(leads, lots, strict=True):
            goal = self._last_call(lead) or given[lead.id]
            goals |= {unit.id: goal for unit in lot + passengers(view, lead)}
        return goals

    def _last_call(self, unit: Unit) -> Goal | None:
        """Men are slow: a rearguard far from its edge must set off before its turn to leave."""
        army = self.view.scenario.sides[unit.side]
        edge = self.table.on_edge(unit.spot, army.edge)
        if army.exit_turn and self.journey(unit, edge, 0) * 1.2 + 1 >= self.turns_left:
            return Goal("leave", f"the {army.edge} edge", edge, 0.0)
        return None

    def left_to_go(self, unit: Unit, goal: Goal) -> Row:
        way = self.way(unit, goal.at, goal.radius)
        if goal.aim != "leave":
            return way
        edge = self.view.scenario.sides[unit.side].edge
        return np.minimum(way, from_edge(self.table, edge) * 1.5)

    @cached_property
    def walk(self) -> float:
        """A man's move, by which all distances to go are counted."""
        return float(min(row["speed"] for row in self.rules.tables["units"].values()))

    @cached_property
    def behind(self) -> bool:
        """Whether it would lose on objectives if the battle ended now."""
        return self.view.holders.count(self.view.side) <= self.view.holders.count(
            1 - self.view.side
        )

    def heft(self, unit: Unit) -> float:
        """A tank counts for more than a man at an objective, but not for twelve."""
        return math.sqrt(self.worth(unit))

    def purpose(self, unit: Unit, goal: Goal) -> Row:
        """What a turn on each waypoint does for its goal."""
        weight, way = self.doctrine, self.left_to_go(unit, goal)
        if goal.aim == "leave":
            return -weight["leave"] * self.stake(unit) * way / self.walk
        if goal.aim == "hunt" or not self.rules.claims(unit):
            return -weight["advance"] * self.heft(unit) * np.maximum(way / self.walk - 1, 0)
        riders = len(passengers(self.view, unit)) if is_vehicle(self.rules, unit) else 0
        heft = self.heft(unit) + riders
        if goal.aim == "take" and self.behind:
            heft *= 1 + 2 * ramp(self.view.turn / self.view.scenario.turns, 0.3, 0.9)
        there = weight[f"objective_{goal.aim}"] * (way == 0)
        row: Row = heft * (there - weight["advance"] * way / self.walk)
        return row

    def last_stand(self, unit: Unit, goal: Goal) -> Row:
        """What each waypoint is worth as the battle ends."""
        counts = goal.aim in ("take", "keep") and self.rules.claims(unit)
        prize = self.doctrine["objective_last"] * self.heft(unit) * counts
        row: Row = prize * (self.left_to_go(unit, goal) == 0)
        return row

    @cached_property
    def _futures(self) -> dict[Hashable, Row]:
        return {}

    def future(self, unit: Unit, goal: Goal, lot: Sequence[str]) -> Row:
        """For a man on each waypoint, the worth of the best path through the turns that remain.

        Fire falls only where a move ends. So he crosses open ground from cover to cover, goes
        round what he cannot cross, and dashes only when the objective is worth it.
        """
        key = (self.rules.profile(unit), goal, tuple(lot))
        if key not in self._futures:
            weight, cells = self.doctrine, np.arange(len(self.lattice))
            turn = self.purpose(unit, goal) + self.shelter(unit)
            if self.view.enemies:
                dealt, risked = self.exchange(unit, cells, self.later, self.backing(lot), len(lot))
                turn += weight["foresight"] * (dealt - risked)
            moves = ground(self.table, self.rules.going(unit)).moves(
                stats(self.rules, unit)["speed"]
            )
            value = self.last_stand(unit, goal)
            for _ in range(min(self.turns_left - 1, 12)):
                best = turn + value
                value = weight["patience"] * (best if is_stuck(unit) else best[moves].max(axis=0))
            self._futures[key] = value
        return self._futures[key]

    def shelter(self, unit: Unit) -> Row:
        """A little for cover whoever is in sight, by how much of the model it hides."""
        names, index = self.covers(unit)
        protects = self.rules.tables["protects"]
        parts = np.array([len(protects[name]) if name else 0 for name in names])
        row: Row = self.doctrine["cover"] * self.worth(unit) * parts[index] / parts.max()
        return row

    def appraise(self, unit: Unit, cells: Cells, lot: Sequence[str]) -> Terms:
        """`lot` are the ids of those who move with it, itself included."""
        goal, weight = self.goals[unit.id], self.doctrine
        terms = {"objective": self.purpose(unit, goal)[cells], "cover": self.shelter(unit)[cells]}
        if self.view.enemies:
            dealt, risked = self.exchange(unit, cells, self.now, self.backing(lot), len(lot))
            terms |= {"harm dealt": dealt, "harm risked": -risked}
        if self.turns_left == 1:
            terms["objective"] = terms["objective"] + self.last_stand(unit, goal)[cells]
        elif not is_vehicle(self.rules, unit):
            terms["way ahead"] = self.future(unit, goal, lot)[cells]
        else:
            # A vehicle can be elsewhere next turn, so it only minds being within a move at the end.
            short = self.left_to_go(unit, goal)[cells] / stats(self.rules, unit)["speed"]
            prize = self.last_stand(unit, goal).max() * weight["patience"] ** self.turns_left
            terms["way ahead"] = prize * (short < self.turns_left - 1.1)
        return terms

    def phrases(self, term: str, unit: Unit, cell: int) -> Iterator[str]:
        spot, cells = self.lattice.points[cell], np.array([cell])
        piece = self.table.feature_at(spot, self.rules.shelter(unit))
        if term == "harm dealt":
            takes = self.hits(unit, cells, self.now)[:, 0] * self.enemy_worth
            prey = self.view.enemies[int(takes.argmax())]
            pierces = is_vehicle(self.rules, prey) and "destroyed" in self.rules.shot_odds(
                unit, prey, self.table.distance(spot, prey.spot), self._enemy_cover[prey.id]
            )
            yield f"{'can pierce' if pierces else 'bears on'} {prey}"
        elif term == "harm risked" and not (piece and is_vehicle(self.rules, unit)):
            start = np.array([self.lattice.nearest(unit.at or spot)])
            before, after = (self.wounds(unit, at, self.now)[:, 0] for at in (start, cells))
            worst = self.view.enemies[int((before - after).argmax())]
            how = "is safer from" if self.sight.row(worst.spot)[cell] else "is out of sight of"
            yield f"{how} {worst}"
        elif term in ("cover", "harm risked") and piece:
            how = "goes hull-down at" if is_vehicle(self.rules, unit) else "gains the cover of"
            yield f"{how} {piece.name}"
        elif term in ("objective", "way ahead"):
            yield self._progress(unit, cell)
        elif term == "spacing":
            yield "spreads out, so that one burst cannot catch two"
        elif term == "support":
            yield "keeps the squad together"

    def _progress(self, unit: Unit, cell: int) -> str:
        goal = self.goals[unit.id]
        way = self.left_to_go(unit, goal)
        if goal.aim == "leave":
            return f"falls back to {goal.name}"
        if goal.aim != "hunt" and not way[cell]:
            return f"{'holds' if goal.aim == 'keep' else 'takes'} {goal.name}"
        if unit.at and way[cell] >= way[self.here(unit)]:
            return f"finds better ground from which to fight for {goal.name}"
        return f"closes on {goal.name}"
