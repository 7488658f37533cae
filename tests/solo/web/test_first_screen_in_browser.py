"""The first screen and what it leads to, on a phone, in real Chromium."""

from playwright.sync_api import expect

from campaigns.store import backups
from solo import saves
from solo.game.session import Session
from tests.evening import say, until
from tests.solo.web.wars import by_form, duel, to_eve, to_turn, war

# A busy machine is no fault of the page's.
expect.set_options(timeout=30_000)


def link(tablet, name):
    tablet.press(tablet.page.get_by_role("link", name=name).first)


def says(tablet, words):
    expect(tablet.page.locator(".status").last).to_contain_text(words)


def test_it_leads_with_continue_and_one_start_and_games_are_looked_after(tablet, tmp_path):
    duel("lost").answer("concede")
    session = duel()
    backups.make(session.journal.path, "battle-1")
    to_turn(session, 2)
    page = tablet.page
    page.goto(tablet.address)
    expect(page.locator(".lead")).to_contain_text("units a sideTable: 120 × 90 cmAbout")
    page.locator(".lead img").evaluate("image => image.decode()")
    assert page.locator(".kept span").all_inner_texts() == ["South · Turn 2 of 4"]
    assert page.locator(".lead").bounding_box()["y"] + 170 < 664 and tablet.too_small() == []
    assert page.locator(".offer").last.locator("img").count() == 0

    link(tablet, "Games (2)")
    expect(page.locator(".tile.over")).to_contain_text("Over: you lost")
    tablet.press("Manage game")
    tablet.press("Rename")
    for name, outcome in (("lost", "called lost already"), ("Club #1 & 100%", "is now Club")):
        page.get_by_label("New name").fill(name)
        tablet.press("Rename")
        says(tablet, outcome)
    manage = "Manage Club #1 & 100%"
    tablet.press(manage)
    with page.expect_download() as download:
        link(tablet, "Download")
    download.value.save_as(copy := tmp_path / download.value.suggested_filename)
    tablet.press("Restore a backup")
    tablet.press(page.get_by_role("button", name="After battle 1"))
    tablet.press("Restore")
    expect(page.locator(".tile.saved")).to_contain_text("Turn 1 of 4")
    tablet.press(manage)
    tablet.press("Delete")
    tablet.press("Delete")
    says(tablet, "is in Deleted games")
    assert not page.locator(".tile.saved").count() and tablet.too_small() == []
    tablet.press("Bring back Club #1 & 100%")
    says(tablet, "Brought back")
    junk = {"name": "<b>.solo", "mimeType": "text/plain", "buffer": b"junk"}
    for file, outcome in ((junk, "<b>.solo is not a Solo game"), (copy, "as Club #1 & 100%-2")):
        with page.expect_file_chooser() as chooser:
            tablet.press("Upload a game")
        chooser.value.set_files(file)
        says(tablet, outcome)
    link(tablet, "Turn 2 of 4")
    expect(page.locator(".title")).to_contain_text("Turn 2 of 4")
    # The browser logs each refusal.
    assert len(tablet.errors) == 2
    tablet.errors.clear()


def test_what_if_from_a_turn_of_the_replay(tablet):
    session, page = to_turn(duel(), 3), tablet.page
    page.goto(f"{tablet.address}/games/game/replay")
    for _ in range(2):
        tablet.press("Next turn (Page Down)")
    expect(page.locator("#when")).to_contain_text("turn 2")
    assert tablet.too_small() == []
    page.get_by_role("link", name="What if from here").tap()
    expect(page.locator("main")).to_contain_text("turn 2 of battle 1")
    tablet.key = "game-what-if"
    tablet.answer("Play from here")
    assert tablet.game.view.turn == 2 and not session.refresh()


def test_any_battle_that_was_played_has_a_debrief_and_no_other_has_a_button(tablet):
    session, page = war(), tablet.page
    tablet.open()
    tablet.press("Menu")
    assert not page.get_by_role("button", name="Debrief").count()
    say(session, "orders")
    until(session, lambda game: game.view.turn)
    say(session, "concede")
    by_form(to_eve(session))
    page.reload()
    tablet.button("Back to the war").wait_for()
    assert not tablet.button("Debrief").count()
    tablet.press("Menu")
    tablet.press("Debrief a battle")
    expect(page.locator("dialog p")).to_contain_text("Only its result is known")
    tablet.press(page.locator("dialog .option"))
    expect(page.locator("dialog")).to_contain_text("You lost on turn 1")


def test_a_table_house_rules_an_army_and_a_personality_reach_the_game(tablet):
    page = tablet.page

    def enter(values):
        for label, value in values.items():
            page.get_by_label(label, exact=True).fill(value)

    def save():
        assert tablet.too_small() == []
        tablet.press("Save")
        says(tablet, "Saved")

    page.goto(tablet.address)
    link(tablet, "My table and figures")
    tablet.press("Inches")
    page.get_by_label("Add terrain").select_option("Wood")
    page.get_by_label("Figures for").select_option("Metsäsota '44")
    enter({"Long side": "36", "Short side": "2", "Wood: Length": "9", "Wood: Width": "6"})
    enter({"SMG: Both armies": "0", "SMG: Stand-in": "a red dot"})
    tablet.press("Save")
    says(tablet, "Short side")
    enter({"Short side": "24"})
    tablet.press("Back")
    tablet.press("Save first")

    link(tablet, "House rules")
    link(tablet, "Metsäsota")
    enter({"Find a rule": "rifle range", "Units › rifle › range": "55"})
    tablet.press(page.get_by_text("A new unit type"))
    enter({"Name of the new type": "Sniper"})
    tablet.press("Add the type")
    enter({"Units › sniper › range": "70", "Units › sniper › letter": "sn"})
    save()

    page.goto(f"{tablet.address}/#/armies")
    link(tablet, "Metsäsota")
    for kind in ("Leader", "Sniper", "SMG"):
        page.get_by_label("Add a unit").select_option(kind)
    enter({"The list's name": "Sissit", "Sniper: Name": "Simo", "SMG: How many": "2"})
    save()

    page.goto(f"{tablet.address}/#/")
    tablet.press(page.get_by_role("button", name="Sikrenvaara Farm"))
    expect(page.locator("dialog")).to_contain_text("Fitted to your table")
    page.get_by_label("Your army").select_option("Sissit")
    tablet.press(page.get_by_text("The enemy's personality"))
    tablet.press("My own")
    page.get_by_label("Fear of your fire").fill("1")
    assert tablet.too_small() == []
    tablet.key = "sikrenvaara"
    tablet.answer("Start")
    game = Session.open(saves.path_of("sikrenvaara")).game
    battle, types = game.position.world.scenario, game.rules.tables["units"]
    assert (types["rifle"]["range"], types["sniper"]["range"]) == (55, 70)
    assert [u.type for u in battle.units if u.side == 0] == ["leader", "sniper", "smg", "smg"]
    assert "a red dot" in battle.briefing and [f.kind for f in battle.table.features] == ["wood"]
    assert battle.table.length(battle.table.depth) == '24"'
    assert game.settings.personality.traits == {"caution": 2.0}


def test_one_utterance_is_made_inside_a_tap(tablet):
    """As WebKit does, this voice drops everything until then."""
    tablet.page.add_init_script(
        """window.said = [];
        speechSynthesis.speak = ({text}) => {
            window.allowed ||= window.event?.type === 'click';
            if (window.allowed) said.push(text);
        };
        localStorage.setItem('solo.speech', 'true');"""
    )
    duel(level="rush")
    tablet.open()
    tablet.choose("done")
    assert "Leader" in " ".join(tablet.page.evaluate("said"))
