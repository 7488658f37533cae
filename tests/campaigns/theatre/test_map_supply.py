"""Supply, replacements, fog, events and the end of a war."""

import pytest

from campaigns.errors import Illegal
from campaigns.theatre import begin, load_campaign
from campaigns.theatre.chart import chart_of, roster_of, summary_of
from tests.warroom import Room, force

POOL = {"replacements": [{"type": "lmg"}, {"type": "rifle", "count": 2}]}
TANKS = ("rifle", "rifle", "tank")


def pocket(*units, **more):
    """West stands at Cedar, with Birch taken behind it."""
    room = Room([force("Cedar", *units)], [force("Dale"), force("Fen")], **more)
    return room.turn(east="move f2 to birch")


def test_a_force_that_is_cut_off_commands_worse_and_then_wastes_away():
    room = pocket()
    assert room["w:f1"].cut == 1
    with pytest.raises(Illegal, match="cut off"):
        room.say("rest f1")
    assert len(room.turn().war.serving(room["w:f1"])) == 4
    assert len(room.turn().war.serving(room["w:f1"])) == 3
    assert room.turn(east="attack cedar with f1").scenario.option(0, "command") == -1


def test_a_breakout_reopens_the_road():
    room = pocket().turn("attack birch")
    assert room.scenario.mission == "breakout"
    assert room.result(0)["w:f1"].cut == 0


def test_with_no_line_of_retreat_men_may_slip_out_but_tanks_are_lost():
    room = pocket(*TANKS).turn(east="attack cedar with f1").result(1, rolls=[4, 3])
    assert room["w:f1"].place == "ash"
    states = [room.row(unit).state for unit in ("w-r1", "w-r2", "w-t1")]
    assert states == [("present",), ("lost", "prisoner"), ("lost",)]
    assert [service.after for service in room.war.battles[0].units[:3]] == [1, 0, 0]


def test_with_nowhere_to_make_for_it_surrenders():
    room = pocket().turn(east="move f2 to ash").turn(east="attack cedar with f1").result(1)
    assert "surrenders" in room.told(0)
    assert room.war.result.winner == 1


def test_supply_does_not_cross_a_bog():
    room = Room([force("Birch")], [force("Elm")], fen="bog").turn("move f1 to fen").turn()
    assert room["w:f1"].cut == 1


def test_replacements_fill_gaps_like_for_like_until_the_pool_is_dry():
    room = Room([force("Cedar", *["rifle"] * 6)], [force("Dale")], sides=(POOL, {})).turn()
    assert len(room.war.pool(0)) == 3
    room.turn("attack dale").result(0, ["w-r1", "w-r2", "w-r3", "w-r4"], [1] * 4)
    assert room.war.pool(0) == ["w-l1", "w-r8"]
    room.turn().turn().turn()
    assert (room.war.pool(0), len(room.war.serving(room["w:f1"]))) == ([], 5)


def test_a_force_that_is_cut_off_draws_none():
    room = pocket(sides=(POOL, {})).turn().turn().turn()
    assert len(room.war.serving(room["w:f1"])) < 4
    assert len(room.war.pool(0)) == 3


def test_the_loser_of_a_battle_is_steadied_from_its_pool():
    def left(**more):
        room = Room([force("Cedar")], [force("Dale")], sides=(POOL, {}), **more)
        return len(room.turn("attack dale").result(1, ["w-r1", "w-r2"], [1, 1]).war.pool(0))

    assert (left(), left(layers={"rally": False})) == (1, 2)


def test_a_pocket_at_ilomantsi_comes_of_two_ordinary_marches():
    room = Room([force("Ash")], [force("Elm")])
    room.position = begin(load_campaign("ilomantsi").but(deck=()), 0)
    room.turn("move f3 to utrio").turn("move f3 to kokko")
    assert [f.name for f in room.war.forces.values() if f.cut] == ["176th Division"]


def enemies(room):
    return [
        (f.place, f.age, f.text.partition(";")[0])
        for f in chart_of(room.war.view(0)).forces
        if f.side == 1
    ]


def test_a_report_ages_until_scouts_put_it_right():
    room = Room([force("Birch")], [force("Elm")], numbers={"rumour_on": 7})
    room.turn(east="move f1 to dale").turn()
    ((place, age, text),) = enemies(room)
    assert (place, age, text[:5]) == ("elm", 2, "about")
    assert enemies(room.turn("scout f1")) == [("dale", 0, "4 units, 8 points")]


