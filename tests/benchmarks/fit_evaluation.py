"""Fits the evaluator to battles between `regular`s of varied temper, and prints its weights.

python -m tests.benchmarks.fit_evaluation [--games 60] [--seed 1]

The first line is `_WEIGHTS` for ai/objectives.py, and the rest is ai/evaluation.toml. It keeps
every position, which takes about 10 MB for each battle.
"""

from random import Random

import click
import numpy as np
import tomli_w
from scipy.optimize import minimize
from scipy.special import expit

from ai import objectives
from ai.battles import positions
from ai.doctrine import TRAITS
from ai.evaluation import measures
from ai.mind import Mind
from ai.personality import Personality
from campaigns import rules
from campaigns.files.scenarios import random_scenario
from campaigns.tactics import tactics_for

# Each position is fitted to a blend of the result and the estimates that follow it, which is
# much less noisy than the result alone.
LATER = 0.7


def battle(name, seed):
    """The world as each turn opens, the winner, and who held the objectives at the end."""
    rng, worlds = Random(seed), {}
    traits = [{trait: 1.4 ** rng.choice((-1, 1)) for trait in TRAITS} for _ in range(2)]
    minds = [Mind(Personality(traits=each)) for each in traits]
    scenario = random_scenario(rules.get(name), seed)
    for position in positions(scenario, ("regular", "regular"), seed, minds=minds):
        if isinstance(position.prompt, tactics_for(position.world.view(0)).own_turn):
            worlds.setdefault((position.world.turn, position.prompt.side), position.world)
    return list(worlds.values()), position.world.result.winner, position.world.holders


def regress(x, y, prior, pull):
    """Logistic regression with no negative weight, drawn towards a prior."""

    def loss(w):
        z = x @ w
        value = np.sum(np.logaddexp(0, z) - y * z) + pull * np.sum((w - prior) ** 2)
        return value, x.T @ (expit(z) - y) + 2 * pull * (w - prior)

    return minimize(loss, prior, jac=True, bounds=[(0, None)] * len(prior)).x


def fit_ground(battles):
    rows = [
        (objectives.signs(world, objective, holder), 0.5 if last is None else 1 - last)
        for worlds, _, holders in battles
        for world in worlds
        for objective, holder, last in zip(
            world.scenario.objectives, world.holders, holders, strict=True
        )
    ]
    x, y = map(np.array, zip(*rows, strict=True))
    return tuple(round(float(w), 2) for w in regress(x, y, np.ones(x.shape[1]), 0.5))


def fit_weights(games, prior, pull):
    weights, x = prior, np.vstack([rows for rows, _ in games])
    for _ in range(8):
        targets = []
        for rows, result in games:
            blend = [result]
            for estimate in expit(rows @ weights)[:0:-1]:
                blend.append(LATER * blend[-1] + (1 - LATER) * estimate)
            targets += blend[::-1]
        weights = regress(x, np.array(targets), prior, pull)
    return weights


def report(battles):
    """`battles` has a list for each rule set."""
    objectives._WEIGHTS = fit_ground([each for lot in battles.values() for each in lot])
    click.echo(f"# {objectives._WEIGHTS}")
    names = list(measures(next(iter(battles.values()))[0][0][0]))
    games = {
        name: [
            (np.array([[*measures(w).values()] for w in worlds]), {0: 1, 1: 0}.get(winner, 0.5))
            for worlds, winner, _ in lot
        ]
        for name, lot in battles.items()
    }
    everything = [game for lot in games.values() for game in lot]
    fitted = {"any": fit_weights(everything, np.full(len(names), 0.5), 0.3)}
    fitted |= {name: fit_weights(lot, fitted["any"], 2.0) for name, lot in games.items()}
    tables = {n: dict(zip(names, w.round(2).tolist(), strict=True)) for n, w in fitted.items()}
    click.echo(tomli_w.dumps(tables))


@click.command()
@click.option("--games", default=60)
@click.option("--seed", default=1)
def main(games, seed):
    report({n: [battle(n, seed * 100_000 + g) for g in range(games)] for n in rules.ids()})


if __name__ == "__main__":
    main()
