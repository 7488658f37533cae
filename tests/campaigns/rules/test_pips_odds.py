"""The skirmish rules' weapons and their odds."""

from fractions import Fraction

import pytest

from campaigns import rules
from campaigns.errors import Illegal

PIPS = rules.get("pips")


def fractions(**odds):
    return {name.replace("_", "-"): Fraction(p) for name, p in odds.items()}


def test_the_worked_odds():
    assert PIPS.presenter.odds("rifle", "rifle", 20) == fractions(
        none="7/12", pushed_back="5/36", suppressed="7/36", wounded="1/36", destroyed="1/18"
    )
    assert PIPS.presenter.odds("rocket", "tank", 10) == fractions(none="11/12", damaged="1/12")


@pytest.mark.parametrize(
    ("tags", "nothing"),
    [
        (["soft-cover"], "26/36"),
        (["hard-cover"], "30/36"),
        (["soft-cover", "hard-cover"], "30/36"),
        (["suppressed"], "15/36"),
    ],
)
def test_odds_tags(tags, nothing):
    assert PIPS.presenter.odds("rifle", "rifle", 20, tags)["none"] == Fraction(nothing)


@pytest.mark.parametrize(
    ("weapon", "reach", "nothing"),
    [
        *(("rifle", 24, 21), ("smg", 15, 15), ("pistol", 10, 21), ("lmg", 36, 10), ("hmg", 48, 10)),
        *(("grenade", 10, 10), ("rocket", 15, 10), ("tank-gun", 60, 10), ("mortar", 60, 15)),
        *(("flamethrower", 15, 15), ("half-track", 36, 10), ("tank", 60, 10)),
    ],
)
def test_each_weapons_range_and_value(weapon, reach, nothing):
    assert PIPS.presenter.odds(weapon, "rifle", reach)["none"] == Fraction(nothing, 36)
    with pytest.raises(Illegal):
        PIPS.presenter.odds(weapon, "rifle", reach + 0.5)


@pytest.mark.parametrize(
    "attack",
    [
        *(("rifle", "jeep", 5), ("lmg", "soft-skin", 5), ("mortar", "tank", 20)),
        *(("hmg", "half-track", 5), ("hmg", "tank", 5), ("jeep", "rifle", 5)),
        *(("mortar", "rifle", 11), ("rocket", "tank", 5, ["suppressed"])),
    ],
)
def test_forbidden_attacks_are_refused(attack):
    with pytest.raises(Illegal):
        PIPS.presenter.odds(*attack)


def test_a_vehicle_is_only_damaged_or_destroyed():
    assert set(PIPS.presenter.odds("hmg", "jeep", 20)) == {"none", "damaged", "destroyed"}
    for weapon in ("grenade", "rocket", "tank-gun"):
        assert PIPS.presenter.odds(weapon, "half-track", 5)["destroyed"] == Fraction(2, 36)
