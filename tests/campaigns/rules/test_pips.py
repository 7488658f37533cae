"""The skirmish rules: points, movement, leaders and the pre-game rolls."""

from random import Random

import pytest

from campaigns import rules
from campaigns.engine import Deployment, Position
from campaigns.engine.corrections import SetState
from campaigns.errors import Illegal, Refusal
from campaigns.files.scenarios import load_scenario, random_scenario
from campaigns.rules.pips.figures import group_of
from campaigns.rules.pips.squads import points
from tests.tabletop import Battle, piece, scenario, unit

PIPS = rules.get("pips")
FAR = [unit("pistol", 46, 46)]
WOOD = piece("wood", "Mill Wood", rect=[10, 16, 12, 6])


def battle(south, north=FAR, roll=6, **more):
    """South's first turn, with its die thrown."""
    return Battle("pips", south, north, **more).say(roll)


def left(game, squad=""):
    return points(game.world, 0)[squad]


def rank(count, x=10, y=10, kind="rifle", **more):
    return [unit(kind, x + n, y, **more) for n in range(count)]


def test_points_are_a_die_and_two_and_are_not_saved():
    game = battle(rank(1), roll=4)
    assert left(game) == 6
    game.say("done", 1, "done", 1)
    assert left(game) == 3


def test_each_squad_throws_and_spends_its_own_points():
    south = [unit("rifle", 3 * n + 3, 5, group="Able") for n in range(4)]
    game = battle([*south, unit("rifle", 30, 5, group="Baker")], roll=1).say(6)
    game.say("move r1 r2 r3 n 3")
    with pytest.raises(Illegal, match="Able has 0"):
        game.say("move r4 n 3")
    assert left(game, "Baker") == 8


def test_more_than_fifteen_figures_have_a_second_die():
    assert left(battle(rank(15), roll=1)) == 3
    assert left(battle(rank(16), roll="1 2")) == 7


@pytest.mark.parametrize(
    "chief", [{"traits": ["commander"], "group": "Staff"}, {"traits": ["leader"], "group": "HQ"}]
)
def test_the_platoon_commander_hands_on_his_points(chief):
    squad = [unit("rifle", 3 * n + 3, 5, group="Able") for n in range(7)]
    game = battle([unit("pistol", 30, 5, **chief), *squad], roll=1).say(1, "move r1-r5 n 3")
    assert (left(game, "Able"), left(game, chief["group"])) == (0, 1)
    assert game.events[-1].cost == "1 point, 1 from the platoon commander"
    with pytest.raises(Illegal, match="costs 2"):
        game.say("move r6 r7 n 3")


def test_good_commanders_and_better_troops_add_points():
    assert left(battle(rank(1), roll=3, options=({"command": -1}, {}))) == 4
    assert left(battle(rank(1, traits=["leader", "elite"]), roll=3)) == 6


def test_a_group_moves_for_one_point_in_one_order_and_keeps_its_shape():
    game = battle(rank(4)).say("move r2+ n 10")
    assert left(game) == 7
    assert [game[f"s-r{n}"].at for n in (1, 2, 3, 4)] == [(10, 20), (11, 20), (12, 20), (13, 20)]
    assert [event.kind for event in game.position.events] == ["move"]


def test_figures_apart_or_opening_out_pay_a_point_each():
    assert left(battle([unit("rifle", 5, 5), unit("rifle", 7, 5)]).say("move r1 r2 n 5")) == 6
    assert left(battle(rank(2)).say("move r1 to 8,15 and r2 to 13,15")) == 6
    game = battle(rank(4)).say("spread all")
    assert left(game) == 6
    assert all(len(group_of(game.world, man)) == 1 for man in game.world.army(0))


def test_a_figure_sent_to_a_friend_touches_him():
    game = battle([unit("rifle", 5, 5), unit("rifle", 9, 5), unit("rifle", 5, 9)])
    assert len(group_of(game.say("move r2 r3 to r1").world, game["s-r1"])) == 3


def test_a_group_sent_to_a_wood_gets_all_inside():
    game = battle(rank(4), terrain=[WOOD]).say("move all to mill wood")
    assert all(PIPS.cover(game.world, man) for man in game.world.army(0))
    assert left(game) == 6


def test_a_group_shifted_in_deployment_stays_a_group():
    built = scenario("pips", rank(3, y=5), FAR)
    game = Battle("pips", rank(3, y=5), FAR)
    game.position = Position.begin(PIPS.setup(built).world, (Deployment(0),))
    game.say("move r1-r3 to f1")
    assert game["s-r1"].at[0] > 28
    assert len(group_of(game.world, game["s-r1"])) == 3


@pytest.mark.parametrize(
    ("kind", "traits", "good", "bad"),
    [
        *(("rifle", [], 10, 6), ("hmg", [], 6, 4), ("rifle", ["mounted"], 18, 12)),
        *(("jeep", [], 24, 18), ("soft-skin", [], 18, 15), ("half-track", [], 18, 15)),
        ("tank", [], 15, 12),
    ],
)
def test_the_movement_table(kind, traits, good, bad):
    fence = piece("fence", "Long Fence", line=[[0, 7], [48, 7]], width=1)
    for terrain, limit in (([], good), ([fence], bad)):
        game = battle([unit(kind, 24, 5, traits=traits)], terrain=terrain)
        with pytest.raises(Illegal, match=f'can move {limit}"'):
            game.say(f"move all n {limit + 0.5}")
        assert game.say(f"move all n {limit}").world.army(0)[0].at == (24, 5 + limit)


