"""Photographs in a game's file, in a table of their own that opening a game never reads."""

import secrets
from collections.abc import Callable
from typing import NamedTuple

from sqlmodel import col, delete, select

from campaigns.store.database import has_table, make_table
from campaigns.store.journal import Journal
from campaigns.store.schema import PhotographRow


class Photograph(NamedTuple):
    """`entry` was the journal's head when it was added, and `subject` says what it shows."""

    key: str
    entry: int
    subject: str


def listed(journal: Journal) -> list[Photograph]:
    """Oldest first."""
    query = select(PhotographRow.key, PhotographRow.entry, PhotographRow.subject)
    with journal.transaction() as db:
        rows = (
            db.exec(query.order_by(col(PhotographRow.id))) if has_table(db, PhotographRow) else ()
        )
        return [Photograph(*row) for row in rows]


def read(journal: Journal, key: str) -> bytes | None:
    query = select(PhotographRow.jpeg).where(PhotographRow.key == key)
    with journal.transaction() as db:
        return db.exec(query).first() if has_table(db, PhotographRow) else None


def add(journal: Journal, jpeg: bytes, subject: str, entry: int | None = None) -> str:
    """Its key, which is never used again, so a browser may keep what it fetches by it."""
    key = secrets.token_hex(8)
    with journal.transaction() as db:
        make_table(db, PhotographRow)
        db.add(PhotographRow(key=key, entry=entry or journal.head, subject=subject, jpeg=jpeg))
    return key


def remove(journal: Journal, key: str) -> None:
    with journal.transaction() as db:
        if has_table(db, PhotographRow):
            db.connection().execute(delete(PhotographRow).where(col(PhotographRow.key) == key))


def copy(source: Journal, target: Journal, entry_there: Callable[[int], int | None]) -> None:
    """Those whose entry has a place in the other game."""
    for key, entry, subject in listed(source):
        if (there := entry_there(entry)) and (jpeg := read(source, key)):
            add(target, jpeg, subject, there)
