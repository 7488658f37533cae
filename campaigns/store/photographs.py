"""Photographs in a game's file, in a table of their own that opening a game never reads."""

import secrets
from collections.abc import Callable
from typing import NamedTuple

from sqlmodel import Session, col, delete, select, update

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


def add(journal: Journal, jpeg: bytes, subject: str) -> str:
    with journal.transaction() as db:
        return put(db, jpeg, subject, journal.head)


def put(db: Session, jpeg: bytes, subject: str, entry: int) -> str:
    """Its key, which no other picture gets, so a browser may keep what it fetches by it."""
    key = secrets.token_hex(8)
    make_table(db, PhotographRow)
    db.add(PhotographRow(key=key, entry=entry, subject=subject, jpeg=jpeg))
    return key


def move(db: Session, key: str, entry: int) -> None:
    if key:
        db.flush()
        moved = update(PhotographRow).where(col(PhotographRow.key) == key).values(entry=entry)
        db.connection().execute(moved)


def remove(journal: Journal, key: str) -> None:
    with journal.transaction() as db:
        drop(db, key)


def drop(db: Session, key: str) -> None:
    if has_table(db, PhotographRow):
        db.connection().execute(delete(PhotographRow).where(col(PhotographRow.key) == key))


def copy(source: Journal, target: Journal, entry_there: Callable[[int], int | None]) -> None:
    """Those whose entry has a place in the other game."""
    for key, entry, subject in listed(source):
        if (there := entry_there(entry)) and (jpeg := read(source, key)):
            with target.transaction() as db:
                db.add(PhotographRow(key=key, entry=there, subject=subject, jpeg=jpeg))
