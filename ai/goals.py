"""Who goes where: each unit is given an objective to take or keep, or the edge to leave by."""

from collections.abc import Callable
from typing import NamedTuple

from ai.doctrine import Doctrine
from campaigns.engine import Unit, View
from campaigns.records import Record
from campaigns.table import Point


class Goal(NamedTuple):
    """`aim` is "take", "keep", "hunt" (an enemy) or "leave" (by the edge at `at`)."""

    aim: str
    name: str
    at: Point
    radius: float


class Plan(Record, tag="ai.Plan"):
    """A commander's intent. `aims` name the objectives that it means to win with, and `effort`
    the one that gets the most. Units of the `fire_base` and the `reserve` stay where they are.
    `all_in` leaves one unit for each of the other objectives."""

    effort: str
    aims: tuple[str, ...]
    fire_base: tuple[str, ...] = ()
    reserve: tuple[str, ...] = ()
    all_in: bool = False

    def share(self, goal: Goal) -> float:
        """How much more than usual an objective calls for."""
        outside = self.all_in and goal.name not in self.aims
        return 1.5 if goal.name == self.effort else 0.1 if outside else 1.0


def briefed(view: View, plan: Plan | None) -> View:
    """A view in which `assign_goals` follows a plan."""
    return view.but(secret=view.secret | {"plan": plan}) if plan else view


# How many turns a unit needs to get within a radius of a spot.
Journey = Callable[[Unit, Point, float], float]


def assign_goals(view: View, doctrine: Doctrine, journey: Journey) -> dict[str, Goal]:
    """A goal for each unit on the table. The nearest goes first, so the plan holds steady."""
    goals = {unit.id: goal for unit in view.friends if (goal := _way_home(view, unit, journey))}
    if plan := view.secret.get("plan"):
        posted = (unit for unit in view.friends if unit.id in plan.fire_base + plan.reserve)
        goals |= {unit.id: Goal("hunt", "its post", unit.spot, view.table.grid) for unit in posted}
    free = [unit for unit in view.friends if unit.id not in goals]
    needs = _needs(view, doctrine, free, journey)
    if not needs:
        return goals | {unit.id: _quarry(view, unit) for unit in free}
    turns = {(u.id, goal): journey(u, goal.at, goal.radius) for u in free for goal in needs}
    load = dict.fromkeys(needs, 0.0)

    def send(unit: Unit, goal: Goal) -> None:
        goals[unit.id] = goal
        load[goal] += view.rules.worth(unit)

    line = [u for u in free if view.rules.claims(u) and u.type not in doctrine.standoff] or free
    pairs = sorted(((u, g) for u in line for g in needs), key=lambda p: turns[p[0].id, p[1]])
    for unit, goal in pairs:
        if unit.id not in goals and not load[goal]:
            send(unit, goal)
    for unit in sorted(free, key=lambda u: min(turns[u.id, goal] for goal in needs)):
        if unit.id not in goals:
            crowd = doctrine["spread"]
            send(unit, min(needs, key=lambda g: turns[unit.id, g] + crowd * load[g] / needs[g]))
    return goals


def _needs(view: View, doctrine: Doctrine, army: list[Unit], journey: Journey) -> dict[Goal, float]:
    """The objectives worth going for, with the points that each calls for."""
    enemy = view.scenario.sides[1 - view.side]
    if not army or (enemy.exit_turn and view.turn >= enemy.exit_turn):
        return {}
    typical = sum(map(view.rules.worth, army)) / len(army) or 1.0
    kept, wanted = {}, []
    for objective, holder in zip(view.scenario.objectives, view.holders, strict=True):
        goal = Goal(
            "keep" if holder == view.side else "take",
            objective.name,
            objective.at,
            objective.radius,
        )
        against = sum(
            view.rules.worth(unit)
            for unit in view.enemies
            if view.table.distance(unit.spot, goal.at) <= objective.radius * 3
        )
        need = typical + against
        if holder == view.side:
            kept[goal] = need
        else:
            turns = sorted(journey(unit, goal.at, goal.radius) for unit in army)
            effort = sum(turns[:3]) / len(turns[:3]) + doctrine["defended"] * against / typical
            wanted.append((effort, goal, need * 1.5, holder is None and not against))
    plan: Plan | None = view.secret.get("plan")
    lean = dict.fromkeys(plan.aims, 99 if plan.all_in else 1) if plan else {}
    wanted.sort(key=lambda entry: entry[0] - lean.get(entry[1].name, 0))
    # A bare majority wins, and a rearguard falls only with every objective.
    total = len(view.holders)
    short = (total if enemy.exit_turn else total // 2 + 1) - len(kept)
    taken = {
        goal: need for rank, (_, goal, need, free) in enumerate(wanted) if rank < short or free
    }
    return {goal: need * (plan.share(goal) if plan else 1) for goal, need in (kept | taken).items()}


def _way_home(view: View, unit: Unit, journey: Journey) -> Goal | None:
    """A rearguard sets off in time to leave on its turn, but holds objectives to the last."""
    army = view.scenario.sides[view.side]
    if not army.exit_turn:
        return None
    edge = view.table.on_edge(unit.spot, army.edge)
    holding = any(
        holder == view.side and view.table.distance(unit.spot, o.at) <= o.radius
        for o, holder in zip(view.scenario.objectives, view.holders, strict=True)
    )
    lead = 1 if holding else min(journey(unit, edge, 0), 3)
    if view.turn + lead < army.exit_turn:
        return None
    return Goal("leave", f"the {army.edge} edge", edge, 0.0)


def _quarry(view: View, unit: Unit) -> Goal:
    table = view.table
    if enemy := min(view.enemies, key=lambda e: view.distance(unit, e), default=None):
        return Goal("hunt", str(enemy), enemy.spot, table.spacing * 3)
    edge = view.scenario.sides[1 - view.side].edge
    middle = table.on_edge((table.width / 2, table.depth / 2), edge)
    return Goal("hunt", f"the {edge} edge", middle, table.spacing * 4)


def may_leave(view: View) -> bool:
    """Whether leaving the table now counts towards victory."""
    turn = view.scenario.sides[view.side].exit_turn
    return bool(turn) and view.turn >= turn
