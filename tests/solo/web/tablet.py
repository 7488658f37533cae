"""A player with a browser: real touches and clicks on the real page, and games to play there."""

import os
import shutil
import threading
from collections import Counter
from contextlib import contextmanager

from campaigns import rules
from campaigns.files.scenarios import random_scenario
from solo import saves
from solo.game.session import Session
from solo.game.state import Settings
from solo.web.app import create_app
from solo.web.open_games import OpenGames
from solo.web.server import listen, server_for

SIZES = {
    "phone": {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True},
    "desktop": {"viewport": {"width": 1280, "height": 800}},
}
_QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"]
_COUNT = "window.gestures = 0; addEventListener('pointerdown', () => window.gestures++, true)"
_SMALL = """() => [...document.querySelectorAll('button, a, input, summary')]
    .map((e) => [e.getAttribute('aria-label') || e.textContent, e.getBoundingClientRect()])
    .filter(([, box]) => box.width && Math.min(box.width, box.height) < 43.99)
    .map(([name]) => name)
    .concat(document.documentElement.scrollWidth > innerWidth ? ['the page is too wide'] : [])"""
_AT = """([selector, x, y]) => {
    const matrix = document.querySelector('.canvas ' + selector).getScreenCTM();
    const point = new DOMPoint(x, y).matrixTransform(matrix);
    return [point.x, point.y];
}"""
_LISTEN = """() => {
    const once = {capture: true, once: true};
    window.clicked = new Promise((done) => addEventListener('click', done, once));
}"""
# A click that loads another page takes the promise with it.
_CLICKED = """() => !window.clicked || Promise.race([
    window.clicked.then(() => true),
    new Promise((done) => setTimeout(done, 4000, false)),
])"""
# Polled by the browser itself, which is several times quicker than asking it over and over.
_SETTLED = """(old) => new Promise((done, fail) => {
    const deadline = performance.now() + 30000;
    (function look() {
        const step = document.querySelector('.game')?.dataset.step;
        const busy = document.body.getAttribute('aria-busy') === 'true';
        const refusal = document.querySelector('.notice.refusal')?.textContent;
        if (!busy && step && (step !== old || refusal)) done([step, refusal]);
        else if (performance.now() > deadline) fail(new Error('The game did not move on'));
        else setTimeout(look, 5);
    })();
})"""
_SHORT_SCREENS = ((390, 664), (844, 390))
_RESIZED = """async (width) => {
    while (innerWidth !== width) await new Promise(requestAnimationFrame);
    await new Promise(requestAnimationFrame);
    await new Promise(requestAnimationFrame);
}"""
# Whether a finger on the top, the middle and the bottom of an element would meet it.
_IN_REACH = """(element, scrolling) => {
    if (scrolling) element.scrollIntoView({block: 'nearest'});
    const {x, y, width, height} = element.getBoundingClientRect();
    const under = (down) => document.elementFromPoint(x + width / 2, y + down);
    return [3, height / 2, height - 3].every((down) => element.contains(under(down)));
}"""


def chromium_path():
    """The headless shell if there is one: a whole browser takes far longer to open each page."""
    whole = ("chromium", "chromium-browser", "google-chrome")
    names = (os.environ.get("SOLO_CHROMIUM"), "chromium-headless-shell", *whole)
    return next(filter(None, (shutil.which(name) for name in names if name)), None)


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path(), args=_QUIET)
        yield browser
        browser.close()


@contextmanager
def serving(shelf, port=0):
    with listen(port, lan=False) as listener:
        server = server_for(create_app(shelf))
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()


def skirmish(name, seed=1):
    """A few units a side on a bare table, deploying in range of each other."""
    book = rules.get(name)
    whole, table = random_scenario(book, seed), book.table(None)
    units = []
    for side in (0, 1):
        army = [unit for unit in whole.units if (unit.side, unit.status) == (side, "waiting")]
        ((common, _),) = Counter(unit.type for unit in army).most_common(1)
        few = [army[0], *[unit for unit in army if unit.type == common][:3]]
        # The rest never arrive, but they keep a side from breaking at its first losses.
        units += [u if u in few else u.but(status="reserve", arrives=99) for u in army]
    zone = (2.0, 3.0) if table.hexes else (table.depth * 0.36, table.depth * 0.43)
    middle = table.nearest_spot((table.width / 2, table.depth / 2))
    return whole.but(
        table=table,
        units=tuple(units),
        sides=tuple(army.but(zone=zone) for army in whole.sides),
        objectives=(book.objective(table, "Crossroads", middle, None),),
        first=0,
    )


