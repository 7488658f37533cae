"""The player's own notes and photographs: where they appear, and what they outlast."""

import json
import shutil
from base64 import b64encode
from io import BytesIO
from pathlib import Path

import pytest
from fastapi.testclient import TestClient
from PIL import Image

from campaigns.errors import Refusal
from campaigns.store import backups, photographs
from solo import pictures, saves
from solo.game import notes
from solo.game.branching import branch
from solo.game.session import Session
from solo.game.verify import verify
from solo.history.blocks import Aside
from solo.history.chronicle import Chronicle
from solo.history.diary import diary
from solo.web.app import create_app
from solo.web.open_games import OpenGames
from tests.evening import refusal, run, say, start
from tests.solo.history.annals import (
    NASTY,
    ambush,
    markdown,
    short_war,
    snapshot,
    under_way,
    unpacked,
    written,
)
from tests.tabletop import scenario, unit


def kept(session):
    """Each note's moment, its text, and the size of its photograph."""
    session = Session.open(session.journal.path)
    return [
        (str(when), note.text, size(photographs.read(session.journal, note.photograph)))
        for note, when in notes.placed(session.game, session.journal)
    ]


def size(jpeg):
    return jpeg and Image.open(BytesIO(jpeg)).size


def in_order(text, *parts):
    places = [text.index(part) for part in parts]
    return places == sorted(places)


def test_a_note_is_kept_as_typed_and_is_no_answer(tmp_path):
    session = ambush(tmp_path)
    step = session.step
    say(session, "Note Tea; then Möhkö \x1b[31m\ue000burned", "note: two", "note three")
    say(session, "notes edit 2 Two, at LAST", "notes delete 3")
    assert [text for _, text, _ in kept(session)] == ["Tea; then Möhkö [31mburned", "Two, at LAST"]
    assert "2. Battle 1, at the start: Two, at LAST" in say(session, "notes")
    for line in ("note", "notes delete 3", "notes edit 1", "notes burn", "note " + "x" * 10_001):
        with pytest.raises(Refusal, match="note"):
            session.answer(line)
    assert session.step == step and len(kept(session)) == 2


def test_a_note_stands_at_its_moment_in_every_form_and_stays_text(tmp_path):
    south = [unit("rifle", x, 20, name=f"S{x}") for x in (10, 30, 50, 70, 90)]
    session = start(tmp_path, scenario("metsasota", south, [unit("leader", 60, 85)]), level="hold")
    say(under_way(session), "remove r1", f"note {NASTY}", "remove r2")
    notes.write(session.journal, "One\n# Two\n\n- Three", snapshot())
    say(session, "concede", "note All over")
    page, data = unpacked(session)
    files = written(session)
    assert in_order(files["diary.md"], "S10", "> **Turn 1.** &lt;img", "S30", "photograph-1.jpg")
    assert "One  \n> \\# Two\n>\n> \\- Three" in files["diary.md"]
    assert in_order(files["diary.md"], "conceded", "> All over")
    assert size(files["photograph-1.jpg"]) == (30, 40)
    assert in_order(page, "S10", "&lt;img src=x", "S30", "data:image/jpeg", "One<br># Two")
    assert "<img src=x" not in page
    for reel in data["chapters"][0]["reels"].values():
        told = json.dumps([data["pool"][line] for frame in reel["frames"] for line in frame[2]])
        assert in_order(told, "S10", "onerror", "S30", "# Two", "concedes", "All over")
    for flags in ([], ["--battle", 1], ["--step"]):
        told = run("replay", session.journal.path, *flags, typed="\n" * 20).stdout
        assert in_order(told, "Note: <img", "Three [photograph]", "Note: All over")


def test_notes_tell_a_battle_on_the_form_and_outlast_undo_a_restore_and_a_branch(tmp_path):
    session = short_war(tmp_path)
    say(session, "note The eve", "result", "winner me", "done")
    notes.write(session.journal, "They broke at dusk", snapshot())
    story = [("Battle 1, at the start", "The eve", None)]
    story += [("After battle 1", "They broke at dusk", (30, 40))]
    assert kept(session) == story
    alone = markdown(session, 1)["diary.md"]
    assert in_order(alone, "> The eve", "> They broke at dusk", "had no losses")
    assert "away from the program" not in alone

    assert kept(branch(session, tmp_path / "all.solo", None, None, None)) == story
    eve = branch(session, tmp_path / "eve.solo", 1, None, None)
    assert [text for _, text, _ in kept(eve)] == ["The eve"]
    assert photographs.listed(eve.journal) == []

    say(session, "notes edit 1 A wet eve")
    story[0] = (story[0][0], "A wet eve", None)
    run("restore", session.journal.path)
    assert kept(session) == story

    session = Session.open(session.journal.path)
    session.undo()
    assert kept(session)[1] == ("Battle 1, at the start", "They broke at dusk", (30, 40))
    assert "They broke at dusk" in written(session)["diary.md"]
    assert verify(session.journal)


