"""Dates, arrivals, withdrawals, fixed events, motorised forces, fuel, green troops and traits."""

import json
import tomllib
from itertools import product
from pathlib import Path

import pytest

from ai.strategy.wars import positions
from campaigns import rules
from campaigns.errors import BadFile
from campaigns.records import decode, encode
from campaigns.theatre import load_campaign
from campaigns.theatre.chart import chart_of, summary_of
from campaigns.theatre.converting import Conversion
from campaigns.theatre.loading import build_campaign
from campaigns.theatre.routes import march_turns
from campaigns.theatre.timetable import enemy_units, expected
from solo.web.editors.maps import as_draft
from tests.warroom import Room, campaign, file, force

MANUAL = (Path(__file__).parents[3] / "docs/calendar.md").read_text("utf-8")
EXAMPLE = MANUAL.split("```toml")[1].split("```")[0]
ASH, ELM = [force("Ash")], [force("Elm")]


def heard(room, side):
    return " ".join(event.text for event in room.events if event.known_to(side))


def test_the_manuals_worked_example_uses_everything_and_plays_to_its_end(tmp_path):
    (path := tmp_path / "telmo.toml").write_text(EXAMPLE, "utf-8")
    island = load_campaign(str(path))
    lands = {"desert", "steppe", "snow", "town", "bocage", "mountain", "jungle", "wine"}
    assert {place.country for place in island.places.values()} == set(island.countries) == lands
    assert all("Miramar" in country.region.names for country in island.countries.values())
    assert island.date(6) == "1 March 1943"
    assert [(one.kind, one.when.turn, one.when.falls) for one in island.calendar] == [
        *[("withdrawal", 8, ""), ("arrival", 3, ""), ("recall", 6, ""), ("draft", 4, "")],
        *[("arrival", 0, "vineyards"), ("draft", 0, "pass")],
        *[("event", 6, ""), ("event", 0, "")],
    ]
    wars = [position.world for position in positions(island, ("rush", "hold"), 1)]
    column = wars[0].forces["blue:f1"]
    assert (column.motorised, column.fuel, wars[0].leadership(column, "stubborn")) == (True, 4, -1)
    landed = next(war for war in wars if war.turn == 3)
    assert all(map(landed.is_green, landed.serving(landed.forces["blue:f2"])))
    assert wars[-1].over and "sides[2].forces[2].arrives" in wars[-1].passed
    assert decode(json.loads(json.dumps(encode(wars[-1])))) == wars[-1]
    draft = json.loads(json.dumps(as_draft(tomllib.loads(EXAMPLE), "telmo")))
    assert build_campaign(draft, path).calendar == island.calendar


def test_a_campaign_of_single_figures_keeps_its_calendar_under_a_rulebook():
    late = [{"type": "rifle", "count": 5}, {"type": "rifle", "traits": ["green"], "arrives": 3}]
    west = [force("Ash"), force("Ash", arrives=2, motorised=True, fuel=2)]
    data = file(west, ELM, sides=({"replacements": late}, {}), rules="combat", starts="1944-6-6")
    change = Conversion(data, rules.get("combat"), rules.get("alternating"))
    war = build_campaign(change.data, Path("own.toml"), change.book)
    arrival, draft = war.calendar
    assert (arrival.when.turn, arrival.formation.fuel, war.date(2)) == (2, 2, "7 June 1944")
    assert war.named(war.sides[0].pool + draft.units) == ["Replacements A", "Replacements B"]
    assert (draft.when.turn, war.units[draft.units[0]].traits) == (3, {"green"})


@pytest.mark.parametrize("day", ["1943-02-27", "27 February 1943", "Feb. 27th, 1943"])
def test_turns_have_dates(day):
    room = Room(ASH, [force("Birch")], starts=day, days_a_turn=2).turn()
    assert "Campaign turn 2 of 20, 1 March 1943." in heard(room, 0)
    assert summary_of(room.view)[0] == "Turn 2 of 20, 1 March 1943."
    assert "1 March 1943" in room.turn("attack birch").scenario.briefing


