"""The page in real Chromium, on a phone and on a desktop. All share one browser and one server."""

import math

import pytest

from campaigns import rules, theatre
from campaigns.files.scenarios import load_scenario
from solo.drawing import drawn_at
from solo.game.session import Session
from tests.solo.web.tablet import (
    SIZES,
    new_game,
    skirmish,
)
from tests.tabletop import piece, scenario, unit

both_sizes = pytest.mark.parametrize("tablet", SIZES, indirect=True)


def farm(tablet, name="Test", **settings):
    """The player's first orders, with a wood ahead and the enemy in range."""
    south = [unit("leader", 20, 10), unit("rifle", 50, 20), unit("rifle", 70, 20)]
    north = [unit("leader", 100, 75), unit("rifle", 70, 48), unit("rifle", 90, 70)]
    wood = piece("wood", "Mill Wood", rect=[48, 34, 16, 14])
    session = new_game(scenario("metsasota", south, north, [wood], name=name), **settings)
    while not session.game.position.world.turn:
        session.answer("")
    tablet.open()


def where(tablet, key):
    return tablet.game.view.units[key].at


def carry_out(tablet):
    tablet.read_on()
    # A card for its moves, one for its fire, or both.
    waiting = [event for event in tablet.opened.told if event.wait and event.side == 1]
    assert tablet.page.locator(".event.order").count() == len(waiting) in (1, 2)
    before = tablet.gestures
    tablet.answer("Done")
    return tablet.gestures - before


def move(tablet, key, mover):
    start, table = mover.unit.at, mover.board.table
    middle = (table.width / 2, table.depth / 2)
    # Sideways, so as to keep clear of the enemy and of other counters.
    to = max(mover.spots(), key=lambda at: abs(at[0] - start[0]) - abs(at[1] - middle[1]) / 9)
    before = tablet.gestures
    assert not tablet.drag(key, drawn_at(table, to))
    assert math.dist(where(tablet, key), to) <= table.slack
    return tablet.gestures - before


def shoot(tablet, shot):
    before = tablet.gestures
    tablet.tap(tablet.unit(shot.actors[0]))
    assert tablet.page.locator(".rings .target").count()
    assert "%" in tablet.page.locator(".option .odds").first.text_content()
    assert tablet.too_small() == []
    tablet.tap(tablet.unit(shot.aim))
    assert not tablet.settle()
    given = next(entry for entry in tablet.opened.session.journal.back() if entry.begins_line)
    assert (given.answer.actors(), given.answer.aim()) == (shot.actors, shot.aim)
    return tablet.gestures - before


@pytest.mark.parametrize(
    ("tablet", "name"),
    [("desktop", "metsasota"), *(("phone", name) for name in rules.published())],
    indirect=["tablet"],
)
def test_two_turns_take_few_gestures(tablet, name):
    new_game(skirmish(name), level="hold")
    tablet.open()
    counts = {}
    while (turn := tablet.game.position.world.turn) <= 2 or len(counts) < 4:
        assert tablet.prompt and turn < 8, f"only saw {counts}"
        prompt, game = tablet.prompt, tablet.game
        if prompt.kind == "pause":
            if "enemy order" in counts:
                tablet.read_on()
                tablet.answer("Done")
            elif turn:
                assert tablet.too_small() == []
                counts["enemy order"] = carry_out(tablet)
            else:
                carry_out(tablet)
            continue
        tablet.read_on()
        reach = game.position.prompt.reach(game.view)
        movers = [(key, mover) for key, mover in reach.items() if mover.spots()]
        shots = [o for o in prompt.options if o.say.startswith("fire") and o.odds]
        if shots and "shot" not in counts:
            counts["shot"] = shoot(tablet, shots[0])
        elif movers and (what := "move" if turn else "deployment") not in counts:
            counts[what] = move(tablet, *movers[0])
        else:
            tablet.choose(prompt.default or prompt.options[0].say)
    assert counts == {"deployment": 1, "move": 1, "shot": 2, "enemy order": 1}


def march_to_battle(tablet):
    """Send every force at the enemy, by tapping it and then the place, until there is a battle."""
    for _ in range(12):
        if tablet.prompt.kind == "fight":
            return
        view = tablet.game.view
        goal = view.sightings[0].place if view.sightings else view.campaign.sides[0].goals[0]
        for force in view.forces.values():
            if not force.target and force.place != goal:
                tablet.tap(tablet.at(f'[data-force="{force.id}"] .counter'))
                tablet.tap(tablet.at(f'[data-place="{goal}"] circle'))
                if not tablet.settle():
                    assert tablet.game.view.forces[force.id].target == goal
                    break
        assert tablet.too_small() == []
        tablet.choose("done")
    pytest.fail("the armies never met")


