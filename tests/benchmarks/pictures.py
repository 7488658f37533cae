"""The time to draw a position, and the size of a replay of ten battles. Times are CPU times.

python -m tests.benchmarks.pictures tables | replays | page
"""

import os
import statistics
import tempfile
import time
from itertools import count
from pathlib import Path

import click

from ai.battles import positions
from campaigns import rules, theatre
from campaigns.files.scenarios import load_scenario, random_scenario
from solo.drawing import table_svg
from solo.game.session import Session
from solo.game.state import Settings
from solo.history.chronicle import Chronicle
from solo.history.viewer import viewer_html
from solo.terminal.screen import texts
from solo.web.open_games import OpenGames
from tests.benchmarks.speed import p95
from tests.evening import sensible_line
from tests.solo.web.tablet import SIZES, Tablet, chromium, new_game, serving


@click.group()
def main():
    pass


@main.command()
def tables():
    """Every position of one battle. The first picture also draws the terrain."""
    for name in rules.ids():
        taken = []
        for position in positions(random_scenario(rules.get(name), 0), ("regular", "regular"), 0):
            view, started = position.world.view(0), time.process_time()
            table_svg(view, arrows=position.events)
            taken.append(1000 * (time.process_time() - started))
        first, *rest = taken
        print(
            f"{name}: first {first:.0f} ms, then median {statistics.median(rest):.1f} ms, "
            f"p95 {p95(rest):.1f} ms"
        )


@main.command()
def replays():
    """The first long generated campaign, counting seeds from 0, that lasts ten battles."""
    for name in rules.ids():
        for seed in count():
            with tempfile.TemporaryDirectory() as folder:
                campaign = theatre.random_campaign(rules.get(name), seed, "long")
                session = Session.create(Path(folder, "war.solo"), campaign, Settings(seed=seed))
                list(session.auto(10))
                if len(session.game.battles) < 10:
                    continue
                started = time.process_time()
                size = len(viewer_html(Chronicle(session)).encode())
                seconds = time.process_time() - started
                print(f"{name}, seed {seed}: {size / 1e6:.2f} MB in {seconds:.1f} s", flush=True)
                break


@main.command()
@click.option("--scenario", default="sikrenvaara")
@click.option("--seed", default=1)
def page(scenario, seed):
    """Remake the manual's picture of the page, and print the same cards for the README.

    It is of the first enemy turn that has both a move and a hit.
    """
    with tempfile.TemporaryDirectory() as home:
        os.environ["SOLO_HOME"] = home
        session, told = new_game(load_scenario(scenario), seed=seed), []
        while not {"move", "shot"} <= {e.kind for e in told if e.side == 1 and e.wait}:
            told = session.answer(sensible_line(session))
        print("\n".join(texts(session.game, told)))
        with chromium() as browser, serving(shelf := OpenGames()) as address:
            tablet = Tablet(browser.new_context(**SIZES["desktop"]), address, shelf, touch=False)
            tablet.open()
            tablet.read_on()
            tablet.page.screenshot(path=Path(__file__).parents[2] / "docs/images/page.png")


if __name__ == "__main__":
    main()
