"""A save that was altered, replaced or left half written is never misread, and never made worse."""

import json
import re
import shutil
import sqlite3
import tracemalloc
import zlib
from contextlib import closing
from pathlib import PurePosixPath, PureWindowsPath

import pytest
from fastapi.testclient import TestClient

from campaigns.errors import Refusal
from campaigns.store import Stale, backups, database, parts
from solo import saves
from solo.game import reports
from solo.game.session import Session
from solo.game.state import Settings
from solo.web.app import create_app
from solo.web.open_games import OpenGames
from tests.evening import refusal, run, say
from tests.tabletop import scenario, unit

WAR = "/api/games/war"


def new_war(name="Farm"):
    south = [unit("leader", 20, 10), unit("rifle", 50, 20)]
    north = [unit("leader", 100, 75), unit("rifle", 110, 75)]
    battle = scenario("metsasota", south, north, name=name)
    return Session.create(saves.path_of("war"), battle, Settings(level="hold", dice="all"))


@pytest.fixture
def war():
    session = new_war()
    say(session, "dice mine", "dice all")
    return session.journal.path


@pytest.fixture
def page():
    return TestClient(create_app(OpenGames()), base_url="http://127.0.0.1:8044")


def sql(path, statement, *values):
    with closing(sqlite3.connect(path)) as db, db:
        return db.execute(statement, values).fetchall()


def statement(text):
    return lambda path: sql(path, text)


def blob(table, column, edit, where="1"):
    def harm(path):
        for row, body in sql(path, f"SELECT rowid, {column} FROM {table} WHERE {where}"):
            text = edit(zlib.decompress(body).decode())
            update = f"UPDATE {table} SET {column} = ? WHERE rowid = ?"
            sql(path, update, zlib.compress(text.encode()), row)

    return harm


def latest(**fields):
    last = "id = (SELECT head FROM game)"
    return blob("journal", "body", lambda text: json.dumps(json.loads(text) | fields), last)


def state(path, value):
    return latest(changes=[[path.split(), value]])


def parts_in_a_ring(path):
    keys = [key for (key,) in sql(path, "SELECT key FROM part")]
    for key, following in zip(keys, keys[1:] + keys[:1], strict=True):
        body = parts.pack({"$": "part", "key": following})
        sql(path, "UPDATE part SET body = ? WHERE key = ?", body, key)


def endless_view(path):
    sql(path, "DROP TABLE game")
    count = "WITH RECURSIVE n(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n)"
    columns = "id, '' AS name, '' AS rules, 1 AS head, 1 AS step"
    sql(path, f"CREATE VIEW game AS {count} SELECT {columns} FROM n LIMIT 1")


EVENT = {"$": "engine.Event", "kind": "note", "text": ""}
HARMS = {
    "another record for the game": state("", EVENT),
    "a number for the game": state("", 7),
    "another record in a field": state("settings", EVENT),
    "another record for the world": state("battle world", EVENT),
    "a word for a number": state("battle world turn", "three"),
    "a point of one number": state("battle world units s-r1 at", [1]),
    "a word among the units": state("battle world units s-r1", "rifle"),
    "no battle and no war": state("battle", None),
    "a third side": state("settings side", 2),
    "an unknown level": state("settings level", "__setattr__"),
    "unknown dice": state("settings dice", "loaded"),
    "an unknown record": state("settings", {"$": "rules.cards.Joker"}),
    "an unknown field": state("settings", {"$": "solo.game.Settings", "luck": 1}),
    "a path to nowhere": state("battle luck", 1),
    "half a character": state("battle world units s-r1 name", "\ud800"),
    "an unknown unit type": state("battle world units s-r1 type", "dragon"),
    "a wrong value in the tables": blob(
        "part", "body", lambda text: text.replace('"units":{', '"units":7,"other":{')
    ),
    "words for events": latest(events=["Fire!"]),
    "another record for an answer": latest(answer=EVENT),
    "another record for reasons": latest(reasons=EVENT),
    "parts in a ring": parts_in_a_ring,
    "a part that is no record": blob("part", "body", lambda text: "[]"),
    "endless nesting": blob("part", "body", lambda text: "[" * 100_000),
    "answers in a ring": statement("UPDATE journal SET parent = id + 1 WHERE id = 2"),
    "a word in a column": statement("UPDATE journal SET turn = 'x'"),
    "a word for the step": statement("UPDATE game SET step = 'x'"),
    "a lost table": statement("DROP TABLE part"),
    "a view for a table": endless_view,
}


