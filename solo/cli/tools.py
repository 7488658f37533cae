"""The commands that need no game."""

import math
from typing import TYPE_CHECKING, Any

import click

from campaigns.errors import Refusal
from solo.cli.output import echo, house_rules_flag, json_flag, one_of, print_json, progress

if TYPE_CHECKING:
    from campaigns.engine import BattleRules

_LISTS = ("rules", "scenarios", "campaigns", "games", "units")


def _catalogue(what: str, only: "BattleRules | None") -> list[dict[str, Any]]:
    from campaigns import library, rules

    if what in ("scenarios", "campaigns"):
        return library.catalogue(what)
    if what == "games":
        return _games()
    books = [only] if only else [*map(rules.get, rules.ids())]
    if what == "rules":
        return [{"id": book.id, "name": book.name, "rules": book.id} for book in books]
    return [
        {"id": kind.id, "name": kind.name, "rules": book.id, "points": kind.points}
        for book in books
        for kind in book.types.values()
    ]


def _games() -> list[dict[str, Any]]:
    from solo import saves

    rows = []
    for path in saves.games():
        from campaigns.store import Journal

        try:
            journal = Journal.open(path)
        except Refusal as refusal:
            echo(str(refusal), err=True)
        else:
            rows.append({"id": path.stem, "name": journal.name, "rules": journal.rules})
    return rows


@click.command("list")
@click.argument("what", type=click.Choice(_LISTS, case_sensitive=False))
@click.option("--rules", "only", metavar="RULES", help="Only those of one rule set.")
@json_flag
def list_(what: str, only: str | None, as_json: bool) -> None:
    """What there is: rules, scenarios, campaigns, games or units."""
    book = None
    if only:
        from campaigns.files.rulebooks import rules_named

        book = rules_named(only)
    rows = [row for row in _catalogue(what, book) if not book or book.id == row["rules"]]
    if as_json:
        print_json(rows)
        return
    if not rows:
        echo(f"There are no {what} yet.")
        return
    lines = [list(rows[0]), *([str(value) for value in row.values()] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        echo("  ".join(map(str.ljust, line, widths)).rstrip())


@click.command()
@click.argument("name", metavar="RULES")
@click.argument("firer")
@click.argument("target")
@click.option(
    "--range", "distance", type=float, required=True, metavar="N", help="In cm, inches or hexes."
)
@click.option("--when", "tags", multiple=True, metavar="TAG", help="A condition, such as cover.")
@house_rules_flag
@json_flag
def odds(
    name: str,
    firer: str,
    target: str,
    distance: float,
    tags: tuple[str, ...],
    house: "BattleRules | None",
    as_json: bool,
) -> None:
    """The exact odds of one attack."""
    from campaigns.files.rulebooks import rules_named

    if not 0 <= distance < math.inf:
        raise Refusal(f"A range cannot be {distance:g}. Give a distance of 0 or more.")
    outcomes = rules_named(name, house).presenter.odds(
        firer, target, distance, [tag.casefold() for tag in tags]
    )
    if as_json:
        print_json({"outcomes": {outcome: str(chance) for outcome, chance in outcomes.items()}})
        return
    for outcome, chance in outcomes.items():
        echo(f"{outcome:<12} {chance!s:>7}  {float(chance):6.1%}")


@click.command()
@click.argument("a")
@click.argument("b")
@click.option("--scenario", metavar="SCENARIO", help="Play this battle.")
@click.option("--random", metavar="RULES", help="Play a new generated battle for each pair.")
@click.option("--country", metavar="C", default="", help="With --random: every table's country.")
@click.option("--campaign", metavar="CAMPAIGN", help="Play this whole campaign.")
@click.option(
    "--tactics", metavar="P", help="In a campaign: one player, or 'estimate', for every battle."
)
@click.option("--games", type=click.IntRange(min=1), default=20, metavar="N", help="Default: 20.")
@click.option("--seed", type=int, default=0, metavar="N", help="Default: 0.")
@click.option("--jobs", type=click.IntRange(1, 256), metavar="N", help="Default: every core.")
@json_flag
def arena(
    a: str,
    b: str,
    country: str,
    tactics: str | None,
    games: int,
    seed: int,
    jobs: int | None,
    as_json: bool,
    **what: str | None,
) -> None:
    """Match two players, in pairs of games with the sides swapped.

    A player is recruit, regular, veteran, random, rush or hold. The first three may name a
    personality or a doctrine file, as regular:bold. Interrupted, it reports the games so far.
    """
    from ai.players import check_player
    from solo.arena import ESTIMATE, Match, run

    match = Match(*one_of(**what), (check_player(a), check_player(b)), games, seed, country=country)
    if country and match.kind != "random":
        raise Refusal("--country is for generated tables. Add --random, or leave it out.")
    if tactics:
        if match.kind != "campaign":
            raise Refusal("--tactics is for a whole war. Add --campaign, or leave it out.")
        fast = tactics.casefold() == ESTIMATE
        match = match._replace(tactics=ESTIMATE if fast else check_player(tactics))
    with progress() as say:
        figures = run(match, jobs, lambda done: say(f"Games played: {done} of {games}"))
    if as_json:
        print_json(figures)
        return
    (won, lost), (low, high) = figures["wins"], figures["interval"]
    echo(
        f"{a} scores {figures['score']:.2f} against {b} (95%: {low:.2f} to {high:.2f}): won {won}, "
        f"lost {lost}, drew {figures['draws']} of {figures['games']} in {figures['seconds']:.0f} s."
    )
    for name, turn in zip((a, b), figures["turn_seconds"], strict=True):
        echo(f"{name} thinks {turn['median']:.3f} s a turn (p95 {turn['p95']:.3f} s).")


COMMANDS = (list_, odds, arena)