def new_game(what, name="game", **settings):
    return Session.create(saves.path_of(name), what, Settings(**({"seed": 1} | settings)))


class Tablet:
    def __init__(self, context, address, shelf: OpenGames, touch):
        self.page, self.address, self.shelf, self.touch = context.new_page(), address, shelf, touch
        self.errors, self.step, self.key, self.now = [], None, "game", 0
        self.page.on("console", lambda m: m.type == "error" and self.errors.append(m.text))
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.add_init_script(_COUNT)
        # A person takes a while between taps. This lets a test say so without waiting.
        self.page.add_init_script("window.later = 0; Date.now = () => window.later")
        self.fingers = context.new_cdp_session(self.page)

    def open(self, key="game"):
        self.key, self.step = key, None
        self.page.goto(f"{self.address}/#/game/{key}")
        self.settle()

    def settle(self):
        """Wait for the game to move on, or to refuse. Returns the refusal."""
        self.step, refusal = self.page.evaluate(_SETTLED, self.step)
        self.page.evaluate("window.later += 1000")
        return refusal

    @property
    def opened(self):
        with self.shelf.opened(self.key) as game:
            return game

    @property
    def game(self):
        return self.opened.session.game

    @property
    def prompt(self):
        return self.opened.prompt

    @property
    def gestures(self):
        return self.page.evaluate("window.gestures")

    def too_small(self):
        return self.page.evaluate(_SMALL)

    def out_of_reach(self, *things, scrolling=False):
        """Those buttons (by name) and elements (by selector) that a short phone screen cuts off."""
        size, missed = self.page.viewport_size, []
        for width, height in _SHORT_SCREENS:
            self.page.set_viewport_size({"width": width, "height": height})
            self.page.evaluate(_RESIZED, width)
            for thing in things:
                found = self.page.locator(thing).first if thing[0] in ".[" else self.button(thing)
                if not found.evaluate(_IN_REACH, scrolling):
                    missed.append((thing, width, height))
        self.page.set_viewport_size(size)
        self.page.evaluate(_RESIZED, size["width"])
        return missed

    def at(self, selector, point=(0, 0)):
        return self.page.evaluate(_AT, [selector, *point])

    def unit(self, key):
        return self.at(f'[data-unit="{key}"] .counter')

    def spot(self, point):
        return self.at("#table", point)

    def tap(self, point):
        (self.page.touchscreen.tap if self.touch else self.page.mouse.click)(*point)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True).last

    def centre(self, locator):
        return locator.evaluate(
            """(e) => {
                e.scrollIntoView({block: 'nearest'});
                const box = e.getBoundingClientRect();
                return [box.x + box.width / 2, box.y + box.height / 2];
            }"""
        )

    def press(self, name):
        """On a busy machine a touch may become a click late, or never. Each try is a gesture."""
        button = self.button(name) if isinstance(name, str) else name
        for _ in range(3):
            self.page.evaluate(_LISTEN)
            self.tap(self.centre(button))
            if self.page.evaluate(_CLICKED):
                return
        raise AssertionError(f"Three taps on {name} made no click")

    def answer(self, name):
        self.press(name)
        assert not self.settle()

    def read_on(self, name="Next"):
        """News that fills the panel comes on a page of its own, before the prompt."""
        while self.button(name).count():
            self.press(name)
            self.page.evaluate("window.later += 1000")

    def choose(self, say):
        self.answer(self.page.locator(f'[data-say="{say}"]').last)

    def touches(self, kind, *points):
        touching = [{"x": x, "y": y, "id": i} for i, (x, y) in enumerate(points)]
        self.fingers.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touching})

    def hold(self, start, end):
        # By way of a point well clear of the start, as even a short drag must move to be one.
        way = [(start[0] + 20, start[1] + 20), end]
        if self.touch:
            self.touches("touchStart", start)
            for point in way:
                self.touches("touchMove", point)
        else:
            self.page.mouse.move(*start)
            self.page.mouse.down()
            for point in way:
                self.page.mouse.move(*point)

    def release(self):
        # A finger lifted at speed is a fling, and the browser swallows the tap that follows one.
        self.page.wait_for_timeout(100 * self.touch)
        self.touches("touchEnd") if self.touch else self.page.mouse.up()

    def drag(self, unit, point):
        self.hold(self.unit(unit), self.spot(point))
        self.release()
        return self.settle()
