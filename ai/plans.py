"""A plan that lasts from turn to turn: a main effort, a fire base and a reserve."""

from random import Random

from ai.doctrine import Doctrine
from ai.goals import Plan
from ai.ground import holding, turns_left
from campaigns.engine import Board, Objective, Unit, View, listed, rules_of

# How much better another objective must look before the plan changes.
_LOYALTY = 0.12
_RESERVE_FROM = 6


def opening_plan(view: View, flanks: bool, rng: Random) -> Plan | None:
    """Before deploying: a bare majority of the objectives, side by side, from one end."""
    line = _along_the_front(view)
    if len(line) < 2 or any(army.exit_turn for army in view.scenario.sides):
        return None
    held = dict(zip(view.scenario.objectives, view.holders, strict=True))
    size, edge = len(line) // 2 + 1, view.scenario.sides[view.side].edge

    def cost(aims: list[Objective]) -> float:
        far = sum(view.table.from_edge(o.at, edge) for o in aims)
        guards = sum(len(_guards(view, objective)) for objective in aims)
        owned = sum(held[o] == view.side for o in aims)
        return far / view.table.depth + 0.05 * guards - owned + rng.uniform(0, 0.15)

    aims = min(line[:size], line[::-1][:size], key=cost)
    effort = aims[0] if flanks else aims[-1]
    return Plan(effort.name, tuple(o.name for o in view.scenario.objectives if o in aims))


def _guards(view: View, objective: Objective) -> list[Unit]:
    near = objective.radius * 2 + view.table.spacing
    return [e for e in view.enemies if view.table.distance(e.spot, objective.at) <= near]


def _along_the_front(view: View) -> list[Objective]:
    across = int(view.scenario.sides[view.side].edge in ("east", "west"))
    return sorted(view.scenario.objectives, key=lambda objective: objective.at[across])


def for_deploying(view: View, plan: Plan) -> View:
    """The table with only the plan's objectives on it, unless there are others to defend."""
    pairs = zip(view.scenario.objectives, view.holders, strict=True)
    kept = [(o, holder) for o, holder in pairs if o.name in plan.aims or holder == view.side]
    scenario = view.scenario.but(objectives=tuple(objective for objective, _ in kept))
    return view.but(scenario=scenario, holders=tuple(holder for _, holder in kept))


def revised(view: View, plan: Plan, doctrine: Doctrine) -> Plan:
    """The plan for this turn. It changes its aims only for a clearly better chance."""
    objectives = {objective.name: objective for objective in view.scenario.objectives}
    chances = dict(zip(objectives, holding(view, view.side), strict=True))
    ranked = sorted(chances, key=lambda name: -chances[name] - _LOYALTY * (name in plan.aims))
    aims = tuple(name for name in chances if name in ranked[: len(chances) // 2 + 1])
    # The battle turns on the least certain of them.
    effort = min(aims, key=lambda name: chances[name] - _LOYALTY * (name == plan.effort))
    fire_base = _fire_base(view, objectives[effort], doctrine)
    return Plan(effort, aims, fire_base, _reserve(view, plan, doctrine))


def _fire_base(view: View, effort: Objective, doctrine: Doctrine) -> tuple[str, ...]:
    """Support weapons that have the defenders under fire stay there, while the rest close in."""
    rules, guards = rules_of(view), _guards(view, effort)
    if turns_left(view) <= 2:
        return ()
    return tuple(
        unit.id
        for unit in view.friends
        if unit.type in doctrine.standoff
        and any(rules.odds_now(view, unit, e) and rules.sees(view, unit, e) for e in guards)
    )


def _reserve(view: View, plan: Plan, doctrine: Doctrine) -> tuple[str, ...]:
    """A defender keeps a unit back until the attack shows where it will fall."""
    objectives, table = view.scenario.objectives, view.table

    def gap(unit: Unit) -> float:
        return min(table.distance(unit.spot, o.at) - o.radius for o in objectives)

    defends = all(objective.holder == view.side for objective in objectives)
    pressed = any(gap(enemy) <= table.grid * 2 for enemy in view.enemies)
    if not defends or pressed or set(view.holders) != {view.side} or turns_left(view) <= 3:
        return ()
    if view.turn > 1:
        return tuple(unit.id for unit in view.friends if unit.id in plan.reserve)
    free = [
        unit
        for unit in view.friends
        if unit.type not in doctrine.standoff and not view.rules.stuck(unit) and gap(unit) > 0
    ]
    if len(view.friends) < _RESERVE_FROM or not free:
        return ()
    return (max(free, key=lambda unit: (view.rules.worth(unit), gap(unit))).id,)


def in_words(view: Board, plan: Plan) -> str:
    parts = [f"win with {listed(plan.aims)}, the main effort at {plan.effort}"]
    for role, ids in (("as a fire base", plan.fire_base), ("in reserve", plan.reserve)):
        if units := [view.units[key] for key in ids if key in view.units]:
            parts.append(f"{listed(units)} {role}")
    return "; ".join(parts)
