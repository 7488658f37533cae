"""The campaign on a phone: the map, the result form, the outcome and the umpire's sheets."""

from playwright.sync_api import expect

from campaigns import theatre
from tests.evening import say
from tests.solo.web.tablet import new_game
from tests.warroom import campaign, force


def on_form(tablet, book="cards", types=("tank", "infantry"), more=None, **settings):
    war = campaign([force("Cedar", *types)], [force("Dale", *types)], rules=book, **more or {})
    say(new_game(war, level="hold", **settings), "attack dale", "done", "result")
    tablet.open()


def strength_shown(tablet):
    return tablet.page.locator(".return .stepper b").first


def test_every_tap_on_the_form_counts_and_only_its_own_button_sends_it(tablet):
    on_form(tablet)
    page, minus = tablet.page, tablet.centre(tablet.button("Weaken t1"))
    # The page's clock stands still, so each of these is as quick as a double tap.
    for _ in range(8):
        tablet.tap(minus)
    expect(strength_shown(tablet)).to_have_text("6", timeout=20_000)
    tablet.settle()
    tablet.answer("t1 lost")
    assert tablet.game.view.units["w-t1"].status == "lost"
    tablet.answer("t1 lost")
    assert strength_shown(tablet).inner_text() == "6"

    tablet.button("Weaken t1").focus()
    for _ in range(2):
        page.keyboard.press("Enter")
        tablet.settle()
    assert strength_shown(tablet).inner_text() == "4"
    page.evaluate("document.activeElement.blur()")
    page.keyboard.press("Enter")
    tablet.answer("West victory")
    assert tablet.game.on_form

    assert "Objective" in page.inner_text(".panel .body")
    assert tablet.too_small() == [] and tablet.out_of_reach("Set-up", "Enter this result") == []
    tablet.press("Set-up")
    assert (
        "Objective" in page.inner_text("dialog") and page.locator("dialog .plan svg").is_visible()
    )


def test_the_form_offers_states_that_fit_and_real_dice_stop_at_the_outcome(tablet):
    on_form(tablet, "combat", ("rifle", "rifle", "sherman"), dice="mine")
    rows = tablet.page.locator(".return")
    assert rows.nth(0).locator("button").all_inner_texts() == ["Lamed", "Lost"]
    assert rows.nth(2).locator("button").all_inner_texts() == ["Immobilised", "Disarmed", "Lost"]
    for name in ("r1 lost", "West victory", "Enter this result"):
        tablet.answer(name)
    tablet.read_on()
    tablet.answer("1")
    assert tablet.page.inner_text(".verdict") == "West victory"
    assert "rolled 1" in tablet.page.inner_text(".panel .body")
    assert not tablet.page.locator("[data-say]").count()
    tablet.read_on("Back to the war")
    assert tablet.page.locator('[data-say="done"]').is_visible()


def test_a_war_won_with_a_lost_battle_gives_its_own_result_and_reason_first(tablet):
    on_form(tablet, more={"turns": 1})
    tablet.answer("East victory")
    tablet.answer("Enter this result")
    page = tablet.page
    assert page.inner_text(".verdict") == "The West side wins the war"
    assert page.inner_text(".reason") == "Time is up, and its places are worth 4 to 2."
    assert tablet.out_of_reach(".verdict", ".reason") == []
    assert not page.locator('[data-kind="result"]').count()
    assert page.text_content(".panel .body").startswith("The last battle")


def test_a_tap_on_a_places_name_marches_there(tablet):
    view = new_game(theatre.load_campaign("crete"), level="hold").game.view
    tablet.open()
    own = view.army(0)[0]
    tablet.tap(tablet.at(f'[data-force="{own.id}"] .counter'))
    tablet.tap(tablet.centre(tablet.page.locator('[data-place="modhion"] > text')))
    assert not tablet.settle()
    assert tablet.game.view.forces[own.id].target == "modhion"
    for place in view.campaign.places.values():
        if not view.at(place.id, 0):
            tablet.page.keyboard.press("Escape")
            tablet.tap(tablet.centre(tablet.page.locator(f'[data-place="{place.id}"] > text')))
            assert tablet.page.inner_text("section.chosen h3") == place.name


def test_the_umpire_rules_by_touch(tablet):
    new_game(campaign([force("Birch")], [force("Dale")]), level="hold")
    tablet.open()
    page, name = tablet.page, '<b>"Ace"; done'

    def go_to(*items):
        tablet.press("Menu")
        for item in ("Umpire", *items):
            tablet.press(page.locator("dialog button", has_text=item).first)
        assert tablet.too_small() == []

    go_to("West 1")
    page.get_by_label("Name").first.fill(name)
    tablet.answer("Rename")
    assert "<b>”Ace”; done" in page.inner_text('[data-kind="umpire"]')
    go_to("Enemy force")
    page.get_by_label("Type").select_option("tank")
    tablet.answer("Add")
    go_to("Ace", "Rifle 1")
    tablet.answer("Remove")
    go_to("Ace")
    page.get_by_label("Where").select_option("fen")
    tablet.answer("Place")
    go_to("A new force")
    tablet.answer("Add")
    go_to("Who holds")
    tablet.answer(page.get_by_role("group", name="Cedar").get_by_text("Nobody"))
    go_to("Swap sides")
    tablet.answer("Swap sides")
    war = tablet.game.war.world
    assert (war.turn, tablet.game.side, war.holders["cedar"]) == (1, 1, None)
    assert [force.place for force in war.army(0)] == ["fen", "fen"]
    assert (war.members["w-r1"].state, war.members["e-t1"].force) == ("removed", "e:f1")
    assert "East 1" in page.inner_text(".panel")
