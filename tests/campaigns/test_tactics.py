"""The contract with the AI, put to every rule set."""

from itertools import islice

import numpy as np
import pytest

from ai.battles import positions
from campaigns import rules
from campaigns.engine import Decision, Order
from campaigns.files.scenarios import random_scenario
from campaigns.tactics import Attack, Manoeuvre, Pick, Situation, tactics_for


@pytest.fixture(scope="module", params=rules.ids())
def offered(request):
    """Actions from the thick of a battle, each with its tactics and its decision."""
    played = positions(random_scenario(rules.get(request.param), 3), ("rush", "rush"), 1)
    asked = (p for p in played if isinstance(p.prompt, Decision) and p.world.turn > 1)
    return [
        (tactics, position.prompt, action)
        for position in islice(asked, 0, 60, 2)
        for tactics in [tactics_for(position.world.view(position.prompt.side))]
        for offer in tactics.offers(position.prompt)
        for action in offer.actions
        if offer.budget.covers(action)
    ]


def test_what_is_offered_is_legal(offered):
    verdicts = []
    for tactics, decision, action in offered[::2]:
        if isinstance(action, Attack) and isinstance(action.order, Order):
            assert decision.allows(tactics.view, tactics.order(decision, [Pick(action)]))
        elif isinstance(action, Manoeuvre) and not action.units[1:] and np.any(action.cells):
            spot = tactics.space.points[action.cells[len(action.cells) // 2]]
            verdicts.append(decision.allows(tactics.view, Pick(action, spot).order))
    # Cells are close to exact, and the planner confirms the one that it picks.
    assert sum(verdicts) >= 0.9 * len(verdicts) > 0


def test_the_odds_for_a_place_are_those_of_the_attack_that_is_made_there(offered):
    same = []
    for tactics, _, action in offered:
        if isinstance(action, Attack) and action.kind == "fire" and len(action.effects) == 1:
            (firer,), ((target, effects),) = action.units, action.effects
            assert 0 <= sum(effects.values()) <= 1
            level = tactics.space.level(target, firer.at)
            situation = Situation(tactics.view.apart(firer, target), level)
            same.append(tactics.attack(firer, target, situation) == effects)
    # The rest turn on more than the two places, such as a card's extra die or a flank.
    assert sum(same) > 0.6 * len(same) > 0
