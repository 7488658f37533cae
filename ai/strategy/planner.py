"""`regular` on the map: the best set of orders for its forces, given out one at a time."""

import tomllib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from itertools import combinations
from random import Random

from ai.choice import Choice
from ai.doctrine import Doctrine
from ai.scored import scored
from ai.strategy.appraisal import Appraisal, Plan
from ai.strategy.intelligence import enemy_total
from ai.strategy.situation import Intent, Situation
from campaigns.engine import Order
from campaigns.errors import Illegal
from campaigns.theatre import Directive, EndOrders, Merge, Split, WarView
from campaigns.theatre.order_prompt import half
from campaigns.theatre.routes import crossing, drives, next_stop, stops, within
from campaigns.theatre.upkeep import needs_rest
from campaigns.theatre.war import Force

# By the consideration that an order gains most on. None names a force or a place.
_REASONS = {
    "ground": "the ground is worth it",
    "the war": "the war may turn on it",
    "open door": "it bars the way to a place that would lose the war",
    "decision": "it is time to force a decision",
    "character": "that is its commander's way",
    "harm dealt": "a fight there should cost the other side more",
    "harm risked": "it keeps losses down",
    "own supply": "it looks after the supply line",
    "enemy supply": "it threatens the other side's supply",
    "advance": "there is more to take from there",
    "mass": "it gathers strength for an attack",
    "guard": "it covers a place that must not fall",
    "rest": "the men will fight better for it",
    "trenches": "an attack may be coming",
    "news": "too little is known of what is near",
}
_OTHERWISE = "nothing else would gain more"
# Forces further apart than this many roads are planned separately.
_TOGETHER = 3


@cache
def map_doctrine() -> Doctrine:
    file = files(__package__).joinpath("doctrine.toml")
    weights: Doctrine = tomllib.loads(file.read_text("utf-8"))["weights"]
    return weights


def regular(view: WarView, doctrine: Doctrine, rng: Random, roads: Mapping[str, int]) -> Choice:
    """`roads` are those that the enemy is known to favour: see `Habits`."""
    if order := _regroup(view):
        return Choice(
            order,
            "the forces are the wrong size for their work",
            (scored(order.label(view), {"cohesion": 1}, True),),
        )
    free = [force for force in view.forces.values() if not force.ordered]
    if not free:
        return Choice(EndOrders(view.side), "has given its orders")
    near = within(view.campaign, free[0].place, _TOGETHER)
    appraisal = Appraisal(Situation(view, doctrine, rng, roads))
    options = {force.id: _intents(view, force) for force in free if force.place in near}
    plan = _best_plan(appraisal, options, rng)
    first = plan[free[0].id]
    together = tuple(key for key in options if plan[key][1:3] == first[1:3] and first.target)
    return _explained(appraisal, plan, options[first.force], together or (first.force,))


