import pytest

from campaigns.engine.victory import Concede
from campaigns.errors import Illegal, Refusal
from tests.tabletop import NO_PLACES, Battle, piece, unit

FAR = [unit("leader", 119, 89), unit("commissar", 116, 89)]


def field(*south, terrain=(), north=(), points=1, **more):
    south = [*south, unit("leader", 1, 1)]
    more["values"] = NO_PLACES | more.get("values", {})
    return Battle("metsasota", south, [*north, *FAR], terrain, **more).say(points)


def points(battle):
    return battle.world.notes["points0"]


def next_turn(battle, roll):
    return battle.say("done", 1, "done", roll)


def test_a_base_moves_20():
    battle = field(unit("rifle", 60, 10))
    with pytest.raises(Illegal, match="can move 20 cm; that is 21"):
        battle.say("move r1 n 21")
    assert battle.say("move r1 n 20")["s-r1"].at == (60, 30)


def test_a_base_that_was_shot_at_last_turn_moves_10():
    battle = field(unit("truck", 60, 10), unit("commissar", 60, 20), north=[unit("rifle", 60, 50)])
    battle.say("done", 1, "done", 1, 2)
    with pytest.raises(Illegal, match="can move 10 cm under fire; that is 17"):
        battle.say("move c1 w 17")
    assert battle.say("move v1 w 17")["s-v1"].at == (43, 10)


@pytest.mark.parametrize(
    "kind, limit",
    [("wood", 10), ("building", 10), ("rocks", 10), ("swamp", 5), ("river", 5), ("hill", 20)],
)
def test_rough_going(kind, limit):
    battle = field(unit("rifle", 60, 10), terrain=[piece(kind, "Rough", rect=[60, 20, 100, 38])])
    with pytest.raises(Illegal):
        battle.say(f"move r1 n {limit + 1}")
    assert battle.say(f"move r1 n {limit}")["s-r1"].at == (60, 10 + limit)


@pytest.mark.parametrize("kind", ["wood", "swamp", "river"])
def test_vehicles_cross_woods_swamp_and_rivers_only_by_road(kind):
    belt = piece(kind, "Belt", rect=[60, 20, 120, 8])
    road = piece("road", "Lane", line=[[60, 0], [60, 90]], width=4)
    with pytest.raises(Illegal, match="no clear way"):
        field(unit("tank", 60, 10), terrain=[belt]).say("move t1 n 20")
    assert field(unit("tank", 60, 10), terrain=[belt, road]).say("move t1 n 20")["s-t1"].at == (
        60,
        30,
    )


def test_a_leader_may_ride_and_is_then_a_soft_vehicle():
    wood = piece("wood", "Belt", rect=[60, 20, 120, 8])
    battle = field(unit("leader", 60, 10, traits=["mounted"]), terrain=[wood])
    with pytest.raises(Illegal, match="cannot enter Belt"):
        battle.say("move hq1 n 10")
    odds = battle.world.rules.shot_odds(battle["s-hq2"].but(type="rifle"), battle["s-hq1"], 20, "")
    assert "immobilised" in odds


def test_one_point_moves_two_bases_together_or_in_turn():
    three = [unit("rifle", x, 10) for x in (50, 60, 70)]
    with pytest.raises(Illegal, match="costs 2 leader points, and you have 1"):
        field(*three).say("move r1 r2 r3 n 5")
    battle = field(*three).say("move r1 n 5", "move r2 n 5")
    assert points(battle) == 0
    with pytest.raises(Illegal, match="you have 0"):
        battle.say("move r3 n 5")


def test_a_base_moves_once_a_turn():
    with pytest.raises(Illegal, match="has moved this turn"):
        field(unit("rifle", 60, 10)).say("move r1 n 5", "move r1 n 5")


def test_points_are_saved_from_turn_to_turn():
    assert points(next_turn(field(points=4), 3)) == 7


def test_a_scenario_sets_the_die():
    assert points(field(points=8, options=({"leader_die": 8}, {}))) == 8
    with pytest.raises(Refusal, match="D6 cannot show '8'"):
        field(points=8)


@pytest.mark.parametrize(
    "marks, roll, gained",
    [(["under fire"], 4, 3), (["pinned", "under fire"], 4, 2), (["pinned", "under fire"], 1, 0)],
)
def test_a_leader_under_fire_or_pinned_has_fewer_points(marks, roll, gained):
    battle = field().say("done", 1).edit("s-hq1", *marks).say("done", roll)
    assert points(battle) == 1 + gained


def test_a_side_that_loses_its_leader_misses_a_turn_and_then_has_one_fewer():
    battle = field(*[unit("rifle", x, 10) for x in (50, 60, 70)]).say("done", 1)
    battle.edit("s-hq1", status="lost", at=None).say("done")
    assert points(battle) == 1
    assert "in command" in battle["s-r1"].marks
    assert points(next_turn(battle, 4)) == 4


def test_a_cut_off_side_has_a_point_fewer():
    assert points(field(points=4, options=({"command": -1}, {}))) == 3


def pinned(*more, points=2, **options):
    return field(unit("rifle", 60, 30), *more, points=points, **options).edit("s-r1", "pinned")


def test_a_pinned_base_does_not_move():
    with pytest.raises(Illegal, match="is pinned. It can 'retire'"):
        pinned().say("move r1 n 5")


def test_one_point_retires_a_pinned_base_which_moves_normally_next_turn():
    with pytest.raises(Illegal, match="must retire towards the south"):
        pinned().say("retire r1 n 5")
    battle = pinned().say("retire r1 s 10")
    assert (points(battle), battle["s-r1"].marks) == (1, frozenset())
    assert next_turn(battle, 1).say("move r1 n 20")["s-r1"].at == (60, 40)


