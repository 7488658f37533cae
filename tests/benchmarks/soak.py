"""Kills games at random moments, and plays random games with undo and corrections mixed in.

python -m tests.benchmarks.soak kills --count 200
python -m tests.benchmarks.soak games --count 200 [--rules cards]
"""

import tempfile
import traceback
from itertools import count as seeds
from itertools import product
from multiprocessing import Pool
from pathlib import Path

import click

from campaigns import rules
from solo.game.verify import verify
from tests.soak import killed_and_unbroken, rough_game


def _rough(job):
    with tempfile.TemporaryDirectory() as folder:
        try:
            session = rough_game(Path(folder, "g.solo"), *job)
            return job, "" if session.game.result else "did not end"
        except Exception:
            return job, traceback.format_exc(limit=-4)


@click.command()
@click.argument("what", type=click.Choice(["kills", "games"]))
@click.option("--count", default=200)
@click.option("--rules", "names", multiple=True, default=rules.ids())
@click.option("--jobs", type=int)
def main(what, count, names, jobs):
    if what == "games":
        with Pool(jobs) as pool:
            faults = 0
            for job, fault in pool.imap_unordered(_rough, product(names, range(count))):
                faults += bool(fault)
                if fault:
                    print(job, fault, flush=True)
        print(f"{count} games in each of {', '.join(names)}: {faults} faults")
        raise SystemExit(bool(faults))
    made = 0
    for seed in seeds():
        with tempfile.TemporaryDirectory() as folder:
            name = names[seed % len(names)]
            resumed, unbroken, kills = killed_and_unbroken(
                Path(folder), name, seed, min(20, count - made)
            )
            assert (resumed.game, resumed.step) == (unbroken.game, unbroken.step), (name, seed)
            verify(resumed.journal)
        if (made := made + kills) >= count:
            print(f"{made} kills over {seed + 1} games: each ended as its unbroken twin did")
            return


if __name__ == "__main__":
    main()
