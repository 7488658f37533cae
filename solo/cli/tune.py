"""The command that tunes a doctrine."""

import os
import time
from contextlib import suppress
from pathlib import Path

import click

from campaigns.errors import Refusal
from solo.cli.output import echo, progress

_COUNT = click.IntRange(1, 10_000)


@click.command()
@click.argument("name", metavar="RULES")
@click.option("-o", "out", type=Path, required=True, metavar="OUT", help="The new doctrine file.")
@click.option("--personality", default="balanced", metavar="P", help="The doctrine to improve on.")
@click.option("--minutes", type=_COUNT, default=20, metavar="N", help="Default: 20.")
@click.option("--generations", type=_COUNT, metavar="N", help="Stop after these, not by the clock.")
@click.option(
    "--population", type=click.IntRange(3, 200), default=64, metavar="N", help="Default: 64."
)
@click.option(
    "--pairs", type=_COUNT, default=1, metavar="N", help="For each candidate. Default: 1."
)
@click.option("--check", type=_COUNT, default=50, metavar="N", help="Unseen pairs. Default: 50.")
@click.option("--seed", type=click.IntRange(0, 10**6), default=1, metavar="N", help="Default: 1.")
@click.option("--jobs", type=click.IntRange(1, 256), metavar="N", help="Default: every core.")
def tune(
    name: str,
    out: Path,
    personality: str,
    minutes: int,
    generations: int | None,
    population: int,
    pairs: int,
    check: int,
    seed: int,
    jobs: int | None,
) -> None:
    """Tune a doctrine by self-play, then try it on battles that it has not seen.

    Interrupted, it writes what it has found so far.
    """
    import tomli_w

    from ai.personalities import load_personality
    from ai.tuning import Tuner, judges
    from campaigns.files.rulebooks import rules_named
    from solo.arena import wilson
    from solo.history.export import check_target, write_file

    check_target(out)
    if out.exists():
        raise Refusal(f"{out} exists already. Name a new file.")
    start, score = load_personality(personality), None
    tuner, end = (
        Tuner(rules_named(name).id, start, population, seed),
        time.monotonic() + minutes * 60,
    )
    with (
        suppress(KeyboardInterrupt),
        judges(jobs or os.cpu_count() or 1) as judge,
        progress() as say,
    ):
        while tuner.generations < generations if generations else time.monotonic() < end:
            say(f"Generation {tuner.generations + 1}, after {tuner.games} games")
            tuner.step(judge, pairs)
        say("Trying it on unseen battles")
        score = tuner.check(judge, check)
    verdict = f"Tuned on {tuner.games} games of {tuner.book}. "
    if score is None:
        verdict += "It was interrupted, and has not been tried on unseen battles."
    else:
        low, high = wilson(score, 2 * check)
        verdict += (
            f"It scores {score:.2f} (95%: {low:.2f} to {high:.2f}) against {start.name} in "
            f"{2 * check} unseen games, which {'shows' if low > 0.5 else 'does not show'} that it "
            "is better."
        )
    best = tuner.best
    data = {"personality": f"tuned {best.name}"[:80], "about": best.about, "flanks": best.flanks}
    text = tomli_w.dumps(data | {"traits": best.traits, "weights": best.weights})
    write_file(out, f"# {verdict}\n{text}")
    echo(f"{verdict}\nWrote {out}. Give it to 'solo new' as --personality.")
