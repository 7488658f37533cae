"""Fits `_WEIGHTS` in ai/objectives.py to battles between `regular`s of varied temper.

python -m tests.benchmarks.fit_holding [--games 60] [--seed 1]
"""

from random import Random

import click
import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from ai import objectives
from ai.battles import positions
from ai.doctrine import TRAITS
from ai.mind import Mind
from ai.personality import Personality
from campaigns import rules
from campaigns.files.scenarios import random_scenario
from campaigns.tactics import tactics_for


def battle(name, seed):
    """Each objective's signs as each turn opens, and whether the first side ends up with it."""
    rng, signs = Random(seed), {}
    traits = [{trait: 1.4 ** rng.choice((-1, 1)) for trait in TRAITS} for _ in range(2)]
    minds = [Mind(Personality(traits=each)) for each in traits]
    scenario = random_scenario(rules.get(name), seed)
    for position in positions(scenario, ("regular", "regular"), seed, minds=minds):
        world, prompt = position.world, position.prompt
        if isinstance(prompt, tactics_for(world.view(0)).own_turn):
            held = zip(scenario.objectives, world.holders, strict=True)
            signs.setdefault((world.turn, prompt.side), [objectives.signs(world, *h) for h in held])
    ends = [0.5 if holder is None else 1 - holder for holder in world.holders]
    return [pair for each in signs.values() for pair in zip(each, ends, strict=True)]


@click.command()
@click.option("--games", default=60, help="In each rule set.")
@click.option("--seed", default=1)
def main(games, seed):
    battles = (battle(name, seed * 100_000 + n) for name in rules.ids() for n in range(games))
    x, y = map(np.array, zip(*(row for rows in battles for row in rows), strict=True))

    def loss(w):
        """Logistic regression, drawn towards weights of 1."""
        z = x @ w
        value = np.sum(np.logaddexp(0, z) - y * z) + np.sum((w - 1) ** 2) / 2
        return value, x.T @ (expit(z) - y) + w - 1

    fitted = minimize(loss, np.ones(x.shape[1]), jac=True, bounds=[(0, None)] * x.shape[1]).x
    click.echo(tuple(fitted.round(2).tolist()))


if __name__ == "__main__":
    main()
