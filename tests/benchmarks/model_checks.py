"""The veteran's model, value and tuned weights against the real engine, on battles new to them.

python -m tests.benchmarks.model_checks drift [--games 20]
python -m tests.benchmarks.model_checks doctrine [--games 40]
"""

from multiprocessing import Pool
from statistics import fmean

import click
import numpy as np

from ai.doctrine import doctrine_for
from ai.personality import Personality
from ai.search.judgement import winning_chance
from ai.search.weights import policy_for
from ai.tuning import Trial, judges
from campaigns import rules
from solo.arena import wilson
from tests.benchmarks.fit_value import TUNED
from tests.self_play import MEASURES, real_turns, turn_by_turn

FIRST_BATTLE = 3 * 10**12


def turns(name, number):
    """Each turn's changes in the engine and in the model, and each estimate with the result."""
    worlds = real_turns(name, FIRST_BATTLE + number)
    result = winning_chance(worlds[-1], 0)
    estimates = [(winning_chance(world, 0), result) for world in worlds[:-1]]
    return turn_by_turn(worlds), estimates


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
        changes, estimates = (np.concatenate(lots) for lots in zip(*battles, strict=True))
        words = [
            f"{measure} {pair[0].mean():.2f} v {pair[1].mean():.2f} (r {r[0, 1]:.2f})"
            for measure, pair in zip(MEASURES, changes.T, strict=True)
            if pair.any(axis=1).all()
            for r in [np.corrcoef(pair)]
        ]
        brier = np.mean(np.subtract(*estimates.T) ** 2)
        click.echo(f"{name}, {len(changes)} turns: {', '.join(words)}; Brier score {brier:.3f}")


@main.command()
@click.option("--games", default=40, help="In each rule set.")
@click.option("--rules", "names", multiple=True, default=rules.ids())
def doctrine(games, names):
    """`regular` with the weights that were tuned in the model, against itself as shipped."""
    with judges(2) as judge:
        for name in names:
            factors = {key: policy_for(name)[key] / doctrine_for(name)[key] for key in TUNED}
            pair = (Personality(weights={name: factors}), Personality())
            score = fmean(judge([Trial(name, FIRST_BATTLE + n, *pair) for n in range(games // 2)]))
            click.echo(f"{name}: {score:.2f} {wilson(score, games)}")


if __name__ == "__main__":
    main()
