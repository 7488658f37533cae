"""`solo serve`, and when a bare `solo` opens the page."""

import re
import signal
import subprocess
import sys
from contextlib import contextmanager

import httpx
import pytest
from click.testing import CliRunner

from solo.cli import solo, welcome
from solo.cli.serve import has_desktop
from solo.web import server
from tests.solo.web.tablet import new_game, skirmish


@contextmanager
def running(*flags):
    command = [sys.executable, "-m", "solo", "serve", "--no-browser", "--port", "0", *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        try:
            yield re.search(r"http\S+", process.stdout.readline().decode())[0]
        finally:
            process.send_signal(signal.SIGINT)
        assert b"Traceback" not in process.stdout.read()
    assert process.returncode == 0


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent to one process")
def test_the_command_serves_the_last_game_until_interrupted():
    new_game(skirmish("metsasota"))
    with running() as address, httpx.Client(trust_env=False, timeout=60) as page:
        root, screen = address.split("#")
        assert screen == "/game/game"
        assert page.get(f"{root}api/games/game").json()["state"]["prompt"]


def test_lan_prints_a_code_whose_token_outlives_a_restart(monkeypatch):
    codes, guards, make = [], [], server.segno.make_qr
    monkeypatch.setattr(server.segno, "make_qr", lambda text: codes.append(text) or make(text))
    monkeypatch.setattr(server, "lan_addresses", lambda: ["192.0.2.7"])
    monkeypatch.setattr(server.uvicorn.Server, "run", lambda s, _: guards.append(s.config.app))
    for _ in range(2):
        printed = CliRunner().invoke(solo, ["serve", "--lan", "--no-browser", "--port", "0"]).output
    assert "█" in printed and len(guards[0].token) >= 20 and "192.0.2.7" in guards[0].hosts
    for code in codes:
        assert re.fullmatch(rf"http://192\.0\.2\.7:\d+/\?token={guards[0].token}", code)


def test_it_listens_on_loopback_and_says_when_its_port_is_taken():
    with server.listen(0, lan=False) as taken:
        host, port = taken.getsockname()
        refused = CliRunner().invoke(solo, ["serve", "--no-browser", "--port", str(port)])
    assert host == "127.0.0.1"
    assert refused.exit_code == 1 and "in use" in refused.output and "--port" in refused.output


@pytest.mark.parametrize(
    ("terminal", "desktop", "opens"),
    [(True, True, "page"), (True, False, "terminal"), (False, True, "terminal")],
)
def test_a_bare_solo_opens_the_page_only_at_a_desktop(monkeypatch, terminal, desktop, opens):
    path, opened = new_game(skirmish("metsasota")).journal.path, []
    monkeypatch.setattr(sys.stdin, "isatty", lambda: terminal)
    monkeypatch.setattr(welcome, "has_desktop", lambda: desktop)
    monkeypatch.setattr(welcome, "play", lambda s, **_: opened.append(("terminal", s.journal.path)))
    monkeypatch.setattr(server, "serve", lambda game, **_: opened.append(("page", game)))
    welcome.welcome()
    assert opened == [(opens, path)]


def test_a_remote_shell_is_no_desktop(monkeypatch):
    monkeypatch.setenv("DISPLAY", ":0")
    monkeypatch.setenv("SSH_CONNECTION", "remote")
    assert not has_desktop()
