"""The photograph under the map: what is kept, what is refused, and where it lives."""

import shutil
import sqlite3
from base64 import b64encode
from io import BytesIO
from pathlib import Path

import pytest
from fastapi.testclient import TestClient
from PIL import Image

from campaigns.store import photographs
from solo import pictures, saves
from solo.game.branching import branch
from solo.game.session import Session
from solo.game.verify import verify
from solo.web.app import create_app
from solo.web.open_games import OpenGames
from tests.solo.game.disputed import duel
from tests.solo.web.tablet import new_game

GAME = "/api/games/game"


def picture(size=(40, 30), kind="JPEG", mode="RGB", **more):
    Image.new(mode, size).save(data := BytesIO(), kind, **more)
    return data.getvalue()


@pytest.fixture
def page():
    return TestClient(create_app(OpenGames()), base_url="http://127.0.0.1:8044")


def send(page, data):
    return page.post(f"{GAME}/photograph", json={"picture": data and b64encode(data).decode()})


def shown(page):
    key = page.get(GAME).json()["state"]["table"]["photograph"]
    return key and Image.open(BytesIO(page.get(f"/games/game/photographs/{key}").content))


def test_one_is_kept_upright_small_and_without_its_location_until_the_next(page, tmp_path):
    session, notes = new_game(duel()), Image.Exif()
    notes[0x0112], notes[0x8825] = 6, {1: "N"}
    send(page, picture())
    send(page, picture((3000, 300), exif=notes))
    assert shown(page).size == (200, 2000)
    assert not shown(page).getexif()
    assert len(photographs.listed(session.journal)) == 1
    what_if = branch(session, tmp_path / "what-if.solo", None, None, None).journal
    (copied,) = photographs.listed(what_if)
    assert Image.open(BytesIO(photographs.read(what_if, copied.key))).size == (200, 2000)
    send(page, None)
    assert shown(page) is None


@pytest.mark.parametrize(
    "make, words",
    [
        (lambda: b"<svg onload='alert(1)'/>", "not a whole picture"),
        (lambda: b"\0", "not a whole picture"),
        (lambda: picture((400, 300))[:-900], "not a whole picture"),
        (lambda: picture((9000, 8000), "PNG", "1"), "64 megapixels"),
        (lambda: picture() + bytes(pictures.LARGEST), "12 MB"),
        (lambda: bytes(pictures.LARGEST + 100_000), "12 MB"),
    ],
)
def test_what_is_no_picture_or_too_large_is_refused_and_the_old_one_stays(page, make, words):
    new_game(duel())
    send(page, picture())
    assert words in send(page, make()).json()["refusal"]
    assert shown(page).size == (40, 30)


def test_a_released_game_takes_a_photograph_and_a_list_to_put_back_and_stays_format_1(page):
    saves.home().mkdir(exist_ok=True)
    old = next(Path("tests/saves").rglob("metsasota*.solo"))
    path = shutil.copyfile(old, saves.path_of("game"))
    assert shown(page) is None
    assert path.read_bytes() == old.read_bytes()
    send(page, picture())
    session = Session.open(path)
    session.answer(f"place {session.game.view.friends[0].label} at 1,1")
    session.answer("undo")
    assert "put back" in [event.kind for event in Session.open(path).recent()]
    assert shown(page).size == (40, 30)
    assert verify(session.journal, [])
    assert sqlite3.connect(path).execute("PRAGMA user_version").fetchone() == (1,)