def _regroup(view: WarView) -> Order | None:
    """A remnant joins its neighbour, and a force too big for a table, or all alone, divides."""
    side, most = view.side, view.campaign.rules.tables["battle"]["most_units"]
    if any(force.ordered for force in view.forces.values()):
        return None
    sizes = {key: len(view.fighters(force)) for key, force in view.forces.items()}
    small = min(len(force.units) for force in view.campaign.sides[side].formations) / 2
    small = min(small, most // 2)
    orders: list[Merge | Split] = [
        Merge(side, (a, b) if sizes[a] >= sizes[b] else (b, a))
        for a, b in combinations(sizes, 2)
        if min(sizes[a], sizes[b]) < small and sizes[a] + sizes[b] <= most and len(sizes) > 2
    ]
    for key, force in view.forces.items():
        parts = half(view, force)
        unwieldy = sizes[key] > (most if len(sizes) > 1 else min(most, 3 * small))
        fair = small <= len(parts) <= sizes[key] - small
        if (unwieldy and fair) or (len(sizes) == 1 and _can_spare(view, parts)):
            orders.append(Split(side, key, parts))
    for order in orders:
        try:
            order.check(view)
        except Illegal:
            continue
        return order
    return None


def _can_spare(view: WarView, units: Sequence[str]) -> bool:
    """Whether either half of a lone force is a match for the enemy, so that one can stand guard."""
    rules, goals = view.campaign.rules, view.campaign.sides[1 - view.side].goals
    whole = [u for force in view.forces.values() for u in view.fighters(force)]
    part, total = (sum(rules.worth(view.unit(u)) for u in lot) for lot in (units, whole))
    return bool(goals) and min(part, total - part) > enemy_total(view) * 0.95


def _intent(view: WarView, force: Force, verb: str, target: str = "") -> Intent:
    if not (way := target and stops(view, force, target)):
        return Intent(force.id, "hold" if target else verb, "", force.place)
    onward = force.target and next_stop(view, force, force.target) == way[0]
    stop, turns = way[-1], crossing(view, force.side, view.is_heavy(force), force.place, way[0])
    arrives = (force.progress if onward else 0) + 1 >= turns and not force.delayed
    return Intent(force.id, verb, stop, stop if arrives else force.place)


def _intents(view: WarView, force: Force) -> list[Intent]:
    campaign, heavy = view.campaign, view.is_heavy(force)
    verbs = {
        "hold": True,
        "dig": campaign.plays("fieldworks") and not force.dug,
        "rest": not force.cut and needs_rest(view, force),
        "scout": campaign.plays("fog"),
    }
    intents = [_intent(view, force, verb) for verb, possible in verbs.items() if possible]
    for place in campaign.links[force.place]:
        # A force that is held up can still keep the way that it has made along a slow road.
        free = not force.delayed or (force.progress and force.target == place)
        if free and crossing(view, force.side, heavy, force.place, place):
            intents.append(_intent(view, force, "move", place))
            if view.holders[place] == 1 - force.side:
                intents.append(_intent(view, force, "attack", place))
    if force.drives and not force.delayed:
        # A second road is counted on only where no report says that the first ends in a battle.
        reported = {seen.place for seen in view.sightings}
        for end in dict.fromkeys(end for _, end in drives(campaign, force.side, force.place)):
            if (way := stops(view, force, end))[1:] == (end,) and way[0] not in reported:
                intents.append(_intent(view, force, "move", end))
    return intents


def _best_plan(appraisal: Appraisal, options: dict[str, list[Intent]], rng: Random) -> Plan:
    """Improves one force's order at a time, and then those of forces that could act together."""
    view = appraisal.view
    plan = {
        key: options[key][0] if key in options else _intent(view, force, force.order, force.target)
        for key, force in view.forces.items()
    }
    changes = [{key: intent} for key, intents in options.items() for intent in intents]
    changes += _joint(options)
    # Marches to one place share a whim, so that it does not break up a joint attack.
    whim = appraisal.weight["whim"] * min(appraisal.situation.turns_left / 3, 1)
    whims = defaultdict[str, float](lambda: rng.uniform(-1, 1) * whim)

    def worth(plan: Plan) -> float:
        marches = (intent.target for intent in plan.values() if intent.target)
        return sum(appraisal.terms(plan).values()) + sum(whims[place] for place in marches)

    best = worth(plan)
    index, unimproved = 0, 0
    while unimproved < len(changes):
        trial = plan | changes[index % len(changes)]
        index, unimproved = index + 1, unimproved + 1
        if trial != plan and (score := worth(trial)) > best + 1e-9:
            plan, best, unimproved = trial, score, 0
    return plan


def _joint(options: dict[str, list[Intent]]) -> list[dict[str, Intent]]:
    """Forces converging on one place, and one force stepping into the place that another leaves."""
    converging: dict[tuple[str, str], list[Intent]] = {}
    for intents in options.values():
        for intent in intents:
            if intent.target:
                converging.setdefault((intent.verb, intent.target), []).append(intent)
    groups = [pair for group in converging.values() for pair in combinations(group, 2)]
    changes = [{i.force: i for i in group} for group in groups]
    changes += [{i.force: i for i in group} for group in converging.values() if len(group) > 2]
    for key, intents in options.items():
        for relief in converging.get(("move", intents[0].end), ()):
            changes += [{key: i, relief.force: relief} for i in intents if i.verb == "attack"]
    return changes


def _explained(
    appraisal: Appraisal, plan: Plan, intents: list[Intent], forces: tuple[str, ...]
) -> Choice:
    """The order, with each alternative for its force scored against standing still."""
    view, chosen = appraisal.view, plan[forces[0]]
    idle = appraisal.terms({**plan, chosen.force: intents[0]})
    weighed, points = {}, appraisal.situation.points
    for intent in intents:
        terms = appraisal.terms({**plan, intent.force: intent})
        gains = {name: points * (terms.get(name, 0) - idle.get(name, 0)) for name in terms | idle}
        label = Directive(view.side, intent.verb, (intent.force,), intent.target).label(view)
        weighed[intent] = scored(label, gains, secret=True)
    top = next((name for name, value in weighed[chosen].terms if value > 0), "")
    ranked = sorted(weighed, key=lambda intent: (intent != chosen, -weighed[intent].score))
    order = Directive(view.side, chosen.verb, forces, chosen.target)
    return Choice(order, _REASONS.get(top, _OTHERWISE), tuple(weighed[i] for i in ranked[:6]))
