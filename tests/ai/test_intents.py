"""One plan serves for several orders, until anything else changes the table."""

from random import Random

import pytest

from ai import planner
from ai.players import choose
from campaigns.engine import no_way
from campaigns.records import decode, encode
from tests.tabletop import Battle, unit


@pytest.fixture
def planned():
    """A battle in which a pinned base has been rallied or moved, and another order is in hand."""
    south = [unit("leader", 60, 5), unit("rifle", 40, 10), unit("rifle", 80, 10)]
    cross = [{"name": "Cross", "at": [60, 45]}]
    battle = Battle("metsasota", south, [unit("leader", 118, 88)], objectives=cross).say(6)
    battle.edit("s-r2", "pinned")
    choice = choose("regular", battle.view, battle.prompt, Random(1))
    battle.play(choice.order)
    return battle, decode(encode(choice.mind))


def test_the_next_order_needs_no_new_plan_even_after_a_save(planned, monkeypatch):
    battle, mind = planned
    monkeypatch.delattr(planner, "Planner")
    choice = choose("regular", battle.view, battle.prompt, Random(1), mind)
    assert (choice.order, choice.reason) == (mind.intents[0].order, mind.intents[0].reason)


@pytest.mark.parametrize("change", ["refused", "moved", "enemy"])
def test_a_change_on_the_table_drops_the_orders_in_hand(planned, change):
    battle, mind = planned
    (key, *_) = (meant := mind.intents[0].order).actors()
    stale = mind.but(intents=(mind.intents[0].but(reason="stale"),))
    if change == "refused":
        spot = meant.legs[0].to if hasattr(meant, "legs") else meant.to
        battle.position = battle.position.correct(no_way(battle[key], spot))
    elif change == "moved":
        battle.edit(key, at=(battle[key].at[0] + 1, battle[key].at[1]))
    else:
        battle.edit("n-hq1", at=(100.0, 80.0))
    assert choose("regular", battle.view, battle.prompt, Random(1), stale).reason != "stale"
