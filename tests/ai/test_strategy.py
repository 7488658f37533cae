"""Positions for what the opponent must weigh on the map."""

from pathlib import Path
from random import Random

import pytest

from ai.players import choose
from ai.strategy.wars import wage
from campaigns.engine.victory import Concede
from campaigns.theatre import EndOrders, begin, load_campaign
from campaigns.theatre.loading import build_campaign
from tests import tabletop
from tests.benchmarks.open_door import bare_map, dashing_war, run_dash
from tests.tabletop import unit
from tests.warroom import Room, file, force

CLEAR = {"fog": False}
SIX, MANY = ["rifle"] * 6, ["rifle"] * 8


def test_it_cuts_the_supply_of_a_force_too_strong_to_attack():
    room = Room([force("Fen")], [force("Cedar", *MANY, dug_in=True)], layers=CLEAR)
    assert room.ai_orders() == ["move f1 to Dale"]


def test_it_guards_the_choke_point_behind_it():
    west = [force("Cedar"), force("Dale", dug_in=True)]
    east = [force("Fen"), force("Elm", *MANY, dug_in=True)]
    assert "move f1 to Birch" in Room(west, east, layers=CLEAR, held="wwwwee").ai_orders()


def test_it_attacks_with_two_forces_a_stubborn_enemy_that_it_leaves_alone_with_one():
    def orders(*places):
        west, east = [force(at, *SIX) for at in places], [force("Dale", *SIX[1:], dug_in=True)]
        room = Room(west, east, layers=CLEAR | {"neighbours": False})
        return room.turn().turn().turn().ai_orders()

    assert not any("Dale" in order for order in orders("Cedar"))
    together = orders("Cedar", "Fen")
    assert all("Dale" in order for order in together)
    assert any(order.startswith("attack") for order in together)


def test_it_rests_a_worn_force_out_of_reach():
    room = Room([force("Birch"), force("Cedar")], [force("Elm", dug_in=True)], layers=CLEAR)
    room.edit("w:f1", fatigue=4).edit("w-r1", state="recovering")
    assert "rest f1" in room.ai_orders()


def test_it_breaks_out_of_a_pocket():
    room = Room(
        [force("Cedar", "rifle", "rifle", "rifle")],
        [force("Dale", *MANY), force("Birch", "rifle")],
        layers=CLEAR,
        held="weweee",
    )
    assert room.turn().turn().ai_orders() in (["attack Birch with f1"], ["move f1 to Birch"])


def test_it_weighs_a_gamble_on_the_last_turn_by_the_score():
    def score(held):
        west, east = [force("Cedar", dug_in=True)], [force("Dale", *["rifle"] * 5, dug_in=True)]
        room = Room(west, east, fen="bog", held=held, turns=1, layers=CLEAR)
        weighed = choose("regular", room.view, room.prompt, Random(0)).weighed
        return next(option.score for option in weighed if "attack Dale" in option.label)

    assert score("w-weee") > max(score("wwweew"), 0)


def test_its_alternatives_are_secret_and_its_reason_names_nothing():
    room = Room([force("Fen")], [force("Cedar", *MANY)], layers=CLEAR)
    choice = choose("regular", room.view, room.prompt, Random(0))
    assert len(choice.weighed) > 2
    assert all(option.secret for option in choice.weighed)
    assert choice.reason
    assert not any(place.name in choice.reason for place in room.war.campaign.places.values())


def test_the_yardsticks():
    assert Room([force("Birch")], [force("Dale")]).ai_orders("rush") == ["move f1 to Dale"]
    assert Room([force("Cedar")], [force("Dale")]).ai_orders("rush") == ["attack Dale with f1"]
    assert Room([force("Birch"), force("Ash")], [force("Dale")]).ai_orders("hold") == ["dig f1 f2"]


def test_a_force_gives_up_a_lost_battle_unless_the_war_hangs_on_the_place():
    def expendable(goals):
        room = Room([force("Cedar")], [force("Dale")], sides=({"goals": goals}, {}))
        return room.turn("attack dale").scenario.sides[1].expendable

    assert (expendable(["Elm"]), expendable(["Dale"])) == (False, True)
    south = [unit("rifle", 10 + 10 * n, 5) for n in range(5)]
    battle = tabletop.Battle("metsasota", south, [unit("tank", 60, 85)]).say(3)
    battle.edit("s-r1", status="lost", at=None).edit("s-r2", status="lost", at=None)
    assert not isinstance(battle.choice().order, Concede)
    view, scenario = battle.view, battle.view.scenario
    sides = (scenario.sides[0].but(expendable=False), scenario.sides[1])
    view = view.but(scenario=scenario.but(sides=sides))
    assert choose("regular", view, battle.prompt, Random(0)).order == Concede(0)
    assert not isinstance(choose("hold", view, battle.prompt, Random(0)).order, Concede)


def test_its_opening_cannot_be_foretold():
    position = begin(load_campaign("highway"), 0)
    view, prompt = position.world.view(position.prompt.side), position.prompt
    assert len({choose("regular", view, prompt, Random(seed)).order for seed in range(10)}) > 1


def open_door(seed):
    """Two roads of three and four turns lead from a weak column to its goal."""
    spots = {"Camp": 0, "Heath": 1, "Ridge": 2, "Ford": 3, "Marsh": 4, "Mill": 5, "Town": 6}
    places = [{"name": name, "at": (x, x % 2)} for name, x in spots.items()]
    places[0]["supplies"], places[-1]["supplies"] = "w", "e"
    ways = (["Camp", "Heath", "Ridge", "Town"], ["Camp", "Ford", "Marsh", "Mill", "Town"])
    data = file([force("Camp", "rifle", "rifle")], [force("Town", *SIX)], layers=CLEAR, turns=8)
    data["sides"][0]["goals"] = ["Town"]
    data["layers"]["regrouping"] = bool(seed % 2)
    roads = [{"through": way} for way in ways]
    return build_campaign(data | {"places": places, "roads": roads}, Path("door.toml"))


@pytest.mark.parametrize("seed", range(6))
def test_it_cannot_be_walked_round(seed):
    assert run_dash(open_door(seed), seed) in ("battle", "kept out")


def test_no_prize_draws_it_from_a_goal_that_an_enemy_is_four_turns_from():
    west, east = [force("Ash", "rifle")], [force("Cedar")]
    data = file(west, east, held="w---e-", fen="bog", layers=CLEAR | {"regrouping": False})
    data["places"][5]["value"], data["sides"][0]["goals"] = 9, ["Elm"]
    position = begin(build_campaign(data, Path("test.toml")), 0).play(EndOrders(0))
    order = choose("regular", position.world.view(1), position.prompt, Random(0)).order
    assert order.place != "fen"


def test_with_the_war_won_on_points_it_risks_nothing_for_a_greater_lead():
    def orders(turns):
        west, east = [force("Dale", *SIX)], [force("Elm", "rifle", "rifle")]
        return " ".join(Room(west, east, held="wwwwew", turns=turns, layers=CLEAR).ai_orders())

    assert "Elm" in orders(3)
    assert "Elm" not in orders(1)


def test_an_imported_map_has_forces_and_turns_to_suit_it_and_a_battle(tmp_path):
    small, large = bare_map(0, tmp_path), bare_map(3, tmp_path)
    assert len(small.sides[0].formations) < len(large.sides[0].formations)
    assert small.turns < large.turns
    assert wage(small, ("regular", "regular"), 0).battles


def test_it_cuts_off_a_raider_who_runs_rings_through_empty_places():
    assert run_dash(dashing_war(15, both_goals=True, all_forces=False), 15) in (
        "battle",
        "kept out",
    )
