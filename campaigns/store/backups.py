"""Copies of a game, kept in a folder beside it."""

import os
import shutil
import sqlite3
from contextlib import closing, suppress
from itertools import count
from pathlib import Path

from campaigns.errors import Refusal

KEPT = 5


def folder(game: Path) -> Path:
    return game.with_suffix(".backups")


def listed(game: Path) -> list[Path]:
    """Newest first. Each is named by a serial number and its occasion: 0007-battle-3.solo."""
    return sorted(folder(game).glob("[0-9][0-9][0-9][0-9]-*.solo"), reverse=True)


def _next(game: Path, occasion: str) -> Path:
    folder(game).mkdir(exist_ok=True)
    serial = max((int(path.name[:4]) for path in listed(game)), default=0) + 1
    return folder(game) / f"{serial:04}-{occasion}.solo"


def set_aside(game: Path) -> None:
    """Backups of a deleted game must not pass for those of a new one with its name."""
    if folder(game).is_dir():
        names = (game.with_suffix(f".old-backups-{number}") for number in count(1))
        folder(game).rename(next(name for name in names if not name.exists()))


def make(game: Path, occasion: str) -> None:
    draft = folder(game) / f".writing-{os.getpid()}"
    try:
        target = _next(game, occasion)
        # SQLite's own copy is whole even while another program is answering.
        with closing(sqlite3.connect(game)) as source, closing(sqlite3.connect(draft)) as copy:
            source.backup(copy)
        os.replace(draft, target)
        for old in listed(game)[KEPT:]:
            old.unlink()
    except (OSError, sqlite3.Error) as error:
        with suppress(OSError):
            draft.unlink()
        cause = error.strerror if isinstance(error, OSError) else error
        raise Refusal(
            f"No backup could be made in {folder(game)} ({cause}). Check the space and your rights."
        ) from None


def restore(game: Path, backup: Path) -> Path | None:
    """Put a backup in a game's place. The file that it replaces is kept, and returned."""
    draft = folder(game) / f".writing-{os.getpid()}"
    try:
        shutil.copyfile(backup, draft)
        aside = _next(game, "replaced") if game.exists() else None
        if aside:
            shutil.copyfile(game, aside)
        # A half-written answer of the old file must not be rolled back into the new one.
        Path(f"{game}-journal").unlink(missing_ok=True)
        os.replace(draft, game)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise Refusal(f"{game} cannot be restored ({error.strerror}). Mend that first.") from None
    return aside
