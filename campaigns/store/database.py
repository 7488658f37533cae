"""Opening a game file, and saying plainly what is wrong when that fails."""

import sqlite3
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath

from sqlalchemy import Engine, NullPool
from sqlalchemy.exc import DBAPIError
from sqlmodel import Session, SQLModel, create_engine

from campaigns.errors import Refusal
from campaigns.records import Unknown
from campaigns.store.parts import MAX_BYTES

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
_DAMAGE_CODES = ("SQLITE_CORRUPT", "SQLITE_TOOBIG", "SQLITE_MISMATCH", "SQLITE_CONSTRAINT")
# These share their code with faults that are not the file's.
_DAMAGE_WORDS = ("no such table", "no such column", "has no column", "Could not decode")
# What a wrong value raises in the code that uses it.
FAULTS = (
    zlib.error,
    ArithmeticError,
    AssertionError,
    AttributeError,
    LookupError,
    RecursionError,
    StopIteration,
    TypeError,
    ValueError,
)

# For each older format, what brings a file up to the next one.
MIGRATIONS: dict[int, Callable[[Session], None]] = {}


def uri(path: PurePath) -> str:
    """SQLite refuses a host in a URI, so a Windows share's goes in the path: file:////nas/games."""
    rest = path.as_uri().removeprefix("file://")
    return f"file://{'' if rest.startswith('/') else '//'}{rest}?mode=rw"


def open_file(path: Path) -> sqlite3.Connection:
    """Never makes a file. Its first read rolls back an answer that a kill left half written."""
    connection = sqlite3.connect(uri(path.resolve()), uri=True, timeout=10)
    # A row holds two blobs at most.
    connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, 2 * MAX_BYTES)
    return connection


def rollback_file(path: Path) -> Path:
    """Where SQLite keeps the old pages while it writes, and leaves them if it is killed."""
    real = path.resolve()
    return real.with_name(f"{real.name}-journal")


def connect(path: Path) -> Engine:
    # Without a pool or a write-ahead log, the one file is the whole game between answers.
    return create_engine("sqlite://", creator=lambda: open_file(path), poolclass=NullPool)


def damaged(path: Path) -> Refusal:
    return Refusal(f"{path} {_DAMAGED}. Nothing was changed.")


def missing(path: Path) -> Refusal:
    return Refusal(f"There is no game at {path}. 'solo list games' shows what there is.")


def error_code(error: BaseException | None) -> str:
    return "_".join(getattr(error, "sqlite_errorname", "").split("_")[:2])


def refusal(path: Path, error: BaseException | None) -> Refusal:
    """What an error from SQLite means to the player."""
    code = error_code(error)
    if code == "SQLITE_CANTOPEN" and not path.exists():
        return missing(path)
    if code in _DAMAGE_CODES or any(words in str(error) for words in _DAMAGE_WORDS):
        return damaged(path)
    other = f"cannot be used where it is (SQLite says: {error}). Try a copy on this computer's disk"
    return Refusal(f"{path} {_CAUSES.get(code, other)}. Nothing was changed.")


@contextmanager
def transaction(engine: Engine, path: Path) -> Iterator[Session]:
    try:
        with Session(engine, expire_on_commit=False) as db, db.begin():
            yield db
    except DBAPIError as error:
        raise refusal(path, error.orig) from None


@contextmanager
def decoding(path: Path) -> Iterator[None]:
    """Around reading what the tables hold, which SQLite cannot vouch for."""
    try:
        yield
    except Unknown as unknown:
        raise Refusal(
            f"{path} holds {unknown}, which this Solo does not know. If a newer Solo saved it, "
            f"upgrade. If not, it {_DAMAGED}. Nothing was changed."
        ) from None
    except FAULTS as error:
        raise damaged(path) from error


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
    # A view in a table's place could run for ever.
    views = db.connection().exec_driver_sql(
        "SELECT lower(name) FROM sqlite_master WHERE type = 'view'"
    )
    disguised = set(views.scalars()) & set(SQLModel.metadata.tables)
    if disguised or any(older not in MIGRATIONS for older in range(version, FORMAT)):
        raise damaged(path)
    return int(version)


def migrate(db: Session, version: int) -> None:
    # Python's sqlite3 would otherwise commit each change to the tables by itself.
    db.connection().exec_driver_sql("BEGIN IMMEDIATE")
    for older in range(version, FORMAT):
        MIGRATIONS[older](db)
    db.connection().exec_driver_sql(f"PRAGMA user_version = {FORMAT}")


def has_table(db: Session, row: type[SQLModel]) -> bool:
    """A file from the first release lacks the tables added since, until one is written to."""
    return db.connection().dialect.has_table(db.connection(), str(row.__tablename__))


def make_table(db: Session, row: type[SQLModel]) -> None:
    SQLModel.metadata.tables[str(row.__tablename__)].create(db.connection(), checkfirst=True)
