"""The player overrules the program: refusals, rulings and corrections."""

import pytest

from campaigns.errors import Refusal
from solo.game.reports import situation
from tests.evening import in_full, say
from tests.solo.game.mill_wood import at, shot_at, skirmish, under, volley
from tests.tabletop import unit


def test_cant_takes_the_order_back_and_the_enemy_thinks_again(tmp_path):
    session = skirmish(tmp_path, [unit("rifle", 60, 85)])
    say(session, "set xhq1 immobilised; set xv1 immobilised", "")
    wanted = at(session, "n-r1")
    assert wanted != (60, 85)
    assert "cannot go there" in say(session, "cant xr1")
    assert at(session, "n-r1") != wanted
    say(session, "undo")
    assert at(session, "n-r1") == wanted


@pytest.mark.parametrize("ruling", ["no sight", "can't", "out of range", "no sight h1 xr1"])
def test_a_ruling_on_the_enemys_shot_takes_the_shot_back(tmp_path, ruling):
    session = shot_at(tmp_path)
    told = in_full(session, ruling)
    assert "Corrected" in told
    assert "(xr1) fires at your HMG" not in told
    assert not session.game.view.units["s-h1"].marks


def test_in_cover_has_the_shot_thrown_again_with_the_same_die(tmp_path):
    session = shot_at(tmp_path)
    (face,) = next(e.faces for e in reversed(session.answer("details")) if e.kind == "shot")
    assert f"at -2 (in cover): a 5 or 6 pins. Rolled {face}" in in_full(session, "in cover")


def test_corrections_place_set_and_remove_units(tmp_path):
    session = skirmish(tmp_path, [unit("rifle", 60, 85)])
    say(session, "place xr1 at 20,80", "place r1 in mill wood", "set r2 pinned", "remove h1")
    states = {unit["id"]: unit["state"] for unit in situation(session)["units"]}
    assert (at(session, "n-r1"), under(session, "s-r1")) == ((20, 80), ["Mill Wood"])
    assert (states["s-r2"], states["s-h1"]) == (["pinned"], ["lost"])
    say(session, "place h1 at 60,10", "set r2 not pinned")
    assert not any(unit["state"] for unit in situation(session)["units"])


def test_i_can_see_it_allows_a_shot_that_the_program_thought_blocked(tmp_path):
    session = skirmish(tmp_path, [unit("rifle", 30, 45)])
    with pytest.raises(Refusal, match="cannot see"):
        session.answer("fire r1 at xr1")
    assert "will fire at Rifle 1 (xr1)" in say(session, "i can see it")


def test_a_shot_that_killed_is_taken_again_with_the_players_real_die(tmp_path):
    session = volley(tmp_path)
    say(session, "6", patient=True)
    assert at(session, "n-r1") is None
    told = in_full(session, "in cover xr1", patient=True)
    assert "Put Rifle 1 (xr1) back" in told
    assert "Rolled 6: pinned" in told


def test_cant_keeps_a_correction_made_at_the_same_pause(tmp_path):
    session = skirmish(tmp_path, [unit("rifle", 60, 85)])
    say(session, "set xhq1 immobilised; set xv1 immobilised")
    told = say(session, "", patient=True)
    while "Why: " not in told:
        told = say(session, "", patient=True)
    say(session, "place r2 at 5,5", patient=True)
    assert "(r2)" not in say(session, "can't", patient=True)
    assert at(session, "s-r2") == (5, 5)