def test_two_points_advance_a_pinned_base():
    battle = pinned().say("advance r1 n 10")
    assert (points(battle), battle["s-r1"].at, battle["s-r1"].marks) == (0, (60, 40), frozenset())


@pytest.mark.parametrize("face, at", [(5, (60, 40)), (6, None)])
def test_a_commissar_gets_a_base_up_on_1_to_5_and_loses_it_on_6(face, at):
    battle = pinned(unit("commissar", 60, 10), options=({"soviet": True}, {}))
    assert battle.say("urge r1 n 10", face)["s-r1"].at == at
    assert points(battle) == 2


@pytest.mark.parametrize("y, soviet", [(9, True), (10, False)])
def test_the_commissar_must_be_soviet_and_within_20(y, soviet):
    with pytest.raises(Illegal, match="no Soviet commissar"):
        pinned(unit("commissar", 60, y), options=({"soviet": soviet}, {})).say("urge r1 n 10")


def test_a_panicking_base_runs_for_its_edge_without_firing_and_is_lost_off_it():
    battle = field(unit("rifle", 60, 30), north=[unit("truck", 60, 50)]).edit("s-r1", "panicking")
    next_turn(battle, 1)
    assert 10 <= battle["s-r1"].at[1] < 14
    assert "fires" not in battle.told(0)
    assert battle.say("done")["s-r1"].status == "lost"


def test_two_points_turn_panic_into_a_pin():
    battle = field(unit("rifle", 60, 30), points=2).edit("s-r1", "panicking").say("rally r1")
    assert (points(battle), battle["s-r1"].marks) == (0, {"pinned"})


def test_panic_ends_in_a_pin_in_cover_out_of_sight():
    wood = [piece("wood", "Deep Wood", rect=[60, 30, 30, 30])]
    battle = field(unit("rifle", 60, 30), terrain=wood).edit("s-r1", "panicking").say("done")
    assert battle["s-r1"].at == (60, 30)
    assert "pinned" in battle["s-r1"].marks


WOOD = [piece("wood", "Mill Wood", rect=[60, 45, 20, 20])]


def test_a_base_in_cover_starts_hidden_and_out_of_the_enemys_view():
    battle = field(unit("rifle", 60, 10), terrain=WOOD, north=[unit("rifle", 60, 37)])
    assert "n-r1" not in battle.view.units
    assert "n-hq1" in battle.view.units


def test_an_ambush_cuts_a_move_short_and_says_where():
    battle = field(unit("rifle", 60, 12), terrain=WOOD, north=[unit("rifle", 60, 37)])
    battle.say("move r1 n 20")
    assert battle["s-r1"].at == (60, 27)
    assert "15 cm north" in battle.told(0)
    assert "Rifle 1 (xr1) is found at close range. Place it 60 cm from west" in battle.told(0)


def test_a_hidden_base_is_seen_in_the_open_only_in_enemy_sight():
    forces = {"terrain": WOOD, "north": [unit("truck", 60, 80)]}
    behind = [piece("wood", "Screen", rect=[90, 70, 58, 4]), *WOOD]
    assert (
        field(unit("rifle", 60, 37), **forces | {"terrain": behind})
        .say("move r1 s 6")["s-r1"]
        .hidden
    )
    assert not field(unit("rifle", 60, 53), **forces).say("move r1 n 6")["s-r1"].hidden


def test_a_base_withdraws_by_its_own_edge():
    battle = field(unit("rifle", 60, 15), unit("rifle", 60, 25))
    with pytest.raises(Illegal, match="cannot reach the south edge"):
        battle.say("withdraw r2")
    assert battle.say("withdraw r1")["s-r1"].status == "withdrawn"


def test_a_battle_lasts_12_turns_and_then_objectives_decide():
    battle = field(unit("rifle", 60, 10), objectives=[{"name": "Cross", "at": [60, 20]}])
    for _ in range(11):
        next_turn(battle, 1)
    assert battle.say("done", 1, "done").world.result.winner == 0
    assert battle.world.turn == 12


def test_a_side_that_has_lost_half_its_points_is_beaten():
    battle = field(unit("tank", 100, 60), north=[unit("gun", 100, 70), unit("commissar", 110, 89)])
    assert not battle.edit("n-g1", status="lost", at=None).say("fire t1 at xc1", "done").world.over
    assert battle.say(6).world.result.winner == 0


def test_a_concession_leaves_the_pinned_and_the_cut_off_behind():
    south = [unit("rifle", 60, 5), unit("rifle", 20, 5), unit("rifle", 100, 80)]
    battle = field(*south).edit("s-r1", "pinned").play(Concede(0))
    assert [battle[f"s-r{n}"].status for n in (1, 2, 3)] == ["lost", "table", "lost"]
    assert battle.world.result.winner == 1


def rearguard():
    objective = {"name": "Cross", "at": [110, 70], "held_by": "s"}
    return field(unit("tank", 60, 10), sides=({"exit_turn": 2}, {}), objectives=[objective])


def test_a_rearguard_wins_by_leaving_no_sooner_than_its_turn():
    assert not next_turn(rearguard().say("withdraw t1"), 1).say("done").world.over
    battle = rearguard().edit("s-t1", at=(5, 10))
    assert next_turn(battle, 1).say("withdraw t1", "done").world.result.winner == 0


def test_a_rearguard_loses_if_every_objective_falls_too_soon():
    battle = rearguard().edit("s-t1", at=(5, 10)).say("done", 1, "move hq1 to 112,75", "done")
    assert battle.world.result.winner == 1
