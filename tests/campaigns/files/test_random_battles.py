"""Random battles are even, and between them use the whole of a rule set."""

from random import Random

import pytest

from campaigns import rules
from campaigns.files.scenarios import random_scenario
from campaigns.files.themes import themed

WANTED = {
    "metsasota": {"commissar", "aircraft", "soviet"},
    "pips": {"mounted", "half-track", "tank", "jeep", "soft-skin"},
    "battlecry": {"engineers", "truck", "halftrack", "air-strike", "observer", "mines"},
    "cards": {"aircraft", "armoured-infantry"},
}


@pytest.mark.parametrize("name", WANTED)
def test_rarer_troops_turn_up_for_about_the_same_points(name):
    book, seen = rules.get(name), set()

    def points(force):
        return sum(book.types[entry["type"]].points for entry in force)

    for rng in map(Random, range(60)):
        usual = book.muster(rng)
        force, options = themed(book, usual, rng)
        assert points(force) == pytest.approx(points(usual), rel=0.08)
        seen |= {word for entry in force for word in (entry["type"], *entry.get("traits", ()))}
        seen |= set(options)
    assert WANTED[name] <= seen


def test_both_sides_get_the_same_theme_and_some_hex_boards_have_a_river():
    battles = [random_scenario(rules.get("battlecry"), seed) for seed in range(15)]
    for battle in battles:
        blue, red = ([u.type for u in battle.units if u.side == side] for side in (0, 1))
        assert (blue, battle.sides[0].options) == (red, battle.sides[1].options)
    assert {battle.option(0, "mines") for battle in battles} == {0, 2}
    assert any(piece.kind == "river" for battle in battles for piece in battle.table.features)
