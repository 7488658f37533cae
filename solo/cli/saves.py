"""The commands that copy a game: a branch of it, or a backup back."""

from datetime import datetime

import click

from campaigns.errors import Refusal
from solo.cli.games import open_game
from solo.cli.output import echo

_COUNT = click.IntRange(min=1)


@click.command(short_help="What if: start a new game from a point in another's history.")
@click.argument("game")
@click.argument("new")
@click.option("--battle", type=_COUNT, metavar="N", help="From the start of this battle.")
@click.option("--turn", type=_COUNT, metavar="N", help="From this turn of it, or of the campaign.")
@click.option("--answer", type=click.IntRange(min=0), metavar="N", help="From after this answer.")
def branch(game: str, new: str, battle: int | None, turn: int | None, answer: int | None) -> None:
    """What if: start NEW from a point in GAME's history, and leave GAME untouched."""
    from solo import saves
    from solo.game import branching

    if answer is not None and (battle or turn):
        raise Refusal("--answer names the point by itself. Leave out --battle and --turn.")
    path = saves.new_path(new)
    branching.branch(open_game(game), path, battle, turn, answer)
    saves.remember(path)
    echo(f"Branched into {path}. 'solo play' takes it up.")


@click.command()
@click.argument("game")
@click.option("--backup", type=_COUNT, metavar="N", help="Which one, as --list numbers them.")
@click.option("--list", "only_list", is_flag=True, help="Show the backups, and change nothing.")
def restore(game: str, backup: int | None, only_list: bool) -> None:
    """Bring back a game's latest backup. The file that it replaces is kept among the backups."""
    from campaigns.store import backups
    from solo import saves
    from solo.game.session import Session

    path = saves.path_of(game)
    copies = backups.listed(path)
    if not copies:
        raise Refusal(
            f"{saves.existing(game)} has no backup yet: one is made after each battle. "
            "'solo undo' and 'solo branch' also go back."
        )
    if only_list:
        for number, copy in enumerate(copies, 1):
            made = datetime.fromtimestamp(copy.stat().st_mtime)
            echo(f"{number}. {copy.stem[5:]}, {made:%Y-%m-%d %H:%M}")
        return
    if backup and backup > len(copies):
        raise Refusal(
            f"There is no backup {backup}: the last is {len(copies)}. --list numbers them."
        )
    chosen = copies[backup - 1] if backup else min(copies, key=lambda c: "replaced" in c.stem)
    Session.open(chosen)  # A backup that cannot be read replaces nothing.
    aside = backups.restore(path, chosen)
    echo(f"Restored {path} from its backup {chosen.stem[5:]}.")
    if aside:
        echo(f"What it replaced is kept as {aside}.")


COMMANDS = (branch, restore)
