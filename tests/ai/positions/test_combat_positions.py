"""Positions for what the COMBAT! opponent must weigh. It plays South, and moves last."""

import pytest

from ai.battles import positions
from ai.considerations import Stand, exposure
from ai.context import Context
from ai.deploy import LineUp
from ai.mind import Mind
from ai.threat_map import HERE
from campaigns import rules
from campaigns.files.scenarios import random_scenario
from campaigns.rules.combat.models import passengers
from campaigns.rules.combat.moving import Halt
from campaigns.rules.combat.orders import Move, Withdraw
from campaigns.rules.combat.riding import Load, Unload
from tests.tabletop import Battle, piece, scenario, unit

COMBAT = rules.get("combat")


def moving_last(south, north, terrain=(), goal=None, held_by=None, **more):
    objectives = [{"name": "Goal", "at": goal} | ({"held_by": held_by} if held_by else {})]
    battle = Battle("combat", south, north, terrain, objectives=objectives if goal else [], **more)
    return battle.say(6, 1, "done")


def advance(battle):
    """The AI moves, nobody fires, and the next turn comes round to it."""
    orders = battle.ai_orders()
    for line in ("volley", "volley", 6, 1, "done"):
        if battle.prompt:
            battle.say(line)
    return orders


def aims(battle):
    return battle.say("done", "volley").choice().order.pairs


def cover(battle, unit_id):
    return COMBAT.cover(battle.world, battle[unit_id])


def sees(battle, a, b):
    return COMBAT.sees(battle.world, battle[a], battle[b])


def test_it_takes_a_worse_shot_from_cover_over_a_better_one_in_the_open():
    wall = [piece("wall", "Wall", rect=[30, 17, 8, 3])]
    battle = moving_last([unit("rifle", 30, 20)], [unit("mg", 30, 33)], wall, [30, 19])
    battle.ai_orders()
    assert cover(battle, "s-r1") == "high-cover"


def test_it_closes_for_a_better_shot_when_nothing_can_answer():
    battle = moving_last([unit("mg", 30, 8)], [unit("smg", 30, 46), unit("bazooka", 30, 36)])
    battle.ai_orders()
    assert battle.world.distance(battle["s-m1"], battle["n-z1"]) <= 25


def test_it_fires_at_the_armour_that_it_can_pierce():
    hill = [piece("hill", "Hill", rect=[20, 25, 6, 6])]
    north = [unit("panther", 20, 25), unit("halftrack-251", 45, 45)]
    assert aims(moving_last([unit("sherman", 20, 10)], north, hill)) == (("s-t1", "n-v1"),)


def test_it_hides_from_a_tank_that_it_cannot_pierce():
    terrain = [
        piece("hill", "Hill", rect=[30, 40, 6, 6]),
        piece("wood", "Wood", rect=[42, 18, 10, 6]),
    ]
    battle = moving_last([unit("sherman", 30, 10)], [unit("panther", 30, 40)], terrain, [30, 10])
    battle.ai_orders()
    assert not sees(battle, "s-t1", "n-t1")


def test_a_tank_goes_hull_down_to_duel():
    hill = [piece("hill", "Long Hill", rect=[40, 14, 6, 6])]
    battle = moving_last([unit("panther", 30, 10)], [unit("sherman", 30, 40)], hill, [30, 10])
    assert "has cover in Long Hill" in battle.choice().reason
    battle.ai_orders()
    assert cover(battle, "s-t1") == "hull-down"


def test_a_tank_shoots_a_bazooka_from_beyond_its_reach():
    battle = moving_last([unit("sherman", 30, 22)], [unit("bazooka", 30, 30)])
    battle.ai_orders()
    assert 10 < battle.world.distance(battle["s-t1"], battle["n-z1"]) <= 25


def test_a_panzerfaust_closes_to_its_range():
    wood = [piece("wood", "Wood", rect=[30, 20, 10, 10])]
    battle = moving_last([unit("panzerfaust", 30, 20)], [unit("panther", 30, 28)], wood)
    battle.ai_orders()
    assert battle.say("volley").choice().order.pairs == (("s-p1", "n-t1"),)


def test_it_goes_round_by_dead_ground_rather_than_cross_the_open():
    terrain = [
        piece("hedge", "Hedge", line=[[19, 4], [19, 32]], width=2.5),
        piece("trench", "Pit", rect=[45, 20, 4, 4]),
    ]
    battle = moving_last([unit("bazooka", 22, 3)], [unit("mg", 45, 20)], terrain, [21, 36])
    for _ in range(5):
        advance(battle)
        assert not sees(battle, "s-z1", "n-m1")
    assert battle["s-z1"].spot[1] > 15


def test_it_crosses_open_ground_for_an_objective_before_time_runs_out():
    terrain = [piece("building", "Barn", rect=[30, 10, 4, 4])]
    battle = moving_last([unit("smg", 30, 10)], [unit("rifle", 55, 45)], terrain, [30, 22], turns=3)
    while battle.prompt:
        advance(battle)
    assert battle.world.holders == (0,)


