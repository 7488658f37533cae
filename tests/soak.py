"""Ill-treats games: at length from tests/benchmarks/soak.py, and briefly in the tests."""

import multiprocessing
import time
from random import Random

from campaigns import rules
from campaigns.errors import Refusal
from campaigns.files.scenarios import random_scenario
from solo.game.session import Session
from solo.game.state import Settings

MOST_LINES = 6000


def new_game(path, name, seed, dice="program", **changes):
    settings = Settings(seed % 2, "random", seed, dice)
    return Session.create(path, random_scenario(rules.get(name), seed).but(**changes), settings)


def play_on(session, seed, answering=None):
    """An answer depends on the step alone, so a resumed game goes the same way."""
    while prompt := session.prompt(word_moves=False):
        if answering:
            answering.set()
        option = Random(f"{seed}/{session.step}").choice(prompt.options)
        session.answer(option.say, patient=False)


def _resume(path, seed, answering):
    play_on(Session.open(path), seed, answering)


def killed_and_unbroken(folder, name, seed, most_kills, **changes):
    """One game played straight through, and again with kills. Returns both, and the kills made."""
    unbroken = new_game(folder / f"whole-{seed}.solo", name, seed, **changes)
    rng, kills = Random(seed), 0
    play_on(unbroken, seed)
    path = new_game(folder / f"killed-{seed}.solo", name, seed, **changes).journal.path
    while kills < most_kills and not Session.open(path).game.result:
        answering = multiprocessing.Event()
        player = multiprocessing.Process(target=_resume, args=(path, seed, answering))
        player.start()
        answering.wait(60)
        time.sleep(rng.uniform(0, 0.15))
        kills += player.is_alive()
        player.kill()
        player.join()
    resumed = Session.open(path)
    play_on(resumed, seed)
    return resumed, unbroken, kills


def _correction(session, rng):
    view = session.game.table_view
    if not view.friends or not view.enemies:
        return "undo"
    mine, theirs = rng.choice(view.friends).label, rng.choice(view.enemies).tag(view.side)
    anyone = rng.choice(list(view.units.values())).tag(view.side)
    spot = view.table.nearest_spot(
        (rng.uniform(0, view.table.width), rng.uniform(0, view.table.depth))
    )
    return rng.choice(
        [
            f"place {anyone} at {spot[0]:g},{spot[1]:g}",
            f"set {anyone} {rng.choice(['ok', 'strength 1', *view.rules.states])}",
            f"remove {anyone}",
            f"no sight {mine} {theirs}",
            f"i can see {theirs} from {mine}",
            f"{rng.choice(['in', 'out of'])} range {mine} {theirs}",
            f"{rng.choice(['in', 'no'])} cover {anyone}",
            "can't",
        ]
    )


def rough_game(path, name, seed, most_lines=MOST_LINES):
    """Random answers with undo and corrections mixed in. Any option offered must be accepted."""
    rng = Random(seed)
    session = new_game(path, name, seed, rng.choice(["program"] * 4 + ["mine"]))
    for line in range(most_lines):
        # Routes are slow to put into words, so only some prompts have that done.
        if (prompt := session.prompt(word_moves=line % 8 == 0)) is None:
            break
        if (luck := rng.random()) > 0.1:
            session.answer(rng.choice(prompt.options).say, patient=luck < 0.3)
            continue
        try:
            session.answer("undo" if luck < 0.03 else _correction(session, rng))
        except Refusal:
            assert session.game == Session.open(path).game
    return session
