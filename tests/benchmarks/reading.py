"""How much a battle makes its player read and acknowledge, following the hints on the page.

python -m tests.benchmarks.reading [--seed N]... [SCENARIO]...
"""

import os
import statistics
import tempfile

import click

from campaigns import library
from campaigns.errors import Refusal
from campaigns.files.scenarios import load_scenario
from solo.web.open_games import OpenGame
from solo.web.situation import describe
from tests.solo.web.tablet import new_game


def work(scenario, seed):
    """The words in every card and reason that is shown unasked, and the stops for the enemy."""
    game = OpenGame(new_game(load_scenario(scenario), f"{scenario}-{seed}", seed=seed))
    words = stops = 0
    while True:
        shown = describe(game, None)["events"]
        words += sum(len(event["text"].split()) + len(event["why"].split()) for event in shown)
        if game.prompt is None:
            return words, stops
        stops += (paused := game.session.game.paused)
        try:
            game.show(game.session.answer("done" if paused else "follow"))
        except Refusal:
            game.show(game.session.answer(game.prompt.options[0].say))


@click.command()
@click.option("--seed", "seeds", type=int, multiple=True, default=(1, 2, 3))
@click.argument("scenarios", nargs=-1)
def main(seeds, scenarios):
    with tempfile.TemporaryDirectory() as os.environ["SOLO_HOME"]:
        for seed in seeds:
            counts = {name: work(name, seed) for name in scenarios or library.shipped("scenarios")}
            words, stops = (statistics.mean(part) for part in zip(*counts.values(), strict=True))
            longest = max(counts, key=counts.get)
            click.echo(
                f"Seed {seed}: {words:.0f} words and {stops:.1f} stops a battle; "
                f"at most {counts[longest][0]} words, in {longest}."
            )


if __name__ == "__main__":
    main()