@pytest.mark.parametrize("harm", HARMS)
def test_an_altered_file_gets_one_plain_message_and_is_untouched(war, page, harm):
    HARMS[harm](war)
    saved, result, reply = war.read_bytes(), run("play", "war", typed="units\n"), page.get(WAR)
    assert (result.exit_code, reply.status_code) == (1, 400)
    assert result.stderr == reply.json()["refusal"] + "\n"
    assert "is damaged. 'solo restore'" in result.stderr
    assert war.read_bytes() == saved


def test_what_a_newer_solo_may_have_saved_is_named(war):
    state("settings level", "marshal")(war)
    assert "the level 'marshal', which this Solo does not know" in refusal("show", "war")


def test_a_fault_of_the_program_is_not_blamed_on_a_sound_file(war, monkeypatch):
    monkeypatch.setattr(reports, "situation", lambda session: {}["fault"])
    with pytest.raises(KeyError):
        run("show", "war", "--json")


def test_an_oversized_blob_is_refused_without_being_unpacked(war, monkeypatch):
    monkeypatch.setattr(parts, "MAX_BYTES", 500_000)
    blob("part", "body", lambda text: text + " " * 10_000_000)(war)
    tracemalloc.start()
    try:
        with pytest.raises(Refusal, match="is damaged"):
            Session.open(war)
        assert tracemalloc.get_traced_memory()[1] < 5_000_000
    finally:
        tracemalloc.stop()
    with pytest.raises(Refusal, match="too large to save"):
        parts.pack(" " * 500_000)


@pytest.mark.parametrize(
    "command", ["list games", "show war", "play war", "do war units", "replay war --battle 1"]
)
def test_escapes_in_a_save_never_reach_the_terminal(war, command, monkeypatch):
    # Click would strip some of them from output that is not a terminal's.
    monkeypatch.setattr("click.utils.should_strip_ansi", lambda *args: False)
    escapes = "<\x1b[2J\x1b]0;title\x07\x9b31m>"

    def spoil(text):
        return re.sub('"(name|text|label)":"', lambda key: key[0] + json.dumps(escapes)[1:-1], text)

    sql(war, "UPDATE game SET name = ?", escapes)
    for harm in (blob("journal", "snapshot", spoil, "id = 1"), blob("journal", "body", spoil)):
        harm(war)
    output = run(*command.split(), typed="units\nmove r9\n").output
    assert "\ufffd[2J" in output
    assert not {"\x1b", "\x07", "\x9b"} & set(output)


def test_escapes_in_a_refusal_never_reach_the_terminal():
    assert "\x1b" not in refusal("check", "\x1b]0;title\x07.toml")


def started_afresh(path):
    path.unlink()
    say(new_war("Mill"), "dice mine", "dice all")


def copied_over(path):
    other = Session.open(shutil.copy(path, path.with_name("other.solo")))
    sql(other.journal.path, "UPDATE game SET step = step - 2, head = head - 2")
    other.refresh()
    say(other, "dice program", "dice all")
    sql(other.journal.path, "UPDATE game SET step = ?", Session.open(path).step)
    shutil.copyfile(other.journal.path, path)


def restored(path):
    mine = path.read_bytes()
    copied_over(path)
    backups.make(path, "battle-1")
    path.write_bytes(mine)
    assert run("restore", "war").exit_code == 0


swaps = pytest.mark.parametrize("swap", [started_afresh, copied_over, restored])


