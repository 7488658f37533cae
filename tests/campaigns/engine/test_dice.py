from fractions import Fraction

import pytest

from campaigns.engine import Deal, Throw, enumerate_odds
from campaigns.engine.dice import seeded
from campaigns.errors import Unreadable


@pytest.mark.parametrize("ordered", [False, True])
def test_odds_come_from_running_the_rule_with_every_throw(ordered):
    odds = enumerate_odds(lambda dice: sum(dice.take(Throw(count=2, ordered=ordered))))
    assert odds == {total: Fraction(6 - abs(total - 7), 36) for total in range(2, 13)}


def test_a_deal_branches_one_card_at_a_time_without_replacement():
    odds = enumerate_odds(lambda dice: dice.take(Deal(count=2, bag=("a", "a", "b"))))
    assert odds == dict.fromkeys([("a", "a"), ("a", "b"), ("b", "a")], Fraction(1, 3))


def test_dice_are_typed_with_or_without_spaces():
    assert Throw().parse("6, 2 1") == Throw().parse("621") == (6, 2, 1)
    assert Throw(sides=12).parse("12 1") == (12, 1)


def test_a_card_cannot_be_dealt_twice():
    with pytest.raises(Unreadable, match="more often than the deck"):
        Deal(count=2, bag=("KS", "QH")).parse("ks ks")


def test_program_dice_depend_on_the_seed_and_the_key_alone():
    throws = [
        seeded(Throw(key, count=8), seed) for seed, key in [(1, "a"), (1, "a"), (1, "b"), (2, "a")]
    ]
    assert throws[0] == throws[1]
    assert len(set(throws)) == 3
