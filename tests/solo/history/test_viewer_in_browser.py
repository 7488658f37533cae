"""The replay viewer in real Chromium: as a file with no network, and as the page serves it."""

import re

import pytest

from solo import pictures, saves
from solo.history.chronicle import Chronicle
from tests.evening import run, say
from tests.solo.history.annals import NASTY, ambush, short_war, snapshot, under_way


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


def test_a_note_and_a_photograph_go_from_the_phone_to_the_replay_and_into_a_blog(tablet):
    session, page = ambush(saves.home()), tablet.page
    say(under_way(session), "remove r2", "concede")
    tablet.open()
    tablet.press("Menu")
    tablet.press("Notes and photographs")
    page.fill("textarea", f"{NASTY} at dawn")

    def choose(data):
        file = {"name": "table.jpg", "mimeType": "image/jpeg", "buffer": data}
        page.set_input_files("dialog input[type=file]", file)

    choose(b"not a picture")
    page.get_by_text("not a whole picture").wait_for()
    choose(bytes(pictures.LARGEST + 1))
    page.get_by_text("over 12 MB").wait_for()
    choose(snapshot((400, 300)))
    page.wait_for_selector(".jotting img")
    page.select_option("dialog select", label="Battle 1, turn 1")
    assert tablet.too_small() == tablet.out_of_reach("Save the note") == []
    tablet.press("Save the note")
    tablet.press(page.locator(".jotted"))
    page.fill("textarea", f"{NASTY} at dusk")
    tablet.press("Save the note")
    page.locator(".jotted", has_text="at dusk").wait_for()

    page.goto(f"{tablet.address}/games/game/replay")
    page.wait_for_selector("#stage #table")
    while not page.locator("#told .annotation").count():
        page.tap("#next")
    assert page.inner_text("#told") == f"{NASTY} at dusk"
    assert page.inner_text("#when").endswith("turn 1")
    upright = "async (img) => (await img.decode(), [img.naturalWidth, img.naturalHeight])"
    assert page.locator("#told img").evaluate(upright) == [300, 400]
    page.tap("#to-diary")
    diary = page.inner_text("article")
    cost = re.search(r"The fighting cost the South side .*?\.", diary)[0]
    assert "Leader 1" in diary and diary.index("Rifle 2 went") < diary.index("at dusk")

    page.get_by_role("link", name="Post").tap()
    page.wait_for_selector("#copy:visible")
    assert tablet.too_small() == []
    page.evaluate(
        "addEventListener('copy', (e) => (copied = e.clipboardData.getData('text/html')))"
    )
    page.tap("#copy")
    page.get_by_text("Copied").wait_for()
    copied = page.evaluate("copied")
    assert all(part in copied for part in (cost, "at dusk", "data:image/png", "data:image/jpeg"))
    with page.expect_download() as saved:
        page.get_by_role("link", name="Save").tap()
    assert saved.value.suggested_filename == "game-battle-1.html"
