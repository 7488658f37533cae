"""The journal: a tree of answers, with a head that undo moves."""

import hashlib
import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy.dialects.sqlite import insert
from sqlmodel import Session, col, delete, func, select, update

from campaigns.engine import Event
from campaigns.errors import Refusal
from campaigns.records import Decoder, decode, encode
from campaigns.store import backups, database, notices
from campaigns.store.changes import changed, changes
from campaigns.store.parts import Parts, key_of, pack, unpack
from campaigns.store.schema import BattleRow, GameRow, JournalRow, LossRow, PartRow, RosterRow

SNAPSHOT_EVERY = 100
# The rows that the state at the head is built from.
_HEAD_ROWS = """
WITH RECURSIVE line(id, parent, body, snapshot) AS (
    SELECT id, parent, body, snapshot FROM journal WHERE id = ?
    UNION ALL
    SELECT above.id, above.parent, above.body, above.snapshot
    FROM journal AS above JOIN line ON above.id = line.parent
    WHERE line.snapshot IS NULL AND above.id < line.id
)
SELECT body, snapshot FROM line
"""


class Stale(Refusal):
    """The game has moved on since this answer's prompt was shown."""


@dataclass
class Entry:
    """One answer and what came of it. `begins_line` marks where an undo goes back to.

    An entry that is being written has its `state`; for one that was read, ask the journal.
    """

    kind: str
    by: str
    answer: Any
    events: tuple[Event, ...]
    battle: int = 0
    turn: int = 0
    begins_line: bool = False
    reasons: Any = None
    state: Any = None
    id: int = 0
    parent: int | None = None


class Outline(NamedTuple):
    """An entry's plain columns."""

    id: int
    kind: str
    begins_line: bool
    battle: int
    turn: int


class Ledger(NamedTuple):
    """What the plain tables should hold."""

    roster: Sequence[RosterRow]
    battles: Sequence[BattleRow]
    losses: Sequence[LossRow]