def test_taking_back_a_restore_returns_each_note_to_its_moment(tmp_path):
    session = ambush(tmp_path)
    game = session.journal.path
    backups.make(game, "early")
    (early,) = (copy for copy in backups.listed(game) if "early" in copy.stem)
    say(under_way(session), "done", "concede")
    notes.write(session.journal, "Smoke", snapshot())
    story, pictured = kept(session), photographs.listed(session.journal)
    replaced = backups.restore(game, early)
    assert kept(Session.open(game))[0][0] != story[0][0]
    backups.restore(game, replaced)
    session = Session.open(game)
    assert (kept(session), photographs.listed(session.journal)) == (story, pictured)


def test_the_command_adds_a_photograph_to_an_earlier_turn_upright_small_and_bare(tmp_path):
    session, file = ambush(tmp_path), tmp_path / "table.jpg"
    game = session.journal.path
    say(under_way(session), "done", "concede")
    file.write_bytes(snapshot((4000, 400)))
    run("note", game, "Smoke", "--photo", file, "--turn", 1)
    assert kept(session) == [("Battle 1, turn 1", "Smoke", (160, 1600))]
    (one,) = photographs.listed(session.journal)
    assert not Image.open(BytesIO(photographs.read(session.journal, one.key))).getexif()
    run("note", game, "--edit", 1, "--battle", 1)
    assert kept(session) == [("After battle 1", "Smoke", (160, 1600))]
    assert "not a whole picture" in refusal("note", game, "--edit", 1, "x", "--photo", game)
    assert "no file" in refusal("note", game, "--photo", tmp_path)
    assert "no such moment" in refusal("note", game, "x", "--battle", 2)
    file.write_bytes(snapshot() + bytes(pictures.LARGEST))
    assert "12 MB" in refusal("note", game, "--photo", file)
    assert "Smoke" in run("note", game, "--delete", 1).stdout
    assert kept(session) == photographs.listed(session.journal) == []


@pytest.mark.parametrize("old", sorted(Path("tests/saves/format-1").glob("*.solo")), ids=str)
def test_each_released_game_takes_a_note_into_its_diary(old, tmp_path):
    session = Session.open(shutil.copyfile(old, tmp_path / "old.solo"))
    say(session, "note Taken up again")
    blocks = diary(Chronicle(session))
    assert [block.text for block in blocks if isinstance(block, Aside)] == ["Taken up again"]


def test_deep_grey_keeps_its_tone_and_garbled_camera_notes_do_no_harm():
    Image.new("I;16", (8, 8), 100 * 257).save(png := BytesIO(), "PNG", exif=b"garbled!")
    assert Image.open(BytesIO(pictures.as_jpeg(png.getvalue()))).getpixel((0, 0)) == (100,) * 3


def test_a_released_game_is_untouched_until_it_takes_a_note_from_the_page():
    page = TestClient(create_app(OpenGames()), base_url="http://127.0.0.1:8044")
    old, route = Path("tests/saves/format-1/result-form.solo"), "/api/games/game/notes"
    saves.home().mkdir()
    path = shutil.copyfile(old, saves.path_of("game"))
    assert page.get(route).json()["notes"] == []
    assert "Mud" not in page.get("/games/game/replay").text
    assert path.read_bytes() == old.read_bytes()
    picture = b64encode(snapshot()).decode()
    (note,) = page.post(route, json={"text": "Mud", "picture": picture}).json()["notes"]
    replay = page.get("/games/game/replay").text
    assert "Mud" in replay and f'src="/games/game/photographs/{note["photograph"]}"' in replay
    (copy := path.with_name("downloaded.solo")).write_bytes(page.get("/games/game/file").content)
    assert [one[1:] for one in kept(Session.open(copy))] == [("Mud", (30, 40))]
    for bad in ({}, {"text": "x", "entry": 10**30}, {"text": "x", "key": "gone"}):
        assert page.post(route, json=bad).status_code == 400
    page.post(route, json={"key": note["key"], "text": "Dust", "bare": True})
    session = Session.open(path)
    assert [one[1:] for one in kept(session)] == [("Dust", None)]
    assert photographs.listed(session.journal) == []
    assert verify(session.journal, [])
