"""COMBAT!: a turn's fire."""

from fractions import Fraction

import pytest

from campaigns import rules
from campaigns.engine import Measure, Overrule
from campaigns.engine.correction_parsing import parse_correction
from campaigns.errors import Illegal, Refusal
from campaigns.rules.combat.firing import Firing
from tests.tabletop import Battle, piece, unit

COMBAT = rules.get("combat")
SPARE = [unit("rifle", x, 47) for x in (1, 4, 7)]


def firefight(south, north, *args, **more):
    """At South's first fire decision, with nobody moved."""
    return Battle("combat", south, north, *args, **more).say(1, 6, "done", "done")


def shots(battle):
    return [event for event in battle.events if event.kind == "shot"]


@pytest.mark.parametrize(
    ("face", "part", "wound"),
    [(1, "head", "dead"), (2, "shoulders", "out"), (3, "chest", "dead"), (4, "stomach", "out")],
)
def test_a_lost_man_keeps_a_note_of_his_wound(face, part, wound):
    battle = firefight([unit("rifle", 30, 10)], [unit("bazooka", 30, 30)])
    battle.say("done", 3, face, "done")
    assert (battle["n-z1"].status, battle["n-z1"].note("wound")) == ("lost", wound)
    assert f"{face}, {part}, {wound}" in battle.told(0)


@pytest.mark.parametrize("face", [5, 6])
def test_a_lamed_man_fires_but_cannot_move_and_a_second_wound_puts_him_out(face):
    battle = firefight([unit("rifle", 30, 10)], [unit("rifle", 30, 30)])
    battle.say("done", 1, face, "volley", 6, 1)
    assert battle["n-r1"].marks == {"lamed"}
    with pytest.raises(Illegal, match="lamed"):
        battle.say("move r1 s 2")
    battle.say("done", "done", "done", 6, "done", 1, face)
    assert shots(battle)[-2].units == ("n-r1",)
    assert battle["n-r1"].note("wound") == "out"


def test_two_leg_wounds_in_one_turn_put_a_man_out():
    battle = firefight([unit("smg", 30, 10)], [unit("bazooka", 30, 30)])
    assert battle.say("done", "1 1", "5 6", "done")["n-z1"].note("wound") == "out"


def test_losses_are_taken_together():
    battle = firefight([unit("rifle", 30, 10)], [unit("rifle", 30, 30)]).say("done", 1, 1)
    assert battle["n-r1"].status == "table"
    battle.say("done", 1, 1)
    assert {battle["s-r1"].status, battle["n-r1"].status} == {"lost"}
    assert battle.world.result.winner is None


def test_a_burst_walks_over_men_within_two_inches_of_each_other():
    north = [unit("rifle", x, 30) for x in (30, 31.5, 28.5, 40)]
    battle = firefight([unit("mg", 30, 10)], north).say("fire m1 at xr1", "done")
    assert battle.prompt.count == 3
    battle.say("6 1 6", 1, "volley")
    # r3 is 1.5" from r1 but 3" from r2, so the third shot went back to r1.
    assert "xr3" not in battle.told(0).partition("South fire")[2]
    assert [u.id for u in battle.world.army(1, "lost")] == ["n-r2"]


def test_a_tank_fires_its_gun_and_its_mg_in_one_block_with_one_pause():
    south = [unit("sherman", 30, 10), unit("rifle", 20, 10)]
    battle = firefight(south, [unit("stuart", 30, 30), unit("rifle", 20, 30)])
    battle.say("done", 6, "6 6 6", 6)
    (volley,) = shots(battle)
    assert volley.wait
    assert volley.units == ("s-t1", "s-t1", "s-r1")
    assert len(volley.vetoes) == len(volley.paths) == 3


def tank_hit(face):
    """A Stuart that was hit there last turn, at its own move."""
    battle = firefight([unit("panther", 30, 10)], [unit("stuart", 30, 30)])
    return battle.say("done", 1, face, "volley", 1, 6, "done")


def test_a_track_hit_stops_a_vehicle_and_a_pierced_turret_silences_it():
    with pytest.raises(Illegal, match="immobilised"):
        tank_hit(6).say("move t1 s 5")
    battle = tank_hit(1).say("move t1 s 5", "done", "volley")
    with pytest.raises(Illegal, match="disarmed"):
        battle.say("fire t1 at xt1")


def test_a_vehicle_that_can_neither_move_nor_fire_is_abandoned():
    battle = tank_hit(6).say("done", "done", 1, 1, "volley")
    assert battle["n-t1"].note("wound") == "abandoned"


def test_a_panzerfaust_fires_once_and_its_man_goes_on_with_a_rifle():
    battle = firefight([unit("panzerfaust", 30, 27)], [unit("stuart", 30, 30), *SPARE])
    battle.say("done", 6, "volley", 1, 6, "done", "done")
    with pytest.raises(Illegal, match="one round"):
        battle.say("fire p1 at xt1")
    assert "hits on 1-2" in battle.say("done").prompt.text


