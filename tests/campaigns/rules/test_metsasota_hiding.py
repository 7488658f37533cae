"""Hiding in cover, and getting out of a pin."""

from random import Random

import pytest

from campaigns import rules
from campaigns.errors import Illegal
from tests.campaigns.rules.test_metsasota_command import field, next_turn
from tests.playing import guessed
from tests.tabletop import piece, unit, with_values

WOOD = [piece("wood", "Mill Wood", rect=[60, 45, 20, 20])]


def walk_in(kind="wood", **more):
    terrain = [piece(kind, "Cover", rect=[60, 45, 20, 20])]
    return field(unit("rifle", 60, 33), terrain=terrain, **more).say("move r1 n 4", "done")


@pytest.mark.parametrize("kind", ["wood", "building", "hill", "trench"])
def test_a_base_that_enters_cover_and_does_not_fire_is_hidden(kind):
    battle = walk_in(kind)
    assert "s-r1" not in battle.world.view(1).units
    assert "Take off the table: Rifle 1 (xr1)" in battle.told(1)


def test_ground_that_is_no_cover_hides_nobody():
    assert not walk_in("rocks")["s-r1"].hidden


def test_without_the_value_only_deployment_hides():
    assert not walk_in(values={"fire.hidden_unless_firing": None})["s-r1"].hidden


def test_the_enemy_guesses_that_it_is_where_it_was_last_seen():
    far = piece("wood", "Far Wood", rect=[20, 10, 20, 20])
    battle = field(unit("rifle", 60, 33), terrain=[*WOOD, far]).say("move r1 n 4", "done")
    for seed in range(5):
        guess = guessed(battle.world.view(1), Random(seed))
        assert battle.world.distance(guess.units["s-r1"], battle["s-r1"]) <= 5


def sniper():
    """It has fired from the wood and missed, and its next turn has begun."""
    battle = field(unit("rifle", 60, 53), terrain=WOOD, north=[unit("truck", 60, 80)])
    return battle.say("done", 1, 1, "done", 1)


def test_a_base_is_in_view_while_it_fires_and_hidden_once_it_stops():
    assert not sniper().say("done", 1)["s-r1"].hidden
    assert sniper().say("hold r1", "done")["s-r1"].hidden


def test_indirect_fire_keeps_a_mortar_in_view():
    battle = field(unit("mortar", 60, 37), terrain=WOOD, points=3)
    assert not battle.say("shell 20,10 with m1", "done", "1 1")["s-m1"].hidden
    assert battle.say(1, "done", 1, "done")["s-m1"].hidden


def test_a_pinned_base_stays_in_view():
    assert not sniper().edit("s-r1", "pinned").say("done")["s-r1"].hidden


def test_a_base_does_not_hide_beside_an_enemy_or_while_it_takes_an_objective():
    assert not walk_in(north=[unit("truck", 60, 44)])["s-r1"].hidden
    battle = walk_in(objectives=[{"name": "Mill", "at": [60, 40]}])
    assert not battle["s-r1"].hidden
    assert battle.say(1, "done", 1, "done")["s-r1"].hidden


def pinned_in(kind, y=30, **more):
    terrain = [piece(kind, "Place", rect=[60, 30, 12, 12])]
    battle = field(unit("rifle", 60, y), terrain=terrain, points=2, **more)
    return battle.edit("s-r1", marks=frozenset({"pinned"}))


@pytest.mark.parametrize(
    "kind, y, order, lifted",
    [
        ("building", 30, "retire r1 s 3", False),
        ("building", 30, "advance r1 e 5", False),
        ("wood", 30, "retire r1 s 5", False),
        ("field", 30, "advance r1 n 3", False),
        ("building", 24.5, "retire r1 s 1", False),
        ("building", 27, "retire r1 s 4", True),
        ("hill", 34, "retire r1 s 6", True),
        ("swamp", 30, "retire r1 s 2.5", True),
    ],
)
def test_a_token_shift_does_not_lift_a_pin(kind, y, order, lifted):
    battle = pinned_in(kind, y).say(order)
    assert battle["s-r1"].at != (60, y)
    assert ("pinned" not in battle["s-r1"].marks) == lifted
    assert ("stays pinned" not in battle.told(0)) == lifted


def test_a_base_that_only_shifts_is_free_next_turn_if_nobody_shoots_at_it():
    battle = next_turn(pinned_in("wood").say("retire r1 s 5"), 1)
    assert "pinned" not in battle["s-r1"].marks


def test_without_the_value_any_move_lifts_a_pin():
    battle = pinned_in("building", values={"move.unpin": None}).say("retire r1 s 1")
    assert "pinned" not in battle["s-r1"].marks


def test_vehicles_are_exempt_from_the_rules_for_the_pinned_unless_the_table_says_not():
    book = rules.get("metsasota")
    for exempt in (book, with_values(book, {"fire.vehicles_exempt": None})):
        with pytest.raises(Illegal, match="only fire at men"):
            exempt.presenter.odds("rifle", "tank", 5, ["pinned"])
    letter = with_values(book, {"fire.vehicles_exempt": False})
    assert letter.presenter.odds("rifle", "tank", 5, ["pinned"]) == {"wiped-out": 1}
    assert set(letter.presenter.odds("gun", "tank", 40, ["pinned"])) == {"none", "shaken", "pinned"}
