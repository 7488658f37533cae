"""Battles come from the map, and what they leave behind goes back to it."""

import pytest

from ai.battles import fight
from campaigns.engine import Report
from campaigns.errors import Illegal
from tests.warroom import Room, force

TANKS = ("rifle", "rifle", "tank")
GUNS = ("rifle", "rifle", "battery")
ATTACK = "attack dale with f1"


def facing(west=(), east=(), **more):
    return Room([force("Cedar", *west)], [force("Dale", *east)], **more)


def test_a_prepared_attack_has_its_support_and_a_hasty_one_has_not():
    prepared, hasty = (facing(GUNS).turn(line) for line in (ATTACK, "move f1 to dale"))
    assert prepared.scenario.mission == hasty.scenario.mission == "attack"
    assert "w-b1" in prepared.fielded(0)
    assert "w-b1" not in hasty.fielded(0)
    assert [room.scenario.option(0, "command") for room in (prepared, hasty)] == [0, -1]
    assert [army.edge for army in prepared.scenario.sides] == ["west", "east"]
    assert {objective.holder for objective in prepared.scenario.objectives} == {1}


def test_marching_into_an_unreported_enemy_is_an_ambush():
    def mission(**more):
        room = Room(
            [force("Birch", **more)],
            [force("Elm")],
            held="wweeee",
            numbers={"notice_on": 7, "rumour_on": 7},
        )
        room.turn(east="move f1 to cedar").turn().turn("move f1 to cedar")
        return room.scenario.mission, room.scenario.first

    assert mission() == ("ambush", 1)
    assert mission(leader={"name": "Owl", "trait": "watchful"}) == ("attack", 0)


def test_an_attack_on_a_resting_force_or_out_of_a_bog_is_a_raid():
    assert facing().turn(ATTACK, "rest f1").scenario.mission == "raid"
    room = Room([force("Fen")], [force("Dale")], fen="bog").turn(ATTACK).turn()
    assert (room.scenario.mission, room.scenario.option(1, "command")) == ("raid", -1)


def test_an_attack_catches_a_leaving_force_whose_rearguard_then_goes_on_its_way():
    assert facing().turn("move f1 to dale", "move f1 to elm").war.turn == 2
    room = facing().turn(ATTACK, "move f1 to elm")
    assert room.scenario.mission == "rearguard"
    assert room.scenario.sides[1].exit_turn
    room.result(1)
    assert (room["w:f1"].place, room["e:f1"].place) == ("dale", "elm")


def test_a_neighbour_arrives_by_the_edge_that_it_marched_from():
    def late(order):
        room = Room([force("Cedar"), force("Fen")], [force("Dale")])
        room.turn(order, "attack cedar")
        return {(u.arrives, u.edge) for u in room.scenario.units if u.status == "reserve"}

    assert late("hold f2") == {(4, "north")}
    assert late("move f2 to cedar") == {(2, "north")}
    assert late("rest f2") == set()


def test_a_bridge_lets_only_part_of_a_force_start_on_the_table():
    room = Room([force("Fen", *["rifle"] * 5)], [force("Dale")], fen="bridge").turn(ATTACK)
    assert [u.arrives for u in room.scenario.units if u.side == 0] == [0, 0, 0, 2, 2]


def test_no_more_are_fielded_than_the_rule_set_suits_and_the_odds_are_given():
    room = facing([*["rifle"] * 20, "leader"], ["rifle"]).turn(ATTACK)
    assert len(room.fielded(0)) == room.scenario.rules.tables["battle"]["most_units"]
    assert "w-hq1" in room.fielded(0)
    assert room.prompt.chance(0) > 0.9
    assert 0.2 < facing().turn(ATTACK).prompt.chance(0) < 0.8


def test_a_place_keeps_its_trenches_and_wrecks():
    room = facing(TANKS).turn(east="dig f1").turn(ATTACK)
    first = room.scenario.table
    assert [piece.kind for piece in first.features] == ["trench"] * 3
    room.result(1, w_t1={"status": "lost", "notes": {"fell": (40.0, 40.0)}})
    room.turn(east="move f1 to elm").turn(east="move f1 to dale").turn(ATTACK)
    assert room.scenario.table.features[:3] == first.features
    assert room.scenario.table.features_at((40, 40))[0].name == "Wreck of Tank 1"


