"""How the shipped campaigns play with `regular` on both sides, and how it does against the bots.

    python -m tests.benchmarks.campaign_balance balance [CAMPAIGN...] [--runs 30] [--estimate]
    python -m tests.benchmarks.campaign_balance strength [CAMPAIGN...] [--runs 12] [--estimate]

`--estimate` draws each battle from the fast estimate instead of fighting it.
"""

import argparse
import os
import statistics
from functools import partial
from multiprocessing import Pool

from ai.strategy.wars import wage
from campaigns import library
from campaigns.theatre import load_campaign
from solo.arena import ESTIMATE, Match, run, wilson


def one_war(name, args, number):
    levels = ("regular", "regular")
    seed = f"{args.seed}/{number}"
    war = wage(load_campaign(name), levels, seed, None if args.estimate else levels)
    first = next((b.winner for b in war.battles[:1]), None)
    return war.result.winner, len(war.battles), first, war.turn


def balance(args):
    comebacks = []
    for name in args.campaigns:
        with Pool(args.jobs) as pool:
            wars = pool.map(partial(one_war, name, args), range(args.runs or 30), chunksize=1)
        winners, battles, _, turns = zip(*wars, strict=True)
        own = [winner == 1 - first for winner, _, first, _ in wars if first is not None]
        comebacks += own
        sides = load_campaign(name).sides
        wins = ", ".join(f"{side.name} {winners.count(i)}" for i, side in enumerate(sides))
        print(
            f"{name}: {len(wars)} ended; {wins}, drawn {winners.count(None)}; battles median "
            f"{statistics.median(battles):g} ({min(battles)} to {max(battles)}); turns median "
            f"{statistics.median(turns):g}; first loser won {sum(own)} of {len(own)}",
            flush=True,
        )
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
