"""Nothing is lost: not to a full disk, a second program, a damaged file or a newer version."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from campaigns.engine import Event, Unit
from campaigns.errors import Refusal
from campaigns.store import Entry, Journal, Ledger, Stale, backups, database

NOTHING = Ledger([], [], [])


def state(number):
    unit = Unit("u", 0, "rifle", "'); DROP TABLE game; --", "r1", at=(float(number), 0.0))
    return {"units": (unit, unit.mark("pinned")), "$": number % 3, f"key{number % 2}": None}


def entry(number):
    return Entry(
        "order", "player", number, (Event("note", f"answer {number}"),), state=state(number)
    )


@pytest.fixture
def journal(tmp_path):
    return Journal.create(
        tmp_path / "g.solo", "Test", "none", [entry(n) for n in range(3)], NOTHING
    )


def add(journal, *numbers):
    journal.commit(journal.head, journal.state(journal.head), [entry(n) for n in numbers], None)


def sql(path, statement):
    with closing(sqlite3.connect(path)) as db, db:
        return db.execute(statement).fetchall()


def test_any_point_is_rebuilt_across_snapshots_and_abandoned_branches(journal):
    add(journal, *range(3, 250))
    journal.commit(120, None, [], None)
    add(journal, 1000)
    again = Journal.open(journal.path)
    assert [e.state for e in again.forward()] == [state(n) for n in (*range(120), 1000)]
    assert again.state(250) == state(249)
    assert next(again.back()).events == (Event("note", "answer 1000"),)
    assert sql(journal.path, "PRAGMA user_version") == [(1,)]


def test_the_one_file_is_the_whole_game(journal, tmp_path):
    add(journal, 3)
    assert [path.name for path in tmp_path.iterdir()] == ["g.solo"]
    copy = Journal.open(shutil.copy(journal.path, tmp_path / "copy.solo"))
    assert copy.state(copy.head) == state(3)


def test_two_programs_never_interleave_answers(journal):
    other = Journal.open(journal.path)
    add(journal, 3)
    with pytest.raises(Stale):
        add(other, 4)
    assert [e.answer for e in Journal.open(journal.path).back()] == [3, 2, 1, 0]


@pytest.mark.parametrize(
    "pragma, message",
    [("max_page_count = 1", "the disk is full"), ("query_only = 1", "is read-only")],
)
def test_a_full_disk_or_a_read_only_file_is_reported_and_the_game_stays_whole(
    journal, monkeypatch, pragma, message
):
    connect, saved = sqlite3.connect, journal.path.read_bytes()

    def limited(*args, **options):
        db = connect(*args, **options)
        db.execute(f"PRAGMA {pragma}")
        return db

    with monkeypatch.context() as patch:
        patch.setattr(sqlite3, "connect", limited)
        with pytest.raises(Refusal, match=message):
            add(journal, *range(3, 200))
    assert journal.path.read_bytes() == saved
    add(journal, 3)
    assert journal.state(journal.head) == state(3)


def truncate(path):
    path.write_bytes(path.read_bytes()[:6000])


@pytest.mark.parametrize(
    "harm, message",
    [
        (lambda path: path.write_text("Dear diary, " * 20), "is not a Solo game"),
        (lambda path: path.write_bytes(b""), "is not a Solo game"),
        (lambda path: sql(path, "PRAGMA application_id = 7"), "is not a Solo game"),
        (lambda path: sql(path, "PRAGMA user_version = 2"), "newer Solo"),
        (truncate, "is damaged"),
        (lambda path: sql(path, "UPDATE journal SET body = x'00'"), "is damaged"),
        (lambda path: sql(path, "DELETE FROM journal WHERE id = 2"), "is damaged"),
        (lambda path: sql(path, "DELETE FROM game"), "is damaged"),
    ],
)
def test_a_file_that_cannot_be_read_gets_a_plain_message_and_is_left_untouched(
    journal, harm, message
):
    harm(journal.path)
    saved = journal.path.read_bytes()
    with pytest.raises(Refusal, match=message):
        opened = Journal.open(journal.path)
        opened.state(opened.head)
    assert journal.path.read_bytes() == saved


def test_a_few_backups_are_kept(journal):
    for number in range(8):
        backups.make(journal.path, f"battle-{number}")
    assert [path.stem for path in backups.listed(journal.path)] == [
        f"{n + 1:04}-battle-{n}" for n in (7, 6, 5, 4, 3)
    ]


@pytest.mark.parametrize("fails", [False, True])
def test_a_migration_is_whole_and_follows_a_backup(journal, monkeypatch, fails):
    def migration(db):
        db.connection().exec_driver_sql("CREATE TABLE later (id)")
        db.connection().exec_driver_sql("SELECT * FROM missing" if fails else "SELECT 1")

    monkeypatch.setattr(database, "FORMAT", 2)
    monkeypatch.setitem(database.MIGRATIONS, 1, migration)
    if fails:
        with pytest.raises(Refusal):
            Journal.open(journal.path)
    else:
        Journal.open(journal.path)
    assert sql(journal.path, "PRAGMA user_version") == [(1 if fails else 2,)]
    assert bool(sql(journal.path, "SELECT 1 FROM sqlite_master WHERE name = 'later'")) != fails
    assert sql(backups.listed(journal.path)[0], "PRAGMA user_version") == [(1,)]


def test_a_new_game_does_not_inherit_the_backups_of_a_deleted_one(journal):
    backups.make(journal.path, "battle-1")
    journal.path.unlink()
    Journal.create(journal.path, "Another", "none", [entry(0)], NOTHING)
    assert backups.listed(journal.path) == []
    assert list(journal.path.parent.glob("g.old-backups-1/*.solo"))