@both_sizes
def test_a_campaign_goes_from_one_battle_into_the_next(tablet):
    new_game(theatre.load_campaign("ilomantsi"))
    tablet.open()
    march_to_battle(tablet)
    tablet.choose("result")
    casualty = next(u for u in tablet.game.view.units.values() if u.side and u.status != "support")
    tablet.answer(f"{casualty.tag(0)} lost")
    tablet.answer("Finnish victory")
    assert tablet.too_small() == []
    tablet.answer("Enter this result")
    (battle,) = tablet.game.battles
    assert battle.winner == 0
    assert casualty.name in " ".join(tablet.page.locator("[data-kind=aftermath]").all_inner_texts())
    assert tablet.page.inner_text(".verdict") == "Finnish victory"
    assert not tablet.page.locator("[data-say]").count() and not tablet.button("Debrief").count()
    tablet.read_on("Back to the war")
    tablet.press("Roster")
    assert f"Battle 1, {battle.place}, a victory" in tablet.page.locator("dialog").text_content()
    tablet.press("Close")
    march_to_battle(tablet)
    tablet.choose("fight")
    assert tablet.game.number == 2
    assert tablet.page.locator(".canvas .unit").count() == len(tablet.game.view.on_table())


def test_a_place_tells_what_it_is_and_chosen_units_are_detached(tablet):
    war = new_game(theatre.load_campaign("ilomantsi")).game.view
    tablet.open()
    goal = war.campaign.sides[0].goals[0]
    tablet.tap(tablet.at(f'[data-place="{goal}"] circle'))
    assert "Finnish goal" in tablet.page.inner_text("section.chosen")

    force = war.army(0)[0]
    leaving = war.fighters(force)[1:3]
    tablet.tap(tablet.at(f'[data-force="{force.id}"] .counter'))
    assert "trenches" in tablet.page.inner_text(f'[data-say="dig {force.label}"]')
    tablet.press("Choose units to detach")
    for name in war.campaign.named(leaving):
        tablet.press(tablet.page.locator("dialog .option", has_text=name))
    assert tablet.too_small() == []
    tablet.answer("Detach")
    after = tablet.game.view
    assert list(after.serving(after.army(0)[-1])) == list(leaving)


def test_the_players_own_reserves_are_announced_in_full(tablet):
    south = [unit("leader", 20, 10), {"type": "hmg", "name": "Latecomer", "arrives": 2}]
    session = new_game(scenario("metsasota", south, [unit("leader", 100, 75)]), level="hold")
    while session.game.position.world.turn < 2:
        session.answer("done", patient=False)
    tablet.open()
    assert "Latecomer" in tablet.page.locator(".feed").inner_text()


def test_a_game_is_started_from_the_first_screen(tablet):
    tablet.page.goto(tablet.address)
    tablet.press(tablet.page.get_by_role("button", name="Sikrenvaara Farm"))
    for choice in ("Soviet", "Mine, for my side", "Measured inside"):
        tablet.press(choice)
    assert tablet.too_small() == []
    tablet.key = "sikrenvaara"
    tablet.answer("Start")
    assert (tablet.game.side, tablet.game.settings.dice) == (1, "mine")
    assert tablet.game.settings.level == "regular"
    assert load_scenario("sikrenvaara").table.places and not tablet.game.view.table.places


def test_a_drag_measures_magnifies_and_may_be_cut_short_or_undone(tablet):
    farm(tablet)
    tablet.hold(tablet.unit("s-r1"), tablet.spot((50, 26)))
    tablet.page.locator(".measure", has_text="Move 7 cm").wait_for()
    assert "Mill Wood" in tablet.page.locator(".measure").text_content()
    assert tablet.page.locator(".loupe").is_visible()
    tablet.release()
    assert not tablet.settle()

    assert not tablet.drag("s-r2", (112, 20))
    assert 15 < math.dist(where(tablet, "s-r2"), (70, 20)) < 20.1

    tablet.answer("Undo")
    tablet.page.reload()
    assert "Put your Rifle 2 r2 back" in tablet.page.locator("[data-kind='put back']").inner_text()

    tablet.press("Correct")
    assert not tablet.drag("n-r1", (30, 60))
    assert math.dist(where(tablet, "n-r1"), (30, 60)) < 1


def test_the_view_pinches_pans_and_turns_and_a_group_moves_as_one(tablet):
    farm(tablet)
    tablet.press(tablet.page.get_by_role("button", name="Turn the view"))
    tablet.page.get_by_role("button", name="at the west edge").wait_for()
    (x, y), east = tablet.spot((60, 20)), tablet.spot((70, 20))
    assert east[1] < y and east[0] == pytest.approx(x)
    assert not tablet.button("Show the whole map").count()
    tablet.touches("touchStart", (x - 60, y - 20), (x - 60, y + 20))
    tablet.touches("touchMove", (x - 60, y - 40), (x - 60, y + 40))
    tablet.touches("touchEnd")
    zoomed = math.dist(tablet.spot((60, 20)), tablet.spot((70, 20)))
    assert zoomed == pytest.approx(2 * (y - east[1]), rel=0.05)
    assert tablet.button("Show the whole map").is_visible()
    before = tablet.spot((60, 20))
    tablet.hold((x - 60, y), (x - 90, y - 15))
    tablet.release()
    assert tablet.spot((60, 20))[1] == pytest.approx(before[1] - 15, abs=1)

    tablet.tap(tablet.unit("s-r1"))
    tablet.press("Add units")
    tablet.tap(tablet.unit("s-r2"))
    assert not tablet.drag("s-r1", (50, 12))
    assert math.dist(where(tablet, "s-r2"), (70, 12)) < 1


