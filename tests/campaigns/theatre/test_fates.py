"""After a battle each unit has one fate, and a war of the release keeps the rules it began with."""

import pytest

from campaigns import rules
from campaigns.engine import result_form
from campaigns.engine.scoring import by_ground
from campaigns.errors import Illegal
from campaigns.files.scenarios import random_scenario
from tests.playing import Playing
from tests.warroom import Room, force

ATTACK = "attack dale with f1"


def released(room):
    tables = {
        name: table for name, table in room.war.campaign.tables.items() if name != "aftermath"
    }
    return room.change(lambda war: war.set(campaign=war.campaign.but(tables=tables)))


def pocket(held="wwweww", **more):
    """The East side is at Dale, with no way back."""
    east = [force("Dale", "rifle", "rifle", "rifle", "tank"), force("Ash")][: 1 + (held[0] == "e")]
    return Room([force("Cedar")], east, held=held, numbers={"veteran_at": 1}, **more)


def aftermath(room):
    return "\n".join(event.text for event in room.events if event.kind == "aftermath")


def test_those_who_surrender_are_told_once_and_as_prisoners_everywhere():
    room = pocket().turn(ATTACK).result(0, ["e-r1"], [4])
    told, fates = aftermath(room), {s.unit: s.fate for s in room.war.battles[0].units}
    assert "misses" not in told and "East veteran" not in told and "4 new West veterans" in told
    assert "Rifle 1 (East): rolled 4: taken prisoner in the retreat." in told
    assert "Rifle 2 and Rifle 3 (East): taken prisoner in the retreat." in told
    assert told.count("Tank 1") == 1 and fates["e-t1"] == "abandoned in the retreat"
    for key in ("e-r1", "e-r2"):
        assert room.row(key).state == ("lost", "prisoner")
        assert room.row(key).record == (f"Battle 1, Dale, a defeat: {fates[key]}.",)
        assert fates[key] == "taken prisoner in the retreat"


def test_a_unit_that_tries_to_break_out_has_one_line_with_both_its_dice():
    room = Room([force("Cedar"), force("Dale")], [force("Fen", "rifle", "rifle")], held="wwwwee")
    room.turn("attack fen with f1").result(0, ["e-r1"], [6, 1, 5])
    lines = [line for line in aftermath(room).splitlines() if "(East)" in line]
    assert lines == [
        "Rifle 1 (East): rolled 6, then rolled 1 to slip through: taken prisoner in the retreat.",
        "Rifle 2 (East): rolled 5 to slip through: broke out.",
    ]
    assert room.row("e-r2").record == ("Battle 1, Fen, a defeat: broke out.",)


def test_a_released_war_keeps_its_records_and_lists_a_capture_after_its_battle():
    room = released(pocket()).turn(ATTACK).result(0, ["e-r1"], [4])
    assert "misses" not in aftermath(room) and "East veteran" not in aftermath(room)
    assert room["e-r1"].experience == 1
    assert room.row("e-r1").record == (
        "Battle 1, Dale, a defeat: lost in the retreat.",
        "Turn 1: taken prisoner at Dale.",
    )


@pytest.mark.parametrize(
    ("age", "state"), [(lambda room: room, "present"), (released, "recovering")]
)
def test_a_recovering_unit_is_back_once_its_force_has_fought_as_a_reinforcement(age, state):
    room = age(Room([force("Cedar"), force("Fen")], [force("Dale")]))
    room.edit("w-r5", state="recovering").turn(ATTACK)
    assert "w-r6" in room.fielded(0) and "w-r5" not in room.fielded(0)
    assert room.result(0)["w-r5"].state == state


@pytest.mark.parametrize(("age", "strength"), [(lambda room: room, 1), (released, 7)])
def test_a_destroyed_tank_returns_no_stronger_than_a_damaged_one(age, strength):
    room = age(Room([force("Cedar", "tank", "tank")], [force("Dale", "infantry")], rules="cards"))
    room.turn(ATTACK).result(0, ["w-t1"], [6], w_t2={"strength": 5})
    assert (room["w-t1"].strength, room["w-t2"].strength) == (strength, 5)


def test_a_man_left_for_dead_returns_wounded():
    men = ["rifle"] * 2
    room = Room([force("Cedar", *men)], [force("Dale", *men)], rules="pips").turn(ATTACK)
    casualty = room.fielded(0)[0]
    assert room.result(0, [casualty], [6]).row(casualty).state == ("present", "wounded")


@pytest.mark.parametrize(
    ("book", "man", "vehicle", "his", "its"),
    [
        ("metsasota", "rifle", "tank", (), ("immobilised",)),
        ("pips", "rifle", "tank", ("wounded",), ("damaged",)),
        ("combat", "rifle", "sherman", ("lamed",), ("immobilised", "disarmed")),
    ],
)
def test_the_form_takes_only_the_states_that_fit_a_unit(book, man, vehicle, his, its):
    room = Room([force("Cedar", man, vehicle)], [force("Dale", man)], rules=book).turn(ATTACK)
    form = Playing(result_form(room.scenario, 0))
    for unit, fitting in zip(room.scenario.units, (his, its), strict=False):
        form.say(*(f"set {unit.label} {state}" for state in fitting))
        for state in {*his, *its} - {*fitting}:
            with pytest.raises(Illegal, match=f"cannot be {state}"):
                form.say(f"set {unit.label} {state}")
        assert form.world.units[unit.id].marks == {*fitting}


def test_one_objective_is_counted_in_the_singular():
    scenario = random_scenario(rules.get("cards"), 1)
    world = result_form(scenario, 0).world.but(holders=(0, None, None))
    assert by_ground(world, at_limit=True).reason == "time is up, with 1 objective to 0"
