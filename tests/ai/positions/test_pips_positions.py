"""Positions for what the skirmish opponent must weigh."""

import pytest

from ai.battles import fight, positions
from campaigns.engine import no_way
from campaigns.files.scenarios import load_scenario
from campaigns.rules.pips.assault import Assault
from campaigns.rules.pips.figures import group_of
from campaigns.rules.pips.fire_orders import OpenFire
from campaigns.rules.pips.move_orders import Move
from campaigns.rules.pips.orders import Rally, Spot
from tests.tabletop import Battle, piece, scenario, unit

HILL = {"name": "Far Post", "at": [24, 42]}
HOUSE = piece("building", "Mill House", rect=[24, 28, 6, 4])
FAR = [unit("pistol", 47, 47)]


def battle(south, north=FAR, roll=1, objectives=(HILL,), **more):
    return Battle("pips", south, north, objectives=list(objectives), **more).say(roll)


def rank(count, y=5):
    return [unit("rifle", 22 + n, y) for n in range(count)]


def spent(game, level="regular"):
    """The orders given before the volley."""
    orders = []
    while not isinstance(order := game.choice(level).order, OpenFire):
        orders.append(order)
        game.play(order)
        while game.position.chance:
            game.say(1)
    return orders


def test_out_of_danger_a_group_marches_on_one_point():
    game = battle(rank(6))
    (order,) = spent(game)
    assert len(order.legs) == len(group_of(game.world, game["s-r1"])) == 6
    assert game["s-r1"].at[1] > 12


def test_under_fire_a_group_opens_out():
    game = battle(rank(4, y=15), [unit("hmg", 24, 40), unit("lmg", 30, 40)], roll=6)
    spent(game)
    assert all(len(group_of(game.world, man)) == 1 for man in game.world.army(0))


def test_it_searches_where_fire_came_from_before_it_moves():
    south = [unit("rifle", x, 10) for x in (18, 24, 30)]
    game = battle(south, [unit("lmg", 24, 27)], terrain=[HOUSE], mission="attack")
    game.say("done", 1, "done", 1, 6, 1)
    choice = game.choice()
    assert isinstance(choice.order, Spot)
    assert game.world.table.distance(choice.order.at, (24, 27)) < 3
    assert choice.reason == "to find who is hiding there"


def test_with_nothing_in_sight_to_search_it_moves():
    wall = piece("wood", "Great Wood", rect=[24, 20, 48, 6])
    game = battle(rank(1), [unit("lmg", 24, 44)], terrain=[wall], mission="attack")
    assert [type(order) for order in spent(game)] == [Move]


def test_its_search_does_not_depend_on_where_the_enemy_really_is():
    barn = piece("building", "Barn", rect=[10, 40, 6, 4])
    games = [
        battle(rank(1, y=18), [unit("lmg", *at)], terrain=[HOUSE, barn], mission="attack")
        for at in ((24, 27), (10, 39))
    ]
    assert games[0].choice() == games[1].choice()


def test_two_points_go_to_the_machine_gun_with_a_target_not_the_idle_rifleman():
    south = [unit("rifle", 3, 3), unit("lmg", 24, 10)]
    game = battle(south, [unit("rifle", 24, 40), unit("rifle", 25, 40)], objectives=())
    game.edit("s-r1", "suppressed").edit("s-l1", "suppressed")
    assert [order for order in spent(game) if isinstance(order, Rally)] == [Rally(("s-l1",))]


def test_it_fires_at_a_group_rather_than_a_nearer_man():
    north = [unit("rifle", 24, 15), *(unit("rifle", x, 28) for x in (26, 27, 28))]
    game = battle([unit("lmg", 24, 5)], north).edit("s-l1", notes={"ordered": 1})
    assert game.choice().order.aims[0].target != "n-r1"


