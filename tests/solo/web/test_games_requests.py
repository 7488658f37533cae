"""Renaming, deleting, restoring, downloading, uploading and branching lose no game."""

import sqlite3
from contextlib import closing

import pytest

from campaigns.store import backups
from solo import game_files, saves
from solo.game.session import Session
from solo.web.open_games import OpenGames
from tests.solo.web.test_page_requests import GAME, client, say
from tests.solo.web.wars import by_form, duel, to_eve, to_turn, war


def files(home):
    return {path.relative_to(home): path.read_bytes() for path in home.rglob("*") if path.is_file()}


def games(page):
    return {game["key"]: game for game in page.get("/api/games").json()["games"]}


def upload(page, content, name="game.solo"):
    return page.put("/api/upload", params={"name": name}, content=content).json()


def test_the_list_says_how_each_game_stands_and_follows_it():
    session, page = duel(turns=2, side=1), client()
    assert [games(page)["game"][key] for key in ("side", "standing", "over")] == [
        "North",
        "Turn 1 of 2",
        False,
    ]
    session.answer("concede")
    assert [games(page)["game"][key] for key in ("standing", "over")] == ["Over: you lost", True]


def test_a_renamed_game_keeps_its_backups_and_an_open_page_plays_on(home):
    session, page = duel(), client()
    backups.make(session.journal.path, "battle-1")
    (home / "Club night.backups").mkdir()
    (home / "Club night.backups" / "0009-battle-9.solo").write_text("of a game long gone")
    say(page, "done")
    for name in ("interim", " Club night.solo "):
        reply = page.post(f"{GAME}/rename", json={"name": name}).json()
    assert reply == {"key": "Club night"} and list(games(page)) == ["Club night"]
    assert saves.last_played() == (path := saves.path_of("Club night"))
    assert [copy.name for copy in backups.listed(path)] == ["0001-battle-1.solo"]
    assert (home / "Club night.old-backups-1" / "0009-battle-9.solo").exists()
    assert say(page, "done")["state"]["step"] == Session.open(path).step


@pytest.mark.parametrize("name", ["other", "", " . ", "../away.solo", "a/b", "con", "x" * 81, "\0"])
def test_a_name_that_is_taken_or_unusable_changes_nothing(home, name):
    duel()
    (home / "other.solo").write_text("someone's game")
    before = files(home.parent)
    for route in ("rename", "what-if") if name else ("rename",):
        assert "refusal" in client().post(f"{GAME}/{route}", json={"name": name}).json()
    assert files(home.parent) == before


def test_a_move_that_fails_half_way_is_taken_back(home, monkeypatch):
    backups.make(duel().journal.path, "battle-1")
    before = files(home)

    def fail(*paths):
        raise PermissionError(13, "In use")

    monkeypatch.setattr(backups.os, "replace", fail)
    for route in ("rename", "delete"):
        assert "In use" in client().post(f"{GAME}/{route}", json={"name": "new"}).json()["refusal"]
    assert files(home) == before


def test_deleted_games_of_one_name_all_come_back_whole(home):
    page, kept = client(), []
    for turn in (1, 2):
        backups.make(path := to_turn(duel(), turn).journal.path, f"battle-{turn}")
        step = page.get(GAME).json()["state"]["step"]
        kept.append(path.read_bytes())
        page.post(f"{GAME}/delete", json={})
        assert page.post(f"{GAME}/answer", json={"text": "done", "step": step}).status_code == 404
        assert not saves.games()
    deleted = page.get("/api/games").json()["deleted"]
    assert [game["standing"] for game in deleted] == ["Turn 2 of 4", "Turn 1 of 4"]
    for game in deleted:
        page.post(f"/api/deleted/{game['id']}/bring-back", json={})
    assert [saves.path_of(name).read_bytes() for name in ("game-2", "game")] == kept
    assert backups.listed(home / "game-2.solo")[0].name == "0001-battle-1.solo"
    assert page.post("/api/deleted/1/bring-back", json={}).status_code == 404


