"""COMBAT!: who moves first, moving, and passengers."""

from random import Random

import pytest

from campaigns import rules
from campaigns.engine.correction_parsing import parse_correction
from campaigns.errors import Illegal, Refusal
from tests.tabletop import Battle, piece, unit

COMBAT = rules.get("combat")
FAR = [unit("bazooka", 58, 46)]
NEXT_TURN = ("done", "done", "volley", "volley", 1, 6)


def moving(south, north=FAR, *args, **more):
    """At South's first move."""
    return Battle("combat", south, north, *args, **more).say(1, 6)


def squad(count, y=10):
    return [unit("rifle", 26 + n % 6 * 1.5, y - n // 6, group="Able") for n in range(count)]


def mounted(north=FAR, men=3):
    return moving([*squad(men), unit("m3-halftrack", 29, 12)], north).say("load able")


@pytest.mark.parametrize(
    ("faces", "command", "first"), [((2, 5), 0, 0), ((5, 2), 0, 1), ((3, 3), 0, 0), ((3, 3), 1, 1)]
)
def test_the_lower_roll_moves_first(faces, command, first):
    battle = Battle("combat", squad(1), FAR, options=({"command": command}, {})).say(*faces)
    assert battle.prompt.side == first
    assert ("+1 command" in battle.told(0)) == bool(command)


def test_a_tie_goes_against_whoever_moved_last():
    assert moving(squad(1)).say(*NEXT_TURN[:4], 4, 4).prompt.side == 1


@pytest.mark.parametrize(
    ("kind", "speed"),
    [
        *((man, 5) for man in ("smg", "rifle", "mg", "bazooka", "panzerfaust")),
        *(("sherman", 18), ("stuart", 21), ("m3-halftrack", 28)),
        *(("panther", 18), ("panzer-iii", 15), ("halftrack-251", 18)),
    ],
)
def test_each_model_moves_its_speed_once_a_turn(kind, speed):
    battle = moving([unit(kind, 10, 5)])
    (model,) = battle.view.friends
    with pytest.raises(Illegal, match=f'can move {speed}"'):
        battle.say(f"move {model.label} n {speed + 0.5}")
    assert battle.say(f"move {model.label} n {speed}")[model.id].at == (10, 5 + speed)
    with pytest.raises(Illegal, match="has moved"):
        battle.say(f"move {model.label} n 1")


def test_swamp_slows_men_and_vehicles_keep_out_of_woods():
    terrain = [
        piece("swamp", "Bog", rect=[10, 10, 8, 12]),
        piece("wood", "Mill Wood", rect=[30, 15, 8, 8]),
    ]
    battle = moving([unit("rifle", 10, 8), unit("stuart", 30, 5)], FAR, terrain)
    for line, cause in (("move r1 n 3", "over that ground"), ("move t1 n 10", "cannot enter")):
        with pytest.raises(Illegal, match=cause):
            battle.say(line)


def test_a_squad_moves_on_one_order_and_one_line_leaving_the_lamed():
    battle = moving(squad(6))
    assert battle.say("move able n 5").events[-1].text.startswith('Move all 6 of Able 5" north')
    assert "\n" not in battle.events[-1].text
    battle.say(*NEXT_TURN).edit("s-r2", "lamed").say("move able n 5")
    assert [u.spot[1] for u in battle.view.friends] == [20, 15, 20, 20, 20, 20]


def test_a_half_track_carries_men_who_get_out_on_a_later_turn_and_fire():
    battle = mounted([unit("rifle", 30, 46)]).say("move v1 n 20")
    assert COMBAT.presenter.status(battle.view)[0].endswith("carries 3 men: r1 r2 r3.")
    with pytest.raises(Illegal, match="got in this turn"):
        battle.say("unload v1")
    battle.say(*NEXT_TURN)
    with pytest.raises(Illegal, match='can move 3"'):
        battle.say("unload r1 to 29,36")
    battle.say("unload able")
    assert all(battle.world.distance(battle["s-v1"], u) <= 3 for u in battle.view.friends)
    assert len({u.at for u in battle.view.friends}) == 4
    with pytest.raises(Illegal, match="has moved"):
        battle.say("move r1 n 1")
    assert battle.say("done", "done", "volley r1 at xr1").prompt.about == ("s-r1", "n-r1")


def test_passengers_neither_fire_nor_are_fired_at():
    battle = mounted([unit("rifle", 30, 30)]).say("done", "done")
    for _ in (0, 1):
        with pytest.raises(Illegal, match="passenger"):
            battle.say("fire r1 at xr1")
        battle.say("volley")


def test_a_half_track_has_ten_seats_and_a_tank_none():
    battle = moving([*squad(11), unit("m3-halftrack", 29, 11), unit("stuart", 31, 12)])
    for line, cause in (("load r1-r11 into v1", "10 free seats"), ("load r4 into t1", "Only")):
        with pytest.raises(Illegal, match=cause):
            battle.say(line)
    assert len(battle.say("load able").world.army(0, "aboard")) == 10


def test_a_lamed_man_is_lifted_in_from_two_inches():
    battle = moving([unit("rifle", 30, 10), unit("m3-halftrack", 30, 14)]).edit("s-r1", "lamed")
    with pytest.raises(Illegal, match='more than 2"'):
        battle.say("load r1")
    assert battle.say("move v1 s 2", "load r1")["s-r1"].status == "aboard"


def test_each_passenger_of_a_destroyed_half_track_may_be_hit():
    battle = mounted([unit("panther", 30, 30)], men=4)
    battle.say("done", "done", "volley", "done", 1, 3, "1 3 4 6", "1 5")
    assert battle["s-r1"].note("wound") == "dead"
    assert [(u.label, set(u.marks)) for u in battle.world.army(0)] == [
        ("r2", {"lamed"}),
        ("r3", set()),
        ("r4", set()),
    ]


def test_passengers_leave_the_table_with_their_half_track():
    battle = mounted().say("withdraw v1")
    assert len(battle.world.army(0, "withdrawn")) == 4


def test_passengers_are_left_behind_with_their_half_track():
    battle = mounted().edit("s-v1", "immobilised")
    battle.position = battle.position.correct(parse_correction(battle.view, "concede"))
    assert len(battle.world.army(0, "lost")) == 4


def test_passengers_get_out_of_a_half_track_that_the_player_removes():
    battle = mounted()
    battle.position = battle.position.correct(parse_correction(battle.view, "remove v1"))
    assert [u.label for u in battle.world.army(0)] == ["r1", "r2", "r3"]


@pytest.mark.parametrize(
    "line",
    [
        *("load", "load v1", "load r1 into", "load r1 into r2", "load r3 into v1", "move r3 n"),
        *("unload r1", "unload v1 to", "unload x to y", "unload r3 toward d4", "unload v1 n"),
        *("move", "move all", "move r1 to 26,10", "withdraw", "withdraw r3", "withdraw able"),
    ],
)
def test_bad_moves_are_refused(line):
    battle = moving([*squad(3), unit("m3-halftrack", 29, 12)]).say("load r3", *NEXT_TURN)
    with pytest.raises(Refusal):
        battle.say(line)


def test_a_random_force_is_two_squads_and_two_vehicles():
    for seed in range(6):
        groups = [entry.get("group") for entry in COMBAT.muster(Random(seed))]
        assert [groups.count(name) for name in ("Able", "Baker", None)] == [5, 5, 2]
