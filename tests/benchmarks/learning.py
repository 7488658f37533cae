"""What the enemy gains by learning: the same battles, fought with its habits and without.

    python -m tests.benchmarks.learning hold|rush|column|flank|hasty|regular [--level veteran]

A series is twelve campaign battles in one rule set, of which the first two only teach.

Three players are scripts: the `hold` and `rush` yardsticks, and a `column` that rushes down one
flank. At even odds they would lose nearly every battle, so the enemy has three fifths of his usual
strength. `hold` defends in every battle, since on the map it never attacks.
The others are `regular`, at even odds: `flank` always opens against the same end of the line and
then rolls it up, and `hasty` makes all haste.
Each battle is kept in .cache/, so a stopped run goes on.
"""

import argparse
import json
import math
from random import Random
from statistics import fmean, stdev

from ai.belief import Belief
from ai.breaking_off import break_off
from ai.choice import Choice
from ai.habits import Habits, across
from ai.mind import Mind
from ai.personality import Personality
from ai.plan import Plan
from ai.planner import decide
from ai.players import COMMANDERS, choose
from ai.routes import way_to
from ai.strategy.conduct import Conduct, habits_of
from ai.yardsticks import YARDSTICKS, Rush
from campaigns import rules
from campaigns.engine import Decision, Deployment, LineUp, rules_of
from campaigns.engine.dice import seeded
from campaigns.records import decode, encode
from campaigns.theatre import begin, random_campaign
from campaigns.theatre.battle_setup import clash_at, stage
from campaigns.theatre.campaign import arms_of
from tests.benchmarks.odd_battles import CACHE, RULES

LESSONS, SCORED = 2, 10
PLAYER, ENEMY = 0, 1
HASTY = Personality("hasty", traits={"drive": 2.0, "caution": 0.7})
SCRIPTS, AGAINST_SCRIPTS = ("hold", "rush", "column"), 0.6


class Column(Rush):
    """Sets out at one end of the line, and takes the objectives in order from there."""

    def __init__(self, view, decision, line):
        super().__init__(view, decision)
        self.line = line

    def liking(self, unit, post):
        return super().liking(unit, self.line[0].at)

    def way(self, unit):
        held = dict(zip(self.view.scenario.objectives, self.view.holders, strict=True))
        goal = next((objective for objective in self.line if held[objective] != PLAYER), None)
        return way_to(self.space, unit, goal.at, 0.0) if goal else super().way(unit)


def staged(book, seed, number, player="regular"):
    """Twin forces in a meeting, or in either's attack on three quarters of the other.

    A script fights with two forces a side, so that the odds can be set.
    """
    rng = Random(f"learning/{seed}/{number}")
    campaign = random_campaign(book, rng.randrange(10**6), "short")
    war = begin(campaign, number).world.draft()
    road = rng.choice([road for road in campaign.roads if road.kind in ("road", "track")])
    attacker, meeting = (ENEMY, False) if player == "hold" else (number % 2, number % 3 == 0)
    scripted = player in SCRIPTS
    for side in (0, 1):
        forces, line = war.army(side), []
        if not scripted:
            del war.forces[forces.pop().id]
        for force in forces:
            war.change(force, place=road.a, came=road.b if side == attacker else "", order="attack")
            line += war.fighters(force)[1:]
        defends = side != attacker and not meeting
        absent = (len(line) + 1) // 4 * defends
        if scripted:
            share = (0.75 if defends else 1) * (AGAINST_SCRIPTS if side == ENEMY else 1)
            absent = round(len(line) * (1 - share))
        for unit in rng.sample(line, absent):
            war.lose(unit)
    return stage(war, clash_at(war, road.a)._replace(mission="meeting" if meeting else "attack"))


