"""Thinking time, battle time, file size, start-up and memory. Run it on an idle machine.

python -m tests.benchmarks.speed battles | files | opening | photographs | commands
"""

import math
import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from io import BytesIO
from itertools import cycle, islice
from pathlib import Path
from random import Random

import click
from PIL import Image

from ai.battles import fight
from ai.players import choose
from ai.veteran import get_ready
from campaigns import library, rules, theatre
from campaigns.files.forces import UnitEntry, enlist
from campaigns.files.scenarios import load_scenario, random_scenario
from solo.game import notes
from solo.game.session import Session
from solo.game.state import Settings
from solo.web.open_games import OpenGame
from solo.web.situation import describe


def sized(name, count, seed):
    """A generated battle with exactly this many units a side on the table."""
    scenario = random_scenario(rules.get(name), seed)
    drawn = [unit for unit in scenario.units if unit.side == 0 and unit.status != "support"]
    support = [unit for unit in scenario.units if unit.side == 0 and unit.status == "support"]
    entries = [
        UnitEntry(
            type=u.type,
            traits=sorted(u.traits),
            group=u.group and f"{u.group} {i // len(drawn)}" or None,
        )
        for i, u in enumerate([*islice(cycle(drawn), count), *support])
    ]
    sides = enumerate(scenario.sides)
    units = [u for i, army in sides for u in enlist(scenario.rules, i, army.id, entries, "", [])]
    return scenario.but(units=tuple(units))


def p95(values):
    return sorted(values)[math.ceil(len(values) * 0.95) - 1]


@click.group()
def main():
    pass


@main.command()
@click.option("--games", default=10)
def battles(games):
    """`regular` against itself."""
    cases = [(name, 12, games) for name in rules.ids()]
    cases += [(name, 40, max(games // 3, 1)) for name in ("pips", "combat", "cards")]
    for name, count, many in cases:
        turns, lengths = [], []
        for seed in range(many):
            clocks, scenario = [defaultdict(float), defaultdict(float)], sized(name, count, seed)
            started = time.perf_counter()
            fight(scenario, ("regular", "regular"), seed, clocks)
            lengths.append(time.perf_counter() - started)
            turns += [seconds for clock in clocks for seconds in clock.values()]
        print(
            f"{name}, {count} a side, {many} battles: turn p95 {p95(turns):.3f} s; "
            f"battle median {statistics.median(lengths):.1f} s, longest {max(lengths):.1f} s"
        )


def veterans_turns(scenario, seed):
    """Against `regular`: its seconds and its futures in each turn, the deployment being turn 0."""
    position, rng, minds = scenario.rules.setup(scenario), Random(seed), [None, None]
    seconds, futures = defaultdict(float), {}
    while (decision := (position := position.thrown(seed)).prompt) is not None:
        side, turn, started = decision.side, position.world.turn, time.perf_counter()
        view, level = position.world.view(side), "regular" if side else "veteran"
        choice = choose(level, view, decision, rng, minds[side], position.agenda[1:])
        if not side and not turn:
            # As in live play, the tables are built while the player sets out.
            get_ready(view).join()
        if not side:
            seconds[turn] += time.perf_counter() - started
            futures |= {turn: choice.mind.futures} if choice.mind.turn == turn else {}
        position, minds[side] = position.play(choice.order), choice.mind
    return seconds, futures


@main.command()
@click.option("--games", default=3)
def veteran(games):
    """The first battle's set-up includes loading numba. Compile the search beforehand."""
    cases = [(name, 12, games) for name in rules.ids()]
    cases += [(name, 40, 1) for name in ("pips", "combat", "cards")]
    for name, count, many in cases:
        played = [veterans_turns(sized(name, count, seed), seed) for seed in range(many)]
        turns = [took for seconds, _ in played for turn, took in seconds.items() if turn]
        futures = [many for _, each in played for turn, many in each.items() if turn]
        first = max(seconds[0] for seconds, _ in played)
        print(
            f"{name}, {count} a side: set-up {first:.1f} s; turn p95 {p95(turns):.2f} s; "
            f"futures median {statistics.median(futures):.0f}, most {max(futures)}; "
            f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB so far"
        )


def timed(*words, runs=5):
    """The median seconds of a command, and its peak memory in MB."""
    seconds, peak = [], 0
    for _ in range(runs):
        started = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, "-m", "solo", *words], stdout=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(process.pid, 0)
        assert status == 0, words
        seconds.append(time.perf_counter() - started)
        peak = max(peak, usage.ru_maxrss / 1024)
    return statistics.median(seconds), peak


@main.command()
def commands():
    print("solo --help: {:.2f} s".format(timed("--help")[0]))
    print("solo demo: {:.0f} s, {:.0f} MB".format(*timed("demo", runs=1)))


def endless_war(path, battles):
    """Ilomantsi without an end, each battle a bloodless draw entered on the form."""
    campaign = theatre.load_campaign("ilomantsi")
    sides = tuple(side.but(goals=()) for side in campaign.sides)
    # Without supply and the other layers, nobody wastes away or surrenders.
    tables = campaign.tables | {"layers": dict.fromkeys(campaign.tables["layers"], False)}
    endless = campaign.but(turns=None, sides=sides, tables=tables)
    session = Session.create(path, endless, Settings(level="rush"))
    while len(session.game.battles) < battles:
        line = "result" if session.prompt().kind == "fight" else "done"
        session.answer(line, patient=False)


@main.command()
def files():
    with tempfile.TemporaryDirectory() as folder:
        sizes = {}
        for shipped in library.shipped("scenarios"):
            path = Path(folder, f"{shipped}.solo")
            list(Session.create(path, load_scenario(shipped), Settings()).auto())
            sizes[shipped] = path.stat().st_size / 1e6
        largest, median = max(sizes, key=sizes.get), statistics.median(sizes.values())
        print(f"one battle: median {median:.2f} MB, largest {sizes[largest]:.2f} MB ({largest})")


@main.command()
def opening():
    with tempfile.TemporaryDirectory() as folder:
        for count in (10, 100):
            endless_war(path := Path(folder, f"{count}.solo"), count)
            seconds, _ = timed("show", str(path), "--json")
            print(f"solo show --json after {count} battles: {seconds:.2f} s")


@main.command()
def photographs():
    """The same war with no photograph and with 50, each of noise, which compresses worst."""
    with tempfile.TemporaryDirectory() as folder:
        endless_war(bare := Path(folder, "0.solo"), 10)
        journal = Session.open(full := shutil.copyfile(bare, Path(folder, "50.solo"))).journal
        Image.effect_noise((1600, 1200), 40).save(picture := BytesIO(), "JPEG")
        for number in range(50):
            notes.write(journal, f"Photograph {number}", picture.getvalue())
        taken = defaultdict(list)
        for path in [bare, full] * 5:
            taken[path, "solo show --json"].append(timed("show", str(path), "--json", runs=1)[0])
        for path in [bare, full] * 9:
            started = time.process_time()
            describe(OpenGame(Session.open(path)), None)
            taken[path, "opening on the page"].append(time.process_time() - started)
        for (path, what), seconds in taken.items():
            size = f"{path.stem} photographs, {path.stat().st_size / 1e6:.1f} MB"
            print(f"{what}, {size}: {statistics.median(seconds):.3f} s")


if __name__ == "__main__":
    main()
