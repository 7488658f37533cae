"""The chance that is shown before a battle."""

import pytest

from campaigns import rules
from campaigns.theatre.estimate import advantages, forecast, ratio_of, terms_for
from campaigns.theatre.firepower import Firepower
from tests.benchmarks.odd_battles import RULES, staged
from tests.warroom import Room, force


def chance(attackers, defenders, book="cards"):
    room = Room([force("Cedar", *attackers)], [force("Dale", *defenders)], rules=book)
    return room.turn("attack dale").prompt.chance(0)


def test_it_counts_what_can_hurt_what():
    infantry = ["infantry"] * 4
    hunters, tanks = (chance(infantry, [kind] * 4) for kind in ("tank-destroyer", "tank"))
    assert hunters > max(tanks + 0.1, 0.4)
    assert chance(["bazooka"] * 4, ["sherman"], "combat") > 2 * chance(
        ["mg"] * 4, ["sherman"], "combat"
    )


def test_a_house_rule_changes_it_without_a_change_of_points():
    room = Room([force("Cedar", "mortar", "mortar")], [force("Dale", "tank")], rules="cards")
    scenario = room.turn("attack dale").scenario
    units = scenario.rules.tables["units"]
    tables = scenario.rules.tables | {"units": units | {"mortar": units["mortar"] | {"range": 3}}}
    short = scenario.but(rules=scenario.rules.but(tables=tables))
    assert forecast(short, 0, False).chance < forecast(scenario, 0, False).chance - 0.1


@pytest.mark.parametrize("number", range(len(RULES)), ids=RULES)
def test_twice_the_troops_have_twice_the_power(number):
    scenario, _, _ = staged("test", number)
    army = [unit for unit in scenario.units if unit.side == 0]
    fire, terms = Firepower(scenario.rules), terms_for(scenario.rules.id)
    assert fire.grid(army, army).any()
    assert ratio_of(terms, advantages(fire, army * 2, army)) == pytest.approx(2, abs=0.01)


def test_every_rule_set_has_fitted_terms():
    assert sorted(terms_for("")["rules"]) == sorted(RULES) == rules.ids()
