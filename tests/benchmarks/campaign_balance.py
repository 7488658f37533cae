"""How the shipped campaigns play with `regular` on both sides, and how it does against the bots.

    python -m tests.benchmarks.campaign_balance balance [CAMPAIGN...] [--runs 30] [--estimate]
    python -m tests.benchmarks.campaign_balance strength [CAMPAIGN...] [--runs 12] [--estimate]

`--estimate` draws each battle from the fast estimate instead of fighting it. `balance` prints each
war as it ends. Its wars have the seeds from `--seed` upwards, so a later run can go on from one.
"""

import argparse
import os
from collections import Counter
from functools import partial
from multiprocessing import Pool
from statistics import median
from typing import NamedTuple

from ai.strategy.wars import positions
from campaigns import library
from campaigns.theatre import Battle, load_campaign
from solo.arena import ESTIMATE, Match, run, wilson


class Course(NamedTuple):
    """One war. `thrusts` has the place where each side first attacked."""

    winner: int | None
    first_winner: int | None
    battles: int
    turns: int
    thrusts: dict[int, str]
    seed: int
    reason: str


def one_war(name, args, seed):
    levels, thrusts = ("regular", "regular"), {}
    played = positions(load_campaign(name), levels, seed, None if args.estimate else levels)
    for position in played:
        if isinstance(battle := position.prompt, Battle):
            thrusts.setdefault(battle.attacker, battle.place)
    war = position.world
    first = next((b.winner for b in war.battles[:1]), None)
    winner, reason = war.result.winner, war.result.reason
    return Course(winner, first, len(war.battles), war.turn, thrusts, seed, reason)


def balance(args):
    comebacks = []
    for name in args.campaigns:
        campaign, wars = load_campaign(name), []
        seeds = range(args.seed, args.seed + (args.runs or 30))
        with Pool(args.jobs) as pool:
            for war in pool.imap_unordered(partial(one_war, name, args), seeds):
                wars.append(war)
                who = "drawn" if war.winner is None else f"{campaign.sides[war.winner].id} won"
                course = f"{war.battles} battles, {war.turns} turns"
                print(f"{name} seed {war.seed}: {who}, {course}: {war.reason}", flush=True)
        own = [w.winner == 1 - w.first_winner for w in wars if w.first_winner is not None]
        comebacks += own
        battles = [war.battles for war in wars]
        print(
            f"{name}: {len(wars)} ended, {sum(war.winner is None for war in wars)} drawn; battles "
            f"median {median(battles):g} ({min(battles)} to {max(battles)}); turns median "
            f"{median(war.turns for war in wars):g}; first loser won {sum(own)} of {len(own)}"
        )
        for side, faction in enumerate(campaign.sides):
            tried = Counter(war.thrusts.get(side, "none") for war in wars)
            won = Counter(war.thrusts.get(side, "none") for war in wars if war.winner == side)
            ways = ", ".join(f"{place} {won[place]} of {n}" for place, n in tried.most_common())
            print(f"  {faction.name} won {won.total()}. By first attack: {ways}", flush=True)
    print(f"The loser of the first battle won {sum(comebacks)} of {len(comebacks)}.")


def strength(args):
    for enemy, tactics in (("rush", "regular"), ("rush", ""), ("hold", "")):
        if args.estimate and enemy == "rush" and not tactics:
            continue
        tactics = ESTIMATE if args.estimate else tactics
        matches = (
            Match("campaign", name, ("regular", enemy), args.runs or 12, args.seed, tactics)
            for name in args.campaigns
        )
        results = [run(match, args.jobs) for match in matches]
        games = sum(result["games"] for result in results)
        score = sum(result["score"] * result["games"] for result in results) / games
        each = ", ".join(
            f"{n} {r['score']:.2f}" for n, r in zip(args.campaigns, results, strict=True)
        )
        print(
            f"regular against {enemy}{f', battles by {tactics}' if tactics else ''}: "
            f"{score:.2f} {wilson(score, games)} over {games} ({each})",
            flush=True,
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=("balance", "strength"))
    parser.add_argument("campaigns", nargs="*", default=list(library.shipped("campaigns")))
    parser.add_argument("--runs", type=int)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--estimate", action="store_true")
    args = parser.parse_args()
    {"balance": balance, "strength": strength}[args.job](args)


if __name__ == "__main__":
    main()