@pytest.mark.parametrize(
    ("kind", "man", "vehicle"),
    [
        ("trench", "high-cover", "hull-down"),
        ("wall", "high-cover", "hull-down"),
        ("hedge", "low-cover", "hull-down"),
        ("hill", "low-cover", "hull-down"),
        ("orchard", "low-cover", ""),
        ("field", "", ""),
    ],
)
def test_terrain_gives_cover(kind, man, vehicle):
    north = [unit("rifle", 28, 30), unit("stuart", 32, 30)]
    world = firefight([unit("rifle", 1, 1)], north, [piece(kind, "It", rect=[30, 30, 8, 4])]).world
    assert [COMBAT.cover(world, u) for u in world.army(1)] == [man, vehicle]


def test_a_veteran_throws_a_six_again():
    south = [unit("rifle", 30, 10, traits=["veteran"])]
    battle = firefight(south, [unit("bazooka", 30, 30)])
    assert COMBAT.odds_now(battle.world, battle["s-r1"], battle["n-z1"])["miss"] == Fraction(5, 12)
    assert battle.say("done", 6, 2, 1, "done")["n-z1"].status == "lost"
    assert "6 then 2" in battle.told(0)


def test_green_troops_throw_a_one_again():
    battle = firefight([unit("rifle", 30, 10, traits=["green"])], [unit("bazooka", 30, 30)])
    assert COMBAT.odds_now(battle.world, battle["s-r1"], battle["n-z1"])["miss"] == Fraction(7, 12)


def test_enter_prefers_the_exposed_spreads_the_fire_and_wastes_no_shot():
    south = [unit("rifle", x, 10) for x in (28, 31)] + [unit("stuart", 55, 2)]
    north = [unit("rifle", 30, 20), unit("rifle", 20, 30), unit("rifle", 40, 30)]
    terrain = [piece("trench", "Pit", rect=[30, 20, 3, 3])]
    battle = firefight(south[:2], north, terrain)
    battle.play(battle.prompt.default(battle.view)).say(6, 6)
    assert sorted(veto.units[1] for veto in shots(battle)[0].vetoes) == ["n-r2", "n-r3"]
    battle = firefight(south[2:], [unit("panther", 30, 20)], terrain).say("done")
    assert isinstance(battle.prompt, Firing)
    assert not shots(battle)


def test_one_line_aims_a_squad_and_leaves_out_those_with_no_shot():
    south = [unit(kind, x, 10, group="Able") for kind, x in (("rifle", 28), ("smg", 31))]
    battle = firefight(south, [unit("rifle", 30, 44), unit("rifle", 20, 30)])
    for line, pairs in {
        "fire able at xr1": [("s-r1", "n-r1")],
        "fire r1 xr1, s1 at xr2": [("s-r1", "n-r1"), ("s-s1", "n-r2")],
        "fire r1 and s1 at xr1 and xr2": [("s-r1", "n-r1"), ("s-s1", "n-r2")],
    }.items():
        assert list(battle.prompt.parse(battle.view, line).pairs) == pairs
    battle.say("hold r1", "done", "6 6")
    assert shots(battle)[0].units == ("s-s1",)


@pytest.mark.parametrize(
    "line",
    ["fire at", "fire r9 at xr1", "fire r1 at r1 r9", "fire ,", "hold x", "volley r1 at xt1"],
)
def test_bad_fire_orders_are_refused(line):
    battle = firefight([unit("rifle", 30, 10)], [unit("stuart", 30, 30)])
    with pytest.raises(Refusal):
        battle.say(line)


def test_a_wood_blocks_sight_unless_the_player_says_otherwise():
    wood = [piece("wood", "Mill Wood", rect=[30, 20, 8, 4])]
    battle = firefight([unit("rifle", 30, 10)], [unit("rifle", 30, 30)], wood)
    with pytest.raises(Illegal, match="cannot see") as refused:
        battle.say("fire r1 at xr1")
    battle.position = battle.position.correct(refused.value.fix)
    assert battle.say("done").prompt.about == ("s-r1", "n-r1")


@pytest.mark.parametrize(("answer", "needs"), [("yes", "1-3"), ("no", "1-2")])
def test_the_tape_settles_a_close_range_column(answer, needs):
    battle = firefight([unit("rifle", 30, 10)], [unit("rifle", 30, 35.5)]).say("done")
    assert isinstance(battle.prompt, Measure)
    assert f"hits on {needs}" in battle.say(answer).prompt.text


@pytest.mark.parametrize("line", ["no sight r1 xz1", "in cover xz1"])
def test_a_correction_before_the_volley_ends_undoes_a_hit(line):
    south = [unit("rifle", 30, 10), unit("rifle", 35, 10)]
    battle = firefight(south, [unit("bazooka", 30, 30)]).say("done", 1, 4)
    correction = parse_correction(battle.world.view(0), line)
    assert isinstance(correction, Overrule)
    battle.position = battle.position.correct(correction)
    assert battle.say(6, "done")["n-z1"].status == "table"


def test_a_side_breaks_only_when_half_its_models_have_gone_as_well():
    def after_losing_the_tank(north):
        battle = firefight([unit("panther", 30, 10)], [unit("sherman", 30, 30), *north])
        return battle.say("volley t1 at xt1", 1, 3, "volley").world

    assert not after_losing_the_tank(SPARE).over
    assert after_losing_the_tank(SPARE[:1]).result.winner == 0
