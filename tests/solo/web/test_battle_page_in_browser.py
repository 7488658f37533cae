"""The battle page where the table and the program disagree, and on short screens."""

import math
from io import BytesIO

import pytest
from PIL import Image

from campaigns.files.scenarios import load_scenario
from campaigns.rules.pips.figures import groups
from solo.game.run import Run
from solo.game.session import Session
from tests.evening import say, until
from tests.solo.game import disputed
from tests.solo.web.tablet import new_game
from tests.tabletop import piece, scenario, unit

ORDER_BUTTONS = ("Can't", "Why", "Details", "Done", "Undo")


def units(tablet):
    return tablet.game.position.world.units


def panel(tablet):
    return tablet.page.inner_text(".panel")


def own_turn(battle, **settings):
    session = new_game(battle, level="hold", **settings)
    return until(session, lambda game: game.position.world.turn and not game.paused)


def test_a_hidden_base_opens_fire_in_large_print_outlasts_a_correction_and_is_refused(tablet):
    disputed.until_shot(new_game(disputed.ambush(), level="hold"))
    tablet.open()
    tablet.read_on()
    assert "panicking (by " in tablet.page.locator(".event.order").first.inner_text()
    assert tablet.out_of_reach(".event.order p", *ORDER_BUTTONS) == []
    assert "Rolled" not in panel(tablet)
    tablet.press(tablet.page.locator(".event.order"))
    assert tablet.page.inner_text("dialog").count("Rolled") == 2
    tablet.press("Close")
    tablet.press("Details")
    assert "Leader points: rolled" in tablet.page.inner_text("dialog")
    tablet.press("Close")
    tablet.press("Why")
    assert "nearest enemy" in tablet.page.inner_text("dialog")
    tablet.press("Close")
    tablet.press("Correct")
    assert not tablet.drag("s-r2", (70, 20))
    tablet.press("Back to the game")
    assert "panicking (by " in tablet.page.locator(".event.order").first.inner_text()
    tablet.press("Can't")
    tablet.answer("Rifle 1 xr1: its shot")
    assert "Take Rifle 1 xr1 off the table" in panel(tablet)

    session = until(new_game(disputed.ambush(), "real", level="hold", dice="all"), disputed.aiming)
    say(session, "6", patient=True)
    tablet.open("real")
    assert tablet.out_of_reach("Can't", "6", "Undo") == []
    tablet.press("Can't")
    tablet.answer("Rifle 1 xr1: its shot")
    assert not any("pinned" in u.marks for u in units(tablet).values())


def test_done_waits_until_each_line_of_a_long_card_has_been_on_the_screen(tablet):
    north = [unit("rifle", 5 * n, 47) for n in range(1, 12)]
    session = own_turn(scenario("combat", [unit("sherman", 1, 1)], north))
    run = Run(session.journal.head, session.game)
    while (asked := run.game.position.prompt).side == 0 or "move" not in asked.verbs:
        run.apply(asked.parse(run.game.battle.world.view(asked.side), "done"), "player")
        run.onward(hurried=True)
    view = run.game.battle.world.view(1)
    moves = " and ".join(f"{u.label} to {u.at[0]},43" for u in view.friends)
    run.apply(run.game.position.prompt.parse(view, f"move {moves}"), "ai")
    run.onward()
    session.journal.commit(run.base, run.start, run.entries, None)
    tablet.page.set_viewport_size({"width": 390, "height": 560})
    tablet.open()
    tablet.press("Next")
    tablet.page.evaluate("window.later += 1000")
    lines = tablet.page.locator(".event.order p")
    assert tablet.page.locator(".event.order").count() == 1
    assert lines.count() > 7
    assert not tablet.button("Done").count()
    tablet.read_on()
    last = lines.last.bounding_box()
    assert last["y"] + last["height"] < tablet.button("Done").bounding_box()["y"]


def test_unspotted_fire_is_refused_and_its_mark_is_vague(tablet):
    disputed.until_shot(new_game(disputed.sniper(), level="hold"))
    tablet.open()
    tablet.read_on()
    flash = tablet.page.locator(".marks g:has(> title:text-is('Unspotted fire'))")
    assert math.dist(tablet.centre(flash), tablet.spot((15, 15))) < 3
    assert units(tablet)["n-r1"].at == (13, 13)
    tablet.press("Can't")
    assert "its retreat" in tablet.page.inner_text("dialog")
    tablet.answer(tablet.page.get_by_role("button", name="The unspotted fire at"))
    assert "That order is taken back." in panel(tablet)
    assert "Unspotted fire from" not in panel(tablet)


def test_a_battle_that_ends_on_an_enemy_order_gives_its_reason(tablet):
    disputed.until_shot(new_game(disputed.last_stand(), level="hold", seed=2))
    tablet.open()
    tablet.read_on()
    assert "North fire" in tablet.page.inner_text(".event.order")
    assert not tablet.page.locator(".verdict").count()
    tablet.answer("Done")
    assert tablet.page.inner_text(".reason").startswith("Time is up")
    assert tablet.out_of_reach(".reason", "Debrief") == []


