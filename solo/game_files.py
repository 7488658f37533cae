"""Deleting a game so that it can be brought back, and taking in a game's file from elsewhere."""

from contextlib import suppress
from itertools import count
from pathlib import Path

from campaigns.errors import Refusal
from campaigns.store import backups
from solo import saves
from solo.game.session import Session
from solo.game.soundness import diagnosing

LARGEST = 200_000_000
TOO_LARGE = f"That file is over {LARGEST // 10**6} MB. Copy it into the games folder instead."


def _bin() -> Path:
    return saves.home() / "deleted"


def deleted() -> dict[str, Path]:
    """Latest first, by the number of the folder that holds each with its backups."""
    found = [path for path in _bin().glob(f"*/*{saves.SUFFIX}") if path.parent.name.isdecimal()]
    return {p.parent.name: p for p in sorted(found, key=lambda path: -int(path.parent.name))}


def delete(game: Path) -> None:
    last = max(map(int, deleted()), default=0)
    folder = next(f for number in count(last + 1) if not (f := _bin() / str(number)).exists())
    folder.mkdir(parents=True)
    backups.move(game, folder / game.name)


def bring_back(game: Path) -> Path:
    """Under its own name, or the next that is free."""
    backups.move(game, target := saves.unused(saves.plain(game.stem)))
    with suppress(OSError):
        game.parent.rmdir()
    return target


def take_in(file: Path, name: str) -> Path:
    """Move a file into the games folder if it is a whole game. It replaces none."""
    try:
        session = Session.open(file)
        with diagnosing(session.journal):
            _read_through(session)
    except Refusal as refusal:
        fault = "is not a Solo game, or is damaged. Choose a .solo file that Solo saved"
        if "newer Solo" in str(refusal):
            fault = "seems to be from a newer Solo. Upgrade Solo, and upload it again"
        raise Refusal(f"{' '.join(name.split())} {fault}. Nothing was changed.") from None
    backups.move(file, target := saves.unused(saves.plain(name)))
    return target


def _read_through(session: Session) -> None:
    with session.journal.transaction() as db:
        if db.connection().exec_driver_sql("PRAGMA quick_check(1)").scalar() != "ok":
            raise Refusal("It is damaged.")
    for _ in session.journal.back():
        pass
    session.prompt(word_moves=False)