def test_a_false_report_looks_like_any_other_until_it_is_scouted():
    room = Room([force("Cedar")], [force("Elm")], numbers={"rumour_on": 1}).turn()
    assert [place for place, *_ in enemies(room)] == ["elm", "dale"]
    assert {(s.force, s.name, s.sure) for s in room.view.sightings} == {("", "", False)}
    assert [place for place, *_ in enemies(room.turn("scout f1"))] == ["elm"]


def test_a_view_has_only_its_own_forces_and_the_history_has_both():
    war = Room([force("Birch")], [force("Elm")]).war
    assert {row.side for row in roster_of(war.view(1))} == {1}
    assert "West 1" not in str(chart_of(war.view(1))) + str(summary_of(war.view(1)))
    assert [f.name for f in chart_of(war).forces] == ["West 1", "East 1"]


def with_card(**card):
    more = {"events": [{"name": "Card"} | card], "layers": {"events": True}}
    return Room([force("Birch")], [force("Elm")], fen="track", sides=(POOL, {}), **more)


def test_weather_slows_a_march_and_a_delay_holds_it():
    room = with_card(slows=["track"]).turn()
    assert "Weather: Card. Each track takes a turn longer." in summary_of(room.view)
    assert room.turn("move f1 to fen")["w:f1"].place == "birch"
    assert with_card(side="w", delays=True).turn().turn("move f1 to ash")["w:f1"].place == "birch"
    assert with_card(side="e", delays=True).turn().turn("move f1 to ash")["w:f1"].place == "ash"


def test_windfalls():
    room = with_card(side="w", replacements=2).edit("w:f1", size=9).turn()
    assert room.war.pool(0) == []
    room = with_card(side="w", reveals=True).turn(east="move f1 to dale")
    assert enemies(room) == [("dale", 0, "4 units, 8 points")]


def test_goals_win_the_war_only_in_supply():
    def winner(east):
        room = Room([force("Cedar")], [force("Fen")], sides=({"goals": ["Dale"]}, {}))
        return room.turn("move f1 to dale", east).war.result

    assert winner("").winner == 0
    assert winner("move f1 to birch") is None


def test_at_the_limit_the_places_decide():
    room = Room([force("Ash")], [force("Dale")], held="wwe-ee", turns=2).turn()
    assert not room.war.over
    assert room.turn().war.result.winner == 1


def test_a_side_with_no_force_left_loses():
    room = Room([force("Cedar")], [force("Dale", "rifle")]).turn("attack dale")
    assert room.result(0, ["e-r1"], [1]).war.result.winner == 0


def test_layers_switch_off():
    def off(layer, *units, **more):
        return Room([force("Cedar", *units)], [force("Dale")], layers={layer: False}, **more)

    assert pocket(layers={"supply": False})["w:f1"].cut == 0
    assert enemies(off("fog").turn(east="move f1 to elm")) == [("elm", 0, "4 units, 8 points")]
    assert off("road_kinds", *TANKS, fen="bog").turn("move f1 to fen")["w:f1"].place == "fen"
    assert off("missions").turn("attack dale", "rest f1").scenario.mission == "attack"
    assert off("fatigue").turn("attack dale").result(0)["w:f1"].fatigue == 0
    assert off("experience").turn("attack dale").result(0)["w-r1"].experience == 0
    room = off("salvage", *TANKS).turn("attack dale").result(1, ["w-t1"], [6])
    assert room["w-t1"].state == "present"
    assert len(off("replacements", sides=(POOL, {})).edit("w:f1", size=9).turn().war.pool(0)) == 3
    room = Room([force("Cedar"), force("Fen")], [force("Dale")], layers={"neighbours": False})
    assert len(room.turn(east="attack cedar").fielded(0)) == 4
    room = Room([force("Ash", leader={"name": "Major"})], [force("Elm")], layers={"leaders": False})
    assert room["w:f1"].leader is None
    for layer, line in (("fieldworks", "dig"), ("fog", "scout"), ("regrouping", "split")):
        with pytest.raises(Illegal, match=f"without {layer}"):
            off(layer).say(line)