def test_the_last_order_has_a_card_before_the_deal_whose_cards_are_named_and_kept(tablet):
    session = until(new_game(disputed.duel(), level="rush", dice="all"), disputed.dealing)
    say(session, "ks 2d", "pass", patient=True)
    tablet.open()
    tablet.read_on()
    assert tablet.out_of_reach(".event.order p", ".canvas svg", *ORDER_BUTTONS) == []
    tablet.answer("Done")
    assert tablet.page.locator(".taker").all_inner_texts() == ["t1", "xt1"]
    assert tablet.out_of_reach(".taker", "AS", "Deal for me", "Undo") == []
    tablet.press("KS")
    assert "xt1" in tablet.page.inner_text(".question")
    tablet.answer("Deal the rest")
    assert tablet.game.view.notes["cards"]["s-t1"] == "KS"


def test_the_enemys_whole_turn_and_a_hand_of_five_are_readable_on_short_screens(tablet):
    def hand(game):
        return not game.paused and "play" in game.position.prompt.verbs

    session = until(new_game(load_scenario("arracourt"), level="rush"), hand)
    # The first enemy turn of several lines that runs to its end without asking the player anything.
    while True:
        prompt = session.prompt()
        told = session.answer(prompt.default or prompt.options[0].say, patient=False)
        if hand(session.game) and sum(e.text.count("\n") for e in told if e.side) > 1:
            break
    tablet.open()
    assert tablet.page.locator(".panel > .body").bounding_box()["height"] > 250
    assert tablet.out_of_reach(".event.enemy p", "Next", "Undo") == []
    tablet.read_on()
    cards = [f'[data-say="{option.say}"]' for option in tablet.prompt.options]
    assert len(cards) >= 4
    assert tablet.out_of_reach(*cards, scrolling=True) == []
    assert tablet.out_of_reach(cards[0], "Undo") == []


def test_a_tank_comes_back_as_it_was_and_the_list_to_put_back_outlasts_a_restart(tablet):
    session = own_turn(disputed.duel(*[unit("tank", x, 3) for x in (20, 30)]))
    say(session, "set t1 hits 7", "undo")
    assert "has both bases again" in Session.open(session.journal.path).recent()[1].text
    tablet.open()
    assert "has both bases again" in tablet.page.inner_text("[data-kind='put back']")
    tablet.press("Correct")
    tablet.tap(tablet.unit("s-t1"))
    tablet.answer("Remove")
    tablet.press(tablet.page.get_by_role("button", name="(t1)"))
    tablet.tap(tablet.spot((10, 10)))
    assert not tablet.settle()
    assert units(tablet)["s-t1"].strength == 14


def squad(*spots):
    men = [unit("rifle", *at, group="Baker") for at in spots]
    swamp = piece("swamp", "Bog", rect=[24, 14, 6, 4])
    return scenario("pips", men, [unit("rifle", 3, 47)], [swamp], mission="meeting")


def test_a_squad_keeps_its_briefing_closes_up_shows_its_cost_and_keeps_its_shape(tablet):
    session = new_game(squad((14, 8), (17, 8), (20, 8)), level="hold")
    until(session, lambda game: not game.paused)
    tablet.open()
    tablet.tap(tablet.unit("s-r2"))
    tablet.press("All Baker")
    tablet.answer("Close up")
    assert len(groups(tablet.game.rules, tablet.game.view.friends)) == 1
    assert "You command the South side" in tablet.page.text_content(".feed")
    tablet.answer("Undo")
    tablet.choose("done")
    while tablet.game.paused:
        tablet.answer("Done")

    tablet.tap(tablet.unit("s-r2"))
    tablet.press("All Baker")
    tablet.hold(tablet.unit("s-r2"), tablet.spot((17, 12)))
    tablet.page.locator(".measure", has_text="3 points").wait_for()
    tablet.touches("touchCancel")
    tablet.press("Close up")
    tablet.page.get_by_text("Closing up costs 2 points").wait_for()
    tablet.press("Dismiss")

    with tablet.shelf.opened("game") as game:
        say(game.session, "place r1 at 19,8 and r2 at 20,8 and r3 at 21,8")
    tablet.page.reload()
    assert not tablet.settle()
    tablet.tap(tablet.unit("s-r2"))
    tablet.press("All Baker")
    # The third man would end in the bog, which is beyond his move through bad going.
    assert not tablet.drag("s-r2", (20.4, 14.2))
    (ax, ay), (bx, by), (cx, cy) = (man.at for man in tablet.game.view.friends)
    assert (bx - ax, cx - bx) == pytest.approx((1, 1)) and ay == by == cy > 13