class Journal:
    def __init__(self, path: Path) -> None:
        self.path, self._engine = path, database.connect(path)
        self._parts = Parts(self._part)
        self.head = self.step = 0
        self.name = self.rules = ""
        # Names the position, where `step` only counts: another file may stand at the same step.
        self.fingerprint = ""
        # Its owner's checks on what is read. Each raises a ValueError for what cannot be.
        self.check_state: Callable[[Any], None] = lambda state: None
        self.check_entry: Callable[[Entry], None] = lambda entry: None
        # Entries whose state is saved in an older form, which today's paths would not fit.
        self._outdated: set[int | None] = set()

    @classmethod
    def create(
        cls, path: Path, name: str, rules: str, entries: Sequence[Entry], ledger: Ledger
    ) -> "Journal":
        """Written aside and then moved in, so that there is a whole game or none."""
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=path.parent, prefix=".new-") as folder:
                draft = cls(Path(folder, path.name))
                draft.path.touch()
                with draft.transaction() as db:
                    database.lay_out(db)
                    db.add(GameRow(name=name, rules=rules, head=0, step=0))
                draft.refresh()
                draft.commit(None, None, entries, ledger)
                path.touch(exist_ok=False)
                try:
                    backups.set_aside(path)
                    os.replace(draft.path, path)
                except OSError:
                    path.unlink()
                    raise
        except OSError as error:
            if isinstance(error, FileExistsError) and path.exists():
                raise Refusal(f"{path} exists already. Choose another name, or play it.") from None
            raise Refusal(
                f"{path} cannot be made ({error.strerror}). Choose another place."
            ) from None
        return cls.open(path)

    @classmethod
    def open(cls, path: Path) -> "Journal":
        if not path.is_file():
            raise database.missing(path)
        journal = cls(path)
        with journal.transaction() as db:
            version = database.check_format(db, path)
        if version < database.FORMAT:
            backups.make(path, f"format-{version}")
            with journal.transaction() as db:
                database.migrate(db, version)
        journal.refresh()
        return journal

    def transaction(self) -> AbstractContextManager[Session]:
        return database.transaction(self._engine, self.path)

    def refresh(self) -> bool:
        """Catch up with the file. True if another program had moved it on, or replaced it."""
        with self.transaction() as db, database.decoding(self.path):
            (game,) = db.exec(select(GameRow)).all()
            _check_columns(game)
            fingerprint = _fingerprint(db, game.step, game.head)
            if fingerprint == self.fingerprint:
                return False
            database.check_format(db, self.path)
        self.head, self.step, self.name, self.rules = game.head, game.step, game.name, game.rules
        self.fingerprint = fingerprint
        # It may be another file, without the parts that this one had.
        self._parts.forget()
        return True

    def commit(
        self,
        after: int | None,
        state: Any,
        entries: Sequence[Entry],
        ledger: Ledger | None,
        notice: Sequence[Event] = (),
    ) -> None:
        """Add entries below the entry `after`, whose state is `state`, and move the head there.

        All of it is saved or none. With no entries this is an undo. A `notice` is kept until
        the game moves on.
        """
        step = self.step + max(len(entries), 1)
        with self.transaction() as db:
            # The first write takes the lock, and fails if another program answered first.
            claim = update(GameRow).where(col(GameRow.step) == self.step).values(step=step)
            claimed = db.connection().execute(claim).rowcount
            head = db.exec(select(GameRow.head)).first()
            if not claimed or _fingerprint(db, self.step, head) != self.fingerprint:
                raise Stale("Another window has moved this game on. Look again, then answer.")
            rows = self._rows(db, after, state, entries)
            if rows:
                db.connection().execute(insert(JournalRow), rows)
            head = rows[-1]["id"] if rows else after
            db.connection().execute(update(GameRow).values(head=head))
            if notice:
                notices.write(db, step, notice)
            for key, body in self._parts.unsaved.items():
                keep = insert(PartRow).values(key=key, body=body).on_conflict_do_nothing()
                db.connection().execute(keep)
            if ledger:
                _write_ledger(db, ledger)
            fingerprint = _fingerprint(db, step, head)
        assert head is not None
        self.head, self.step, self.fingerprint = head, step, fingerprint
        self._parts.unsaved.clear()
        if ledger:
            self._parts.forget()

    def notice(self) -> list[Event]:
        with self.transaction() as db, database.decoding(self.path):
            return notices.read(db, self.step)

    def _rows(
        self, db: Session, parent: int | None, state: Any, entries: Sequence[Entry]
    ) -> list[dict[str, Any]]:
        last = db.exec(select(func.max(JournalRow.id))).one() or 0
        above = db.get(JournalRow, parent) if parent else None
        share, rows = self._parts.share, []
        for count, entry in enumerate(entries):
            depth = count + (above.depth + 1 if above else 0)
            afresh = not depth or parent in self._outdated
            body = {
                "answer": encode(entry.answer, share),
                "events": encode(entry.events, share),
                "reasons": encode(entry.reasons, share),
                "changes": [] if afresh else changes(state, entry.state, share),
            }
            entry.id, entry.parent = last + count + 1, parent
            columns = ("id", "parent", "kind", "by", "begins_line", "battle", "turn")
            row = {name: getattr(entry, name) for name in columns}
            whole = afresh or depth % SNAPSHOT_EVERY == 0
            snapshot = pack(encode(entry.state, share)) if whole else None
            rows.append(row | {"depth": depth, "body": pack(body), "snapshot": snapshot})
            parent, state = entry.id, entry.state
        return rows

    def _part(self, key: str) -> bytes:
        with self.transaction() as db:
            (body,) = db.exec(select(PartRow.body).where(PartRow.key == key)).all()
        return body

    def has_altered_part(self) -> bool:
        with self.transaction() as db, database.decoding(self.path):
            return any(key_of(unpack(part.body)) != part.key for part in db.exec(select(PartRow)))

    def _line(self, start: int | None) -> Iterator[JournalRow]:
        """A row and those above it. A parent always has a lower id, so pages read downwards."""
        while start is not None:
            page = select(JournalRow).where(JournalRow.id <= start)
            with self.transaction() as db:
                rows = db.exec(page.order_by(col(JournalRow.id).desc()).limit(120)).all()
            if not rows or rows[0].id != start:
                raise database.damaged(self.path)
            for row in rows:
                if row.id == start:
                    with database.decoding(self.path):
                        _check_columns(row)
                        if row.parent is not None and row.parent >= row.id:
                            raise ValueError("an answer follows itself")
                    yield row
                    start = row.parent

    def _entry(self, row: JournalRow, body: dict[str, Any]) -> Entry:
        answer, events, reasons = (
            decode(body[key], self._parts.fetch) for key in ("answer", "events", "reasons")
        )
        entry = Entry(row.kind, row.by, answer, events, row.battle, row.turn, row.begins_line)
        entry.reasons, entry.id, entry.parent = reasons, row.id, row.parent
        if not isinstance(events, tuple) or not all(isinstance(e, Event) for e in events):
            raise TypeError("not events")
        self.check_entry(entry)
        return entry

    def back(self, start: int | None = None) -> Iterator[Entry]:
        """The entries of the game as it stands, latest first, without their states."""
        for row in self._line(start or self.head):
            with database.decoding(self.path):
                entry = self._entry(row, unpack(row.body))
            yield entry

    def outline(self) -> list[Outline]:
        """The game as it stands, from its start, with nothing decoded."""
        rows = reversed(list(self._line(self.head)))
        return [Outline(row.id, row.kind, row.begins_line, row.battle, row.turn) for row in rows]

    def state(self, entry: int) -> Any:
        """The state after an entry: the snapshot above it, with the changes since."""
        rows = []
        for row in self._line(entry):
            if row.snapshot:
                break
            rows.append(row)
        with database.decoding(self.path):
            saved, decoder = unpack(row.snapshot or b""), Decoder(self._parts.fetch)
            for row in reversed(rows):
                saved = changed(saved, unpack(row.body)["changes"])
            self.check_state(state := decoder.decode(saved))
        if decoder.outdated:
            self._outdated.add(entry)
        return state

    def forward(self) -> Iterator[Entry]:
        """The whole game from its start, each entry with its state. No rule is run."""
        saved, decoder = None, Decoder()
        for row in reversed(list(self._line(self.head))):
            with database.decoding(self.path):
                body = unpack(row.body)
                entry = self._entry(row, body)
                if row.snapshot or row.parent is None:
                    saved, decoder = unpack(row.snapshot or b""), Decoder(self._parts.fetch)
                else:
                    saved = changed(saved, body["changes"])
                entry.state = decoder.decode(saved)
                self.check_state(entry.state)
            if decoder.outdated:
                self._outdated.add(entry.id)
            yield entry


def _fingerprint(db: Session, step: int, head: int | None) -> str:
    digest = hashlib.sha256(f"{step} {head}".encode())
    for row in db.connection().exec_driver_sql(_HEAD_ROWS, (head,)):
        for blob in row:
            digest.update(blob if isinstance(blob, bytes) else b"")
    return digest.hexdigest()[:16]


def _check_columns(row: GameRow | JournalRow) -> None:
    """SQLite lets any column hold any type."""
    for name, column in type(row).model_fields.items():
        declared: Any = column.annotation
        if not isinstance(getattr(row, name), declared):
            raise TypeError(name)


def _write_ledger(db: Session, ledger: Ledger) -> None:
    """Battles are only ever added, or taken off the end by an undo."""
    connection, fought = db.connection(), len(ledger.battles)
    connection.execute(delete(RosterRow))
    connection.execute(delete(LossRow).where(col(LossRow.battle) > fought))
    connection.execute(delete(BattleRow).where(col(BattleRow.number) > fought))
    saved = db.exec(select(func.count()).select_from(BattleRow)).one()
    db.add_all([*ledger.roster, *ledger.battles[saved:]])
    db.flush()
    db.add_all([loss for loss in ledger.losses if loss.battle > saved])