def test_it_does_not_shell_its_own_men():
    game = battle(
        [unit("mortar", 24, 5), unit("lmg", 24, 28.5, facing=180)], [unit("rifle", 24, 30)]
    )
    game.edit("s-m1", notes={"ordered": 1}).edit("s-l1", notes={"ordered": 1})
    assert not any(aim.target for aim in game.choice().order.aims)


def test_it_assaults_a_suppressed_crew_that_rifles_cannot_shift():
    south = [unit("rifle", x, 16, traits=["elite"]) for x in (23, 24, 25)]
    game = battle(south, [unit("hmg", 24, 27)], terrain=[HOUSE | {"kind": "trench"}])
    game.edit("n-h1", marks=frozenset({"suppressed"}))
    assert any(isinstance(order, Assault) for order in spent(game))


def test_cavalry_charges_suppressed_men_in_the_open():
    south = [unit("rifle", x, 14, traits=["mounted"]) for x in (23, 24, 25)]
    game = battle(south, [unit("lmg", 24, 27)])
    game.edit("n-l1", marks=frozenset({"suppressed"}))
    assert any(isinstance(order, Assault) for order in spent(game))


def test_a_crew_goes_back_for_its_weapon():
    game = battle([unit("hmg", 24, 5)])
    spent(game.edit("s-h1", "weapon abandoned", notes={"weapon_at": (24.0, 10.0), "leads": True}))
    assert not game["s-h1"].marks


def test_it_stays_in_the_cover_of_an_objective_that_it_holds():
    held = {"name": "Mill House", "held_by": "s"}
    game = battle([unit("rifle", 24, 29)], [unit("rifle", 24, 46)], 6, [held], terrain=[HOUSE])
    assert spent(game) == []


def test_the_commanders_points_go_to_the_squad_that_needs_them():
    south = [unit("rifle", 3 + 7 * n, 30, group="Able") for n in range(6)]
    south.append(unit("pistol", 24, 42, traits=["commander"], group="HQ"))
    assert sum(len(order.actors()) for order in spent(battle(south).say(1))) > 3


def test_after_cant_it_goes_somewhere_else():
    game = battle(rank(1))
    (leg,) = game.choice().order.legs
    game.position = game.position.correct(no_way(game["s-r1"], leg.to))
    assert game.world.table.distance(game.choice().order.legs[0].to, leg.to) > 2


def test_a_tank_finds_the_bridge():
    terrain = [
        piece("river", "River", line=[[0, 20], [48, 20]], width=3),
        piece("bridge", "Bridge", rect=[40, 20, 4, 6]),
    ]
    post = {"name": "Post", "at": [8, 30]}
    built = scenario(
        "pips", [unit("tank", 8, 10)], [unit("jeep", arrives=50)], terrain, objectives=[post]
    )
    assert fight(built, ("regular", "hold"), 1).holders == (0,)


def test_a_rearguard_holds_and_then_leaves():
    post = {"name": "Post", "at": [24, 15], "held_by": "s"}
    built = scenario("pips", rank(4, y=15), FAR, sides=({"exit_turn": 4}, {}), objectives=[post])
    world = fight(built, ("regular", "hold"), 1)
    assert world.result.winner == 0
    assert min(man.left for man in world.army(0, "withdrawn")) >= 4


def test_a_platoon_pauses_the_player_less_than_once_for_every_two_figures():
    pauses = 0
    for position in positions(load_scenario("wolfheze"), ("regular", "regular"), 1):
        if position.world.turn == 2:
            break
        pauses += any(event.wait and event.side == 1 for event in position.events)
    assert 0 < pauses < 20


@pytest.mark.parametrize("level", ["rush", "hold"])
def test_the_yardsticks_spot_and_unsuppress(level):
    held = {"name": "Mill House", "held_by": "n"}
    south = [unit("rifle", 24, 10), unit("rifle", 30, 10)]
    game = battle(south, [unit("lmg", 24, 27)], 6, [held], terrain=[HOUSE], mission="attack")
    assert {Spot, Rally} <= set(map(type, spent(game.edit("s-r2", "suppressed"), level)))
