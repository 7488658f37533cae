"""The debrief of a battle that is over."""

import re
from xml.etree import ElementTree

import pytest

from campaigns import theatre
from campaigns.engine import Decision
from campaigns.errors import Refusal
from solo.debrief import balance, chart_svg
from tests import warroom
from tests.evening import refusal, run, say, sensible_line, start, to_battle
from tests.tabletop import piece, scenario, unit


def skirmish(folder, **settings):
    """The player's machine gun and a lone enemy section, with the enemy leader hidden far off."""
    terrain = [piece("wood", "Far Wood", rect=[110, 82, 16, 12])]
    south = [unit("hmg", 60, 30), unit("rifle", 50, 30), unit("leader", 5, 2)]
    north = [unit("rifle", 60, 62), unit("rifle", 70, 65), unit("leader", 110, 82)]
    cross = [{"name": "Cross", "at": [50, 45]}]
    battle = scenario("metsasota", south, north, terrain, objectives=cross, turns=2)
    return start(folder, battle, **settings)


def played(session, line):
    told = []
    while not session.game.result:
        told.append(say(session, line(session)))
    return "\n".join(told)


def test_no_secret_is_told_before_the_battle_is_over(tmp_path):
    session = skirmish(tmp_path)
    with pytest.raises(Refusal, match="No battle is over"):
        session.answer("debrief")
    assert "No battle is over" in refusal("debrief", session.journal.path)


def test_it_tells_the_enemys_secrets_and_changes_nothing(tmp_path):
    session = skirmish(tmp_path, level="veteran")
    ending = played(session, sensible_line)
    who, step = session.game.mind.personality.name, session.step
    assert f"The enemy commander was {who}." in ending
    told = say(session, "debrief")
    assert f"{who}, at the veteran level" in told
    assert re.search(r"hidden:\n.*\(xhq1\): .*Far Wood", told)
    assert "no order of yours" in told
    assert session.step == step
    assert "Swings in that estimate" in run("debrief", session.journal.path, "--battle", 1).stdout
    assert ElementTree.fromstring(chart_svg(session.game, session.journal, 1)).tag.endswith("svg")
    for line in ("debrief 2", "debrief 0", "debrief me"):
        with pytest.raises(Refusal, match="debrief"):
            session.answer(line)


def test_it_finds_the_order_that_threw_the_battle_away(tmp_path):
    south, north = [unit("rifle", 60, 25), unit("leader", 5, 2)], [unit("leader", 115, 88)]
    aims = [{"name": "Cross", "at": [60, 45]}, {"name": "Post", "at": [115, 86], "held_by": "n"}]
    aims += [{"name": "Home", "at": [5, 4], "held_by": "s"}]
    session = start(tmp_path, scenario("metsasota", south, north, objectives=aims, turns=1))
    played(session, lambda session: "")
    told = say(session, "debrief")
    assert re.search(r"1\. Turn 1: .*\n.*Better, adding about [3-6]\d%.*\(r1\).*take Cross", told)


@pytest.mark.parametrize(("face", "word"), [("6", ": lucky"), ("1", ": unlucky")])
def test_luck_follows_the_dice(tmp_path, face, word):
    def line(session):
        game, prompt = session.game, session.game.position.prompt
        if game.paused or isinstance(prompt, Decision):
            return ""
        return " ".join([face] * prompt.count) if hasattr(prompt, "sides") else ""

    session = skirmish(tmp_path, dice="mine", level="hold")
    played(session, line)
    (mine,) = [line for line in say(session, "debrief").split("\n") if "Your fire" in line]
    assert word in mine
    assert f"Command dice averaged {face}.0" in mine


def test_a_battle_entered_by_its_result_has_no_debrief(tmp_path):
    session = to_battle(start(tmp_path, theatre.load_campaign("ilomantsi")))
    say(session, "result")
    while not session.game.battles:
        say(session, session.prompt().default or session.prompt().options[0].say)
    with pytest.raises(Refusal, match="only its result"):
        session.answer("debrief")


def test_a_battle_can_be_debriefed_while_its_casualties_are_being_rolled(tmp_path):
    war = warroom.campaign([warroom.force("Cedar")], [warroom.force("Dale")])
    session = start(tmp_path, war, level="hold", dice="mine")
    say(session, "attack dale with f1")
    say(to_battle(session), "fight")
    while not session.game.position.world.turn:
        say(session, sensible_line(session))
    say(session, "roll", "remove r1", "concede")
    while session.game.battle:
        say(session, session.prompt().options[0].say)
    assert "Casualty roll" in session.prompt().text
    assert "Debrief: Attack at Dale" in say(session, "debrief")


def test_the_chart_letters_the_three_largest_swings():
    values = [0.5, 0.52, 0.3, 0.4, 0.7, 0.72, 1.0]
    assert balance.largest_swings(values) == {2: "A", 4: "B", 6: "C"}
    assert balance.text_chart(values).split("\n")[1].endswith("C")
    assert balance.largest_swings([0.5, 0.52, 0.5]) == {}