def test_a_spot_is_shelled_while_every_enemy_is_hidden(tablet):
    session = new_game(disputed.ambush(south=[unit("mortar", 40, 5)], far=True), dice="mine")
    until(session, lambda game: game.position.chance)
    say(session, "6")
    tablet.open()
    assert not tablet.game.view.enemies
    tablet.press("Shell a spot (3 points)")
    tablet.tap(tablet.spot((60, 50)))
    assert not tablet.settle()
    assert "calls artillery" in panel(tablet)


def test_a_man_dragged_onto_a_half_track_boards_and_a_squad_fires_as_one(tablet):
    men = [unit("rifle", x, 10, group="Able") for x in (20, 26, 32)]
    south = [*men, unit("m3-halftrack", 16, 10)]
    session = own_turn(scenario("combat", south, [unit("rifle", 26, 30), unit("rifle", 32, 30)]))
    until(session, lambda game: not game.paused and "load" in game.position.prompt.verbs)
    tablet.open()
    tablet.hold(tablet.unit("s-r1"), tablet.unit("s-v1"))
    tablet.page.locator(".measure", has_text="Board").wait_for()
    tablet.release()
    assert not tablet.settle()
    assert units(tablet)["s-r1"].status == "aboard"
    tablet.choose("done")
    while tablet.game.paused:
        tablet.answer("Done")
    tablet.tap(tablet.unit("s-r2"))
    tablet.press("All Able")
    tablet.tap(tablet.unit("n-r2"))
    assert not tablet.settle()
    assert set(tablet.game.view.notes["aims"]) == {("s-r2", "n-r2"), ("s-r3", "n-r2")}


def test_a_photograph_lies_under_the_map_and_a_counter_is_dragged_onto_its_figures(tablet):
    own_turn(disputed.duel())
    tablet.open()
    photograph = BytesIO()
    Image.new("RGB", (400, 300), "green").save(photograph, "PNG")
    tablet.press("Menu")
    tablet.press("Photograph of the table")
    file = {"name": "table.png", "mimeType": "image/png", "buffer": photograph.getvalue()}
    tablet.page.set_input_files("[type=file]", file)
    tablet.page.locator(".squaring").wait_for()
    assert tablet.out_of_reach(".corner:last-of-type", "Square it up") == []
    tablet.press("Square it up")
    tablet.page.locator(".correcting #table > image").wait_for()
    assert not tablet.drag("n-t1", (20, 20))
    assert math.dist(units(tablet)["n-t1"].at, (20, 20)) < 0.5

    tablet.page.evaluate("localStorage.clear()")
    tablet.page.reload()
    box, table = tablet.page.locator("#table > image").bounding_box(), tablet.game.view.table
    assert (box["x"], box["y"]) == pytest.approx(tablet.spot((0, table.depth)), abs=1)
    corner = (box["x"] + box["width"], box["y"] + box["height"])
    assert corner == pytest.approx(tablet.spot((table.width, 0)), abs=1)
    shown = Image.open(BytesIO(tablet.page.screenshot())).convert("RGB")
    assert shown.getpixel(tablet.spot((33, 3))) == pytest.approx((0, 128, 0), abs=8)


def test_a_far_drag_is_marched_on_with_one_tap_and_wait_takes_it_there(tablet):
    south = [unit("rifle", 10, 10), unit("leader", 4, 4)]
    own_turn(scenario("metsasota", south, [unit("leader", 118, 88)]))
    tablet.open()
    assert not tablet.drag("s-r1", (10, 84))
    assert "as far as possible" in panel(tablet)

    def on_to_my_turn(turn):
        while tablet.game.paused or tablet.game.view.turn < turn:
            tablet.read_on()
            tablet.answer(tablet.page.locator("button.primary").last)
        tablet.read_on()

    on_to_my_turn(2)
    tablet.choose("march")
    assert 40 < units(tablet)["s-r1"].at[1] <= 50
    on_to_my_turn(2)
    tablet.answer("Wait for something to happen")
    assert math.dist(units(tablet)["s-r1"].at, (10, 84)) < 3


def test_a_set_up_is_refused_and_its_words_turn_with_the_map(tablet):
    farm = piece("building", "Farm", rect=[18, 33, 4, 4])
    new_game(scenario("cards", [unit("tank", 10, 3)], [unit("tank", 14, 33)], [farm]), level="hold")
    tablet.open()
    tablet.read_on()
    assert "left of Farm" in panel(tablet)
    tablet.press(tablet.page.get_by_role("button", name="Turn the view"))
    tablet.page.get_by_text("in front of Farm").wait_for()
    tablet.read_on()
    tablet.answer("Can't")
    assert "cannot stand there" in panel(tablet)
    assert math.dist(units(tablet)["n-t1"].at, (14, 33)) >= 2
    assert tablet.out_of_reach(*ORDER_BUTTONS) == []
