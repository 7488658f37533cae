"""Positions that a sensible leader gets right."""

import math
import statistics

import pytest

from campaigns.engine import no_way
from campaigns.rules.metsasota.command import OpenFire
from campaigns.rules.metsasota.fire_orders import Call, Hold, Target
from campaigns.rules.metsasota.move_orders import Move, Withdraw
from tests.playing import play
from tests.tabletop import NO_PLACES, Battle, piece, unit

REAR = [unit("leader", 118, 88), unit("truck", 114, 88)]
CROSS = {"name": "Cross", "at": [60, 45]}


def position(south, north=(), terrain=(), points=3, objectives=(CROSS,), **more):
    battle = Battle(
        "metsasota", south, [*north, *REAR], terrain, objectives=list(objectives), **more
    )
    return battle.say(points)


def of(kind, orders):
    return [order for order in orders if isinstance(order, kind)]


def test_it_makes_for_the_objective_before_any_contact():
    battle = position([unit("rifle", 40, 5), unit("rifle", 80, 5), unit("leader", 60, 2)])
    battle.ai_orders()
    assert all(math.dist(battle[u].at, (60, 45)) < 32 for u in ("s-r1", "s-r2"))


@pytest.mark.parametrize("values, x, y", [(NO_PLACES, 60, 45), ({}, 30, 24)])
def test_it_stays_on_an_objective_and_does_not_shuffle(values, x, y):
    """No enemy is within a move of being shot at, and a move from a place starts at its edge."""
    farm = [piece("building", "Farm", rect=[x, y, 12, 9])]
    held = [{"name": "Farm", "held_by": "s"}]
    south = [unit("rifle", x - 1.5, y + 1.5), unit("leader", x + 1.5, y - 1.5)]
    battle = position(south, [], farm, 6, held, values=values)
    assert not [order for order in battle.ai_orders() if "s-r1" in order.actors()]


def test_it_does_not_freeze_in_front_of_many_guns():
    south = [unit("rifle", x, 20) for x in range(30, 95, 10)] + [unit("leader", 60, 2)]
    battle = position(south, [unit("rifle", x, 72) for x in (45, 55, 65, 75)], points=6)
    play(battle, "regular", 6)
    assert sum(unit.at[1] > 26 for unit in battle.world.army(0)) >= 4


def test_a_large_army_spends_its_points_on_the_bases_at_the_front():
    south = [unit("rifle", x, y) for y in (3, 8, 13, 25) for x in range(5, 120, 8)]
    battle = position([*south, unit("leader", 60, 19)], points=2)
    gaps = {base.id: math.dist(base.at, CROSS["at"]) for base in battle.world.army(0)}
    moved = [key for order in of(Move, battle.ai_orders()) for key in order.actors()]
    assert len(moved) == 4
    assert all(gaps[key] < statistics.median(gaps.values()) + 10 for key in moved)


def test_a_tank_goes_round_by_the_bridge():
    river = piece("river", "River", line=[[0, 25], [120, 25]], width=4)
    bridge = piece("bridge", "Bridge", rect=[100, 25, 8, 10])
    battle = position([unit("tank", 60, 20), unit("leader", 5, 2)], [], [river, bridge])
    battle.ai_orders()
    assert battle["s-t1"].at[0] > 75


def test_it_closes_in_on_a_base_that_is_pinned_in_a_wood():
    wood = [piece("wood", "Mill Wood", rect=[60, 55, 20, 20])]
    battle = position([unit("rifle", 60, 35), unit("leader", 60, 5)], [unit("rifle", 60, 47)], wood)
    battle.edit("n-r1", marks=frozenset({"pinned"})).ai_orders()
    assert battle["n-r1"].status == "lost"


def test_it_pays_to_shoot_men_in_the_open_instead_of_the_nearest_in_cover():
    wood = [piece("wood", "Mill Wood", rect=[50, 40, 10, 10])]
    north = [unit("rifle", 50, 37), unit("hmg", 75, 45)]
    battle = position([unit("hmg", 60, 15), unit("leader", 5, 2)], north, wood, 6)
    battle.edit("n-r1", marks=frozenset()).edit("s-h1", "immobilised")
    assert Target("s-h1", "n-h1") in battle.ai_orders()


