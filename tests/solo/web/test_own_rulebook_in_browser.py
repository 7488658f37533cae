"""One's own rulebook on a phone, in real Chromium."""

import pytest

from campaigns.engine import Call
from tests.evening import until
from tests.own_table import ARMY, rulebook, scenario
from tests.solo.web.tablet import new_game
from tests.tabletop import unit

pytestmark = pytest.mark.parametrize("tablet", ["phone"], indirect=True)


def has_ordered(tablet):
    game = tablet.game
    told = (part for event in tablet.opened.told for part in event.parts or [event])
    orders = [e for e in told if e.side != game.side and e.kind in ("move", "order") and e.units]
    return orders or getattr(game.position.chance, "about", ())


def test_a_new_rulebook_and_an_army_list_reach_the_enemys_first_order_in_few_gestures(
    tablet, monkeypatch
):
    monkeypatch.setattr("solo.web.choices.secrets.randbelow", lambda most: 3)
    page = tablet.page
    page.goto(tablet.address)
    tablet.press(page.get_by_role("button", name="A new rulebook"))
    tablet.press(page.get_by_label("The rulebook's name"))
    page.keyboard.type("Club <b>night</b>")
    for answer in ("Unit by unit", '8"', "Pinned: no move"):
        tablet.press(answer)
    with page.expect_file_chooser() as chooser:
        tablet.press(page.get_by_label("Army list"))
    chooser.value.set_files({"name": "army.csv", "mimeType": "text/csv", "buffer": ARMY.encode()})
    assert page.get_by_label("Bazooka team").input_value() == "anti-tank"
    assert tablet.too_small() == []
    tablet.key = "club-b-night-b"
    tablet.answer("Start")
    while not has_ordered(tablet):
        tablet.read_on()
        tablet.answer("Done") if tablet.game.paused else tablet.choose("done")
    # Typing the name, picking the file and scrolling to it are one each.
    assert tablet.gestures + 3 <= 15
    book = tablet.game.rules
    assert (book.name, book.tables["book"]["activation"]) == ("Club <b>night</b>", "alternating")
    assert [u.name for u in tablet.game.view.friends] == ["Able", "Browning", "Betty", "Zook"]


def test_an_enemy_shot_takes_one_gesture_with_its_result(tablet):
    north = [unit("machine-gun", 30, 26), unit("infantry", 36, 26)]
    session = new_game(scenario(rulebook(), [unit("infantry", 30, 10)], north), level="rush")
    until(session, lambda game: isinstance(game.position.chance, Call))
    tablet.open()
    assert "Fire at your Infantry 1" in tablet.page.locator(".question").text_content()
    assert tablet.too_small() == []
    assert tablet.out_of_reach("Nothing", "Can't") == []
    assert tablet.out_of_reach("2 men", "Destroyed", "It failed its order", scrolling=True) == []
    tablet.answer("2 men")
    assert tablet.prompt.kind == "call"
    tablet.answer("Pin")
    squad = tablet.game.view.units["s-i1"]
    assert (tablet.gestures, tablet.prompt.kind) == (2, "battle")
    assert (squad.strength, squad.marks) == (8, {"pin 2"})
