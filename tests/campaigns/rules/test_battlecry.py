"""Hits, moves, terrain, retreats and victory."""

import pytest

from campaigns.engine import Overrule
from campaigns.engine.correction_parsing import parse_correction
from campaigns.errors import BadFile, Illegal
from tests.hexboard import HexBattle, at, ordered
from tests.tabletop import unit


@pytest.mark.parametrize(
    ("target", "left"), [("rifles", 1), ("truck", 1), ("gun-light", 0), ("officer", 0)]
)
def test_a_targets_symbol_or_sabres_removes_a_figure(target, left):
    battle = ordered("hmg g4", f"{target} g5, rifles a9")
    battle.fire("fire mg1 at g5", "infantry infantry cavalry artillery sabres")
    assert battle.world.units[list(battle.world.units)[1]].strength == left


def test_an_ordinary_die_is_read_in_the_same_order():
    battle = ordered("rifles g4", "rifles g5").say("fire r1 at xr1", "done", "1 2 3 4")
    assert battle["n-r1"].strength == 2
    assert "Rolled infantry, infantry, cavalry, artillery" in battle.told(0)


@pytest.mark.parametrize(
    ("kind", "far"),
    [("rifles", 1), ("observer", 3), ("officer", 3), ("tiger", 1), ("sherman", 2), ("panther", 3)]
    + [("truck", 3), ("gun-medium", 1), ("mortar-heavy", 1)],
)
def test_speeds(kind, far):
    battle = ordered(f"{kind} g5", "rifles a9")
    (mover,) = battle.prompt.reach(battle.view).values()
    assert max(battle.world.table.distance(at("g5"), to) for to in mover.spots()) == far


def test_heavy_guns_never_move():
    with pytest.raises(Illegal, match="never moves"):
        ordered("flak-88 g3", "rifles a9").say("move p1 to g4")


@pytest.mark.parametrize(("kind", "label"), [("gun-light", "fg1"), ("mortar-light", "mo1")])
def test_guns_and_mortars_move_or_fire(kind, label):
    with pytest.raises(Illegal, match="move or fire"):
        ordered(f"{kind} g3", "rifles g6").say(f"move {label} to g4", f"fire {label} at xr1")


def test_nothing_moves_through_a_unit_or_the_rough():
    battle = ordered("sherman a1, rifles b1", "rifles m9", "rough a2")
    assert battle.reach("s-t1") == set()
    battle.say("move r1 to c1 and t1 to b2")
    assert battle.hex("s-t1") == "b2"


@pytest.mark.parametrize("kind", ["wood", "building"])
def test_woods_and_buildings_stop_a_move_and_its_fire(kind):
    battle = ordered("sherman a3", "rifles d3", f"{kind} b3")
    assert "c3" not in battle.reach("s-t1")
    with pytest.raises(Illegal, match="just entered"):
        battle.say("move t1 to b3", "fire t1 at xr1")


def test_a_river_stops_a_move_and_costs_a_die_unless_bridged():
    wading = ordered("sherman a3", "rifles d3", "river b3")
    assert "c3" not in wading.reach("s-t1")
    assert wading.say("move t1 to b3").dice_for("fire t1 at xr1") == 2
    bridged = ordered("sherman a3", "rifles d3", "river b3, bridge b3")
    assert "c3" in bridged.reach("s-t1")
    assert bridged.say("move t1 to b3").dice_for("fire t1 at xr1") == 3


@pytest.mark.parametrize(
    ("terrain", "front", "flank"),
    [
        ("wood g5", 3, 3),
        ("building g5", 2, 2),
        ("orchard g5", 3, 3),
        ("field g5", 3, 3),
        ("hill g5 h5", 3, 4),
        ("fence g5", 3, 4),
        ("trench g5", 2, 4),
        ("trench g5, wood g5", 2, 3),
        ("river g5", 4, 4),
    ],
)
def test_cover(terrain, front, flank):
    battle = ordered("rifles g4, rifles h5", "rifles g5", terrain)
    assert [battle.dice_for(f"fire {who} at xr1") for who in ("r1", "r2")] == [front, flank]


def test_a_gun_on_a_hill_reaches_one_hex_more():
    assert ordered("gun-medium a3", "rifles g3", "hill a3").dice_for("fire fg1 at xr1") == 1
    with pytest.raises(Illegal, match="out of range"):
        ordered("gun-medium a3", "rifles g3").dice_for("fire fg1 at xr1")


@pytest.mark.parametrize("kind", ["wood", "building", "orchard", "field", "hill", "rough"])
def test_terrain_blocks_sight(kind):
    with pytest.raises(Illegal, match="cannot see"):
        ordered("rifles c3", "rifles e3", f"{kind} d3").dice_for("fire r1 at xr1")


@pytest.mark.parametrize("kind", ["river", "bridge", "fence", "trench"])
def test_low_terrain_does_not(kind):
    assert ordered("rifles c3", "rifles e3", f"{kind} d3").dice_for("fire r1 at xr1") == 3


