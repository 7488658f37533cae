"""The card rules' table of hits."""

from fractions import Fraction

import pytest

from campaigns.errors import Illegal
from tests.card_table import BOOK


def sixths(*results):
    return {str(n): Fraction(results.count(n), 6) for n in results}


@pytest.mark.parametrize(
    ("attack", "results"),
    [
        (("tank", "tank", 10), (2, 3, 5, 6, 8, 9)),
        (("mortar", "infantry", 30, ["cover"]), (1, 2, 3, 3, 4, 5)),
        (("tank", "tank", 10, ["hull-down", "evading"]), (1, 2, 3, 3, 4, 5)),
        (("aircraft", "tank", 99, ["hull-down", "aa"]), (1, 1, 2, 2, 2, 3)),
        (("infantry", "armoured-infantry", 12), (1, 1, 2, 2, 3, 3)),
        (("battery", "at-gun", 200), (1, 2, 3, 4, 5, 6)),
    ],
)
def test_worked_odds(attack, results):
    assert BOOK.presenter.odds(*attack) == sixths(*results)


@pytest.mark.parametrize(
    ("firers", "sixes"),
    [
        (("infantry", "armoured-infantry", "armoured-car", "aa-gun"), [6, 6, 3]),
        (("mortar", "artillery", "battery"), [9, 6, 3]),
        (("at-gun", "tank-destroyer", "aircraft"), [3, 3, 9]),
        (("tank",), [6, 6, 9]),
    ],
)
def test_the_firing_table(firers, sixes):
    for firer in firers:
        odds = (BOOK.presenter.odds(firer, target, 12) for target in ("infantry", "mortar", "tank"))
        assert [max(map(int, outcomes)) for outcomes in odds] == sixes


@pytest.mark.parametrize(
    ("attack", "why"),
    [
        (("tank", "tank", 12.5), 'reaches 12"'),
        (("mortar", "tank", 49), 'reaches 48"'),
        (("tank", "battery", 5), "off the table"),
        (("tank", "tank-destroyer", 5, ["hull-down"]), "Only a tank"),
        (("tank", "tank", 5, ["aa"]), "only hinders aircraft"),
        (("aircraft", "tank", 5, ["cover"]), "behind a wreck"),
    ],
)
def test_odds_refuse_what_cannot_happen(attack, why):
    with pytest.raises(Illegal, match=why):
        BOOK.presenter.odds(*attack)
