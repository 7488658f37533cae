"""The games of `solo arena --random`, in every rule set, with processor time and style measured.

python -m tests.benchmarks.strength play veteran regular --games 40 --log games.jsonl
python -m tests.benchmarks.strength report games.jsonl
python -m tests.benchmarks.strength crowd
python -m tests.benchmarks.strength orders --games 30

`play` takes the rule sets in turn and logs each pair, so a run may be stopped, or taken up again
with --skip.
"""

import json
import math
import resource
import time
from collections import Counter, defaultdict
from itertools import groupby, islice
from pathlib import Path
from random import Random
from statistics import fmean, median, stdev

import click

from ai.battles import positions
from ai.players import choose
from campaigns import rules
from campaigns.engine import Decision
from campaigns.engine.dice import seeded
from campaigns.engine.scoring import losses
from campaigns.files.scenarios import build_scenario, random_scenario
from campaigns.tactics import tactics_for
from solo.arena import Match, wilson


def count_moves(before, after, side, began, counts):
    """A nudge is under about two base widths, and a return ends near where the last move began."""
    space = tactics_for(before.view(side)).space
    for unit in before.army(side):
        if (to := after.units[unit.id].at) and to != unit.at:
            far, last = space.table.distance(unit.at, to), began.get(unit.id)
            back = last is not None and space.table.distance(last, to) < far / 2
            counts.update(moves=1, wasted=int(far < space.nudge or back))
            began[unit.id] = unit.at


def bout(match, pair, side):
    """One game, as the first player had it. `ground` is how far up the table it is on turn 3."""
    scenario, seconds, saved, ground = match.setting(pair), defaultdict(float), {}, None
    levels, last, began = match.players[::-1] if side else match.players, None, 0.0
    starts, counts = {}, Counter(moves=0, wasted=0)
    for position in positions(scenario, levels, f"{match.seed}/{pair}/{side}"):
        world = position.world
        if last and isinstance(last.prompt, Decision):
            if last.prompt.side == side:
                seconds[last.world.turn] += time.process_time() - began
                if last.world.turn:
                    count_moves(last.world, world, side, starts, counts)
            elif world.turn:
                saved[world.turn] = tactics_for(world.view(side)).saved(side)
        if ground is None and (world.turn > 3 or world.over) and (army := world.army(side)):
            edge, table = world.scenario.sides[side].edge, world.table
            deep = table.depth if edge in ("north", "south") else table.width
            ground = fmean(table.from_edge(unit.spot, edge) for unit in army) / deep
        last, began = position, time.process_time()
    winner = world.result.winner
    return {
        "players": match.players,
        "rules": match.name,
        "pair": pair,
        "score": 0.5 if winner is None else float(winner == side),
        "ground": ground,
        "losses": losses(world, side),
        "saved": fmean(saved.values()) if saved else None,
        "seconds": [round(s, 3) for turn, s in seconds.items() if turn],
        **counts,
        "megabytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024,
    }


@click.group()
def main():
    pass


