"""COMBAT!: the charts for hitting, piercing and cover."""

import pytest

from campaigns import rules
from campaigns.errors import Illegal

COMBAT = rules.get("combat")


def odds(*attack):
    return {outcome: str(p) for outcome, p in COMBAT.presenter.odds(*attack).items()}


def sixths_to_hit(*attack):
    return 6 * (1 - COMBAT.presenter.odds(*attack)["miss"])


def test_the_worked_odds():
    assert odds("rifle", "rifle", 20, ["low-cover"]) == {
        "miss": "1/2",
        "saved": "1/4",
        "dead": "1/6",
        "out": "1/12",
    }
    assert odds("sherman", "panther", 40) == {
        "miss": "1/2",
        "bounced": "1/6",
        "destroyed": "1/4",
        "immobilised": "1/12",
    }


@pytest.mark.parametrize(
    ("firer", "target", "chart"),
    [
        ("smg", "rifle", {5: 5, 10: 4, 25: 3}),
        ("rifle", "rifle", {5: 5, 10: 4, 25: 3, 50: 2}),
        ("mg", "rifle", {5: 5, 10: 4, 25: 3, 50: 2, 75: 1}),
        ("m3-halftrack", "rifle", {5: 5, 10: 4, 25: 3, 50: 2, 75: 1}),
        ("panther", "rifle", {5: 5, 10: 4, 25: 3, 50: 2, 75: 1}),
        ("bazooka", "stuart", {5: 4, 10: 2}),
        ("panzerfaust", "stuart", {5: 3}),
        ("sherman", "stuart", {10: 5, 25: 4, 50: 3, 75: 2, 100: 1}),
        ("stuart", "stuart", {10: 5, 25: 4, 50: 3, 75: 2, 100: 1}),
        ("panzer-iii", "stuart", {10: 5, 25: 4, 50: 3, 75: 2, 100: 1}),
        ("panther", "stuart", {10: 5, 25: 5, 50: 4, 75: 3, 100: 2}),
    ],
)
def test_the_column_is_the_first_not_less_than_the_range(firer, target, chart):
    previous = 0
    for limit, sixths in chart.items():
        assert sixths_to_hit(firer, target, previous + 0.1) == sixths
        assert sixths_to_hit(firer, target, limit) == sixths
        previous = limit
    with pytest.raises(Illegal, match="reaches"):
        COMBAT.presenter.odds(firer, target, previous + 0.1)


@pytest.mark.parametrize(
    ("firer", "target", "distance", "pierced"),
    [
        ("sherman", "panther", 75, {"destroyed": 3, "bounced": 2}),
        ("sherman", "panther", 100, {"destroyed": 1, "bounced": 4}),
        ("stuart", "panzer-iii", 100, {"destroyed": 1, "bounced": 4}),  # 2" equals 2"
        ("stuart", "sherman", 10, {"destroyed": 3, "bounced": 2}),
        ("panzer-iii", "sherman", 50, {"destroyed": 3, "disarmed": 2}),
        ("panzer-iii", "sherman", 75, {"destroyed": 3, "bounced": 2}),
        ("panzer-iii", "stuart", 100, {"destroyed": 3, "disarmed": 2}),
        ("stuart", "m3-halftrack", 100, {"destroyed": 3, "disarmed": 2}),
        ("stuart", "halftrack-251", 100, {"destroyed": 3, "disarmed": 2}),
        ("bazooka", "panther", 5, {"destroyed": 3, "bounced": 2}),
        ("panzerfaust", "panther", 5, {"destroyed": 3, "disarmed": 2}),
    ],
)
def test_a_hit_pierces_armour_that_it_equals_and_always_breaks_a_track(
    firer, target, distance, pierced
):
    found = COMBAT.presenter.odds(firer, target, distance)
    hit = 1 - found.pop("miss")
    assert {name: p / hit * 6 for name, p in found.items()} == pierced | {"immobilised": 1}


def test_cover_protects_by_location_and_only_the_best_counts():
    high = {"miss": "1/2", "saved": "1/3", "dead": "1/12", "out": "1/12"}
    assert odds("rifle", "mg", 20, ["high-cover"]) == high
    assert odds("rifle", "mg", 20, ["low-cover", "high-cover"]) == high
    assert odds("sherman", "panther", 40, ["hull-down"]) == {
        "miss": "1/2",
        "saved": "1/3",
        "bounced": "1/6",
    }
    assert odds("sherman", "halftrack-251", 40, ["hull-down"])["disarmed"] == "1/6"


@pytest.mark.parametrize(
    ("attack", "cause"),
    [
        (("mg", "m3-halftrack", 5), "do not harm armour"),
        (("halftrack-251", "stuart", 5), "do not harm armour"),
        (("bazooka", "rifle", 5), "only at vehicles"),
        (("rifle", "rifle", 5, ["hull-down"]), "does not apply to a man"),
        (("sherman", "stuart", 5, ["low-cover"]), "does not apply to a vehicle"),
    ],
)
def test_forbidden_attacks_and_tags_are_refused(attack, cause):
    with pytest.raises(Illegal, match=cause):
        COMBAT.presenter.odds(*attack)
