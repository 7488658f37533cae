"""The veteran's search, plan and belief, and that it plays fair."""

import subprocess
import sys
from random import Random
from statistics import fmean

import pytest

from ai import veteran
from ai.battles import positions
from ai.belief import Belief, Suspicion, Trace
from ai.mind import Mind
from ai.personality import Personality
from ai.plan import Plan, revised
from ai.players import choose
from ai.search import cache, compiled, deliberation, opening
from ai.search.judgement import chance_after, winning_chance
from ai.search.plans import PlanSearch
from ai.search.terrain import Terrain
from campaigns import library, rules
from campaigns.engine import LineUp
from campaigns.files.scenarios import load_scenario, random_scenario
from campaigns.records import decode, encode
from campaigns.tactics import tactics_for
from solo.game.session import Session
from solo.game.verify import verify
from tests.evening import say, sensible_line, start
from tests.playing import Playing, guessed
from tests.tabletop import Battle, piece, scenario, unit

LINE = [{"name": name, "at": [x, 45]} for name, x in (("West", 20), ("Mid", 60), ("East", 100))]
SCORN = {"metsasota": {"last_word": 1e-3, "last_chance": 1e-3}}
REAR = [unit("leader", 118, 88), unit("truck", 114, 88)]


def think(position, mind=None, seed=1, **more):
    decision = position.prompt
    view = position.world.view(decision.side)
    return choose("veteran", view, decision, Random(seed), mind, position.agenda[1:], **more)


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setattr(deliberation, "FUTURES", 2000)


def firefight(**more):
    south = [unit("rifle", 55, 28), unit("hmg", 65, 25), unit("leader", 60, 2)]
    north = [unit("rifle", 55, 58), unit("rifle", 66, 58), *REAR]
    return Battle("metsasota", south, north, objectives=LINE, **more).say(3)


@pytest.mark.parametrize("name", rules.ids())
def test_it_searches_an_attack_with_no_sight_of_secrets(name):
    shipped = (load_scenario(s["id"]) for s in library.catalogue("scenarios") if s["rules"] == name)
    attacks = (s for s in shipped if s.mission == "attack")
    attack = next(attacks, None) or random_scenario(rules.get(name), 1)
    if name == "pips":  # Its whole platoon is slow to think through.
        attack = attack.but(units=attack.units[::3])
    turns = (
        p
        for p in positions(attack, ("rush", "hold"), 1)
        if p.world.turn > 1
        and isinstance(p.prompt, tactics_for(p.world.view(0)).own_turn)
        and p.prompt.side == attack.first
    )
    position = next(p for p in turns if think(p).mind.futures)
    other = guessed(position.world.view(attack.first), Random(9))
    choice = think(position)
    assert choice == think(position.but(world=other))
    assert choice.mind.turn == position.world.turn
    assert all(option.secret for option in choice.weighed if "Chance of winning" in option.label)
    position.play(choice.order)


def test_a_seed_repeats_and_the_budget_is_in_futures(monkeypatch):
    battle = firefight()
    few = think(battle.position)
    assert few == think(battle.position)
    monkeypatch.setattr(deliberation, "FUTURES", 8000)
    assert 2.5 < think(battle.position).mind.futures / few.mind.futures < 5.5


def test_it_stops_searching_once_the_turn_has_had_its_futures():
    battle = firefight()
    spent = Mind(turn=1, futures=10**6)
    assert think(battle.position, spent).mind.futures == 10**6


def test_it_sees_that_a_move_which_its_doctrine_scorns_wins_the_battle():
    south, north = [unit("rifle", 60, 22), unit("leader", 2, 2)], [unit("leader", 118, 88)]
    battle = Battle("metsasota", south, north, objectives=LINE[1:2], turns=1).say(1)
    idle = Mind(Personality(traits={"drive": 0.02, "tenacity": 0.1}, weights=SCORN))
    assert not choose("regular", battle.view, battle.prompt, Random(1), idle).order.actors()
    choice = think(battle.position, idle)
    assert "to take Mid" in choice.reason
    assert choice.weighed[0].terms[0][0] == "looking ahead"
    after, before = (option.score for option in choice.weighed if "Chance" in option.label)
    assert after == 1 > before


def test_it_does_not_split_up_men_who_fire_together(monkeypatch):
    south = [unit("rifle", x, 12) for x in (21, 24, 27)]
    north = [unit("rifle", x, 24) for x in (18, 24, 30)]
    battle = Battle("pips", south, north)
    searches, improved = [], PlanSearch.improved
    monkeypatch.setattr(PlanSearch, "improved", lambda *a: searches.append(a[0]) or improved(*a))
    battle.ai_orders("veteran")
    shots = {c: c.bid.action.effects[0][0].id for c in searches[-1].first}
    joint = {c for c, target in shots.items() if [*shots.values()].count(target) > 1}
    assert joint and joint == searches[-1].fixed


def test_it_lines_up_for_the_plan_that_wins_most(monkeypatch):
    battle = random_scenario(rules.get("battlecry"), 1)
    position = next(p for p in positions(battle, ["hold"] * 2, 1) if isinstance(p.prompt, LineUp))
    tried = []

    def rated(position, order, *rest):
        tried.append(order)
        return 0.5 + 0.2 * (len(tried) == 2) + chance_after(position, order, *rest) / 100

    monkeypatch.setattr(opening, "chance_after", rated)
    assert think(position).order == tried[1] != tried[0]
    assert len(tried) == 3


