"""The veteran's longer view: where its units set out, and which objectives they go for."""

from random import Random

import numpy as np
import pytest

from ai.battles import positions
from ai.belief import Belief
from ai.habits import Habits
from ai.mind import Mind
from ai.personalities import load_personality
from ai.players import choose
from ai.search import placing
from ai.search.trials import Trials, effects
from campaigns import rules
from campaigns.engine import LineUp
from campaigns.files.scenarios import random_battle
from tests.playing import guessed
from tests.tabletop import Battle, unit

LINE = [{"name": name, "at": [x, 45]} for name, x in (("West", 20), ("Mid", 60), ("East", 100))]


def think(position, mind=None, level="veteran"):
    view = position.world.view(position.prompt.side)
    return choose(level, view, position.prompt, Random(1), mind, position.agenda[1:])


def line_ups(name, seed=1):
    """The side that sets out blind, and the one that answers it."""
    for position in positions(random_battle(name, seed), ["regular"] * 2, seed):
        if position.world.turn:
            return
        if isinstance(position.prompt, LineUp):
            yield position


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setattr(placing, "_ROUNDS", 2)


def test_least_squares_finds_small_effects_under_great_luck():
    lot, true = np.random.default_rng(1), np.array([0.02, 0, -0.01])
    tried, luck = lot.random((800, 3)) < 0.3, np.tile(lot.random(100), 8)
    found, errors = effects(tried, luck + tried @ true + lot.normal(0, 0.01, 800))
    assert found == pytest.approx(true, abs=0.003)
    assert errors == pytest.approx([0.01 / (700 * 0.21) ** 0.5] * 3, rel=0.2)


@pytest.mark.parametrize("name", rules.ids())
def test_it_finds_a_legal_line_up_of_its_own_with_no_sight_of_secrets(name):
    blind, answering = line_ups(name)
    for position in (blind, answering):
        choice = think(position)
        assert choice.mind.sent.keys() == set(choice.order.actors())
        assert choice.mind.plan.effort in choice.mind.sent.values()
        position.play(choice.order)
    other = guessed(answering.world.view(answering.prompt.side), Random(9))
    assert think(answering.but(world=other)) == choice


def test_a_squad_keeps_its_formation_and_an_officer_his_unit(monkeypatch):
    monkeypatch.setattr(Trials, "best", lambda self, choices, least: [])
    before = [think(next(line_ups(name))).order for name in ("combat", "battlecry")]

    def any_change(self, choices, least):
        return [(n, 1) for n, choice in enumerate(choices) if choice.others]

    monkeypatch.setattr(Trials, "best", any_change)
    after = [think(next(line_ups(name))).order for name in ("combat", "battlecry")]
    was, now = ({leg.unit: np.array(leg.to) for leg in o[0].legs} for o in (before, after))
    units = next(line_ups("combat")).world.units
    for squad in {units[key].group for key in was} - {""}:
        shifts = np.array([now[key] - was[key] for key in was if units[key].group == squad])
        assert shifts == pytest.approx(np.tile(shifts[0], (len(shifts), 1)))
    assert before[0] != after[0] and before[1] != after[1]
    hexes = [len({leg.to for leg in order[1].legs}) for order in (before, after)]
    assert hexes[0] == hexes[1] < len(before[1].legs)


@pytest.mark.parametrize(
    "mind", [Mind(load_personality("cunning")), Mind(belief=Belief(habits=Habits(flank=1)))]
)
def test_a_plan_that_its_character_or_the_players_habit_calls_for_is_kept(mind, monkeypatch):
    tried, rivals = set(), placing.Placing._rivals
    monkeypatch.setattr(placing.Placing, "_rivals", lambda *a: tried.update(a[3]) or rivals(*a))
    think(next(line_ups("metsasota")), mind)
    assert len(tried) == 2


def stronghold():
    """West is held in strength and Mid is its own. East is free, and wins the battle."""
    south = [unit("rifle", x, 20) for x in (50, 54, 58)] + [unit("rifle", 60, 45)]
    south += [unit("rifle", 64, 45), unit("leader", 60, 30)]
    north = [unit("rifle", x, 48) for x in (8, 12, 16, 20)]
    north += [unit("hmg", 14, 52), unit("leader", 14, 60)]
    battle = Battle("metsasota", south, north, objectives=LINE, turns=4)
    battle.position = battle.position.but(world=battle.world.but(holders=(1, 0, None)))
    return battle.say(6)


def test_it_takes_back_a_task_that_loses():
    wrong = dict.fromkeys(("s-r1", "s-r2", "s-r3", "s-r4", "s-r5", "s-hq1"), "West")
    tasks = think(stronghold().position, Mind(sent=wrong)).mind.tasks
    assert "East" in {task.name for task in tasks.values()}


def test_it_finds_a_task_that_regular_overlooks(monkeypatch):
    monkeypatch.setattr("ai.tasks.Assignment._needs", lambda self: {self._objectives["Mid"]: 1.0})
    position = stronghold().position
    assert {task.name for task in think(position, level="regular").mind.tasks.values()} == {"Mid"}
    mind = think(position).mind
    assert {task.name for task in mind.tasks.values()} == {"Mid", "East"} == set(mind.plan.aims)
