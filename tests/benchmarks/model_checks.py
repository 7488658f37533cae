"""The veteran's model, value and tuned weights against the real engine, on battles new to them.

python -m tests.benchmarks.model_checks drift [--games 20]
python -m tests.benchmarks.model_checks doctrine [--games 40]
"""

import warnings
from multiprocessing import Pool
from statistics import fmean

import click
import numpy as np

from ai.personality import Personality
from ai.search.arrays import POLICY, filled
from ai.search.judgement import winning_chance
from ai.search.weights import policy_for
from ai.tuning import Trial, judges
from campaigns import rules
from solo.arena import wilson
from tests.self_play import (
    MEASURES,
    battle,
    compiled_from,
    opening,
    played,
    real_turns,
    turn_by_turn,
    varied,
)

FIRST_BATTLE = 3 * 10**12
# The rest describe the rules or the model's own players, and are not for tuning.
FIXED = ("hidden_risk", "suppression", "loyalty", "wobble", "keen", "skill")
TUNED = [name for name in POLICY.names if name not in FIXED]


def turns(name, number):
    """Each turn's changes in the engine and in the model, and each estimate with the result; and
    the battle's length in both."""
    worlds = real_turns(name, FIRST_BATTLE + number)
    result = winning_chance(worlds[-1], 0)
    estimates = [(winning_chance(world, 0), result) for world in worlds[:-1]]
    lot, (_, model, start) = np.random.default_rng(number), compiled_from(worlds[0])
    ends = [played(model, start, lot, model.tempo[0].turns).clock[0] for _ in range(20)]
    # The clock has moved on if the battle ended with a whole turn.
    length = (len(worlds) - 1, fmean(end.turn - (not end.phase) for end in ends))
    return turn_by_turn(worlds), estimates, [length]


@click.group()
def main():
    pass


@main.command()
@click.option("--games", default=20, help="In each rule set.")
def drift(games):
    """From the start of each turn of `regular`'s battles, the model plays that turn its own way."""
    for name in rules.ids():
        with Pool(2) as pool:
            battles = pool.starmap(turns, [(name, number) for number in range(games)], 1)
        changes, estimates, lengths = (np.concatenate(lots) for lots in zip(*battles, strict=True))
        words = [
            f"{measure} {pair[0].mean():.2f} v {pair[1].mean():.2f} (r {r[0, 1]:.2f})"
            for measure, pair in zip(MEASURES, changes.T, strict=True)
            if pair.any(axis=1).all()
            for r in [np.corrcoef(pair)]
        ]
        words.append("turns a battle {:.1f} v {:.1f}".format(*lengths.mean(axis=0)))
        brier = np.mean(np.subtract(*estimates.T) ** 2)
        click.echo(f"{name}, {len(changes)} turns: {', '.join(words)}; Brier score {brier:.3f}")


def policy(name, logs):
    weights = dict(policy_for(name))
    weights |= {key: weights[key] * np.exp(x) for key, x in zip(TUNED, logs, strict=True)}
    return filled(POLICY, [weights])


def duel(games, one, other):
    """The score of one policy against another, from both sides of each battle."""
    return fmean(
        battle(model._replace(policy=np.concatenate(pair)), state, lot, side)
        for number, (model, state) in enumerate(games)
        for side, pair in enumerate(((one, other), (other, one)))
        for lot in (np.random.default_rng([number, game]) for game in range(3))
    )


def tuned(name, tables=30, generations=14):
    """The factors on the doctrine's weights that win most in the model, by CMA-ES."""
    with warnings.catch_warnings(action="ignore"):
        import cma
    lot, path = np.random.default_rng(1), []
    openings = [opening(name, FIRST_BATTLE - 1 - number) for number in range(tables)]
    options = {"popsize": 12, "verbose": -9, "seed": 1, "CMA_diagonal": True}
    search = cma.CMAEvolutionStrategy(np.zeros(len(TUNED)), 0.5, options)
    for _ in range(generations):
        games = [varied(*each, lot) for each in openings]
        points, middle = search.ask(), policy(name, search.mean)
        scores = [duel(games, policy(name, point), middle) for point in points]
        # The pull towards the doctrine keeps it from feeding on what the model leaves out.
        search.tell(points, [0.004 * p @ p - s for p, s in zip(points, scores, strict=True)])
        path.append(search.mean.copy())
    return dict(zip(TUNED, np.exp(np.mean(path[len(path) // 2 :], axis=0)).tolist(), strict=True))


@main.command()
@click.option("--games", default=40, help="In each rule set.")
@click.option("--rules", "names", multiple=True, default=rules.ids())
def doctrine(games, names):
    """`regular` with weights that are tuned in the model, against itself as shipped."""
    with Pool(2) as pool:
        found = pool.map(tuned, names, 1)
    with judges(2) as judge:
        for name, factors in zip(names, found, strict=True):
            pair = (Personality(weights={name: factors}), Personality())
            score = fmean(judge([Trial(name, FIRST_BATTLE + n, *pair) for n in range(games // 2)]))
            words = ", ".join(f"{key} {factor:.2f}" for key, factor in factors.items())
            click.echo(f"{name}: {score:.2f} {wilson(score, games)}, with {words}")


if __name__ == "__main__":
    main()
