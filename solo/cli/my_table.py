"""The command that records the player's own table, terrain and figures."""

import os
import shutil
from collections import Counter
from pathlib import Path

import click

from campaigns.errors import Refusal
from solo.cli.output import echo, print_file


@click.command("my-table", short_help="Record your table, terrain and figures.")
@click.argument("file", required=False, type=click.Path(path_type=Path))
@click.option("--example", is_flag=True, help="Print a commented file to start from.")
@click.option("--forget", is_flag=True, help="Go back to tables and armies without limits.")
def my_table(file: Path | None, example: bool, forget: bool) -> None:
    """Record your table, terrain and figures from FILE, or show what is recorded.

    Every game started afterwards fits them.
    """
    from campaigns.collection.file import EXAMPLE, load_collection
    from solo import saves

    if bool(file) + example + forget > 1:
        raise Refusal("FILE, --example and --forget do not go together. Give one at a time.")
    kept = saves.collection_path()
    if example:
        print_file(EXAMPLE.read_text("utf-8"))
        return
    try:
        if forget and kept.exists():
            echo(f"The old record is kept as {kept.replace(kept.with_suffix('.old'))}.")
        elif file and os.path.realpath(file) != os.path.realpath(kept):
            load_collection(file)
            kept.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, kept)
    except OSError as error:
        raise Refusal(f"{kept} cannot be written ({error.strerror}). Check that folder.") from None
    if (owned := saves.collection()) is None:
        echo("Nothing is recorded. 'solo my-table --example' prints a file to start from.")
        return
    size = "{:g} by {:g} ".format(*owned.size) if owned.size else "any size, in "
    echo(f"Table: {size}{owned.unit or 'the units of the rules'}.")
    pieces = Counter(piece.kind for piece in owned.pieces)
    echo(f"Terrain: {', '.join(f'{n} {kind}' for kind, n in pieces.items()) or 'any'}.")
    for rules, figures in owned.figures.items():
        counts = ", ".join(f"{kind} {_shared_out(count)}" for kind, count in figures.items())
        echo(f"Figures for {rules}: {counts}.")
    echo(f"Recorded in {kept}.")


def _shared_out(count: int | dict[str, int]) -> str:
    if isinstance(count, int):
        return str(count)
    return " and ".join(f"{figures} {side}" for side, figures in count.items())