def test_a_line_along_an_edge_is_blocked_only_from_both_sides():
    assert ordered("rifles g3", "rifles g5", "wood f4").dice_for("fire r1 at xr1") == 3
    with pytest.raises(Illegal, match="cannot see") as refused:
        (battle := ordered("rifles g3, hmg g4", "rifles g5", "wood f4")).dice_for("fire r1 at xr1")
    battle.position = battle.position.correct(refused.value.fix)
    assert battle.dice_for("fire r1 at xr1") == 3


def test_a_unit_next_to_an_enemy_must_fire_at_an_adjacent_one():
    with pytest.raises(Illegal, match="adjacent"):
        ordered("rifles g3", "rifles h3, hmg e3").dice_for("fire r1 at xmg1")


def test_a_mortar_fires_at_what_any_infantry_can_see():
    blind = ("mortar-medium c3, sherman e4", "rifles f3", "wood d3")
    with pytest.raises(Illegal, match="None of the infantry"):
        ordered(*blind).dice_for("fire mo1 at xr1")
    assert ordered("mortar-medium c3, hmg e4", *blind[1:]).dice_for("fire mo1 at xr1") == 4


def test_the_owner_chooses_each_retreat():
    battle = ordered("rifles g4", "rifles g5").fire("fire r1 at xr1", "flag flag")
    assert battle.prompt.side == 1
    assert len(battle.prompt.options(battle.view)) == 3
    with pytest.raises(Illegal, match="not a way back"):
        battle.say("retreat r1 to g6")
    assert battle.say("h7").hex("n-r1") == "h7"


def test_a_blocked_retreat_costs_a_figure_for_each_flag():
    battle = ordered("rifles g4", "rifles g5, hmg f6", "rough g6")
    battle.fire("fire r1 at xr1", "flag flag infantry")
    assert (battle.hex("n-r1"), battle["n-r1"].strength) == ("g5", 1)


def test_a_retreat_off_the_back_row_loses_the_unit():
    battle = ordered("rifles g8", "rifles g9, hmg a9").fire("fire r1 at xr1", "flag")
    assert battle["n-r1"].status == "lost"


def test_a_fieldwork_and_a_veteran_each_ignore_one_flag():
    dug = ordered("rifles g4", "rifles g5", "trench g5").fire("fire r1 at xr1", "flag")
    old = ordered("rifles g4", [unit("rifles", *at("g5"), traits=["veteran"])])
    old.fire("fire r1 at xr1", "flag flag").say("g6")
    assert (dug.hex("n-r1"), old.hex("n-r1")) == ("g5", "g6")
    assert "ignores 1 flag (veteran)" in old.told(0)


def test_a_green_unit_retreats_one_more_hex():
    raw = ordered("rifles g4", [unit("rifles", *at("g5"), traits=["green"])])
    assert raw.fire("fire r1 at xr1", "flag").say("g7").hex("n-r1") == "g7"


def test_flags_win_the_battle_at_once():
    battle = ordered("hmg g4", "hmg g5, rifles a9, rifles m9", options=({"flags": 1}, {}))
    battle.fire("fire mg1 at xmg1", "infantry sabres")
    assert (battle.world.result.winner, battle.world.result.reason) == (0, "1 flag to 0")


def test_losing_half_the_points_does_not_end_it():
    battle = ordered("rifles-at g4", "panther g5, rifles a9").fire("fire r1 at xt1", "s s s")
    assert battle["n-t1"].status == "lost"
    assert not battle.world.over


def test_at_the_limit_objectives_decide_and_then_flags():
    def ending(**more):
        battle = ordered("hmg g4", "hmg g5, rifles a9", turns=1, **more)
        return battle.fire("fire mg1 at xmg1", "i i").skip().world.result.winner

    assert ending() == 0
    assert ending(objectives=[{"name": "Corner", "at": at("a9")}]) == 1


def test_a_rearguard_wins_by_leaving():
    battle = ordered("sherman g2, rifles g5", "rifles a9", sides=({"exit_turn": 1}, {}))
    with pytest.raises(Illegal, match="back row first"):
        battle.say("withdraw r1")
    assert battle.say("withdraw t1").world.result.winner == 0


def test_armies_sit_only_south_and_north():
    with pytest.raises(BadFile, match="south and north"):
        HexBattle("rifles g3", "rifles g7", sides=({"edge": "west"}, {}))


def test_units_given_one_hex_are_moved_apart():
    battle = HexBattle("rifles g3, sherman g3, hmg a1", "rifles g7", "rough a1")
    assert len({battle.hex(name) for name in ("s-r1", "s-t1", "s-mg1")} - {"a1"}) == 3


def test_corrections_are_taken_in_stride():
    battle = ordered("rifles g4", "rifles g5, hmg a9").say("fire r1 at xr1", "done")
    assert battle.prompt.count == 4
    battle.position = battle.position.correct(Overrule("cover", ("n-r1",), True))
    assert battle.prompt.count == 3
    battle.position = battle.position.correct(parse_correction(battle.view, "place xr1 at m9"))
    assert (battle.prompt.text, battle["n-r1"].strength) == ("Draw 5 cards.", 4)
