"""The command for the player's own notes and photographs."""

from pathlib import Path

import click

from campaigns.errors import Refusal
from solo.cli.games import open_game
from solo.cli.output import echo


@click.command(short_help="Add your own words or a photograph to the war diary.")
@click.argument("game")
@click.argument("text", required=False)
@click.option("--photo", type=Path, metavar="FILE", help="A JPEG, PNG or WebP, of 12 MB at most.")
@click.option("--battle", type=int, metavar="N", help="Put it at the end of that battle.")
@click.option("--turn", type=int, metavar="N", help="Or at that turn of it, or of the campaign.")
@click.option("--edit", type=int, metavar="N", help="Change that note's text, photograph or place.")
@click.option("--delete", type=int, metavar="N", help="Delete that note.")
def note(
    game: str,
    text: str | None,
    photo: Path | None,
    battle: int | None,
    turn: int | None,
    edit: int | None,
    delete: int | None,
) -> None:
    """Add your own words or a photograph to the war diary. With neither, list the notes."""
    session = open_game(game)
    from solo import pictures
    from solo.game import notes

    state, journal = session.game, session.journal
    writing = any(given is not None for given in (text, photo, battle, turn, edit))
    if delete is not None:
        if writing:
            raise Refusal("--delete goes with nothing else. Give it alone.")
        echo(notes.delete(state, journal, delete))
        return
    if writing:
        old = None if edit is None else notes.numbered(notes.placed(state, journal), edit).note
        moved = battle is not None or turn is not None
        entry = notes.moment_of(state, journal, battle, turn) if moved else None
        words = old.text if old and text is None else text or ""
        notes.write(journal, words, pictures.read(photo) if photo else None, entry, old)
    echo(notes.listing(state, journal))