def test_a_force_arrives_on_its_turn_and_only_its_side_knows():
    room = Room([*ASH, force("Birch", arrives=3)], ELM)
    assert "Turn 3: West 2 arrives at Birch (4 units)." in summary_of(room.war.view(0))
    assert [(turn, start.name) for turn, start in expected(room.war.view(0), 0)] == [(3, "West 2")]
    assert list(room.turn().war.forces) == ["w:f1", "e:f1"]
    assert room.turn()["w:f2"].place == "birch"
    assert "West 2 (f2) arrives at Birch" in heard(room, 0) and "West 2" not in heard(room, 1)
    enemy = room.war.view(1)
    assert (enemy.campaign.calendar, enemy.met, enemy.passed) == ((), {}, {})
    assert len(enemy_units(enemy)) == 4
    room.turn("move f2 to cedar").turn("move f2 to dale", "move dale").result(0)
    assert len(enemy_units(room.war.view(1))) == 8


def test_what_is_known_is_told_to_both_sides():
    late = force("Birch", arrives={"turn": 2, "known": True}, withdrawn={"turn": 3, "known": True})
    room = Room([*ASH, late], ELM)
    assert "Turn 2: the enemy's West 2 arrives at Birch (4 units)." in summary_of(room.war.view(1))
    assert len(enemy_units(room.turn().war.view(1))) == 8
    assert len(enemy_units(room.turn().war.view(1))) == 4
    assert "The enemy's West 2 has been withdrawn." in heard(room, 1)


def test_a_force_called_by_a_places_fall_comes_in_where_it_can():
    room = Room([force("Cedar")], [*ELM, force("Dale", arrives={"falls": "dale", "delay": 1})])
    assert "2 turns after Dale falls: East 2 arrives at Dale (4 units)." in summary_of(
        room.war.view(1)
    )
    assert "e:f2" not in room.turn().turn("move dale").war.forces
    assert room.turn()["e:f2"].place == "elm"
    assert "since the enemy holds Dale" in heard(room, 1)


def test_a_place_falls_to_its_first_holder_only_by_being_won_back():
    room = Room([force("Cedar")], [*ELM, force("Elm", arrives={"falls": "Dale", "to": "e"})])
    assert "e:f2" not in room.turn("move dale").turn("move cedar").war.forces
    assert "e:f2" in room.turn("", "move dale").war.forces


def test_withdrawn_units_leave_whichever_force_they_joined():
    room = Room([*ASH, force("Ash", "tank", "hmg", withdrawn=2)], ELM).turn("merge f1 f2")
    assert (room.war.serving(room["w:f1"]), room["w:f1"].size) == ([f"w-r{n}" for n in "1234"], 4)
    row = room.row("w-t1")
    assert (row.state, row.force) == (("withdrawn",), "")
    assert row.record == ("Turn 2: withdrawn from the campaign.",)


def test_nobody_is_withdrawn_from_a_pocket_or_as_the_last_force():
    room = Room([*ASH, force("Dale", withdrawn=2)], [force("Elm", withdrawn=2)], held="wweeee")
    assert len(room.turn().war.forces) == 3
    assert "stays: it is cut off" in heard(room, 0) and "no other force is left" in heard(room, 1)
    assert "w:f2" not in room.turn("move f1 to birch; move f2 to cedar").war.forces


def test_a_force_withdrawn_before_it_is_called_never_comes():
    east = [*ELM, force("Elm", arrives={"falls": "Dale"}, withdrawn=2)]
    room = Room([force("Cedar")], east).turn().turn("move dale")
    assert "e:f2" not in room.war.forces and "East 2 will not be coming." in heard(room, 1)
    assert not any("East 2" in line for line in summary_of(room.war.view(1)))


@pytest.mark.parametrize(("when", "over"), [(9, False), ({"falls": "Ash"}, True)])
def test_a_side_with_no_force_left_gets_its_next_timed_arrival(when, over):
    room = Room([force("Cedar")], [force("Dale", "rifle"), force("Elm", arrives=when)])
    room.turn("attack dale").result(0, ["e-r1"], [1])
    assert (room.war.over, "e:f2" in room.war.forces) == (over, not over)


