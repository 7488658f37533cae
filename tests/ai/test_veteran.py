"""The veteran's lookahead, plan and belief, and that it plays fair."""

from random import Random
from statistics import fmean, stdev

import pytest

from ai import veteran
from ai.battles import positions
from ai.belief import Belief, Suspicion, Trace
from ai.evaluation import edge, tally, winning_chance
from ai.lookahead import after, thrown, typical
from ai.mind import Mind
from ai.objectives import majority
from ai.personality import Personality
from ai.plan import Plan, revised
from ai.players import choose
from campaigns import library, rules
from campaigns.files.scenarios import load_scenario, random_scenario
from campaigns.tactics import tactics_for
from solo.game.session import Session
from solo.game.verify import verify
from tests.evening import say, sensible_line, start
from tests.playing import guessed
from tests.tabletop import Battle, piece, scenario, unit

LINE = [{"name": name, "at": [x, 45]} for name, x in (("West", 20), ("Mid", 60), ("East", 100))]
SCORN = {"metsasota": {"last_word": 1e-3, "last_chance": 1e-3}}
REAR = [unit("leader", 118, 88), unit("truck", 114, 88)]


def think(position, mind=None, seed=1, **more):
    decision = position.prompt
    view = position.world.view(decision.side)
    return choose("veteran", view, decision, Random(seed), mind, position.agenda[1:], **more)


def stances(choice):
    return [option for option in choice.weighed if option.label.startswith("Chance of winning")]


def firefight(**more):
    south = [unit("rifle", 55, 28), unit("hmg", 65, 25), unit("leader", 60, 2)]
    north = [unit("rifle", 55, 58), unit("rifle", 66, 58), *REAR]
    return Battle("metsasota", south, north, objectives=LINE, **more).say(3)


@pytest.mark.parametrize("name", rules.ids())
def test_it_looks_ahead_in_an_attack_with_no_sight_of_secrets(name, monkeypatch):
    monkeypatch.setattr(veteran, "NODES", 1)
    shipped = (load_scenario(s["id"]) for s in library.catalogue("scenarios") if s["rules"] == name)
    attacks = (s for s in shipped if s.mission == "attack")
    attack = next(attacks, None) or random_scenario(rules.get(name), 1)
    if name == "pips":  # Its whole platoon is slow to think through.
        attack = attack.but(units=attack.units[::3])
    position = next(
        p
        for p in positions(attack, ("rush", "hold"), 1)
        if p.world.turn > 1
        and isinstance(p.prompt, tactics_for(p.world.view(0)).own_turn)
        and p.prompt.side == attack.first
    )
    other = guessed(position.world.view(attack.first), Random(9))
    choice = think(position)
    assert choice == think(position.but(world=other))
    assert choice.mind.turn == position.world.turn
    assert all(option.secret for option in stances(choice))
    position.play(choice.order)


def test_it_weighs_stances_once_a_turn_and_keeps_to_the_best():
    battle = firefight()
    first = think(battle.position)
    assert len(stances(first)) > 2
    assert stances(first)[0].label.endswith(first.mind.stance)
    assert stances(first)[0].score >= max(option.score for option in stances(first)) - 0.011
    second = think(battle.play(first.order).position, first.mind)
    assert (second.mind.stance, second.mind.mood) == (first.mind.stance, first.mind.mood)
    assert not stances(second)


def test_it_sees_that_a_move_which_its_doctrine_scorns_wins_the_battle():
    south, north = [unit("rifle", 60, 22), unit("leader", 2, 2)], [unit("leader", 118, 88)]
    battle = Battle("metsasota", south, north, objectives=LINE[1:2], turns=1).say(1)
    idle = Mind(Personality(traits={"drive": 0.02, "tenacity": 0.1}, weights=SCORN))
    assert not choose("regular", battle.view, battle.prompt, Random(1), idle).order.actors()
    assert "to take Mid" in think(battle.position, idle).reason


def test_live_play_has_a_clock_and_survives_a_guess_that_fails(monkeypatch, caplog):
    battle = firefight()
    monkeypatch.setattr(veteran, "_SECONDS", 0)
    assert len(stances(think(battle.position, live=True))) == 1
    assert len(stances(think(battle.position))) > 1
    monkeypatch.setattr(Suspicion, "guess", lambda *args: 1 / 0)
    battle.play(think(battle.position, live=True).order)
    assert "ZeroDivisionError" in caplog.text


def test_its_mind_survives_saving_and_undo(tmp_path):
    south = [unit("rifle", 55, 20), unit("leader", 60, 2)]
    north = [unit("rifle", 55, 70), *REAR]
    session = start(tmp_path, scenario("metsasota", south, north, objectives=LINE), level="veteran")
    while session.game.position.world.turn < 2:
        before, line = session.game, sensible_line(session)
        told = say(session, line)
    mind = session.game.mind
    assert mind.plan and mind.belief.seen and mind.stance
    assert mind.stance not in told + say(session, "why 1")
    assert Session.open(session.journal.path).game.mind == mind
    say(session, "undo")
    assert session.game.mind == before.mind != mind
    say(session, line)
    assert session.game.mind == mind
    assert verify(session.journal)


def test_the_typical_throw_with_its_correction_is_steadier_than_one_throw():
    battle = firefight()
    firing = after(battle.position, battle.prompt.default(battle.view))
    raw = [tally(thrown(firing, seed).world, 0) for seed in range(40)]
    fair = [tally(p.world, 0) + owed for p, owed in (typical(firing, 0, s) for s in range(40))]
    assert stdev(fair) < stdev(raw) * 0.7
    assert fmean(fair) == pytest.approx(fmean(raw), abs=stdev(raw) / 2)


def test_the_evaluator_is_even_handed_and_counts_men_and_ground():
    battle = firefight()
    world = battle.world
    assert edge(world, 0) == -edge(world, 1)
    assert winning_chance(world.but(holders=(0, 0, None)), 0) > winning_chance(world, 0)
    assert edge(battle.edit("s-r1", status="lost", at=None).world, 0) < edge(world, 0)
    assert majority([1, 0.5, 0]) == majority([1, 0]) == 0.5


def test_a_plan_holds_until_another_is_clearly_better():
    for aims in (("West", "Mid"), ("Mid", "East")):
        south = [unit("rifle", 59, 20), unit("leader", 60, 2)]
        battle = Battle("metsasota", south, [unit("leader", 60, 88)], objectives=LINE).say(1)
        assert revised(battle.view, Plan("Mid", aims)).aims == aims
    lost = battle.view.but(holders=(0, None, 1))
    assert revised(lost, Plan("Mid", aims)).aims == ("West", "Mid")


def test_it_expects_a_hidden_enemy_near_what_he_guards_or_where_he_was_seen():
    woods = [
        piece("wood", name, rect=[x, 80, 14, 14]) for name, x in (("Left", 20), ("Right", 100))
    ]
    held = [{"name": "Right", "held_by": "n"}]
    north = [unit("hmg", 20, 80), unit("leader", 60, 88)]
    view = Battle("metsasota", [unit("leader", 60, 2)], north, woods, objectives=held).say(1).view

    def on_the_right(belief):
        worlds = [Suspicion(view, belief).guess(Random(seed)) for seed in range(30)]
        assert all(world.view(0) == view for world in worlds)
        return fmean(world.units["n-h1"].at[0] > 60 for world in worlds)

    assert on_the_right(Belief()) > 0.7
    assert on_the_right(Belief({"n-h1": Trace((20.0, 80.0), 0)})) < 0.1
