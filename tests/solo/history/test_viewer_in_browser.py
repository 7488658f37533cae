"""The replay viewer in real Chromium: as a file with no network, and as the page serves it."""

import pytest

from solo import saves
from solo.history.chronicle import Chronicle
from tests.evening import run, say
from tests.solo.history.annals import NASTY, ambush, short_war


@pytest.mark.parametrize("tablet", ["desktop"], indirect=True)
def test_the_file_steps_scrubs_plays_and_changes_sides_without_a_request(tablet, tmp_path):
    session, file, page, asked = ambush(tmp_path), tmp_path / "war.html", tablet.page, []
    list(session.auto())
    run("replay", session.journal.path, "--html", file)
    page.on("request", lambda request: asked.append(request.url))
    page.goto(file.as_uri())
    page.wait_for_selector('#stage [data-unit="n-s1"]')
    assert NASTY in page.inner_text("#told")

    page.click('[data-viewer="0"]')
    assert page.locator('#stage [data-unit="n-s1"]').count() == 0
    steps = Chronicle(session).battle(1).steps(0)
    shot = next(n for n, step in enumerate(steps) if step.events[0].kind == "shot")
    page.fill("#scrub", str(shot + 1))
    page.keyboard.press("ArrowLeft")
    faces = [str(face) for event in steps[shot].events for face in event.faces]
    assert faces and page.locator("#told .dice span").all_inner_texts() == faces
    assert " cm" in page.text_content("#stage .arrows")

    page.fill("#scrub", str(len(steps) - 2))
    page.click("#play")
    page.wait_for_selector("#next:disabled")
    assert session.game.result.reason in page.inner_text("#told")
    page.click("#to-diary")
    page.wait_for_selector("figure svg .unit")
    assert [url for url in asked if not url.startswith(("blob:", "data:"))] == [file.as_uri()]


def test_the_page_leads_to_the_replay_of_a_war_and_back(tablet):
    say(short_war(saves.home()), "auto")
    page = tablet.page
    tablet.open()
    tablet.press("Menu")
    page.get_by_text("Replay and war diary").tap()
    page.wait_for_selector("#stage [data-place]")
    assert page.is_disabled('[data-viewer="all"]') and page.is_disabled('[data-viewer="1"]')
    while page.is_hidden("#onward"):
        page.tap("#next")
    page.tap("#onward")
    page.wait_for_selector("#stage #table")
    page.tap("#turn-next")
    assert page.inner_text("#when").endswith("turn 1")
    assert page.is_enabled('[data-viewer="1"]')
    assert tablet.too_small() == []
    page.tap("#to-diary")
    page.wait_for_selector("figure svg")
    assert tablet.too_small() == []
    page.tap("header > a")
    page.wait_for_selector(".game")