def test_replacements_join_and_leave_the_pool():
    pool = [{"type": "rifle", "withdrawn": 3}, {"type": "lmg", "arrives": 2}]
    room = Room(ASH, ELM, sides=({"replacements": pool}, {}))
    pools = [room.war.pool(0), room.turn().war.pool(0), room.turn().war.pool(0)]
    assert pools == [["w-r5"], ["w-r5", "w-l1"], ["w-l1"]]
    assert room.edit("w:f1", size=9).turn()["w-l1"].force == "w:f1"


def test_a_fixed_event_lasts_its_turns_alongside_the_deck():
    thaw = {"name": "Thaw", "slows": ["road"], "when": 2, "lasts": 2}
    room = Room(ASH, ELM, events=[thaw, {"name": "Mist", "blinds": True}], layers={"events": True})
    assert not any("Thaw" in line for line in summary_of(room.view))
    skies = [room.turn().war.weather for _ in range(3)]
    assert [(sky.slows, sky.blinds) for sky in skies] == [*[(("road",), True)] * 2, ((), True)]
    assert heard(room, 0).count("Thaw") == 1
    fair = Room(ASH, ELM, events=[thaw, {"name": "Sun"}], layers={"events": True})
    assert "Sun" not in heard(fair.turn().turn(), 0) and "Sun" in heard(fair.turn(), 0)
    assert campaign(ASH, ELM, events=[thaw]).deck == campaign(ASH, ELM).deck


def test_an_event_waits_for_its_condition():
    events = [{"name": "Fire", "side": "w", "drains": 2, "when": {"cut_off": "w", "battles": 1}}]
    room = Room([force("Dale", fuel=5)], ELM, held="wweeee", events=events).turn()
    assert room["w:f1"].cut and "Fire" not in heard(room, 0)
    assert room.turn("", "attack dale").result(0)["w:f1"].fuel == 3


def test_a_motorised_force_takes_two_roads_and_the_place_between():
    room = Room([force("Ash", motorised=True)], ELM, held="weeeee").turn("move dale")
    assert (room["w:f1"].place, room.war.holders["birch"]) == ("cedar", 0)
    assert ["motorised" in one.text for one in chart_of(room.war.view(1)).forces] == [False, True]


def test_the_enemy_and_slow_roads_stop_a_drive():
    driver = [force("Ash", motorised=True)]
    assert Room(driver, [force("Birch")]).turn("move dale").prompt.site == "birch"
    assert Room(driver, [force("Cedar")]).turn("move dale", "move birch").prompt.site == "birch"
    assert Room(driver, ELM, fen="track").turn("move fen")["w:f1"].place == "birch"
    mud = [{"name": "Mud", "slows": ["road"], "when": 1}]
    assert Room(driver, ELM, events=mud).turn("move cedar").turn()["w:f1"].place == "cedar"


def test_fuel_runs_out_and_a_halt_in_supply_fills_up():
    room = Room([force("Ash", "tank", "rifle", motorised=True, fuel=2)], ELM).turn("move dale")
    assert "has no fuel, and cannot march" in heard(room, 0)
    assert march_turns(room.view, room["w:f1"], "elm") == 2
    assert (room.turn()["w:f1"].place, room["w:f1"].fuel) == ("cedar", 2)
    assert room.turn()["w:f1"].place == "dale"


def test_a_dry_force_in_a_pocket_can_only_walk():
    room = Room([force("Dale", "tank", "rifle", fuel=2)], ELM, held="weeeee").edit("w:f1", fuel=0)
    room.turn("split f1 heavy").turn("move f1 f2 to cedar")
    assert [(one.place, one.fuel) for one in room.war.army(0)] == [("cedar", 0), ("dale", 0)]


def test_merging_neither_gives_wheels_nor_saves_fuel():
    room = Room([*ASH, force("Ash", "tank", motorised=True, fuel=3)], ELM).say("merge f1 f2")
    assert (room["w:f1"].motorised, room["w:f1"].tank, room["w:f1"].fuel) == (False, 3, 3)


def test_a_march_takes_as_long_as_was_said():
    for kind, fuel, motorised in product(("tank", "rifle"), (None, 1, 2, 3), (False, True)):
        marcher = force("Ash", kind, motorised=motorised, fuel=fuel)
        room = Room([marcher], [force("Fen")], fen="bog", numbers={"rations": 99})
        said = march_turns(room.view, room["w:f1"], "elm")
        room.turn("move elm")
        while room["w:f1"].place != "elm":
            room.turn()
        assert room.war.turn - 1 == said, (kind, fuel, motorised)


