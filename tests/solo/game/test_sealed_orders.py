"""Battles for which the player enters no positions."""

import json
import re
from random import Random

import pytest

from ai.strategy.sealed import command
from campaigns import library, rules
from campaigns.engine import worded
from campaigns.errors import Refusal
from campaigns.files.scenarios import load_scenario, random_scenario
from campaigns.records import encode
from campaigns.sealed import groups_of
from campaigns.sealed.groups import put_groups, true_groups
from solo.drawing import setup_sheet
from solo.game.reports import history
from solo.game.session import Session
from solo.game.starting import load_start
from solo.game.verify import verify
from tests.evening import ask, refusal, run, say, start, to_battle
from tests.tabletop import piece, scenario, unit


def begun(folder, what, **settings):
    session = start(folder, what, sealed=True, **settings)
    say(session, "done")
    return session


def secrets(session):
    return [g for g in true_groups(session.game.battle.world.view(1)) if g.left]


def orders(session):
    return {g.letter: g.intention for g in groups_of(session.game.view) if g.intention}


@pytest.fixture
def farm(tmp_path):
    """The enemy defends three objectives, most of it hidden."""
    return begun(tmp_path, load_scenario("sikrenvaara", None))


@pytest.mark.parametrize("name", rules.ids())
def test_a_whole_battle_in_every_rule_set(tmp_path, name):
    session = begun(tmp_path, random_scenario(rules.get(name), 1).but(turns=3))
    assert any(group.blind for group in groups_of(session.game.view))
    asked = []
    while not session.game.on_form:
        for group in secrets(session):
            assert group.role == "dummy" or re.fullmatch(r"[^.]+\. [^.]+\.", group.intention.text)
        asked.append(session.game.view.turn)
        assert not any(unit.at for unit in session.game.battle.world.units.values())
        say(session, "1" if session.prompt().default != "same" else "")
    assert {asked.count(turn) for turn in range(1, 4)} <= {2, 3}
    say(session, "winner me", "done")
    assert history(session.game)["battles"][0]["turns"] == 3
    assert session.game.result.winner == 0
    assert verify(session.journal) > len(asked)
    assert Session.open(session.journal.path).game == session.game


def test_what_a_blind_hides_is_told_only_when_it_is_lifted(farm):
    blinds = [group for group in secrets(farm) if group.blind]
    real, dummy = (next(g for g in blinds if bool(g.units) == kind) for kind in (True, False))
    hidden = [farm.game.battle.world.units[key] for group in blinds for key in group.units]
    path = farm.journal.path
    assert f"Blind {real.letter}" in setup_sheet(farm.game.view)
    seen = say(farm, "units", "setup", "log", "why", "map", "details")
    seen += json.dumps([ask("show", path), encode(farm.game.view.notes)])
    seen += run("replay", path, "--battle", 1).stdout.partition("Set out")[2]
    assert not [u for u in hidden if re.search(rf"\bx{u.label}\b|\"{u.id}\"", seen)]
    known = {g.but(letter="", at=(0, 0)) for g in groups_of(farm.game.view) if g.blind}
    assert len(known) == 1
    question = farm.prompt().text
    assert "dummy" in say(farm, f"spot {dummy.letter}")
    told = say(farm, f"spot {real.letter}")
    assert all(worded(str(farm.game.view.units[key]), 0) in told for key in real.units)
    assert farm.prompt().text == question
    assert f"Put Blind {real.letter} back" in say(farm, "undo")


def test_an_ambush_waits_until_the_player_presses_there(farm):
    assert "Replace" not in say(farm, "next", "next")
    told = say(farm, "press hay barn")
    assert "Ambush! Replace blind" in told
    assert "The reserve is committed" in told
    assert {g.intention.place for g in secrets(farm) if g.blind and g.units} == {
        "Sikrenvaara Farm",
        "Gun Hill",
    }


def test_the_plan_changes_by_each_answer(farm):
    assert all(order.aim == "keep" for order in orders(farm).values())
    told = say(farm, "mine sikrenvaara", "same", "press nowhere")
    assert "Take Sikrenvaara Farm" in told
    assert "Why: you have taken it" in told
    letter, order = next(iter(orders(farm).items()))
    assert f"fall back to {order.refuge[0]}" in order.text
    say(farm, "theirs sikrenvaara", f"half {letter}", "")
    assert orders(farm)[letter].text.startswith(f"Fall back to {order.refuge[0]}")
    assert all(order.aim != "take" for order in orders(farm).values())