@swaps
@pytest.mark.parametrize("sent", [["step"], ["step", "stamp"]])
def test_the_page_notices_another_game_at_the_same_step(war, page, swap, sent):
    shown = page.get(WAR).json()["state"]
    swap(war)
    saved = war.read_bytes()
    reply = page.post(f"{WAR}/answer", json={"text": "dice mine"} | {k: shown[k] for k in sent})
    now = reply.json()["state"]
    assert "moved on" in reply.json()["refusal"]
    assert (now["step"], war.read_bytes()) == (shown["step"], saved)
    assert page.get(WAR, params={"since": now["step"]}).status_code == 204
    reply = page.post(f"{WAR}/answer", json={"text": "dice mine"} | {k: now[k] for k in sent})
    assert reply.json()["state"]["dice"] == "mine"
    assert run("replay", "war", "--verify").exit_code == 0


def test_the_page_notices_another_game_though_the_server_was_restarted(war, page):
    earlier = TestClient(create_app(OpenGames()), base_url="http://127.0.0.1:8044")
    shown = earlier.get(WAR).json()["state"]
    poll = {"since": shown["step"], "stamp": shown["stamp"]}
    assert page.get(WAR, params=poll).status_code == 204
    started_afresh(war)
    assert page.get(WAR, params=poll).json()["state"]["name"] == "Mill"
    answer = {"text": "dice mine", "step": shown["step"], "stamp": shown["stamp"]}
    assert "moved on" in page.post(f"{WAR}/answer", json=answer).json()["refusal"]


@swaps
def test_an_open_session_writes_nothing_into_another_game(war, swap):
    session = Session.open(war)
    swap(war)
    saved = war.read_bytes()
    with pytest.raises(Stale):
        session.undo()
    with pytest.raises(Stale):
        session.answer("dice mine", session.step)
    assert (war.read_bytes(), session.game) == (saved, Session.open(war).game)


def test_an_open_session_keeps_refusing_a_damaged_replacement(war):
    session = Session.open(war)
    state("settings", EVENT)(war)
    for _ in range(2):
        with pytest.raises(Refusal, match="is damaged"):
            session.answer("dice mine")
    war.unlink()
    with pytest.raises(Refusal, match="There is no game"):
        session.answer("dice mine")


def kill_in_mid_answer(path):
    """Leaves both files as they are while SQLite has written only part of a transaction."""
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA cache_size = 1")
        db.execute("UPDATE journal SET body = zeroblob(50000), snapshot = NULL")
        left = {file: file.read_bytes() for file in (path, database.rollback_file(path))}
    for file, content in left.items():
        file.write_bytes(content)


def test_a_new_game_starts_clean_beside_the_leavings_of_a_killed_one(war):
    kill_in_mid_answer(war)
    war.unlink()
    new_war("Mill")
    assert Session.open(war).game.name == "Mill"
    assert run("replay", "war", "--verify").exit_code == 0


def test_restore_recovers_a_killed_game_before_it_keeps_it(war):
    backups.make(war, "battle-1")
    say(session := Session.open(war), "dice mine")
    kill_in_mid_answer(war)
    assert run("restore", "war").exit_code == 0
    kept = shutil.copy(backups.listed(war)[0], war.with_name("kept.solo"))
    assert Session.open(kept).game == session.game != Session.open(war).game


@pytest.mark.parametrize(
    "path, uri",
    [
        (PureWindowsPath(r"\\nas\games\war.solo"), "file:////nas/games/war.solo"),
        (PureWindowsPath(r"C:\My games\war.solo"), "file:///C:/My%20games/war.solo"),
        (PurePosixPath("/games/why?.solo"), "file:///games/why%3F.solo"),
    ],
)
def test_no_path_gives_sqlite_a_host(path, uri):
    assert database.uri(path) == f"{uri}?mode=rw"


def test_sqlite_opens_a_path_in_the_form_of_a_share(war):
    share = PureWindowsPath("/" + war.as_posix())
    with closing(sqlite3.connect(database.uri(share), uri=True)) as db:
        assert db.execute("SELECT name FROM game").fetchall() == [("Farm",)]


def test_sqlites_other_refusals_are_not_called_damage(war, monkeypatch):
    monkeypatch.setattr(database, "uri", lambda path: "file://nas/games/war.solo")
    message = refusal("show", "war")
    assert "invalid uri authority" in message and "damaged" not in message
