"""Who goes where. A unit keeps its task until it is done, or another is clearly better."""

from collections.abc import Mapping, Sequence
from statistics import fmean

import numpy as np

from ai.belief import Suspicion
from ai.damage import Prices
from ai.objectives import turns_left
from ai.plan import Plan
from ai.routes import NEVER, way_off, way_to
from campaigns.engine import Unit, View
from campaigns.records import Record
from campaigns.table import Point
from campaigns.table.lattice import Row


class Task(Record, tag="ai.Task"):
    """`aim` is "take" or "keep" (an objective), "hunt" (the enemy) or "leave" (by its edge)."""

    aim: str
    name: str
    at: Point
    radius: float = 0.0


def may_leave(view: View) -> bool:
    """Whether leaving the table now counts towards victory."""
    turn = view.scenario.sides[view.side].exit_turn
    return bool(turn) and view.turn >= turn


def turns_to(prices: Prices, unit: Unit, task: Task, standoff: float = 0.0) -> Row:
    """The turns that a unit needs from each cell to be at its task, or within `standoff` of it."""
    view, space, pace = prices.tactics.view, prices.tactics.space, prices.profile(unit).pace
    if task.aim == "leave":
        way = way_off(space, unit, view.scenario.sides[unit.side].edge)
    else:
        way = way_to(space, unit, task.at, task.radius + standoff)
    return way / pace if pace else NEVER * (way > 0) + way / view.table.width


class Assignment:
    """Shares a side's parties among the objectives, by how far each must go and what each needs."""

    def __init__(self, prices: Prices, suspicion: Suspicion, plan: Plan | None) -> None:
        self.prices, self.suspicion, self.plan = prices, suspicion, plan
        self.tactics, self.view, self.weight = prices.tactics, prices.tactics.view, prices.doctrine

    def tasks(self, units: Sequence[Unit], before: Mapping[str, Task]) -> dict[str, Task]:
        """A task for each unit. A carrier and those in it have the same one."""
        profile = self.prices.profile
        parties = self.tactics.parties([unit for unit in units if not profile(unit).carrier])
        leaving = [self.way_home(party[0], before) for party in parties]
        free = [party for party, task in zip(parties, leaving, strict=True) if not task]
        shared = iter(self.shared_out(free, before))
        tasks: dict[str, Task] = {}
        for party, task in zip(parties, leaving, strict=True):
            task = task or next(shared)
            tasks |= {u.id: task for unit in party for u in (unit, *profile(unit).riders)}
        return tasks

    def _journey(self, unit: Unit, task: Task) -> float:
        """From where it stands, or before it has deployed from the best place in its zone."""
        space, turns = self.tactics.space, turns_to(self.prices, unit, task)
        if unit.at:
            return float(turns[space.cell(unit.at)])
        army = self.view.scenario.sides[unit.side]
        return float(turns[space.from_edge(army.edge) <= army.zone[1]].min(initial=NEVER))

    def shared_out(self, parties: Sequence[list[Unit]], before: Mapping[str, Task]) -> list[Task]:
        view, weight, profile = self.view, self.weight, self.prices.profile
        if not parties or not (needs := self._needs()):
            return [self._quarry(party[0]) for party in parties]
        tasks, cost = list(needs), np.zeros((len(parties), len(needs)))
        for row, party in enumerate(parties):
            lead, riders = party[0], profile(party[0]).riders
            had = before.get((riders or party)[0].id)
            for column, task in enumerate(tasks):
                turns = self._journey(lead, task)
                late = turns > turns_left(view)
                kept = had is not None and had.name == task.name
                cost[row, column] = turns + 5 * late - weight["loyalty"] * kept
        sizes = [sum(map(self.prices.worth, party)) for party in parties]
        given, load, wanted = dict[int, int](), np.zeros(len(tasks)), np.array(list(needs.values()))
        # First the nearest party that can hold it goes to each objective.
        line = [view.rules.claims(p[0]) and profile(p[0]).role == "line" for p in parties]
        keen = cost - 0.5 * (wanted == wanted.max())
        for row, column in zip(
            *np.unravel_index(keen.argsort(None, "stable"), cost.shape), strict=True
        ):
            able = (line[row] or not any(line)) and cost[row, column] < NEVER / 2
            if able and row not in given and not load[column]:
                given[int(row)], load[column] = int(column), sizes[row]
        for row in np.argsort(cost.min(axis=1), kind="stable").tolist():
            if row not in given:
                crowding = weight["spread"] * (load + sizes[row]) / wanted * 4
                given[row] = int((cost[row] + crowding).argmin())
                load[given[row]] += sizes[row]
        return [tasks[given[row]] for row in range(len(parties))]

    def _needs(self) -> dict[Task, float]:
        """The objectives worth going for, with the worth that each calls for."""
        view, plan, needs = self.view, self.plan, dict[Task, float]()
        if 0 < view.scenario.sides[1 - view.side].exit_turn <= view.turn:
            return needs
        enemies = [(enemy, 1.0) for enemy in view.enemies] + self.suspicion.suspects
        near, habits = view.table.grid * 2, self.suspicion.belief.habits
        for objective, holder in zip(view.scenario.objectives, view.holders, strict=True):
            against = sum(
                self.prices.worth(enemy) * count
                for enemy, count in enemies
                if view.table.separation(enemy.spot, objective.at) <= objective.radius + near
            )
            need, aim = 1 + against, "keep" if holder == view.side else "take"
            if plan and objective.name not in plan.aims:
                if aim == "take" and (against or holder is not None):
                    continue
                need *= 0.1 if plan.all_in else self.weight["focus"]
            elif plan and objective.name == plan.effort:
                need *= 1.3
            need *= habits.stake(view, objective, against)
            needs[Task(aim, objective.name, objective.at, objective.radius)] = need
        safe = {objective.name for objective in self.suspicion.belief.safe(view)}
        return {task: need for task, need in needs.items() if task.name not in safe} or needs

    def way_home(self, unit: Unit, before: Mapping[str, Task]) -> Task | None:
        """A rearguard sets off in time to leave on its turn, but holds objectives to the last."""
        view, army = self.view, self.view.scenario.sides[unit.side]
        if not army.exit_turn or unit.at is None:
            return None
        home = Task("leave", f"the {army.edge} edge", (0.0, 0.0))
        turns = self._journey(unit, home)
        if before.get(unit.id) == home or turns * 1.2 + 1 >= turns_left(view):
            return home
        holding = any(
            holder == view.side and view.table.separation(unit.at, o.at) <= o.radius
            for o, holder in zip(view.scenario.objectives, view.holders, strict=True)
        )
        return home if view.turn + (1 if holding else min(turns, 3)) >= army.exit_turn else None

    def _quarry(self, unit: Unit) -> Task:
        view, table = self.view, self.view.table
        near = table.spacing * 3
        if unit.at and view.enemies:
            enemy = min(view.enemies, key=lambda enemy: view.distance(unit, enemy))
            return Task("hunt", str(enemy), enemy.spot, near)
        if suspects := self.suspicion.suspects:
            return Task("hunt", "the hidden enemy", suspects[0][0].spot, table.spacing)
        spots = [enemy.spot for enemy in view.enemies]
        edge = view.scenario.sides[1 - view.side].edge
        spots = spots or [table.on_edge((table.width / 2, table.depth / 2), edge)]
        middle = (fmean(x for x, _ in spots), fmean(y for _, y in spots))
        return Task("hunt", "the enemy", table.nearest_spot(middle), near * 2)