def test_it_finds_the_bridge():
    terrain = [
        piece("river", "River", line=[[0, 20], [60, 20]], width=3),
        piece("bridge", "Bridge", rect=[50, 20, 4, 6]),
    ]
    battle = moving_last([unit("stuart", 10, 10)], [unit("smg", 1, 47)], terrain, [20, 28])
    for _ in range(5):
        advance(battle)
    assert battle.world.holders == (0,)


def test_it_does_not_shuffle_on_an_objective_that_it_holds():
    terrain = [piece("building", "Barn", rect=[30, 20, 6, 5])]
    south = [unit("rifle", x, 21, group="Able") for x in (28.5, 31.5)]
    battle = moving_last(south, [unit("rifle", 30, 42)], terrain, [30, 20], "s")
    assert battle.choice().order == Halt(0)


def test_forty_men_take_one_order_and_a_few_lines():
    south = [
        unit("rifle", 4 + n // 10 * 14 + n % 5 * 2.5, 2 + n % 10 // 5 * 3, group=f"Squad {n // 10}")
        for n in range(40)
    ]
    battle = moving_last(south, [unit("bazooka", 30, 47)], goal=[30, 40])
    orders = [order for order in battle.ai_orders() if isinstance(order, Move)]
    assert [len(order.legs) for order in orders] == [40]
    assert sum(e.text.count("\n") + 1 for e in battle.events if e.kind == "move") <= 16


def test_a_squad_rides_to_a_far_objective_and_gets_out():
    south = [unit("rifle", x, 3, group="Able") for x in (27, 30, 33)]
    north = [unit("smg", 1, 47), *[unit("smg", arrives=99)] * 6]
    battle = moving_last([*south, unit("m3-halftrack", 30, 6)], north, goal=[40, 38])
    orders = [type(order) for _ in range(3) for order in advance(battle)]
    assert orders.index(Load) < orders.index(Unload)
    assert all(battle.world.table.distance(battle[f"s-r{n}"].at, (40, 38)) < 10 for n in (1, 2, 3))


def test_a_rearguard_holds_and_then_gets_away():
    south = [unit("rifle", x, 12, group="Able") for x in (28, 31)]
    sides = ({"exit_turn": 4}, {})
    battle = moving_last(south, [unit("bazooka", 1, 47)], (), [30, 12], "s", sides=sides)
    orders = []
    while battle.prompt:
        orders += advance(battle)
    assert any(isinstance(order, Withdraw) for order in orders)
    assert battle.world.result.winner == 0


def test_it_respects_a_move_that_cannot_be_made():
    battle = moving_last([unit("rifle", 30, 5)], [unit("smg", 1, 47)], goal=[30, 30])
    refused = battle.choice().order
    (veto,) = battle.position.play(refused).events[0].vetoes
    battle.position = battle.position.correct(veto)
    assert battle.choice().order.legs[0].to != refused.legs[0].to


def test_the_yardsticks_shoot_the_nearest():
    north = [unit("mg", 30, 34), unit("rifle", 30, 30)]
    battle = moving_last([unit("rifle", 30, 10)], north).say("done", "volley")
    assert battle.choice().order.pairs == (("s-r1", "n-m1"),)
    for level in ("rush", "hold"):
        assert battle.choice(level).order.pairs == (("s-r1", "n-r1"),)


@pytest.mark.parametrize("battle", [113, 121, 136, 140])
def test_a_half_track_does_not_drive_its_men_into_a_tanks_first_shot(battle):
    laden = set()
    for position in positions(random_scenario(COMBAT, battle), ("regular", "regular"), battle):
        world = position.world
        laden |= {carrier.id for carrier in world.on_table() if passengers(world, carrier)}
        if world.turn > 1:
            break
    assert all(world.units[key].status == "table" for key in laden)


def test_men_are_no_company_for_a_tank_under_a_guns_fire():
    def exposed(friends):
        battle = moving_last([unit("sherman", 30, 5), *friends], [unit("panther", 30, 30)])
        context = Context(battle.view, Mind())
        return exposure(context, Stand(battle["s-t1"], HERE))[0] / context.prices.whole(
            battle["s-t1"]
        )

    for kind, helps in (("rifle", False), ("sherman", True)):
        beside, away = exposed([unit(kind, 36, 10)]), exposed([unit(kind, arrives=99)])
        assert (beside > away) == helps


def test_a_lone_tank_is_set_out_as_if_the_men_were_not_there():
    def company(friends):
        built = scenario("combat", [unit("sherman"), *friends], [unit("panther", 30, 30)])
        context = Context(built.rules.setup(built).world.view(0), Mind())
        return LineUp(context).company(context.view.units["s-t1"])

    assert (company([unit("rifle")] * 4), company([unit("sherman")] * 4)) == (0, 2)