def test_costs_double_once_for_crews_distance_and_bad_going():
    chief = unit("smg", 40, 40, traits=["leader"])
    assert left(battle(rank(1, kind="hmg")).say("move h1 n 2")) == 6
    assert left(battle([chief, *rank(1)]).say("move r1 n 2")) == 6
    assert left(battle(rank(1), terrain=[WOOD]).say("move r1 n 4")) == 6
    assert left(battle([chief, *rank(1, kind="hmg")], terrain=[WOOD]).say("move h1 n 4")) == 6


def test_a_figure_moves_once_and_may_only_turn_instead():
    game = battle(rank(1)).say("turn r1 ne")
    assert (game["s-r1"].facing, left(game)) == (45, 7)
    with pytest.raises(Illegal, match="has moved"):
        game.say("move r1 n 2")


def test_a_vehicle_keeps_out_of_buildings():
    barn = piece("building", "Barn", rect=[10, 16, 6, 6])
    with pytest.raises(Illegal, match="cannot enter Barn"):
        battle(rank(1, kind="tank"), terrain=[barn]).say("move t1 to 10,16")


def test_withdrawing_is_a_move_off_ones_own_edge():
    game = battle([*rank(2, y=8), unit("rifle", 20, 12)]).say("withdraw r1+")
    assert (game["s-r2"].status, left(game)) == ("withdrawn", 7)
    with pytest.raises(Illegal, match="cannot reach"):
        game.say("withdraw r3")


def without(game, casualty):
    game.position = game.position.correct(SetState(casualty, frozenset(), 0))
    return game


def test_a_squad_that_loses_its_leader_cannot_move_for_a_turn_but_fires():
    south = [unit("smg", 5, 5, traits=["leader"]), unit("rifle", 10, 5), unit("rifle", 15, 5)]
    game = without(battle(south, [unit("lmg", 10, 25, facing=0)]), "s-s1")
    game.say("hold all", "done", 1, "done", 6)
    with pytest.raises(Illegal, match="lost leader"):
        game.say("move r1 n 3")
    game.say("done", 1, 6, 1, 6)
    assert "South fire" in game.told(0)
    assert game.say(1, "done", 6, "move r1 n 3")["s-r1"].at == (10, 8)


def test_losing_the_platoon_commander_halts_every_squad():
    south = [unit("pistol", 5, 5, traits=["commander"]), *rank(3, group="Able")]
    game = without(battle(south).say(6), "s-p1").say("done", 1, "done", 6)
    with pytest.raises(Illegal, match="lost leader"):
        game.say("move able n 3")


def pregame():
    game = Battle("pips", rank(1), FAR)
    game.position = PIPS.setup(random_scenario(PIPS, 1))
    return game


def test_the_pregame_rolls_settle_role_edges_deployment_and_first_move():
    game = pregame().say(3, 3, 2, 5)
    assert "roll again" in game.told(0)
    assert game.prompt.side == 1
    game.say("attack", "favour west north", 6)
    assert [army.edge for army in game.world.scenario.sides] == ["west", "east"]
    assert game.prompt.side == 0
    while isinstance(game.prompt, Deployment):
        game.play(game.choice().order)
    assert all(man.hidden and man.at[0] <= 12 for man in game.world.army(0))
    assert all(PIPS.cover(game.world, man) for man in game.world.army(1) if man.hidden)
    assert game.prompt.side == 1
    assert points(game.say(1).world, 1) == {"Squad": 4}


def test_only_adjacent_edges_may_be_favoured():
    with pytest.raises(Refusal):
        pregame().say(2, 5, "meet", "favour north south")


def test_a_random_force_is_one_led_squad_of_twelve():
    for seed in range(20):
        force = PIPS.muster(Random(seed))
        assert len(force) == 12
        assert sum(PIPS.types[entry["type"]].points for entry in force) <= 15
        assert force[0]["traits"] == ["leader"]


def test_a_platoon_scenario_has_forty_figures_a_side():
    sides = [man.side for man in load_scenario("wolfheze").units]
    assert (sides.count(0), sides.count(1)) == (40, 40)


def test_a_wound_from_an_earlier_battle_still_halves_the_move():
    built = scenario("pips", rank(1), FAR)
    hurt = built.units[0].mark(*{"wounded"}.intersection(PIPS.lasting))
    world = PIPS.setup(built.but(units=(hurt, built.units[1]))).world
    assert PIPS.stride(world, world.units["s-r1"]).limit == 5


@pytest.mark.parametrize("verb", sorted(battle(rank(1)).prompt.verbs))
def test_no_typed_line_breaks_an_order(verb):
    north = [unit("rifle", 10, 20), unit("tank", 20, 20)]
    game = battle([*rank(2), unit("jeep", 20, 5), unit("hmg", 30, 5, arrives=0)], north)
    game = without(game, "s-r2")
    words = ["", "r1", "r2", "r2+", "j1", "xr1", "all", "at", "to", "with", "n", "9,9", "?", "."]
    read = 0
    for rest in (f"{a} {b} {c}" for a in words for b in ("", "at", "to", "with") for c in words):
        try:
            game.position.play(game.prompt.parse(game.view, f"{verb} {rest}"))
            read += 1
        except Refusal as refusal:
            assert str(refusal).endswith((".", "?", "xr2"))
    assert read or verb in ("man", "rally", "spread")
