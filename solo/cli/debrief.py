"""The debrief."""

import click

from solo.cli.games import open_game, optional_game
from solo.cli.output import progress


@click.command(short_help="Go over a battle that is finished.")
@optional_game
@click.option("--battle", type=int, metavar="N", help="Default: the last that is over.")
def debrief(game: str | None, battle: int | None) -> None:
    """After a battle: the enemy's plan, the turning points, your mistakes and the luck."""
    session = open_game(game)
    from solo import debrief as review
    from solo.terminal.screen import Screen

    with progress() as say:
        say("Going over the battle")
        told = review.debrief(session.game, session.journal, battle)
    Screen().tell(session.game, told)