def test_the_opponent_drives_two_roads_to_win():
    goal = ({"goals": ["Cedar"]}, {})
    room = Room([force("Ash", motorised=True)], ELM, held="wweeee", sides=goal)
    assert room.ai_orders() == ["move f1 to Cedar"]


def test_the_opponent_guards_a_goal_that_only_a_motorised_force_could_reach():
    def orders(motorised):
        west, goal = [force("Ash", motorised=motorised)], ({"goals": ["Cedar"]}, {})
        room = Room(west, [force("Dale")], held="wweee-", sides=goal, turns=1)
        return room.say("done").ai_orders()

    assert "Cedar" in orders(True)[0] and "Cedar" not in orders(False)[0]


def test_green_troops_are_seasoned_by_a_victory_or_two_battles():
    green = {"units": [{"type": "rifle", "traits": ["green"]}]}
    room = Room([force("Cedar") | green], [force("Dale") | green]).turn("attack dale")
    assert all("green" in unit.traits for unit in room.scenario.units)
    assert "No longer green: Rifle 1." in heard(room.result(0), 0)
    assert [room.row(unit).state for unit in ("w-r1", "e-r1")] == [
        ("present",),
        ("present", "green"),
    ]
    assert [unit.traits for unit in room.turn("attack elm").scenario.units] == [set(), {"green"}]


def test_a_files_own_trait_changes_command_and_casualty_rolls():
    leader = {"leader": {"name": "Orlov", "trait": "Impetuous"}}
    traits = {"impetuous": {"attack": 1, "defence": -1, "casualties": -2}}
    room = Room([force("Cedar", **leader)], [force("Dale", **leader)], traits=traits)
    assert "-1 command when defending; -2 on casualty rolls." in " ".join(summary_of(room.view))
    armies = room.turn("attack dale").scenario.sides
    assert [army.options["command"] for army in armies] == [1, -1]
    assert "an impetuous leader" in armies[0].briefing
    assert room.result(0, ["w-r1"], [4])["w-r1"].state == "lost"


@pytest.mark.parametrize(
    ("late", "more", "fault"),
    [
        ({"arrives": 21}, {}, "arrives: that is turn 21, and the war has 20."),
        ({"arrives": "soon"}, {}, "arrives: should be a turn, a date"),
        ({"arrives": "1943-02-19"}, {}, "arrives: the war has no dates."),
        ({"arrives": "1943-02-19"}, {"starts": "1943-03-01"}, "arrives: that is before the start"),
        ({"arrives": "1943-02-19"}, {"starts": "01/02/1943"}, "starts: should be a real date"),
        ({"arrives": {"falls": "Dail"}}, {}, "falls: there is no place 'Dail'. Did you mean"),
        ({"arrives": {"fals": "Dale"}}, {}, "arrives.fals: unknown key. Did you mean 'falls'"),
        ({"arrives": {"to": "w"}}, {}, "arrives.to: it says who takes a place."),
        ({"arrives": {"delay": 2}}, {}, "arrives: it has no condition."),
        ({"arrives": 4, "withdrawn": 4}, {}, "withdrawn: it would never serve."),
        ({"leader": {"name": "A", "trait": "x"}}, {"traits": {"x": {"attack": 2}}}, "traits.x.att"),
        ({}, {"events": [{"name": "Mud", "slows": ["road"], "lasts": 2}]}, "lasts: a card of"),
        ({}, {"events": [{"name": "Mud", "when": 2, "copies": 2}]}, "copies: an event with"),
        ({}, {"west": [force("Ash", arrives=2)]}, "sides[1].forces: none starts on the map."),
    ],
)
def test_a_fault_in_the_calendar_is_told_once(late, more, fault):
    with pytest.raises(BadFile) as bad:
        campaign(**{"west": [*ASH, force("Ash", **late)], "east": ELM} | more)
    assert [fault in told for told in bad.value.faults] == [True], bad.value.faults
