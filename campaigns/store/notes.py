"""The player's notes in a game's file. They are no part of the journal, so undo leaves them."""

import secrets
from collections.abc import Callable
from typing import NamedTuple

from sqlmodel import Session, col, select

from campaigns.errors import Refusal
from campaigns.store import photographs
from campaigns.store.database import decoding, has_table, make_table
from campaigns.store.journal import Journal
from campaigns.store.schema import NoteRow, PhotographRow


class Note(NamedTuple):
    """`entry` is the journal's entry that it follows, and `photograph` a key or ""."""

    key: str
    entry: int
    text: str
    photograph: str


def listed(journal: Journal) -> list[Note]:
    """Oldest first."""
    with journal.transaction() as db, decoding(journal.path):
        query = select(NoteRow).order_by(col(NoteRow.id))
        rows = db.exec(query) if has_table(db, NoteRow) else ()
        notes = [Note(row.key, row.entry, row.text, row.photograph) for row in rows]
        if any(tuple(map(type, note)) != (str, int, str, str) for note in notes):
            raise TypeError("not a note")
    return notes


def add(journal: Journal, entry: int, text: str, jpeg: bytes | None) -> str:
    key = secrets.token_hex(8)
    with journal.transaction() as db:
        make_table(db, NoteRow)
        make_table(db, PhotographRow)
        photograph = photographs.put(db, jpeg, "note", entry) if jpeg else ""
        db.add(NoteRow(key=key, entry=entry, text=text, photograph=photograph))
    return key


def change(journal: Journal, note: Note, jpeg: bytes | None) -> None:
    """Save a note as it is given. A `jpeg` takes the place of its photograph."""
    with journal.transaction() as db:
        row = _row(db, note.key)
        if jpeg or not note.photograph:
            photographs.drop(db, row.photograph)
            row.photograph = photographs.put(db, jpeg, "note", note.entry) if jpeg else ""
        photographs.move(db, row.photograph, note.entry)
        row.entry, row.text = note.entry, note.text


def remove(journal: Journal, key: str) -> None:
    with journal.transaction() as db:
        row = _row(db, key)
        photographs.drop(db, row.photograph)
        db.delete(row)


def _row(db: Session, key: str) -> NoteRow:
    query = select(NoteRow).where(NoteRow.key == key)
    if not (has_table(db, NoteRow) and (row := db.exec(query).first())):
        raise Refusal("That note has been deleted. Look at the list of notes again.")
    return row


def copy(source: Journal, target: Journal, entry_there: Callable[[int], int | None]) -> None:
    """Those whose entry has a place in the other game. Their photographs are copied apart."""
    notes = listed(source)
    with target.transaction() as db:
        for key, entry, text, photograph in notes:
            if there := entry_there(entry):
                db.add(NoteRow(key=key, entry=there, text=text, photograph=photograph))