@main.command()
@click.argument("a")
@click.argument("b")
@click.option("--games", default=40, help="In each rule set.")
@click.option("--skip", default=0, help="Games in each rule set that are logged already.")
@click.option("--rules", "names", multiple=True, default=rules.ids())
@click.option("--seed", default=0)
@click.option("--log", type=Path, required=True)
def play(a, b, games, skip, names, seed, log):
    for pair in range(skip // 2, games // 2):
        for name in names:
            bouts = [bout(Match("random", name, (a, b), games, seed), pair, s) for s in (0, 1)]
            with log.open("a") as file:
                file.writelines(json.dumps(each) + "\n" for each in bouts)


@main.command()
@click.argument("logs", type=Path, nargs=-1)
def report(logs):
    bouts = [json.loads(line) for log in logs for line in log.read_text().splitlines()]
    bouts.sort(key=lambda each: (each["players"], each["rules"]))
    for players, match in groupby(bouts, key=lambda each: each["players"]):
        click.echo(" against ".join(players))
        match = list(match)
        for name, lot in [
            *((n, list(g)) for n, g in groupby(match, lambda b: b["rules"])),
            ("all", match),
        ]:
            click.echo(f"  {name:<10}{_figures(lot)}")


def _figures(bouts):
    score = fmean(each["score"] for each in bouts)
    low, high = wilson(score, len(bouts))
    turns = sorted(seconds for each in bouts for seconds in each["seconds"])
    words = [f"{len(bouts):4} games  {score:.2f} ({low:.2f} to {high:.2f})"]
    for name in ("ground", "losses", "saved"):
        if len(found := [each[name] for each in bouts if each[name] is not None]) > 1:
            words.append(f"{name} {fmean(found):.3f}±{1.96 * stdev(found) / len(found) ** 0.5:.3f}")
    moves, wasted = (sum(each[name] for each in bouts) for name in ("moves", "wasted"))
    words.append(f"{moves / len(bouts):.0f} moves, {wasted / (moves or 1):.1%} nudges or returns")
    words.append(f"turn {median(turns):.2f} s, p95 {turns[math.ceil(len(turns) * 0.95) - 1]:.2f} s")
    return "  ".join([*words, f"{max(each['megabytes'] for each in bouts)} MB"])


def decision_cost(name, size):
    """The mean milliseconds of 30 decisions, from the first turns of a new battle."""
    army = rules.get(name).tables["army"]
    kinds = [*army["core"], *Random(1).choices(army["draw"], k=size - len(army["core"]))]
    sides = [
        {"id": edge, "name": edge, "edge": edge, "units": [{"type": kind} for kind in kinds]}
        for edge in ("south", "north")
    ]
    data = {"name": "Crowd", "rules": name, "table": {"country": "forest"}, "sides": sides}
    played = positions(build_scenario(data, Path("crowd.toml")), ("rush", "rush"), 1)
    own, times = tactics_for(next(played).world.view(0)).own_turn, []
    for position in islice((p for p in played if isinstance(p.prompt, own)), 0, 60, 2):
        view, began = position.world.view(position.prompt.side), time.process_time()
        choose("regular", view, position.prompt, Random(1))
        times.append(time.process_time() - began)
    return fmean(times) * 1000


@main.command()
@click.option("--rules", "name", default="metsasota")
@click.option("--runs", default=5)
def crowd(name, runs):
    """What one decision of `regular` costs at 120 units a side, against 12."""
    decision_cost(name, 12)  # This pays for the imports and the odds, which are made once.
    costs = [(decision_cost(name, 12), decision_cost(name, 120)) for _ in range(runs)]
    for small, large in costs:
        click.echo(f"{small:.1f} ms at 12, {large:.1f} ms at 120: {large / small:.1f} times")
    click.echo(f"Median: {median(large / small for small, large in costs):.1f} times as much")


def kind_of(view, order):
    """An order's first word, with the type of unit where that makes it another thing."""
    verb, units = order.say(view).split()[0], [view.units[key] for key in order.actors()]
    if units and verb == "fire" and units[0].status == "support":
        return f"fire ({units[0].type})"
    return "charge" if verb == "assault" and "mounted" in units[0].traits else verb


@main.command()
@click.option("--games", default=30, help="In each rule set.")
@click.option("--rules", "names", multiple=True, default=rules.ids())
@click.option("--seed", default=7)
@click.option("--with", "wanted", default="", help="Only battles with this unit type or trait.")
def orders(games, names, seed, wanted):
    """How often `regular` gives each kind of order, against itself."""
    for name in names:
        counts = Counter()
        drawn = (random_scenario(rules.get(name), seed * 1000 + game) for game in range(1000))
        fit = (s for s in drawn if any(wanted in ("", u.type, *u.traits) for u in s.units))
        for game, scenario in enumerate(islice(fit, games)):
            position, minds = scenario.rules.setup(scenario), [None, None]
            while prompt := position.prompt:
                if isinstance(prompt, Decision):
                    view = position.world.view(prompt.side)
                    choice = choose("regular", view, prompt, Random(game), minds[prompt.side])
                    minds[prompt.side] = choice.mind
                    counts[kind_of(view, choice.order)] += 1
                    position = position.play(choice.order)
                else:
                    position = position.play(seeded(prompt, game))
        click.echo(f"{name}: " + ", ".join(f"{kind} {n}" for kind, n in counts.most_common()))


if __name__ == "__main__":
    main()