def test_the_guns_follow_the_players_main_effort(tmp_path):
    session = begun(tmp_path, load_scenario("utrio", None))
    for place in ("Aspen Wood", "Utrio Farm"):
        assert f"Shell your units at {place}" in say(session, f"press {place}")


def test_it_breaks_off_when_beaten_and_the_form_knows_the_losses(farm):
    say(farm, *(f"spot {group.letter}" for group in secrets(farm) if group.blind))
    groups = secrets(farm)
    told = say(farm, "; ".join(f"gone {group.letter}" for group in groups), "")
    assert "The Soviet side breaks off" in told
    assert farm.game.on_form
    assert "Finnish victory" in farm.prompt().text
    assert {u.id for u in farm.game.view.army(1, "lost")} == {k for g in groups for k in g.units}
    say(farm, "undo")
    assert farm.prompt().text == "Where are you pressing?"


def test_reserves_are_told_when_they_arrive_on_a_table_with_no_objectives(tmp_path):
    north = [unit("rifle", 70, 70), unit("rifle", 90, 70)]
    battle = scenario(
        "metsasota", [unit("rifle", 50, 20)], north, [piece("wood", "Oaks", rect=[48, 34, 16, 14])]
    )
    late = battle.units[-1].but(status="reserve", at=None, arrives=2)
    session = begun(tmp_path, battle.but(units=(*battle.units[:-1], late), objectives=()))
    assert len(orders(session)) == 1
    assert "Reserves arrive" in say(session, "press west")
    assert [order.place for order in orders(session).values()] == ["the west flank"] * 2


def test_a_bad_answer_changes_nothing(farm):
    before = farm.game
    for line in ("9", "0", "half z", "theirs gun hill", "press moon", "move r1 to a1", "finish"):
        with pytest.raises(Refusal):
            farm.answer(line)
    assert "result form" in refusal("auto", farm.journal.path)
    assert farm.game == before == Session.open(farm.journal.path).game


def test_a_campaign_battle_by_sealed_orders(tmp_path):
    war = load_start("campaign", library.FIRST_CAMPAIGN, 1, "", None)
    session = to_battle(start(tmp_path, war))
    assert [o.say for o in session.prompt().options] == ["fight", "result", "auto", "orders"]
    say(session, "orders", "done", "next", "concede", "done")
    (battle,) = session.game.battles
    assert (battle.winner, battle.turns) == (1, 2)
    assert "he meant to win with" in say(session, "debrief")
    assert verify(session.journal)


def test_the_commands_start_resume_and_replay_one(tmp_path):
    path = tmp_path / "sealed.solo"
    run("new", path, "--scenario", "lingevres", "--orders", "--seed", 1)
    first = ask("do", path, "done")
    assert first["prompt"]["kind"] == "orders"
    order = next(text for text in first["events"] if text.startswith("Group")).partition(": ")[2]
    run("do", path, "same")
    resumed = " ".join(run("play", path, typed="end\ndone\n").stdout.split())
    assert order in resumed
    assert "[1] at half [2] wiped out" in resumed
    assert order in " ".join(run("replay", path, "--battle", 1).stdout.split())
    assert run("replay", path, "--verify").exit_code == 0


def test_the_enemys_mines_are_laid_in_plain_view(tmp_path):
    session = start(tmp_path, load_scenario("singling", None), sealed=True)
    view = session.game.view
    mined = [view.table.square(at) for at in view.notes["mines"]]
    (told,) = (event.text for event in session.recent() if "as mined" in event.text)
    assert len(set(mined)) == 3 and all(square in told for square in mined)


@pytest.mark.parametrize(("level", "role"), [("regular", "line"), ("recruit", "reserve")])
def test_a_recruit_keeps_its_reserve_back_after_a_setback(farm, level, role):
    world = farm.game.battle.world.draft()
    held_back = secrets(farm)[0].but(role="reserve", blind=True)
    put_groups(world, 1, [held_back])
    world.set(holders=(0, *world.holders[1:]))
    groups = command(world.finish()[0].view(1), farm.game.mind, Random(0), level).order.groups
    assert [group.role for group in groups if group.letter == held_back.letter] == [role]
