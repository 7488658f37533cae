import pytest

from campaigns import rules
from campaigns.engine import Measure, Throw
from campaigns.errors import Refusal
from tests.tabletop import NO_PLACES, Battle, piece, unit

RULES = rules.get("metsasota")
WOOD = piece("wood", "Mill Wood", rect=[60, 60, 20, 20])
# So that a test can say where a shell falls, and where in a wood a base stands.
BY_THE_LETTER = NO_PLACES | {"missions.always_scatter": False}


def duel(south, north, terrain=(), points=1, **more):
    """Both leaders stand far off in the corners, and the south has rolled its points."""
    south = [*south, unit("leader", 1, 1)] if "leader" not in str(south) else south
    north = [*north, unit("leader", 119, 89), unit("truck", 119, 85), unit("truck", 116, 89)]
    more.setdefault("values", BY_THE_LETTER)
    return Battle("metsasota", south, north, terrain, **more).say(points)


@pytest.mark.parametrize("gun", ["mortar", "gun", "tank"])
def test_big_guns_fire_directly_to_80_and_indirectly_at_any_range(gun):
    assert isinstance(duel([unit(gun, 60, 2)], [unit("rifle", 60, 79)]).say("done").prompt, Throw)
    assert "fires" not in duel([unit(gun, 20, 2)], [unit("rifle", 20, 86)]).say("done").told(0)
    assert RULES.presenter.odds(gun, "rifle", 500) == RULES.presenter.odds(gun, "rifle", 50)


def test_vehicles_are_not_assaulted_and_pins_do_not_protect_them():
    battle = duel([unit("rifle", 60, 10)], [unit("tank", 60, 13, state=["pinned"])])
    assert RULES.odds_now(battle.world, battle["s-r1"], battle["n-t1"]) == RULES.presenter.odds(
        "rifle", "tank", 10
    )


def test_a_base_fires_at_the_nearest_enemy_for_free():
    battle = duel([unit("rifle", 60, 10)], [unit("rifle", 60, 45), unit("rifle", 70, 30)])
    battle.say("done", 6)
    assert (battle["n-r1"].status, battle["n-r2"].status) == ("table", "lost")
    assert battle.world.notes["points0"] == 1


def test_a_point_names_another_target():
    battle = duel([unit("rifle", 60, 10)], [unit("rifle", 60, 45), unit("rifle", 70, 30)])
    battle.say("fire r1 at xr1", "done", 5)
    assert "panicking" in battle["n-r1"].marks
    assert battle.world.notes["points0"] == 0


def test_a_point_stops_a_base_firing_and_so_keeps_it_hidden():
    ambush = ([unit("rifle", 60, 52)], [unit("rifle", 60, 25)], [WOOD])
    assert duel(*ambush).say("hold r1", "done")["s-r1"].hidden
    assert not duel(*ambush).say("done")["s-r1"].hidden


@pytest.mark.parametrize("kind", ["lmg", "hmg", "tank"])
def test_a_burst_is_two_dice_and_then_a_silent_turn(kind):
    battle = duel([unit(kind, 60, 10)], [unit("commissar", 60, 45)])
    battle.say(f"burst {kind[0]}1", "done")
    assert battle.prompt.count == 2
    battle.say("1 3")
    assert "pinned" in battle["n-c1"].marks
    battle.say(1, "done", 1, "done")
    assert "points" in battle.prompt.key
    battle.say(1, "done", 1, "done")
    assert battle.prompt.key.endswith("fire")
    assert battle.prompt.count == 1


def test_a_pinned_base_fires_only_for_two_points():
    battle = duel([unit("rifle", 60, 10)], [unit("rifle", 60, 45)], points=2).edit("s-r1", "pinned")
    before = battle.position
    assert "points" in battle.say("done").prompt.key
    battle.position = before
    assert battle.say("fire r1 at xr1", "done").prompt.key.endswith("fire")
    assert battle.world.notes["points0"] == 0


def test_a_base_that_moves_over_10_does_not_fire():
    forces = ([unit("rifle", 60, 10)], [unit("rifle", 60, 45)])
    assert duel(*forces).say("move r1 n 10", "done").prompt.key.endswith("fire")
    assert "points" in duel(*forces).say("move r1 n 11", "done").prompt.key


