"""One turn in WebKit and in Firefox. Only `make test-browsers` runs this file."""

import json
import math
import time

import pytest

from solo.web.open_games import OpenGames
from tests.solo.web.drivers import SILENCE, eventually, firefox, webkit
from tests.solo.web.tablet import new_game, serving
from tests.tabletop import piece, scenario, unit

_WATCH = """(() => {
    window.faults = [];
    addEventListener('error', (event) => faults.push(event.message));
    addEventListener('unhandledrejection', (event) => faults.push(String(event.reason)));
    addEventListener('click', () => (window.clicks = (window.clicks ?? 0) + 1), true);
})()"""
_CENTRE = """((selector, words) => {
    const found = [...document.querySelectorAll(selector)].filter((e) => e.checkVisibility()
        && (e.getAttribute('aria-label') ?? e.textContent).includes(words)).at(-1);
    if (!found || document.body.getAttribute('aria-busy') === 'true') return null;
    found.scrollIntoView({block: 'nearest'});
    const box = found.getBoundingClientRect();
    const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
    return found.contains(document.elementFromPoint(x, y)) ? [x, y] : null;
})"""
_ON_TABLE = """((selector, x, y) => {
    const matrix = document.querySelector('.canvas ' + selector).getScreenCTM();
    const point = new DOMPoint(x, y).matrixTransform(matrix);
    return [point.x, point.y];
})"""
_DOWN, _UP = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))


def _to(x, y):
    return {"type": "pointerMove", "x": round(x), "y": round(y)}


class Player:
    def __init__(self, browser):
        self.browser = browser

    def call(self, function, *arguments):
        return self.browser.evaluate(f"{function}(...{json.dumps(arguments)})")

    def sees(self, expression):
        return eventually(lambda: self.browser.evaluate(expression), expression)

    def still(self, function, *arguments):
        """A point on the screen, once it has stopped moving. The pause also ends a double tap."""

        def twice():
            before = self.call(function, *arguments)
            time.sleep(0.45)
            return before == self.call(function, *arguments) and before

        return eventually(twice, arguments)

    def press(self, selector, words=""):
        before = self.browser.evaluate("window.clicks ?? 0")
        self.browser.point([_to(*self.still(_CENTRE, selector, words)), _DOWN, _UP])
        self.sees(f"window.clicks > {before}")

    def drag(self, key, spot):
        x, y = self.still(_ON_TABLE, f'[data-unit="{key}"] .counter', 0, 0)
        end = self.call(_ON_TABLE, "#table", *spot)
        pause = {"type": "pause", "duration": 100}
        self.browser.point([_to(x, y), _DOWN, _to(x + 20, y + 20), pause, _to(*end), pause, _UP])


@pytest.mark.parametrize("engine", [webkit, firefox])
def test_one_turn_from_the_first_screen_to_the_replay(engine, tmp_path, monkeypatch):
    """A browser that falls silent is started once more. A failed check is never tried again."""
    for attempt in ("first", "second"):
        (folder := tmp_path / attempt).mkdir()
        monkeypatch.setenv("SOLO_HOME", str(folder / "games"))
        try:
            return one_turn(engine, folder)
        except SILENCE:
            if attempt == "second":
                raise
    return None


def one_turn(engine, folder):
    south = [unit("leader", 20, 10), unit("rifle", 50, 20), unit("rifle", 70, 20)]
    north = [unit("leader", 100, 75), unit("rifle", 110, 75)]
    wood = piece("wood", "Mill Wood", rect=[48, 34, 16, 14])
    session = new_game(scenario("metsasota", south, north, [wood]), level="rush")
    while not session.game.position.world.turn:
        session.answer("")

    def answered(act):
        """The game, once it has moved on and the page shows that."""
        act()
        eventually(session.refresh, "the game to move on")
        player.sees(f"document.querySelector('.game').dataset.step == {session.step}")
        return session.game

    with serving(OpenGames()) as address, engine(folder) as browser:
        player = Player(browser)
        browser.go(address)
        browser.evaluate(_WATCH)
        player.sees("document.querySelector('.lead img')?.naturalWidth > 0")
        assert browser.evaluate("document.documentElement.scrollWidth <= innerWidth")
        player.press(".tile.saved", "Turn 1 of")
        player.press("button", "Menu")
        player.press("dialog button", "Close")
        game = answered(lambda: player.drag("s-r1", (50, 30)))
        assert math.dist(game.view.units["s-r1"].at, (50, 30)) < 2
        game = answered(lambda: player.press('[data-say="done"]'))
        assert game.paused and "North" in browser.evaluate(
            "document.querySelector('.panel').innerText"
        )
        while game.paused:
            while player.call(_CENTRE, "[data-next]", ""):
                player.press("[data-next]")
            game = answered(lambda: player.press("[data-done]"))
        assert "Turn 2 of" in browser.evaluate("document.querySelector('.title').textContent")
        assert browser.evaluate("faults") == []

        browser.go(f"{address}/games/game/replay")
        player.sees("document.querySelectorAll('#stage [data-unit]').length >= 3")
