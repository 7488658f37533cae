"""Each unit's dice, figures and cost."""

from fractions import Fraction

import pytest

from campaigns import rules
from campaigns.errors import Illegal, Refusal

BOOK = rules.get("battlecry")


def dice_by_range(firer, target, *tags):
    """Read back from the chance of no hit, which is a power of one die's."""
    miss = Fraction(1, 2) if target == "rifles" else Fraction(2, 3)
    row = []
    for distance in range(1, 10):
        try:
            none = BOOK.presenter.odds(firer, target, distance, tags)["0"]
        except Illegal:
            break
        row.append(next(count for count in range(1, 9) if miss**count == none))
    return row


def test_the_worked_odds():
    quarter, ninth = Fraction(1, 4), Fraction(1, 9)
    assert BOOK.presenter.odds("rifles", "rifles", 2, ["woods"]) == {
        "0": quarter,
        "1": 2 * quarter,
        "2": quarter,
    }
    assert BOOK.presenter.odds("sherman", "panther", 2) == {
        "0": 4 * ninth,
        "1": 4 * ninth,
        "2": ninth,
    }


def test_the_cost_formula():
    points = {kind: BOOK.types[kind].points for kind in BOOK.types}
    assert (points["panther"], points["rifles"]) == (639, 96)
    assert points["tiger"] * 3 == points["panther"]
    assert points["m8"] == ((3 + 3) + 2 * (2 + 2) + 3 * (1 + 1) - 1) * 3 * 3
    assert points["flak-88"] == (35 + 20) * 1 * 2
    assert points["officer"] == points["observer"] == 50


def test_figures():
    kinds = ("rifles", "engineers", "hmg", "mortar-light", "observer", "officer", "truck", "us-57")
    assert [BOOK.types[kind].strength for kind in kinds] == [4, 4, 2, 2, 1, 1, 3, 2]


@pytest.mark.parametrize(
    ("firer", "at_dice", "he_dice"),
    [
        ("rifles", [4], [4, 3, 2, 1]),
        ("rifles-at", [5], [4, 3, 2, 1]),
        ("engineers", [5], [5, 3, 2, 1]),
        ("hmg", [4], [5, 4, 2, 1]),
        ("mortar-light", [], [3] * 4),
        ("mortar-medium", [1] * 6, [4] * 6),
        ("mortar-heavy", [2] * 8, [5] * 8),
        ("panther", [5, 4, 3, 2, 1], [5, 4, 3, 2, 1]),
        ("sherman", [4, 3, 2, 1], [4, 3, 2, 1]),
        ("m8", [3, 2, 1], [3, 2, 1]),
        ("halftrack", [], [5, 4, 2, 1]),
        ("truck", [], []),
        ("observer", [], []),
        ("pak-36", [3, 2, 1], [2, 1]),
        ("pak-38", [4, 3, 2, 1], [3, 2, 1]),
        ("flak-88", [5, 4, 3, 2, 1], [4, 3, 2, 1]),
        ("gun-light", [2, 1], [4, 3, 2, 1]),
        ("gun-medium", [3, 2, 1], [5, 4, 3, 2, 1]),
        ("gun-heavy", [4, 3, 2, 1], [6, 5, 4, 3, 2, 1]),
        ("battery-light", [3] * 9, [3] * 9),
        ("air-strike", [4] * 9, [4] * 9),
        ("battery-heavy", [5] * 9, [5] * 9),
    ],
)
def test_dice_by_range(firer, at_dice, he_dice):
    assert dice_by_range(firer, "sherman") == at_dice
    assert dice_by_range(firer, "rifles") == he_dice


def test_armour_cover_and_officers_change_the_dice():
    assert [dice_by_range("sherman", t)[0] for t in ("m8", "sherman", "tiger")] == [5, 4, 3]
    assert dice_by_range("rifles", "truck") == [4, 3, 2, 1]
    assert dice_by_range("rifles", "rifles", "building", "woods", "hill") == [2, 1]
    assert dice_by_range("rifles", "rifles", "hill", "officer") == [4, 3, 2, 1]


@pytest.mark.parametrize(
    "attack",
    [
        ("rifles", "sherman", 2, []),
        ("rifles", "rifles", 4, ["woods"]),
        ("rifles", "rifles", 1.5, []),
        ("rifles", "rifles", 0, []),
        ("rifles", "rifles", float("nan"), []),
        ("pak-38", "sherman", 1, ["officer"]),
        ("rifles", "battery-light", 1, []),
        ("rifles", "rifles", 1, ["pinned"]),
    ],
)
def test_odds_refuse_what_the_rules_forbid(attack):
    with pytest.raises(Refusal):
        BOOK.presenter.odds(*attack)
