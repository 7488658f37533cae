"""Which end to attack: `regular` lines up for each plan, and the best line-up is improved."""

from collections.abc import Iterator
from random import Random

import numpy as np

from ai.belief import Suspicion
from ai.choice import Choice
from ai.mind import Mind, Trail
from ai.plan import Plan, opening_plans
from ai.planner import decide
from ai.search.futures import Futures
from ai.search.model import Compiler, open_view
from ai.search.placing import Placing, Post, Posts
from ai.search.tasking import goals_of, sending
from ai.search.trials import can_try
from campaigns.engine import Decision, Deploy, LineUp, Order, Position, View, World

# The chance of winning that it gives up to keep the plan that its character suggests.
_LOYALTY = 0.01
_GUESSES = 7


def line_up(view: View, decision: Decision, mind: Mind, seed: int) -> Choice:
    first = decide(view, decision, mind, Random(seed))
    if not (mind.plan and view.army(view.side, "waiting") and can_try(view)):
        return first
    # What it has learnt of the player stands.
    plans = [] if mind.answering(view) else _plans(view, mind.personality.flanks)
    others = (mind.but(plan=plan) for plan in plans if plan.aims != mind.plan.aims)
    choices = [first, *(decide(view, decision, other, Random(seed)) for other in others)]
    placing = Placing(view, _futures(view, decision, mind, first.order, Random(seed)))
    gains = placing.compared([_posts(view, choice) for choice in choices])
    best = choices[int(np.argmax([_LOYALTY, *gains]))]
    assert best.mind and best.mind.plan
    free, objectives = plans and not mind.personality.flanks, enumerate(view.scenario.objectives)
    aims = [n for n, objective in objectives if free or objective.name in best.mind.plan.aims]
    posts = placing.improved(_posts(view, best), aims)
    order = Deploy(view.side, tuple(post.leg for post in posts.values()))
    if not decision.allows(view, order):
        return best
    trails = best.mind.trails | {leg.unit: Trail(leg.to, turn=1) for leg in order.legs}
    goals = {key: post.goal for key, post in posts.items() if post.goal >= 0}
    return best.but(order=order, mind=sending(view, best.mind.but(trails=trails), goals))


def _plans(view: View, flanks: bool) -> list[Plan]:
    """Either end, and the whole line."""
    ends, names = opening_plans(view, flanks), tuple(o.name for o in view.scenario.objectives)
    return ends if flanks or ends[0].aims == names else [*ends, ends[0].but(aims=names)]


def _posts(view: View, choice: Choice) -> Posts:
    assert isinstance(choice.order, Deploy) and choice.mind
    goals = goals_of(view, {key: task.name for key, task in choice.mind.tasks.items()})
    return {leg.unit: Post(leg, goals.get(leg.unit, -1)) for leg in choice.order.legs}


def _futures(view: View, decision: Decision, mind: Mind, order: Order, rng: Random) -> Futures:
    """From the first turn, in worlds where both sides have set out."""
    worlds = [open_view(world).but(side=view.side) for world in _openings(view, mind, order, rng)]
    futures = Futures(worlds[0], decision, Suspicion(worlds[0], mind.belief), rng, 1)
    futures.assign({})
    start, usual, *_ = futures.worlds
    units = np.array([Compiler(world).state(0).units for world in worlds], usual.dtype)
    units["stuck"], start.clock["phase"] = usual["stuck"][0], 0
    futures.worlds = futures.worlds._replace(units=units)
    return futures


def _openings(view: View, mind: Mind, order: Order, rng: Random) -> Iterator[World]:
    """An enemy who has yet to set out does so as `regular` would, for each plan he might have."""
    suspicion, enemy = Suspicion(view, mind.belief), 1 - view.side

    def deployed(world: World, side: int, order: Order) -> World:
        return Position(world, (LineUp(side),)).play(order).world

    if not view.army(enemy, "waiting"):
        for _ in range(_GUESSES if view.unseen else 1):
            yield deployed(suspicion.guess(rng), view.side, order)
        return
    world, habit = deployed(suspicion.guess(rng), view.side, order), mind.belief.habits.plan(view)
    for plan in [habit] if habit else _plans(view, flanks=False):
        answer = decide(world.view(enemy), LineUp(enemy), Mind(plan=plan), rng).order
        yield deployed(world, enemy, answer)
