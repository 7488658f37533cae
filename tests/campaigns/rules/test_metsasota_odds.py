"""Metsäsota's fire table."""

from fractions import Fraction as F

import pytest

from campaigns import rules
from campaigns.errors import Refusal

RULES = rules.get("metsasota")


def odds(firer, target, distance, *tags):
    return {name: str(p) for name, p in RULES.presenter.odds(firer, target, distance, tags).items()}


@pytest.mark.parametrize(
    "attack, expected",
    [
        (
            ("rifle", "rifle", 30),
            {"none": "1/3", "pinned": "1/3", "panic": "1/6", "wiped-out": "1/6"},
        ),
        (("rifle", "rifle", 30, "cover"), {"none": "2/3", "pinned": "1/3"}),
        (
            ("hmg", "rifle", 45, "burst"),
            {"none": "1/9", "pinned": "1/3", "panic": "1/4", "wiped-out": "11/36"},
        ),
        (("rifle", "rifle", 4, "pinned", "prepared"), {"wiped-out": "1"}),
        (
            ("gun", "tank", 60),
            {
                "none": "1/3",
                "shaken": "1/6",
                "pinned": "1/6",
                "immobilised": "1/6",
                "blown-up": "1/6",
            },
        ),
    ],
)
def test_the_worked_odds(attack, expected):
    assert odds(*attack) == expected


@pytest.mark.parametrize("firer, reach", [("rifle", 40), ("lmg", 40), ("hmg", 50), ("smg", 20)])
def test_small_arms_ranges(firer, reach):
    assert odds(firer, "rifle", reach)
    with pytest.raises(Refusal, match=f"reaches {reach} cm"):
        odds(firer, "rifle", reach + 1)


def test_infantry_harms_armour_only_within_10():
    assert odds("rifle", "tank", 10) == {"none": "2/3", "pinned": "1/6", "immobilised": "1/6"}
    with pytest.raises(Refusal, match="reaches 10 cm"):
        odds("hmg", "tank", 11)


def test_an_unarmoured_vehicle_is_at_plus_two():
    assert odds("rifle", "truck", 30) == {"none": "1/3", "pinned": "1/6", "immobilised": "1/2"}


def test_cover_and_prepared_defences_do_not_add_up():
    assert odds("rifle", "rifle", 30, "cover", "prepared") == {"none": "5/6", "pinned": "1/6"}


def test_pinned_is_at_minus_two_and_panicking_at_plus_one():
    assert odds("rifle", "rifle", 30, "pinned") == {"none": "2/3", "pinned": "1/3"}
    assert odds("rifle", "rifle", 30, "pinned", "cover") == {"none": "1"}
    assert odds("rifle", "rifle", 11, "panicking")["wiped-out"] == "1/3"


def test_infantry_finishes_the_pinned_within_5_and_the_panicking_within_10():
    assert (
        odds("rifle", "rifle", 5, "pinned")
        == odds("smg", "gun", 10, "panicking")
        == {"wiped-out": "1"}
    )
    assert "wiped-out" not in odds("rifle", "rifle", 5.1, "pinned")


def test_close_assault_kills_on_4_and_still_pins_on_3():
    assert odds("rifle", "rifle", 5) == {"none": "1/3", "pinned": "1/6", "wiped-out": "1/2"}
    assert odds("rifle", "rifle", 5, "cover") == {
        "none": "2/3",
        "pinned": "1/6",
        "wiped-out": "1/6",
    }


def test_big_guns_neither_assault_nor_finish_off():
    assert odds("tank", "rifle", 3) == odds("rifle", "rifle", 30)
    assert odds("tank", "rifle", 3, "pinned") == {"none": "2/3", "pinned": "1/3"}


def test_aircraft_read_their_own_row_on_any_target():
    expected = {"none": "1/2", "pinned": "1/3", "wiped-out": "1/6"}
    assert odds("aircraft", "tank", 999) == odds("aircraft", "rifle", 999) == expected


def test_smgs_throw_two_dice():
    assert RULES.presenter.odds("smg", "rifle", 15)["wiped-out"] == F(11, 36)


@pytest.mark.parametrize(
    "attack",
    [
        ("leader", "rifle", 5),
        ("rifle", "battery", 5),
        ("rifle", "rifle", 5, "burst"),
        ("gun", "tank", 5, "panicking"),
        ("rifle", "rifle", 5, "uphill"),
    ],
)
def test_an_attack_or_a_tag_that_cannot_apply_is_refused(attack):
    with pytest.raises(Refusal):
        odds(*attack)