@pytest.mark.parametrize(
    ("winner", "roll", "state"),
    [(1, 2, "lost"), (1, 4, "recovering"), (1, 5, "recovering"), (1, 6, "present")]
    + [(0, 2, "lost"), (0, 3, "recovering"), (0, 5, "present"), (None, 3, "lost")],
)
def test_the_casualty_roll(winner, roll, state):
    room = facing().turn(ATTACK).result(winner, ["w-r1"], [roll])
    assert room.row("w-r1").state == (state,)
    assert room.war.battles[0].units[0].after == (state != "lost")


def test_a_unit_lost_for_good_never_returns_and_a_wounded_one_misses_one_battle():
    room = facing().turn(ATTACK).result(1, ["w-r1", "w-r2"], [1, 4])
    assert room.turn(ATTACK).fielded(0) == ["w-r3", "w-r4"]
    room.result(1).turn("rest f1").turn(ATTACK)
    assert room.fielded(0) == ["w-r2", "w-r3", "w-r4"]
    assert room.row("w-r1").record == ("Battle 1, Dale, a defeat: gone for good.",)


def test_a_damaged_unit_starts_its_next_battle_damaged():
    room = facing(["tank"] * 2, ["infantry"], rules="cards").turn(ATTACK)
    room.result(1, w_t1={"strength": 5}).turn(ATTACK)
    assert [unit.strength for unit in room.scenario.units] == [5, 14, 14]
    assert room.row("w-t1").state == ("present", "damaged")
    room.result(1).turn("rest f1")
    assert room["w-t1"].strength == 12


def test_lasting_marks_carry_forward_and_passing_ones_do_not():
    room = facing(TANKS).turn(ATTACK)
    room.result(1, w_t1={"marks": frozenset({"immobilised", "pinned"})}).turn(ATTACK)
    tank = room.scenario.rules.setup(room.scenario).world.units["w-t1"]
    assert tank.marks == {"immobilised"}


def test_whoever_holds_the_field_recovers_its_vehicles_and_takes_prisoners():
    room = facing(TANKS, TANKS).turn(ATTACK).result(0, ["w-t1", "e-r1", "e-t1"], [2, 3])
    assert room.row("w-t1").state == ("recovering", "immobilised")
    assert room.row("e-t1").state == ("lost",)
    assert room.row("e-r1").state == ("lost", "prisoner")


def test_the_loser_falls_back_and_a_draw_stops_the_attack():
    places = lambda room: (room["w:f1"].place, room["e:f1"].place, room.war.holders["dale"])  # noqa: E731
    assert places(facing().turn(ATTACK).result(0)) == ("dale", "elm", 0)
    assert places(facing().turn(ATTACK).result(None)) == ("cedar", "dale", 1)


def test_experience_makes_veterans_and_fatigue_makes_stragglers():
    room = facing(numbers={"veteran_at": 3}).turn(ATTACK).result(1).turn(ATTACK).result(1)
    room.turn(ATTACK)
    assert {u.side for u in room.scenario.units if "veteran" in u.traits} == {1}
    assert len(room.fielded(0)) == 3
    assert room.scenario.option(0, "command") == -1


def test_a_leaders_trait_counts_only_where_it_applies():
    def command(trait):
        leader = {"name": "Major", "trait": trait}
        room = Room([force("Cedar", leader=leader)], [force("Dale", leader=leader)]).turn(ATTACK)
        return [room.scenario.option(side, "command") for side in (0, 1)]

    assert command("bold") == [1, 0]
    assert command("stubborn") == [0, 1]


def test_the_result_of_a_real_battle_is_taken_and_that_of_another_is_refused():
    room = facing().turn(ATTACK)
    with pytest.raises(Illegal, match="another battle"):
        room.play(room.prompt.settle(Report(0, "", 0, room.scenario.units[1:])))
    report = Report.of(fight(room.scenario, ("rush", "rush"), 0))
    room.play(room.prompt.settle(report))
    while room.position.chance:
        room.play((1,))
    gone = {service.unit for service in room.war.battles[0].units if not service.after}
    assert gone == {unit.id for unit in report.units if unit.status == "lost"} != set()