def by_habit(world, decision, rng, mind, habit, flank):
    """The player's choice. `flank` keeps its plan on one end for the first third of the battle."""
    view = world.view(PLAYER)
    waiting = isinstance(decision, Deployment) and not isinstance(decision, LineUp)
    if not flank or waiting:
        return choose(habit if habit in YARDSTICKS else "regular", view, decision, rng, mind)
    line = sorted(view.scenario.objectives, key=lambda o: -across(world.view(ENEMY), o.at) * flank)
    if habit == "column":
        return Choice(Column(view, decision, line).order())
    if view.turn > view.scenario.turns / 3 or break_off(view, decision):
        return choose("regular", view, decision, rng, mind)
    plan = Plan(line[0].name, (line[0].name,), all_in=True)
    return decide(view, decision, mind.prepared(view, decision, rng).but(plan=plan), rng)


def fight(scenario, seed, habit, flank, enemy, level="regular"):
    """The world at the end, and the player's conduct as the `enemy` mind saw it."""
    position, seen = rules_of(scenario).setup(scenario), Conduct(PLAYER)
    player = Mind(HASTY if habit == "hasty" else Personality(), steady=True)
    minds = [player, enemy]
    rngs = [Random(f"{seed}/{side}") for side in (0, 1)]
    vehicles = arms_of(scenario.rules)["vehicles"]
    while (prompt := position.prompt) is not None:
        world = position.world
        if isinstance(prompt, Decision):
            side = prompt.side
            if side == PLAYER:
                choice = by_habit(world, prompt, rngs[side], minds[side], habit, flank)
            else:
                view, rest = world.view(side), position.agenda[1:]
                choice = choose(level, view, prompt, rngs[side], minds[side], rest)
            minds[side], position = choice.mind, position.play(choice.order)
        else:
            position = position.play(seeded(prompt, seed))
        if position.world.turn != world.turn:
            seen = seen.after(position.world.view(ENEMY), vehicles)
    return position.world, seen


def knowing(habits):
    return Mind(belief=Belief(habits=habits), steady=True)


def score_of(end):
    return {ENEMY: 1, None: 0.5}.get(end.result.winner, 0)


def remembered(path, level):
    """The enemy's score in a `fight`, and what it saw, from a file where it can be."""
    path.parent.mkdir(parents=True, exist_ok=True)
    known = dict(map(json.loads, path.read_text().splitlines())) if path.exists() else {}

    def ask(scenario, seed, habit, flank, habits):
        if (key := f"{seed} {habits.flank} {habits.pace} {bool(habits.armour)}") not in known:
            end, seen = fight(scenario, seed, habit, flank, knowing(habits), level)
            known[key] = encode((score_of(end), seen))
            with path.open("a") as file:
                file.write(f"{json.dumps([key, known[key]])}\n")
        return decode(known[key])

    return ask


def series(number, args, ask):
    """For each scored battle: the enemy's score with learning and without."""
    book, seen = rules.get(RULES[number % len(RULES)]), []
    flank = (-1) ** (number + number // len(RULES)) * (args.habit in ("flank", "column"))
    for battle in range(LESSONS + SCORED):
        seed = f"{args.seed}/{number}/{battle}"
        scenario = staged(book, f"{args.seed}/{number}", battle, args.habit)
        habits = habits_of(seen, arms_of(book)["vehicles"], {})
        score, conduct = ask(scenario, seed, args.habit, flank, habits)
        seen.append(conduct)
        if battle >= LESSONS:
            yield score, ask(scenario, seed, args.habit, flank, Habits())[0]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("habit", choices=(*SCRIPTS, "flank", "hasty", "regular"))
    parser.add_argument("--battles", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--level", choices=COMMANDERS, default="regular", help="the enemy's")
    args = parser.parse_args()
    path = CACHE / f"learning-{args.level}-{args.habit}-{args.seed}.jsonl"
    ask, pairs = remembered(path, args.level), []
    for number in range(math.ceil(args.battles / SCORED)):
        pairs += series(number, args, ask)
        learning, plain = map(fmean, zip(*pairs, strict=True))
        error = 1.96 * stdev(a - b for a, b in pairs) / math.sqrt(len(pairs))
        print(
            f"{len(pairs)} battles, the last {SCORED} in {RULES[number % len(RULES)]}: learning "
            f"{learning:.3f}, not {plain:.3f}, gain {learning - plain:+.3f} ± {error:.3f}",
            flush=True,
        )


if __name__ == "__main__":
    main()