def test_a_hidden_base_holds_a_poor_shot_in_front_of_many_guns():
    terrain = [
        piece("wood", "Near", rect=[60, 40, 12, 8]),
        piece("trench", "Pits", rect=[60, 75, 60, 6]),
    ]
    north = [unit("hmg", x, 75) for x in (45, 55, 65, 75)]
    held = [{"name": "Near", "held_by": "s"}]
    battle = position([unit("lmg", 61.5, 40.5), unit("leader", 2, 2)], north, terrain, 2, held)
    for number in range(1, 5):
        battle.edit(f"n-h{number}", marks=frozenset())
    assert Hold("s-l1") in battle.edit("s-l1", "immobilised").ai_orders()
    assert battle["s-l1"].hidden


def cluster(points, *friends):
    south = [unit("leader", 60, 5), unit("battery"), *friends]
    north = [unit("hmg", x, y) for x, y in ((57, 80), (60, 80), (63, 80), (60, 83))]
    return position(south, north, points=points).edit("s-hq1", "immobilised")


def test_it_shells_a_cluster():
    (call,) = of(Call, cluster(3).ai_orders())
    assert math.dist(call.at, (60, 81)) < 4


def test_among_many_enemies_it_shells_the_thickest_that_it_can_see():
    wood = piece("wood", "Screen", rect=[25, 45, 30, 10])
    south = [unit("leader", 60, 5), unit("battery")]
    unseen = [unit("hmg", x, y) for x in (5, 8, 11) for y in (77, 80, 83)]
    thin = [unit("hmg", x, 86) for x in range(50, 85, 8)]
    thick = [unit("hmg", x, y) for x in (97, 100) for y in (70, 73)]
    battle = position(south, unseen + thin + thick, [wood]).edit("s-hq1", "immobilised")
    (call,) = of(Call, battle.ai_orders())
    assert math.dist(call.at, (98.5, 71.5)) < 4


def test_it_saves_two_points_towards_shelling_a_cluster_rather_than_stroll():
    stroller = unit("rifle", 5, 5)
    battle = cluster(2, stroller)
    assert battle.choice().order == OpenFire(0)
    assert "fire mission" in battle.choice().reason
    assert isinstance(cluster(2, stroller).edit("s-b1", status="lost").choice().order, Move)


def test_it_does_not_shell_its_own_men():
    friends = [unit("rifle", x, 77) for x in (57, 60, 63)]
    battle = cluster(3, *friends)
    for number in (1, 2, 3):
        battle.edit(f"s-r{number}", "immobilised")
    assert all(math.dist(call.at, (60, 77)) > 15 for call in of(Call, battle.ai_orders()))


def test_the_leader_is_not_lured_forward():
    south = [unit("leader", 60, 22), unit("rifle", 55, 25), unit("rifle", 65, 25)]
    battle = position(south, [unit("rifle", 60, 55)], points=6)
    battle.ai_orders()
    assert battle["s-hq1"].at[1] < min(battle[u].at[1] for u in ("s-r1", "s-r2"))


def test_it_plans_again_around_a_move_that_cannot_be_made():
    battle = position([unit("rifle", 60, 5), unit("leader", 2, 2)], points=1).edit(
        "s-hq1", "immobilised"
    )
    spots = []
    for _ in range(3):
        (leg,) = battle.choice().order.legs
        spots.append(leg.to)
        battle.position = battle.position.correct(no_way(battle["s-r1"], leg.to))
    assert math.dist(*spots[:2]) > 5
    assert battle.choice().order == OpenFire(0)


def test_a_rearguard_leaves_on_its_turn():
    battle = position([unit("rifle", 60, 10), unit("leader", 50, 10)], sides=({"exit_turn": 1}, {}))
    assert of(Withdraw, battle.ai_orders())
    assert battle.world.result.winner == 0


def test_the_yardsticks_rush_and_hold():
    wood = [piece("wood", "Mill Wood", rect=[30, 10, 12, 12])]
    for level, near in (("rush", (49, 28)), ("hold", (35, 10))):
        battle = position([unit("rifle", 40, 10), unit("leader", 2, 2)], [], wood)
        battle.ai_orders(level)
        assert math.dist(battle["s-r1"].at, near) < 4