def test_live_play_survives_a_search_that_fails(monkeypatch, caplog):
    battle = firefight()
    monkeypatch.setattr(Suspicion, "hidden", lambda *args: 1 / 0)
    battle.play(think(battle.position, live=True).order)
    assert "ZeroDivisionError" in caplog.text
    with pytest.raises(ZeroDivisionError):
        think(firefight().position)


def skirmish(tmp_path):
    south = [unit("rifle", 55, 20), unit("leader", 60, 2)]
    north = [unit("rifle", 55, 70), *REAR]
    return start(tmp_path, scenario("metsasota", south, north, objectives=LINE), level="veteran")


def two_turns(session):
    told = ""
    while session.game.position.world.turn < 3:
        told += say(session, sensible_line(session))
    return told


def test_while_the_search_is_compiled_it_thinks_as_a_regular_and_says_so(tmp_path, monkeypatch):
    started = []
    monkeypatch.setattr(cache, "folder", lambda: tmp_path / "cache")
    monkeypatch.setattr(cache.subprocess, "Popen", lambda *args, **more: started.append(args))
    session = skirmish(tmp_path)
    assert two_turns(session).count("is being compiled") == 1
    assert len(started) == 1 and not session.game.mind.futures
    (tmp_path / "cache" / "done").touch()
    assert think(firefight().position, live=True).mind.futures


def test_the_player_is_told_if_numba_did_not_load(tmp_path, monkeypatch):
    monkeypatch.setattr(compiled, "FAULT", "ImportError: no llvmlite")
    assert two_turns(skirmish(tmp_path)).count("searches far less") == 1


def test_without_numba_it_searches_less_and_nothing_else_imports_numba():
    script = """
import sys
from random import Random
import solo.cli, solo.debrief, solo.game.session
assert "numba" not in sys.modules
sys.modules["numba"] = None
from ai.battles import positions
from ai.players import choose
from campaigns.files.scenarios import random_battle
from campaigns.tactics import tactics_for
for name in ("battlecry", "cards", "metsasota"):
    for position in positions(random_battle(name, 1), ("rush", "rush"), 1):
        view, turn = position.world.view(0), position.prompt
        if view.turn > 1 and tactics_for(view).is_in_turn(turn) and not turn.side:
            break
    print(choose("veteran", view, turn, Random(1), None, position.agenda[1:]).mind.futures)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert not done.stderr
    assert [0 < int(futures) < 100 for futures in done.stdout.split()] == [True] * 3


def test_an_attached_officer_goes_with_his_unit_when_the_model_plays_on():
    played = positions(load_scenario("singling"), ("veteran", "hold"), 1)
    assert next(position for position in played if position.world.turn).prompt


def test_tables_that_were_built_while_the_player_set_out_are_used(monkeypatch):
    alone = think(firefight().position)
    # An equal battle, with none of the first one's caches.
    battle = Playing(decode(encode(firefight().position)))
    veteran.get_ready(battle.view).join()
    monkeypatch.setattr(Terrain, "steps", lambda *args: 1 / 0)
    assert think(battle.position).order == alone.order


@pytest.mark.parametrize("name", ["battlecry", "pips"])
def test_it_gets_ready_before_anyone_is_on_the_table(name, caplog):
    battle = random_scenario(rules.get(name), 1)
    world = battle.rules.setup(battle).world
    veteran.get_ready(world.view(1)).join()
    assert not world.on_table() and not caplog.text


def test_a_hint_is_searched_and_follow_gives_that_very_order(tmp_path, monkeypatch):
    south, north = [unit("rifle", 60, 22), unit("leader", 2, 2)], [unit("leader", 118, 88)]
    session = start(tmp_path, scenario("metsasota", south, north, objectives=LINE))
    while not session.game.position.world.turn:
        say(session, sensible_line(session))
    searches, search = [], deliberation.Deliberation.__call__
    monkeypatch.setattr(
        deliberation.Deliberation, "__call__", lambda *a: searches.append(1) or search(*a)
    )
    typed = say(session, "hint").split("Type: ")[1].split("\n")[0]
    say(session, "follow")
    followed = session.game.position.world
    say(session, "undo")
    say(session, typed)
    assert searches == [1] and session.game.position.world == followed


def test_its_mind_survives_saving_and_undo(tmp_path):
    session = skirmish(tmp_path)
    while session.game.position.world.turn < 2:
        before, line = session.game, sensible_line(session)
        told = say(session, line)
    mind = session.game.mind
    assert mind.plan and mind.belief.seen and mind.futures
    assert "Chance of winning" not in told + say(session, "why 1")
    assert Session.open(session.journal.path).game.mind == mind
    say(session, "undo")
    assert session.game.mind == before.mind != mind
    say(session, line)
    assert session.game.mind == mind
    assert verify(session.journal)


def test_the_value_is_even_handed_and_counts_men_and_ground():
    battle = firefight()
    world = battle.world
    chance = winning_chance(world, 0)
    assert chance == pytest.approx(1 - winning_chance(world, 1))
    assert winning_chance(world.but(holders=(0, 0, None), turn=11), 0) > chance + 0.03
    assert winning_chance(battle.edit("s-r1", status="lost", at=None).world, 0) < chance - 0.05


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
