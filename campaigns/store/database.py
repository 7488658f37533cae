"""Opening a game file, and saying plainly what is wrong when that fails."""

import sqlite3
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Engine, NullPool
from sqlalchemy.exc import DBAPIError
from sqlmodel import Session, SQLModel, create_engine

from campaigns.errors import Refusal

FORMAT = 1
APPLICATION = int.from_bytes(b"Solo")

_CAUSES = {
    "SQLITE_FULL": "cannot be saved: the disk is full. Free some space and answer again",
    "SQLITE_IOERR": "cannot be read or written: the disk failed or is full. Check it and try again",
    "SQLITE_READONLY": "is read-only. Make it and its folder writable, or play a copy",
    "SQLITE_CANTOPEN": "cannot be opened. Check that you may write to it and to its folder",
    "SQLITE_BUSY": "is in use by another program. Close that and try again",
    "SQLITE_NOTADB": "is not a Solo game. If it was one, 'solo restore' brings back its backup",
}
_DAMAGED = "is damaged. 'solo restore' brings back its latest backup"

# For each older format, what brings a file up to the next one.
MIGRATIONS: dict[int, Callable[[Session], None]] = {}


def connect(path: Path) -> Engine:
    # Without a pool or a write-ahead log, the one file is the whole game between answers.
    uri = f"{path.resolve().as_uri()}?mode=rw"
    return create_engine(
        "sqlite://", creator=lambda: sqlite3.connect(uri, uri=True, timeout=10), poolclass=NullPool
    )


@contextmanager
def transaction(engine: Engine, path: Path) -> Iterator[Session]:
    try:
        with Session(engine, expire_on_commit=False) as db, db.begin():
            yield db
    except DBAPIError as error:
        code = "_".join(getattr(error.orig, "sqlite_errorname", "").split("_")[:2])
        raise Refusal(f"{path} {_CAUSES.get(code, _DAMAGED)}. Nothing was changed.") from None


@contextmanager
def decoding(path: Path) -> Iterator[None]:
    """Around reading what the tables hold, which SQLite cannot vouch for."""
    try:
        yield
    except (zlib.error, ValueError, TypeError, LookupError, AttributeError) as error:
        raise Refusal(f"{path} {_DAMAGED}. Nothing was changed.") from error


def lay_out(db: Session) -> None:
    connection = db.connection()
    connection.exec_driver_sql(f"PRAGMA application_id = {APPLICATION}")
    connection.exec_driver_sql(f"PRAGMA user_version = {FORMAT}")
    SQLModel.metadata.create_all(connection)


def check_format(db: Session, path: Path) -> int:
    """The format of a file that this version can read."""
    application, version = (
        db.connection().exec_driver_sql(f"PRAGMA {name}").scalar_one()
        for name in ("application_id", "user_version")
    )
    if application != APPLICATION:
        raise Refusal(f"{path} {_CAUSES['SQLITE_NOTADB']}.")
    if version > FORMAT:
        raise Refusal(
            f"{path} was saved by a newer Solo (format {version}; this one reads {FORMAT}). "
            "Upgrade Solo to open it."
        )
    if any(older not in MIGRATIONS for older in range(version, FORMAT)):
        raise Refusal(f"{path} {_DAMAGED}. Nothing was changed.")
    return int(version)


def migrate(db: Session, version: int) -> None:
    # Python's sqlite3 would otherwise commit each change to the tables by itself.
    db.connection().exec_driver_sql("BEGIN IMMEDIATE")
    for older in range(version, FORMAT):
        MIGRATIONS[older](db)
    db.connection().exec_driver_sql(f"PRAGMA user_version = {FORMAT}")