def test_real_dice_a_double_tap_and_a_stale_tab(tablet):
    farm(tablet, dice="all")
    assert tablet.too_small() == []
    tablet.answer("5")
    tablet.press(tablet.page.locator(".feed .turn"))
    assert "rolled 5" in tablet.page.inner_text("dialog")
    tablet.press("Close")
    tablet.page.evaluate("window.later += 1000")

    spot = tablet.centre(tablet.page.locator(".foot .primary"))
    tablet.tap(spot)
    tablet.page.locator(".pad").wait_for()
    tablet.page.locator("body[aria-busy=false]").wait_for(state="attached")
    step = tablet.opened.step
    tablet.tap(spot)
    tablet.step = str(step)
    tablet.page.evaluate("window.later += 1000")
    assert tablet.page.get_attribute("body", "aria-busy") == "false"
    assert tablet.opened.step == step

    # A tab that sleeps does not look for news.
    tablet.page.evaluate("Object.defineProperty(document, 'hidden', {value: true})")
    with tablet.shelf.opened("game") as other_tab:
        other_tab.session.answer("roll")
    step = tablet.opened.step
    tablet.press("Roll for me")
    assert "moved on" in tablet.settle()
    assert tablet.step == str(step) == str(tablet.opened.step)


def test_orders_are_read_aloud_the_screen_stays_on_and_names_stay_text(tablet):
    tablet.page.add_init_script(
        "delete Navigator.prototype.wakeLock; window.said = [];"
        "speechSynthesis.speak = (utterance) => said.push(utterance.text)"
    )
    name = "<img src=x onerror=alert(1)> & Co"
    farm(tablet, name, level="rush")
    assert tablet.page.locator("h1").text_content() == name
    tablet.press("Menu")
    tablet.press("Read orders aloud")
    tablet.press("Close")
    tablet.page.locator("body[data-awake=video]").wait_for(state="attached")
    tablet.choose("done")
    assert any("centimetres" in text for text in tablet.page.evaluate("said"))
    assert not tablet.page.locator("img").count()


def test_the_debrief_draws_its_chart(tablet):
    battle = scenario("metsasota", [unit("leader", 20, 10)], [unit("leader", 100, 75)], turns=2)
    new_game(battle).answer("finish")
    tablet.open()
    tablet.press("Debrief")
    chart = tablet.page.get_by_alt_text("Your chance of winning")
    chart.evaluate("image => image.decode()")
    assert 200 < chart.bounding_box()["width"] <= 390
    assert tablet.page.get_by_text("Its commander was").count() == 1


def test_a_whole_battle_by_sealed_orders(tablet, monkeypatch):
    monkeypatch.setattr("secrets.randbelow", lambda limit: 1)
    page = tablet.page
    page.goto(tablet.address)
    tablet.press(page.locator(".tile", has_text="Sikrenvaara Farm").first)
    tablet.press("None: sealed orders")
    tablet.press("Start")
    tablet.settle()
    tablet.key = page.url.rpartition("/")[2]
    assert page.locator(".canvas .blind").count() >= 2
    tablet.answer("Both sides are set out")
    before = tablet.gestures
    tablet.choose("mine gun hill")
    tablet.answer("No more losses")
    tablet.choose("press sikrenvaara farm")
    assert (tablet.game.view.turn, tablet.gestures - before) == (2, 3)
    assert "Take Gun Hill" in page.locator(".feed").text_content()
    assert not tablet.too_small()
    assert not tablet.out_of_reach("More", "Next turn", "No objective taken")
    tablet.press("More")
    tablet.answer(page.locator('dialog [data-say^="spot"]').first)
    assert page.locator('.feed [data-kind="reveal"]').count() == 1
    while not tablet.game.on_form:
        wiped_out = page.locator('[data-say^="gone"]')
        tablet.answer(wiped_out.last if wiped_out.count() else page.locator(".actions .primary"))
    assert "breaks off" in page.locator(".panel").text_content()
    tablet.answer("Enter this result")
    assert page.locator(".verdict").text_content() == "Finnish victory"


def test_learning_can_be_declined_and_the_dossier_is_a_tap_from_the_map(tablet):
    tablet.page.goto(tablet.address)
    tablet.page.get_by_role("button", name="Ilomantsi").first.click()
    for name in ("It never learns", "Start", "Dossier on the enemy"):
        tablet.page.get_by_role("button", name=name, exact=True).click()
    tablet.page.get_by_text("Nothing is known of the enemy's commanders yet").wait_for()
    (path,) = tablet.shelf.paths().values()
    assert not Session.open(path).game.settings.learns
