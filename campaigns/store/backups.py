"""Copies of a game, kept in a folder beside it, and moving a game with them."""

import os
import shutil
import sqlite3
from contextlib import closing, suppress
from itertools import count
from pathlib import Path

from campaigns.errors import Refusal
from campaigns.store import database
from campaigns.store.schema import NoteRow, PhotographRow

KEPT = 5
REPLACED = "replaced"
_KEEP_NOTES = (
    # A note that the backup has keeps its moment there, so that a restore can be taken back.
    "UPDATE main.note SET (text, photograph) = "
    "(SELECT text, photograph FROM later.note AS edited WHERE edited.key = note.key) "
    "WHERE key IN (SELECT key FROM later.note)",
    # Entries past the backup's head are numbered afresh as play goes on, so their notes go to it.
    "INSERT INTO main.note (key, entry, text, photograph) "
    "SELECT key, min(entry, (SELECT head FROM main.game)), text, photograph FROM later.note "
    "WHERE key NOT IN (SELECT key FROM main.note) ORDER BY entry, id",
    "DELETE FROM main.photograph "
    "WHERE subject = 'note' AND key NOT IN (SELECT photograph FROM main.note)",
    "INSERT INTO main.photograph (key, entry, subject, jpeg) "
    "SELECT shot.key, kept.entry, subject, jpeg FROM later.photograph AS shot "
    "JOIN main.note AS kept ON kept.photograph = shot.key "
    "WHERE shot.key NOT IN (SELECT key FROM main.photograph)",
)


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
    """What a deleted game left behind must not pass for part of a new one with its name."""
    for left, what in ((database.rollback_file(game), "journal"), (folder(game), "backups")):
        if left.exists():
            names = (game.with_suffix(f".old-{what}-{number}") for number in count(1))
            left.rename(next(name for name in names if not name.exists()))


def make(game: Path, occasion: str) -> None:
    draft = folder(game) / f".writing-{os.getpid()}"
    try:
        target = _next(game, occasion)
        # SQLite's own copy is whole even while another program is answering.
        with closing(database.open_file(game)) as source, closing(sqlite3.connect(draft)) as copy:
            source.backup(copy)
        os.replace(draft, target)
        # What a restore replaced may be the only copy of those turns.
        for old in [copy for copy in listed(game) if copy.stem[5:] != REPLACED][KEPT:]:
            old.unlink()
    except (OSError, sqlite3.Error) as error:
        with suppress(OSError):
            draft.unlink()
        cause = error.strerror if isinstance(error, OSError) else error
        raise Refusal(
            f"No backup could be made in {folder(game)} ({cause}). Check the space and your rights."
        ) from None


def _recover(game: Path) -> None:
    """Roll back an answer that a kill left half written. A file beyond that stays as it is."""
    try:
        with closing(database.open_file(game)) as connection:
            connection.execute("PRAGMA schema_version")
    except sqlite3.Error as error:
        if database.error_code(error) == "SQLITE_BUSY":
            raise database.refusal(game, error) from None


def _keep_notes(game: Path, restored: Path) -> None:
    """Notes are mostly written after a battle, and so after its backup. They come along,
    unless the game is too damaged to read: that must not stop it from being restored."""
    with suppress(Refusal), database.transaction(database.connect(restored), restored) as db:
        run = db.connection().exec_driver_sql
        run("ATTACH ? AS later", (database.uri(game.resolve()),))
        # A view in a table's place could run for ever.
        tables = set(run("SELECT name FROM later.sqlite_master WHERE type = 'table'").scalars())
        if {"note", "photograph"} <= tables and run("SELECT count(*) FROM later.note").scalar():
            database.make_table(db, NoteRow)
            database.make_table(db, PhotographRow)
            for statement in _KEEP_NOTES:
                run(statement)


def contents(game: Path) -> bytes:
    """The file between two answers. One that SQLite cannot read comes as it is."""
    _recover(game)
    with closing(database.open_file(game)) as connection:
        try:
            # A reader keeps writers out until it is done.
            connection.execute("BEGIN")
            connection.execute("SELECT count(*) FROM sqlite_master").fetchall()
        except sqlite3.Error as error:
            if database.error_code(error) == "SQLITE_BUSY":
                raise database.refusal(game, error) from None
        return game.read_bytes()


def move(game: Path, target: Path) -> None:
    """Give a game another path on the same disk, with its backups. It never replaces a file."""
    _recover(game)
    pages = game.with_name(f"{game.name}-journal")
    moves = [(pages, target.with_name(f"{target.name}-journal")), (folder(game), folder(target))]
    # On some disks, a name in other capitals is the same file.
    claimed = target.name in os.listdir(target.parent) or not _same(game, target)
    try:
        if claimed:
            target.touch(exist_ok=False)
    except FileExistsError:
        raise Refusal(
            f"There is a game called {target.stem} already. Choose another name."
        ) from None
    done: list[tuple[Path, Path]] = []
    try:
        if claimed:
            set_aside(target)
        for old, new in moves:
            if old.exists():
                done.append((old.rename(new), old))
        os.replace(game, target)
    except OSError as error:
        for new, old in done:
            new.rename(old)
        if claimed:
            target.unlink()
        raise Refusal(f"{game} cannot be moved ({error.strerror}). Nothing was changed.") from None


def _same(game: Path, other: Path) -> bool:
    return other.exists() and other.samefile(game)


def restore(game: Path, backup: Path) -> Path | None:
    """Put a backup in a game's place. The file that it replaces is kept, and returned."""
    draft = folder(game) / f".writing-{os.getpid()}"
    _recover(game)
    try:
        shutil.copyfile(backup, draft)
        _keep_notes(game, draft)
        aside = _next(game, REPLACED) if game.exists() else None
        # The old file's pages must not be rolled back into the new one.
        pages = database.rollback_file(game)
        if aside:
            shutil.copyfile(game, aside)
            if pages.exists():
                shutil.copyfile(pages, database.rollback_file(aside))
        pages.unlink(missing_ok=True)
        os.replace(draft, game)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise Refusal(f"{game} cannot be restored ({error.strerror}). Mend that first.") from None
    return aside
