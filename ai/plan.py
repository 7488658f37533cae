"""A commander's plan for the battle: the objectives that it means to win with."""

from collections.abc import Sequence
from random import Random

from ai.objectives import holding
from campaigns.engine import View, listed
from campaigns.records import Record

# How much better another objective must look before the plan changes.
_LOYALTY = 0.15


class Plan(Record, tag="ai.Plan"):
    """`aims` name the objectives that it means to win with, and `effort` the one that gets the
    most. `all_in` leaves one unit for each of the others."""

    effort: str
    aims: tuple[str, ...]
    all_in: bool = False

    def __str__(self) -> str:
        return f"win with {listed(self.aims)}, the main effort at {self.effort}"


def _needed(view: View) -> int:
    """A bare majority wins, and a rearguard falls only with every objective."""
    count = len(view.holders)
    return count if view.scenario.sides[1 - view.side].exit_turn else count // 2 + 1


def opening_plans(view: View, flanks: bool) -> list[Plan]:
    """Enough of the objectives, side by side, from one end or the other."""
    across = int(view.scenario.sides[view.side].edge in ("east", "west"))
    line = sorted(view.scenario.objectives, key=lambda objective: objective.at[across])
    ends = (line[: _needed(view)], line[::-1][: _needed(view)]) if line else ()
    return [
        Plan(aims[0 if flanks else -1].name, names, all_in=flanks)
        for aims in ends
        for names in [tuple(o.name for o in view.scenario.objectives if o in aims)]
    ]


def opening_plan(view: View, flanks: bool, rng: Random) -> Plan | None:
    """Before deploying: the end that is nearer, less guarded and more its own."""
    edge = view.scenario.sides[view.side].edge
    held = dict(zip(view.scenario.objectives, view.holders, strict=True))

    def cost(plan: Plan) -> float:
        aims = [objective for objective in held if objective.name in plan.aims]
        far = sum(view.table.from_edge(o.at, edge) for o in aims) / view.table.depth
        reach = view.table.depth / 2
        guards = sum(
            view.table.separation(e.spot, o.at) <= reach for o in aims for e in view.enemies
        )
        owned = sum(held[o] == view.side for o in aims)
        return far + 0.03 * guards - owned + rng.uniform(0, 0.1)

    return min(opening_plans(view, flanks), key=cost, default=None)


def revised(view: View, plan: Plan | None, merits: Sequence[float] = ()) -> Plan | None:
    """The plan for this turn. It changes its aims only for a clearly better chance, or for clearly
    better `merits` if the objectives are given those."""
    names = (objective.name for objective in view.scenario.objectives)
    if not (chances := dict(zip(names, merits or holding(view, view.side), strict=True))):
        return None
    old = plan or Plan("", ())
    ranked = sorted(chances, key=lambda name: -chances[name] - _LOYALTY * (name in old.aims))
    aims = tuple(name for name in chances if name in ranked[: _needed(view)])
    # The battle turns on the least certain of them.
    return Plan(min(aims, key=lambda name: chances[name] - _LOYALTY * (name == old.effort)), aims)