def test_a_pin_lifts_after_an_enemy_turn_without_a_shot_at_it():
    battle = duel([unit("rifle", 60, 10)], [unit("rifle", 60, 45)]).say("done", 3)
    battle.say(1, "done", 1)
    assert "pinned" in battle["n-r1"].marks
    assert "pinned" not in battle.say("hold r1", "done")["n-r1"].marks


def test_a_shot_that_can_do_nothing_asks_no_dice_and_keeps_the_pin_on():
    battle = duel([unit("rifle", 60, 25)], [unit("rifle", 60, 52)], [WOOD])
    battle.edit("n-r1", marks=frozenset({"pinned"})).say("done")
    assert "can have no effect" in battle.told(0)
    assert "points" in battle.prompt.key
    assert "pinned" in battle["n-r1"].marks


def test_a_shaken_tank_halves_its_roll_rounding_down():
    battle = (
        duel([unit("tank", 60, 10)], [unit("rifle", 60, 45)]).edit("s-t1", "shaken").say("done")
    )
    results = [
        next_.world.units["n-r1"].marks - {"under fire"} for _, next_ in battle.position.outcomes()
    ]
    assert results == [set()] * 5 + [{"pinned"}]


def test_an_immobilised_vehicle_fires_and_is_abandoned_if_immobilised_again():
    battle = duel([unit("tank", 60, 10)], [unit("tank", 60, 45), unit("gun", 119, 80)])
    battle.say("done", 5, 1)
    with pytest.raises(Refusal, match="immobilised"):
        battle.say("move t1 n 5")
    battle.say("done", 1, 1, "done", 5)
    assert "Tank 1 (xt1) fires" in battle.told(0)
    assert battle["n-t1"].status == "lost"


def test_green_troops_panic_on_one_less():
    green = [unit("rifle", 60, 45, traits=["green"])]
    marks = [duel([unit("rifle", 60, 10)], green).say("done", n)["n-r1"].marks for n in (3, 4)]
    assert "pinned" in marks[0] and "panicking" in marks[1]


def test_veterans_are_pinned_where_others_panic():
    battle = duel([unit("rifle", 60, 10)], [unit("rifle", 60, 45, traits=["veteran"])])
    assert "pinned" in battle.say("done", 5)["n-r1"].marks


@pytest.mark.parametrize("kind", ["wood", "building", "hill"])
def test_woods_buildings_and_hills_block_sight_and_give_cover(kind):
    between = piece(kind, "Screen", rect=[60, 30, 10, 4])
    battle = duel(
        [unit("rifle", 60, 10), unit("rifle", 60, 30)], [unit("rifle", 60, 45)], [between]
    )
    assert not RULES.sees(battle.world, battle["s-r1"], battle["n-r1"])
    assert RULES.cover(battle.world, battle["s-r2"]) == "cover"


def test_a_trench_is_prepared_defences():
    battle = duel([unit("rifle", 60, 10)], [], [piece("trench", "Pits", rect=[60, 10, 9, 6])])
    assert RULES.cover(battle.world, battle["s-r1"]) == "prepared"


def test_a_vehicle_blocks_sight():
    battle = duel(
        [unit("rifle", 60, 10), unit("truck", 61, 25)],
        [unit("rifle", 60, 45), unit("rifle", 45, 45)],
    )
    assert [RULES.sees(battle.world, battle["s-r1"], battle[e]) for e in ("n-r1", "n-r2")] == [
        False,
        True,
    ]


@pytest.mark.parametrize("y, seen", [(55, True), (56, False)])
def test_sight_reaches_5_into_a_wood(y, seen):
    battle = duel([unit("rifle", 60, 25)], [unit("rifle", 60, y)], [WOOD])
    assert RULES.sees(battle.world, battle["s-r1"], battle["n-r1"]) == seen


@pytest.mark.parametrize("answer, fires", [("yes", True), ("no", False)])
def test_a_range_near_its_limit_is_put_to_the_tape(answer, fires):
    battle = duel([unit("rifle", 60, 10)], [unit("rifle", 60, 51)]).say("done")
    assert isinstance(battle.prompt, Measure)
    assert battle.prompt.expected == "no"
    assert battle.say(answer).prompt.key.endswith("fire") == fires


