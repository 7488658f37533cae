"""Random battles are even, and between them use the whole of a rule set."""

import pytest

from campaigns import rules
from campaigns.files.scenarios import random_scenario
from tests.tabletop import with_values

WANTED = {
    "metsasota": {"commissar", "aircraft", "soviet"},
    "pips": {"mounted", "half-track", "tank", "jeep", "soft-skin"},
    "battlecry": {"engineers", "truck", "halftrack", "air-strike", "observer", "mines", "river"},
    "cards": {"aircraft", "armoured-infantry", "river"},
}


def points(battle):
    return sum(battle.rules.worth(unit) for unit in battle.units)


@pytest.mark.parametrize("name", WANTED)
def test_rarer_troops_turn_up_on_both_sides_for_about_the_same_points(name):
    book, seen = rules.get(name), set()
    usual = book if name == "cards" else with_values(book, {"army.themes": None})
    for seed in range(30):
        battle = random_scenario(book, seed)
        blue, red = ([(u.type, u.traits) for u in battle.units if u.side == n] for n in (0, 1))
        assert blue == red
        assert battle.sides[0].options == battle.sides[1].options
        assert points(battle) == pytest.approx(points(random_scenario(usual, seed)), rel=0.08)
        seen |= {word for kind, traits in blue for word in (kind, *traits)}
        seen |= {*battle.sides[0].options, *(piece.kind for piece in battle.table.features)}
    assert WANTED[name] <= seen
