"""A campaign through the game loop: the three ways to fight, and what the file then holds."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from campaigns import theatre
from campaigns.errors import Refusal
from solo.game.reports import history
from solo.game.session import Session
from tests.evening import ask, refusal, run, say, start, to_battle


@pytest.fixture(scope="module")
def eve_of_battle(tmp_path_factory):
    return to_battle(start(tmp_path_factory.mktemp("war"), theatre.load_campaign("ilomantsi")))


@pytest.fixture
def session(eve_of_battle, tmp_path):
    return Session.open(shutil.copy(eve_of_battle.journal.path, tmp_path / "war.solo"))


def table(session, name):
    with closing(sqlite3.connect(session.journal.path)) as db:
        db.row_factory = sqlite3.Row
        return [dict(row) for row in db.execute(f"SELECT * FROM {name}")]


def test_the_form_starts_from_nothing_changed(session):
    say(session, "result")
    assert "a draw; nothing changed" in session.prompt().text
    say(session, "done")
    battle = history(session.game)["battles"][0]
    assert battle["winner"] is None
    assert all(unit["before"] == unit["after"] for unit in battle["units"])


def test_casualties_on_the_form_are_settled_with_real_dice_and_reach_the_plain_tables(session):
    say(session, "dice all", "result")
    mine = [u for u in session.game.view.army(0, "waiting") if u.type != "leader"][:2]
    say(session, f"set {mine[0].label} {mine[1].label} lost; winner me", "done", "1 6")
    assert history(session.game)["battles"][0]["winner"] == "finnish"
    assert [row["winner"] for row in table(session, "battle")] == ["finnish"]
    after = {row["unit"]: row["after"] for row in table(session, "loss")}
    assert [after[unit.id] for unit in mine] == [0, 1]
    assert [row["id"] for row in table(session, "roster") if "lost" in row["state"]] == [mine[0].id]


@pytest.mark.parametrize(
    "line", ["lost zz9", "winner nobody", "set r1 hits 99", "set r1 pinned", ""]
)
def test_a_bad_entry_on_the_form_is_refused(session, line):
    say(session, "result")
    with pytest.raises(Refusal):
        session.answer(line)
    assert "nothing changed" in session.prompt().text


@pytest.mark.parametrize("lines", [["auto"], ["fight", "done", "finish"], ["fight", "concede"]])
def test_undo_crosses_a_battle_and_brings_the_plain_tables_back(session, lines):
    say(session, *lines[:-1])
    before, roster = session.game, table(session, "roster")
    say(session, lines[-1])
    assert len(table(session, "battle")) == len(session.game.battles) == 1
    rows = len(table(session, "journal"))
    say(session, "undo")
    assert session.game == before == Session.open(session.journal.path).game
    assert (table(session, "battle"), table(session, "loss")) == ([], [])
    assert table(session, "roster") == roster
    assert len(table(session, "journal")) == rows


def test_a_branch_starts_from_an_earlier_point_and_leaves_the_original_untouched(session, tmp_path):
    eve, path = session.game, session.journal.path
    say(session, "auto")
    saved = path.read_bytes()
    assert run("branch", path, tmp_path / "if.solo", "--battle", 1).exit_code == 0
    assert Session.open(tmp_path / "if.solo").game == eve
    assert run("branch", path, tmp_path / "later.solo", "--battle", 1, "--turn", 2).exit_code == 0
    assert Session.open(tmp_path / "later.solo").game.battle.world.turn >= 2
    assert ask("do", tmp_path / "later.solo", "undo")["prompt"]["kind"] == "fight"
    assert "not got that far" in refusal("branch", path, tmp_path / "no.solo", "--battle", 9)
    assert path.read_bytes() == saved


def test_a_backup_is_made_after_each_battle_and_restores_a_ruined_file(session):
    path = session.journal.path
    say(session, "result", "done")
    path.write_bytes(b"ruined" * 100)
    assert "solo restore" in refusal("show", path)
    assert "battle-1" in run("restore", path, "--list").stdout
    assert run("restore", path).exit_code == 0
    assert Session.open(path).game == session.game
    assert next(path.with_suffix(".backups").glob("*replaced*")).read_bytes() == b"ruined" * 100


def test_resuming_says_where_things_stand_and_what_to_put_on_the_table(session):
    say(session, "fight", "", "")
    shown = run("play", session.journal.path, typed="").stdout
    assert "Previously, in Ilomantsi" in shown
    assert "Lay the table" in shown
    assert shown.index("Place") < shown.index("Where you left off")
