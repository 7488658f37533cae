"""Which end to attack: each plan's line-up is set out, answered and played some turns on."""

from collections.abc import Iterator
from random import Random

from ai.belief import Suspicion
from ai.choice import Choice
from ai.mind import Mind
from ai.plan import Plan, opening_plans
from ai.planner import decide
from ai.search import compiled
from ai.search.judgement import chance_after
from campaigns.engine import Agenda, Decision, Position, View

# The chance of winning that it gives up to keep the plan that its character suggests.
_LOYALTY = 0.03
# With more units than this, each line-up takes too long to make.
_FEW = 40
_PHASES, _BATCHES = 10, 16


def _plans(view: View, mind: Mind) -> Iterator[Plan | None]:
    """Its own, the other end, and the whole line. What it has learnt of the player stands."""
    yield mind.plan
    free = view.army(view.side, "waiting") and not mind.answering(view)
    if mind.plan and free and len(view.scenario.units) <= _FEW and not compiled.FAULT:
        ends = opening_plans(view, mind.personality.flanks)
        yield from (plan for plan in ends if plan.aims != mind.plan.aims)
        names = tuple(objective.name for objective in view.scenario.objectives)
        if names != mind.plan.aims and not mind.personality.flanks:
            yield mind.plan.but(aims=names)


def line_up(view: View, decision: Decision, mind: Mind, rest: Agenda, seed: int) -> Choice:
    choices = [decide(view, decision, mind.but(plan=p), Random(seed)) for p in _plans(view, mind)]
    if len(choices) == 1 or not rest:
        return choices[0]
    position = Position(Suspicion(view, mind.belief).guess(Random(seed)), (decision, *rest))

    def merit(choice: Choice) -> float:
        chance = chance_after(position, choice.order, seed, _BATCHES, _PHASES)
        return chance + _LOYALTY * (choice is choices[0])

    return max(choices, key=merit)
