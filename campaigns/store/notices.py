"""What the player was told on going back: it is no part of the history, but outlasts a restart."""

from collections.abc import Sequence

from sqlmodel import Session, delete

from campaigns.engine import Event
from campaigns.records import decode, encode
from campaigns.store.database import has_table, make_table
from campaigns.store.parts import pack, unpack
from campaigns.store.schema import NoticeRow


def write(db: Session, step: int, events: Sequence[Event]) -> None:
    make_table(db, NoticeRow)
    db.connection().execute(delete(NoticeRow))
    db.add(NoticeRow(step=step, body=pack(encode(tuple(events)))))


def read(db: Session, step: int) -> list[Event]:
    row = db.get(NoticeRow, step) if has_table(db, NoticeRow) else None
    events = list(decode(unpack(row.body))) if row else []
    if not all(isinstance(event, Event) for event in events):
        raise TypeError("not events")
    return events
