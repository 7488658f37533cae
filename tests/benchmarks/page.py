"""How long the page waits for an answer and for a drag's preview. Run it on an idle machine.

python -m tests.benchmarks.page
"""

import os
import statistics
import tempfile
import time
from random import Random

import click
import httpx

from campaigns import library
from campaigns.engine import Decision
from campaigns.files.scenarios import load_scenario
from solo.game.run import ai_choice
from solo.web.open_games import OpenGames
from tests.benchmarks.speed import p95
from tests.solo.web.tablet import new_game, serving


def timed(times, page, route, body):
    """The server runs in this process, so its processor time is counted too."""
    wall, cpu = time.perf_counter(), time.process_time()
    reply = page.post(route, json=body).raise_for_status().json()
    times.append((time.perf_counter() - wall, time.process_time() - cpu))
    return reply


def play(page, shelf, key, answers):
    """Follow the AI's hints. An answer counts unless the AI decided anything in reply to it."""
    plain, drags, rng = [], [], Random(0)
    state = page.get(f"/api/games/{key}").json()["state"]
    while state["prompt"] and len(plain) < answers:
        with shelf.opened(key) as opened:
            game, journal = opened.session.game, opened.session.journal
        head, decision, line = journal.head, game.position.prompt, ""
        if isinstance(decision, Decision) and not game.paused:
            line = ai_choice(game, decision).order.say(game.view)
        for unit in [unit for unit in state["table"]["units"] if unit["moves"]][:1]:
            stray = state["table"]["pitch"] * 6
            to = [value + rng.uniform(-stray, stray) for value in unit["at"]]
            body = {"units": [unit["id"]], "to": to, "finger": stray * 0.7}
            timed(drags, page, f"/api/games/{key}/drag", body)
        body = {"text": line, "step": state["step"]}
        state = timed(plain, page, f"/api/games/{key}/answer", body)["state"]
        for entry in journal.back():
            if entry.id == head:
                break
            if entry.by == "ai":
                plain.pop()
                break
    return plain, drags


def figures(times):
    wall, cpu = ([seconds * 1000 for seconds in column] for column in zip(*times, strict=True))
    return (
        f"{len(wall):4} at {statistics.median(wall):4.0f} ms, p95 {p95(wall):4.0f} ms "
        f"(processor p95 {p95(cpu):3.0f} ms)"
    )


@click.command()
@click.option("--answers", default=60, help="The most to time in each shipped battle.")
def main(answers):
    shelf, by_rules = OpenGames(), {}
    with tempfile.TemporaryDirectory() as home, serving(shelf) as address:
        os.environ["SOLO_HOME"] = home
        with httpx.Client(base_url=address, timeout=120, trust_env=False) as page:
            for row in library.catalogue("scenarios"):
                new_game(load_scenario(row["id"]), row["id"], seed=0, dice="mine")
                played = play(page, shelf, row["id"], answers)
                for name in (row["rules"], "all"):
                    so_far = by_rules.setdefault(name, ([], []))
                    for times, more in zip(so_far, played, strict=True):
                        times += more
    for name, (plain, drags) in sorted(by_rules.items()):
        click.echo(f"{name:10} answers {figures(plain)}   drags {figures(drags)}")


if __name__ == "__main__":
    main()
