"""Who goes for which objective: `regular`'s tasks, and others that win more some turns on."""

from collections.abc import Mapping, Sequence
from random import Random

import numpy as np

from ai.context import Context
from ai.mind import Mind
from ai.plan import revised
from ai.search.futures import Futures
from ai.search.trials import Alternatives, Trials, can_try
from campaigns.engine import Decision, View

# By unit: the number of its objective.
Goals = dict[str, int]

_ROUNDS, _SAMPLES = 3, 640
# The chance of winning that a change of task must gain. With less, units swing to and fro.
_CLEARLY = 0.01


def goals_of(view: View, names: Mapping[str, str]) -> Goals:
    """Of those whose tasks are named for objectives."""
    numbers = {objective.name: n for n, objective in enumerate(view.scenario.objectives)}
    return {key: numbers[name] for key, name in names.items() if name in numbers}


def sending(view: View, mind: Mind, goals: Goals) -> Mind:
    """With its units sent there, and a plan that says so."""
    if not goals:
        return mind
    names = [objective.name for objective in view.scenario.objectives]
    shares = np.bincount([*goals.values()], minlength=len(names)) / len(goals)
    assert (plan := revised(view, mind.plan, shares.tolist())) is not None
    plan = plan.but(effort=max(plan.aims, key=lambda name: shares[names.index(name)]))
    return mind.but(sent={key: names[goal] for key, goal in goals.items()}, plan=plan)


def tasked(view: View, decision: Decision, mind: Mind, rng: Random) -> Mind:
    """As its turn begins."""
    context = Context(view, free := mind.but(sent={}))
    usual = goals_of(view, {unit.id: context.tasks[unit.id].name for unit in view.friends})
    if not (usual and can_try(view) and context.turns_left > 1):
        return free
    futures = Futures(view, decision, context.suspicion, rng, 1)
    futures.assign(context.tasks)
    trials = Trials(futures, futures.play_on(context.tactics.offers(decision)), _SAMPLES)
    before = goals_of(view, mind.sent)
    goals = {key: before.get(key, goal) for key, goal in usual.items()}
    if goals != usual:
        both = np.array([[*goals.values()], [*usual.values()]])
        whole = Alternatives([futures.compiler.index[key] for key in goals], {"goal": both})
        goals = usual if trials.gains([whole])[0][0] > 0 else goals
    lots = context.tactics.parties([view.units[key] for key in goals])
    parties = [[unit.id for unit in party] for party in lots]
    for _ in range(_ROUNDS):
        choices = [_elsewhere(futures, party, goals[party[0]]) for party in parties]
        if not (changes := trials.best(choices, _CLEARLY)):
            break
        for n, pick in changes:
            goals = goals | dict.fromkeys(parties[n], int(choices[n].fields["goal"][pick, 0]))
    mind = free.but(futures=mind.futures + futures.count)
    return mind if goals == usual else sending(view, mind, goals)


def _elsewhere(futures: Futures, party: Sequence[str], goal: int) -> Alternatives:
    """The two nearest of the other objectives, if a party could be there in time."""
    model, view = futures.model, futures.compiler.view
    rows = [futures.compiler.index[key] for key in party]
    going, cell = model.forms[rows[0], 0]["going"], futures.worlds.units[0, rows[0]]["cell"]
    turns, left = model.ways[going, : len(view.holders), cell], view.scenario.turns - view.turn + 1
    others = [n for n in np.argsort(turns, kind="stable") if n != goal and turns[n] <= left]
    return Alternatives(rows, {"goal": np.array([goal, *others[:2]])[:, None]})
