"""Each consideration alone, unweighted, at spots that differ in what it measures."""

from random import Random

import numpy as np
import pytest

from ai import considerations as measure
from ai.considerations import Stand
from ai.context import Context
from ai.mind import Mind, Trail
from tests.card_table import CardBattle
from tests.tabletop import Battle, piece, unit

WOOD = piece("wood", "Wood", rect=[30, 30, 14, 14])
SCREEN = piece("wood", "Screen", rect=[95, 42, 40, 14])
OPEN, IN_WOOD, BEHIND, FAR = (61.5, 31.5), (31.5, 34.5), (100.5, 28.5), (61.5, 1.5)
POST = [{"name": "Post", "at": [60, 45]}]


def forest(*friends, mind=None, objectives=POST):
    south = [unit("rifle", 61.5, 19.5), unit("leader", 2, 2), *friends]
    north = [unit("rifle", 50, 62), unit("leader", 118, 88)]
    battle = Battle("metsasota", south, north, [WOOD, SCREEN], objectives=objectives).say(3)
    return context_of(battle, mind)


def context_of(battle, mind=None):
    mind = (mind or Mind(steady=True)).prepared(battle.view, battle.prompt, Random(0))
    return Context(battle.view, mind)


def at(consideration, context, *spots, who="s-r1", **more):
    cells = np.array([context.space.cell(spot) for spot in spots])
    stand = Stand(context.view.units[who], cells, **{"fires": 1.0, "together": [who]} | more)
    return consideration(context, stand).tolist()


@pytest.mark.parametrize("fire", [measure.harm_dealt, measure.field_of_fire])
def test_its_own_fire_needs_range_and_sight(fire):
    near, behind, far = at(fire, forest(), OPEN, BEHIND, FAR)
    assert near > max(behind, far) * 3


def test_no_harm_is_dealt_by_one_who_cannot_fire_after_its_move():
    assert at(measure.harm_dealt, forest(), OPEN, fires=0.0) == [0]


def test_a_target_that_friends_fire_at_is_worth_less():
    context = forest(unit("hmg", 50, 30))
    supported = at(measure.harm_dealt, context, OPEN)
    context.line.place(gun := context.view.units["s-h1"], gun.at, fires=0.0)
    assert supported < at(measure.harm_dealt, context, OPEN)


@pytest.mark.parametrize("risk", [measure.harm_risked, measure.exposure])
def test_the_enemys_fire_is_less_in_cover_and_none_out_of_range(risk):
    in_open, in_wood, far = at(risk, forest(), OPEN, IN_WOOD, FAR, fires=0.0)
    assert in_open < in_wood < far == 0


def test_an_enemys_fire_is_shared_among_those_he_could_choose():
    alone, together = (at(measure.harm_risked, forest(), OPEN, company=n)[0] for n in (0, 3))
    assert alone < together < 0


def test_crowding_counts_friends_under_one_shell():
    beside, apart = at(measure.crowding, forest(unit("rifle", 64, 31.5)), OPEN, FAR)
    assert beside > apart == 0


def test_a_claim_is_on_the_objective_and_less_where_a_friend_stands():
    on, off = at(measure.claim, forest(), (61.5, 43.5), OPEN)
    assert (on, off) == (1, 0)
    assert at(measure.claim, forest(unit("rifle", 56, 45)), (61.5, 43.5))[0] < 0.25


def test_a_nudge_is_a_short_move():
    assert at(measure.nudge, forest(), (64.5, 19.5), OPEN) == [-1, 0]


def test_second_thoughts_are_of_going_back():
    mind = Mind(trails={"s-r1": Trail((61.5, 19.5), came_from=(OPEN, FAR))})
    assert at(measure.second_thoughts, forest(mind=mind), OPEN, FAR, (79.5, 19.5)) == [-1, -1, 0]


@pytest.mark.parametrize("shelter", [measure.cover, measure.ambush])
def test_cover_and_ambush_are_in_the_wood(shelter):
    south = [unit("rifle", 30, 30), unit("leader", 2, 2)]
    battle = Battle("metsasota", south, [unit("leader", 118, 88)], [WOOD])
    in_wood, in_open = at(shelter, context_of(battle.say(3).edit("s-r1", "hidden")), IN_WOOD, OPEN)
    assert in_wood > in_open == 0


def test_overwatch_is_sight_of_the_way_to_its_objective():
    facing, behind = at(measure.overwatch, forest(), OPEN, BEHIND)
    assert facing > behind


def test_advance_is_the_turns_left_to_march():
    on, near, far = at(measure.advance, forest(), (61.5, 43.5), OPEN, FAR)
    assert on == 0
    assert near - far == pytest.approx(30 / 20, abs=0.1)


def test_a_leader_is_unsafe_ahead_of_his_men():
    ahead, behind = at(measure.leader_safety, forest(), OPEN, FAR, who="s-hq1")
    assert ahead < behind == 0


def test_observation_is_sight_of_an_enemy_that_no_other_observer_has():
    def seen(*others):
        south = [unit("infantry", 18, 5), unit("battery"), *others]
        context = context_of(CardBattle(south, [unit("infantry", 18, 26)]).deal())
        return at(measure.observation, context, (18.5, 15.5), (18.5, 5.5), who="s-i1")

    (near, far), (second, _) = seen(), seen(unit("infantry", 22, 18))
    assert near > second > far == 0
