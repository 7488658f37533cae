"""Names, folders and streams that cannot be used get one plain message."""

import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from solo import saves
from solo.web.app import create_app
from solo.web.open_games import OpenGames
from tests.evening import refusal, run

NEW = ("--scenario", "utrio", "--level", "hold")


@pytest.mark.parametrize(
    "name",
    ["con", "PRN", "aux.1944", "nul ", "Com1", "lpt9", "com²", "conout$", "games/con.solo"],
)
def test_a_name_that_windows_keeps_is_refused(name, home):
    assert "Windows keeps it" in refusal("new", name, *NEW)
    assert "Windows keeps it" in refusal("branch", "war", name)
    assert not home.exists()


def test_such_a_name_still_opens_and_is_never_chosen(home):
    assert run("new", "convoy", *NEW).exit_code == 0
    (home / "convoy.solo").rename(home / "con.solo")
    assert run("show", "con", "--json").exit_code == 0
    assert saves.unused("aux.1944").name == "game-aux.1944.solo"


@pytest.mark.skipif(os.name == "nt", reason="Windows guesses a home for any name")
def test_the_home_of_nobody_is_refused(monkeypatch):
    assert "nobody's home folder" in refusal("new", "~no-such-user/a.solo", *NEW)
    assert "nobody's home folder" in refusal("show", "~no-such-user/a.solo")
    monkeypatch.setenv("SOLO_HOME", "~no-such-user/games")
    assert "nobody's home folder" in refusal("list", "games")


@pytest.fixture
def unreadable_home(home, monkeypatch):
    """Simulated, since no mode keeps out an administrator."""
    home.mkdir()

    def denying(method, is_inside):
        def denied(path, **options):
            if is_inside(path):
                raise PermissionError(errno.EACCES, "Permission denied", str(path))
            return method(path, **options)

        return denied

    monkeypatch.setattr(Path, "stat", denying(Path.stat, lambda path: home in path.parents))
    monkeypatch.setattr(Path, "iterdir", denying(Path.iterdir, lambda path: path == home))


@pytest.mark.parametrize("command", ["list games", "show", "show war", "my-table", ""])
def test_an_unreadable_folder_is_named(unreadable_home, home, command):
    message = refusal(*command.split())
    assert str(home) in message and "Permission denied" in message


def test_the_page_is_told_of_an_unreadable_folder(unreadable_home):
    page = TestClient(create_app(OpenGames()), base_url="http://127.0.0.1:8044")
    assert "Permission denied" in page.get("/api/start").json()["refusal"]


def shell(command):
    line = ["sh", "-c", f'"$0" -m solo {command}', sys.executable]
    return subprocess.run(line, capture_output=True, text=True)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
@pytest.mark.parametrize("command", ["--help", "show war"])
def test_a_full_standard_output_is_reported_once(command):
    run("new", "war", *NEW)
    done = shell(f"{command} >/dev/full")
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1)
    assert "No space left" in done.stderr


@pytest.mark.skipif(os.name == "nt", reason="needs a POSIX shell")
def test_a_closed_standard_input_is_the_end_of_input():
    run("new", "war", *NEW)
    done = shell("play war <&-")
    assert (done.returncode, done.stderr) == (0, "")
    assert "Saved in" in done.stdout
