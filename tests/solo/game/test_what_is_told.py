"""What the player is shown or may ask for, and what is kept from them."""

import pytest

from campaigns import rules
from campaigns.files.scenarios import load_scenario, random_scenario
from campaigns.table.viewpoint import standing_at
from solo.game.reports import situation
from solo.game.session import Session
from solo.terminal.screen import texts
from tests.evening import say, start
from tests.solo.game.mill_wood import SOUTH, shot_at, skirmish
from tests.tabletop import piece, scenario, unit


def test_the_enemys_orders_come_as_one_card_with_a_reason_and_one_stop(tmp_path):
    session = skirmish(tmp_path, [unit("rifle", x, 85) for x in (40, 50, 60, 70)])
    told = say(session, "", patient=True)
    assert ("\n1. " in told, "\n2. " in told, told.count("Why: ")) == (True, False, 1)
    assert "toward you" in told and "south" not in told
    assert [option.say for option in session.prompt().options] == ["done", "can't", "all"]
    assert told.endswith(
        "\n".join(texts(session.game, Session.open(session.journal.path).recent()))
    )
    assert " cm south" in say(session, "details")
    assert say(session, "", patient=True) == ""
    assert session.prompt().kind == "battle"


def test_questions_change_nothing(tmp_path):
    session = skirmish(tmp_path, [unit("rifle", 60, 45)])
    step = session.step
    assert "wiped-out 17%" in say(session, "odds h1 xr1")
    assert "no sight" in say(session, "help")
    assert "xr1" in say(session, "map")
    assert "Mill Wood: 20 x 12 cm rectangle, centre 30 cm from west, 28 from south" in say(
        session, "setup"
    )
    hint = say(session, "hint", "units", "options", "rules", "log", "why")
    assert session.step == step
    say(session, hint.split("Type: ")[1].split("\n")[0])
    assert session.step > step


def test_a_hidden_enemy_is_in_nothing_shown_until_the_battle_is_over(tmp_path):
    session = start(tmp_path, load_scenario("sikrenvaara"))
    told = say(session, "", "", "why 1")
    told += say(session, "units", "map", "log", "setup", "odds", "options") + str(
        situation(session)
    )
    world = session.game.battle.world
    seen_before = world.notes.get("last_seen", {})
    hidden = [unit for unit in world.army(1) if unit.hidden and unit.id not in seen_before]
    assert hidden
    assert not [unit for unit in hidden if f"x{unit.label}" in told or unit.id in told]
    say(session, "concede")
    afterwards = say(session, "why 1")
    assert "withheld" in told
    assert any(f"x{unit.label}" in afterwards for unit in hidden)


def test_help_and_log_keep_to_what_is_asked(tmp_path):
    session = skirmish(tmp_path)
    assert say(session, "help undo").strip().startswith("undo: ")
    assert "roster" not in say(session, "help")
    say(session, "", "")
    assert sum(event.kind == "turn" for event in session.answer("log")) == 2
    assert "Lay the table" not in say(session, "log")


def test_why_explains_the_shot_just_shown_and_not_an_older_order(tmp_path):
    session = shot_at(tmp_path)
    last = next(entry for entry in session.journal.back() if entry.by == "ai")
    assert not last.events
    assert say(session, "why").startswith(f"Turn {last.turn}: {last.reasons.label}.")


@pytest.mark.parametrize(("edge", "way"), [(None, "toward you"), ("north", "away")])
def test_why_words_the_enemys_moves_from_where_the_player_stands(tmp_path, edge, way):
    aims = [{"name": "Cross", "at": [18, 15]}]
    built = scenario("cards", [unit("infantry", 3, 3)], [unit("infantry", 18, 33)], objectives=aims)
    with standing_at(edge):
        session = start(tmp_path, built)
        told, why = say(session, "", ""), say(session, "why").splitlines()
    assert all(f'" {way}' in text for text in (told, *why[:2]))


def test_what_is_done_out_of_sight_is_told_only_on_request(tmp_path):
    forest = [piece("wood", "Forest", rect=[60, 70, 118, 38])]
    north = [unit("rifle", x, 85) for x in range(20, 101, 10)] + [unit("leader", 60, 88)]
    aims, command = [{"name": "Cross", "at": [60, 30]}], ({}, {"command": 3})
    built = scenario("metsasota", SOUTH, north, forest, command, objectives=aims)
    session = start(tmp_path, built, level="rush")
    assert "out of your sight" not in say(session, "", "")
    assert "1 point spent out of your sight" in say(session, "details")


def test_the_briefing_names_no_edge_that_a_roll_may_change(tmp_path):
    session = start(tmp_path, random_scenario(rules.get("pips"), 1), dice="all")
    assert "You command the Blue side; the edges are diced for." in session.recent()[0].text