def shelling(points=3, support="battery", **more):
    south = [unit("leader", 60, 5), unit("commissar", 64, 70), unit(support)]
    north = [unit("rifle", 60, 70), unit("rifle", 60, 75), unit("rifle", 60, 77)]
    return duel(south, north, points=points, **more)


def test_artillery_costs_3_and_dices_for_every_base_within_5_friends_too():
    battle = shelling().say("shell 60,70", "done", 3, 6, 5)
    assert "pinned" in battle["s-c1"].marks
    assert battle["n-r1"].status == "lost"
    assert "panicking" in battle["n-r2"].marks
    assert not battle["n-r3"].marks
    assert battle.world.notes["points0"] == 0


def test_a_spot_that_is_pointed_at_scatters():
    battle = shelling().say("shell xr1", "done", "1 6", 1, 6)
    assert "falls 7 cm north" in battle.told(0)
    assert (battle["n-r1"].marks, battle["n-r3"].status) == (frozenset(), "lost")


def test_typed_coordinates_scatter_too_unless_the_game_began_without_that_rule():
    battle = shelling(values={}).say("shell 60,70", "done", "1 6", 1, 6)
    assert (battle["n-r1"].marks, battle["n-r3"].status) == (frozenset(), "lost")
    older = shelling(values={"missions.always_scatter": None}).say("shell 60,70", "done", 3, 6, 5)
    assert older["n-r1"].status == "lost"


def test_indirect_fire_needs_a_base_near_the_leader_that_sees_the_spot():
    screen = [piece("wood", "Screen", rect=[60, 20, 10, 6])]
    north = [unit("rifle", 60, 70)]
    blind = duel([unit("leader", 60, 5), unit("rifle", 81, 5), unit("battery")], north, screen, 3)
    with pytest.raises(Refusal, match="within 20 cm of your leader"):
        blind.say("shell xr1")
    seen = duel([unit("leader", 60, 5), unit("rifle", 80, 5), unit("battery")], north, screen, 3)
    assert "shells" in seen.say("shell 60,70", "done").told(0)


def test_an_on_table_mortar_fires_indirectly_for_3_instead_of_directly():
    battle = duel([unit("leader", 60, 5), unit("mortar", 50, 5)], [unit("rifle", 60, 70)], points=3)
    battle.say("shell 60,70 with m1", "done", 1)
    assert "Mortar 1 (m1) shells" in battle.told(0)
    assert "points" in battle.prompt.key


def test_an_air_strike_costs_4_and_covers_a_strip_20_by_5():
    battle = shelling(4, "aircraft", options=({"soviet": True}, {}))
    battle.say("air 60,66 heading n", "done", 4, 6)
    assert [battle[u].marks - {"under fire"} for u in ("s-c1", "n-r1", "n-r3")] == [
        set(),
        {"pinned"},
        set(),
    ]
    assert battle["n-r2"].status == "lost"
    assert battle.world.notes["points0"] == 0


def test_only_the_soviets_call_air_strikes():
    with pytest.raises(Refusal, match="Only a Soviet side"):
        shelling(4, "aircraft").say("air xr1")


def test_a_shell_on_a_hidden_base_tells_the_caller_nothing():
    south = [unit("leader", 60, 5), unit("battery")]
    battle = duel(south, [unit("rifle", 60, 54)], [WOOD], 3).say("shell 60,52", "done")
    assert battle.prompt.seen_by == 1
    battle.say(6)
    assert "pinned" in battle["n-r1"].marks
    assert "xr1" not in battle.told(0)


def test_shelling_a_wood_aims_at_the_part_of_it_that_is_in_sight():
    battle = duel([unit("leader", 60, 5), unit("battery")], [], [WOOD], 3)
    call = battle.prompt.parse(battle.view, "shell mill wood")
    assert 50 < call.at[1] <= 55
    assert "calls artillery" in battle.play(call).told(0)


@pytest.mark.parametrize("spot", ["60,52", "20,40"])
def test_the_points_roll_does_not_tell_whether_a_shell_found_a_hidden_leader(spot):
    south = [unit("leader", 60, 5), unit("battery")]
    battle = Battle("metsasota", south, [unit("leader", 60, 54), unit("tank", 119, 89)], [WOOD])
    battle.say(3, f"shell {spot}", "done")
    while battle.prompt.key != "1/1/points":
        battle.say(6)
    assert battle.prompt.seen_by == 1
    assert "pinned" not in battle.say(6).told(0)
