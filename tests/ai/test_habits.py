"""What the enemy learns of the player, and what it does about it."""

from random import Random
from statistics import fmean

import pytest

from ai.belief import Belief, Suspicion
from ai.habits import Habits, across
from ai.mind import Mind
from ai.players import choose
from ai.strategy.conduct import Conduct, habits_of, marches_seen
from ai.strategy.intelligence import Enemy
from ai.strategy.planner import map_doctrine
from campaigns import rules
from campaigns.engine import rules_of
from tests import tabletop
from tests.benchmarks.learning import staged
from tests.tabletop import unit
from tests.warroom import Room, force

LEFT, RIGHT, CENTRE = (Conduct(0, across=(at,)) for at in (-0.4, 0.4, 0.0))


def seen(south, turn=1, hidden=()):
    world = tabletop.Battle("metsasota", south, [unit("rifle", 60, 85)]).world
    units = {
        key: u.mark("hidden") if key in hidden else u.unmark("hidden")
        for key, u in world.units.items()
    }
    return Conduct(0).after(world.but(units=units, turn=turn).view(1), ["tank"])


def test_conduct_is_judged_from_the_players_own_edge_and_only_by_what_was_seen():
    army = [unit("rifle", 10, 5), unit("rifle", 20, 5), unit("tank", 100, 25)]
    assert (seen(army).flank, seen(army).armour) == (-1, 1)
    assert (seen(army, hidden=("s-r1", "s-r2")).flank, seen(army, hidden=("s-t1",)).armour) == (
        1,
        None,
    )
    assert seen(army, turn=11) == Conduct(0)


@pytest.mark.parametrize(
    ("battles", "flank"),
    [
        ([LEFT], 0),
        ([LEFT, LEFT], -1),
        ([LEFT, Conduct(0), LEFT], -1),
        ([LEFT, RIGHT, LEFT], 0),
        ([RIGHT, CENTRE, RIGHT], 1),
        ([LEFT] * 9 + [RIGHT] * 4, 1),
    ],
)
def test_a_habit_takes_two_battles_and_can_be_unlearnt(battles, flank):
    assert habits_of(battles, (), {}).flank == flank


def before_deploying(name):
    """The enemy is to defend, and has seen nothing of the player's attack."""
    scenario = staged(rules.get(name), 0, 2)
    position = rules_of(scenario).setup(scenario)
    while not hasattr(position.prompt, "options"):
        position = position.play(position.prompt.sample(Random(0)))
    return position.world.view(1), position.prompt


@pytest.mark.parametrize("name", ["cards", "battlecry"])
def test_it_deploys_towards_the_flank_that_the_player_favours(name):
    view, prompt = before_deploying(name)

    def weight(flank):
        mind = Mind(belief=Belief(habits=Habits(flank)))
        choice = choose("regular", view, prompt, Random(0), mind)
        assert Habits(flank).neglected(view).name not in choice.mind.plan.aims
        awaited = Suspicion(view, mind.belief).awaited
        return fmean(across(view, enemy.spot) for enemy, _ in awaited)

    assert weight(-1) < -0.2 < 0.2 < weight(1)


def test_it_believes_its_eyes_before_a_habit():
    battle = tabletop.Battle("cards", [unit("infantry", 30, 3)], [unit("infantry", 18, 33)])
    view = battle.world.view(1)
    assert (Habits(-1).expected(view), Habits(1).expected(view)) == (0, 1)


def test_it_expects_a_march_by_the_usual_road():
    room = Room([force("Birch")], [force("Elm")], layers={"fog": False}, held="ww-eee")
    before = room.war.view(1)
    assert marches_seen(before, room.turn("move f1 to fen").war.view(1)) == ["birch fen"]

    def guesses(roads):
        lures = dict.fromkeys(before.holders, 1.0)
        enemy = Enemy(before, lures, map_doctrine(), Random(0), roads)
        return (enemy.marching["birch", "fen"] > 0).mean()

    assert guesses({"birch fen": 3}) > guesses({}) + 0.15
