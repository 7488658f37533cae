"""How many lines or gestures of their own a shipped battle takes from a player, with program dice.

python -m tests.benchmarks.own_lines [--style hints|enter|wait] [--seeds N]
"""

import argparse
import tempfile
from pathlib import Path
from statistics import median

from campaigns import library
from campaigns.engine import Deployment
from campaigns.engine.marches import marches
from campaigns.errors import Refusal
from campaigns.files.scenarios import load_scenario
from tests.evening import sensible_line, start


def parties(view):
    """Squads as they are named, and other units in twos."""
    squads = {}
    for index, unit in enumerate(view.friends):
        squads.setdefault(unit.group or index // 2, []).append(unit)
    return list(squads.values())


def new_orders(view, decision):
    """A line for each idle party that can move: to the nearest objective that is not yet ours."""
    held = zip(view.scenario.objectives, view.holders, strict=True)
    wanted = [objective for objective, holder in held if holder != view.side]
    able, bound, gap = decision.reach(view), marches(view), view.table.separation
    for party in parties(view) if wanted else ():
        idle = [
            unit
            for unit in party
            if unit.id in able
            and unit.id not in bound
            and all(gap(unit.at, o.at) > o.radius for o in view.scenario.objectives)
        ]
        if idle:
            goal = min(wanted, key=lambda objective: gap(idle[0].at, objective.at))
            for some in (idle, idle[:1]):
                yield f"move {' '.join(unit.label for unit in some)} to {goal.name}"


def answer(session, style):
    game, decision = session.game, session.game.position.prompt
    if style == "hints":
        session.answer(sensible_line(session))
        return
    view, deploying = game.view, isinstance(decision, Deployment)
    for line in () if deploying else new_orders(view, decision):
        try:
            session.answer(line)
        except Refusal:
            # A player can see what the points will pay for, and does not type the rest.
            continue
        return
    idle = decision.idle(view)
    if idle and style == "wait":
        session.answer("wait")
    elif decision.default(view):
        session.answer("")
    else:
        session.answer((idle or decision.options(view)[0]).say(view))


def play(name, seed, style):
    with tempfile.TemporaryDirectory() as folder:
        session, count = start(Path(folder), load_scenario(name, None), seed=seed), 0
        while not session.game.result:
            if session.game.paused:
                session.answer("")
            else:
                answer(session, style)
                count += 1
        return count, session.game.view.turn


def main():
    flags = argparse.ArgumentParser(description=__doc__)
    flags.add_argument("--style", choices=("hints", "enter", "wait"), default="hints")
    flags.add_argument("--seeds", type=int, default=1)
    given, counts = flags.parse_args(), []
    for row in library.catalogue("scenarios"):
        for seed in range(1, given.seeds + 1):
            lines, turns = play(row["id"], seed, given.style)
            counts.append(lines)
            print(f"{row['id']:20} {row['rules']:10} {lines:4} lines in {turns} turns", flush=True)
    print(f"median {median(counts):g}, most {max(counts)}")


if __name__ == "__main__":
    main()
