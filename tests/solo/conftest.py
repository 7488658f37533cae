"""The browser and the server that a file of browser tests shares, and a page for each test."""

import os

import pytest

from solo.web.open_games import OpenGames
from tests.solo.web.tablet import SIZES, Tablet, chromium, chromium_path, serving


@pytest.fixture(scope="module")
def stage():
    if not chromium_path():
        stop = pytest.fail if os.environ.get("SOLO_NEEDS_BROWSER") else pytest.skip
        stop("The page's browser tests need Chromium on PATH, or named in SOLO_CHROMIUM.")
    shelf = OpenGames()
    with chromium() as browser, serving(shelf) as address:
        yield {size: browser.new_context(**SIZES[size]) for size in SIZES}, address, shelf


@pytest.fixture
def tablet(stage, request):
    contexts, address, shelf = stage
    size = getattr(request, "param", "phone")
    tablet = Tablet(contexts[size], address, shelf, touch=size == "phone")
    yield tablet
    tablet.page.evaluate("localStorage.clear()")
    tablet.page.close()
    assert tablet.errors == []