def test_a_game_outside_the_games_folder_is_left_where_it_is(tmp_path):
    path = duel(str(tmp_path / "away.solo")).journal.path
    page = client(OpenGames(path))
    ((key, game),) = games(page).items()
    refusal = page.post(f"/api/games/{key}/delete", json={}).json()["refusal"]
    assert game["elsewhere"] and "outside the games folder" in refusal and path.exists()


def test_what_a_restore_replaces_outlasts_later_backups_and_comes_back():
    session, page = duel(), client()
    backups.make(path := session.journal.path, "battle-1")
    to_turn(session, 3)
    stale = page.get(GAME).json()["state"]["step"]
    page.post(f"{GAME}/restore", json={"backup": "0001-battle-1"})
    refused = page.post(f"{GAME}/answer", json={"text": "done", "step": stale}).json()
    assert "moved on" in refused["refusal"] and refused["state"]["table"]["turn"] == 1
    for number in range(backups.KEPT + 1):
        backups.make(path, f"battle-{number}")
    assert len(backups.listed(path)) == backups.KEPT + 1
    page.post(f"{GAME}/restore", json={"backup": "0002-replaced"})
    assert page.get(GAME).json()["state"]["table"]["turn"] == 3
    backups.listed(path)[0].write_text("ruined")
    for backup in (backups.listed(path)[0].stem, "../game"):
        assert "refusal" in page.post(f"{GAME}/restore", json={"backup": backup}).json()
    assert games(page)["game"]["standing"] == "Turn 3 of 4"


def test_an_upload_never_replaces_a_game(home):
    session, page = duel(), client()
    first = page.get("/games/game/file").content
    to_turn(session, 2)
    assert upload(page, first) == {"key": "game-2"}
    assert upload(page, first, "../../Sotä: 1?.SOLO") == {"key": "-..-Sotä- 1-"}
    standings = [games(page)[key]["standing"] for key in ("game", "game-2")]
    assert standings == ["Turn 2 of 4", "Turn 1 of 4"] and len(list(home.iterdir())) == 3


def test_a_bad_upload_gets_one_message_and_changes_nothing(home, tmp_path, monkeypatch):
    whole, page = to_turn(duel(), 2).journal.path.read_bytes(), client()

    def altered(statement):
        (copy := tmp_path / "copy").write_bytes(whole)
        with closing(sqlite3.connect(copy)) as connection, connection:
            connection.execute(statement)
        return copy.read_bytes()

    before = files(home)
    for content in (
        b"",
        b"\x89PNG" * 500,
        whole[: len(whole) // 2],
        altered("PRAGMA application_id = 7"),
        altered("UPDATE journal SET body = x'00' WHERE id = 1"),
        altered("DELETE FROM part"),
    ):
        assert upload(page, content, "war.solo")["refusal"] == (
            "war.solo is not a Solo game, or is damaged. Choose a .solo file that Solo saved. "
            "Nothing was changed."
        )
    assert "newer Solo" in upload(page, altered("PRAGMA user_version = 99"))["refusal"]
    monkeypatch.setattr(game_files, "LARGEST", len(whole) - 1)
    assert upload(page, whole)["refusal"] == game_files.TOO_LARGE
    assert files(home) == before and len(list(home.iterdir())) == 1


def test_what_if_starts_from_any_turn_or_battle_of_a_war():
    session, page = to_eve(by_form(war())), client()
    before = session.journal.path.read_bytes()

    def what_if(**point):
        key = page.post(f"{GAME}/what-if", json=point).json()["key"]
        return Session.open(saves.path_of(key)).game

    assert (start := what_if(turn=0)).war.world.turn == 1 and not start.number
    assert (eve := what_if(battle=2)).number == 2 and len(eve.battles) == 1
    assert "not got that far" in page.post(f"{GAME}/what-if", json={"battle": 3}).json()["refusal"]
    assert set(games(page)) == {"game", "game-what-if", "game-what-if-2"}
    assert session.journal.path.read_bytes() == before
