"""Buying the best set of bids."""

from ai.bids import Bid
from ai.budget import best_set
from campaigns.engine import Ready, Unit
from campaigns.tactics import Manoeuvre


def bid(names, cost, gain, pools=("",)):
    units = tuple(Unit(name, 0, "rifle", name, name, 1) for name in names)
    return Bid(
        Manoeuvre(kind="move", order=Ready(0), units=units, cost=cost, pools=pools), {"": gain}
    )


def test_the_best_set_beats_the_best_order_first():
    bids = [bid("a", 3, 5), bid("b", 2, 3), bid("b", 1, 0.5), bid("c", 2, 3)]
    assert set(map(bids.index, best_set(bids, {"": 4}).bids)) == {1, 3}
    assert best_set(bids, {"": 4}, kept=lambda left: 2 * left).bids == ()


def test_a_group_is_set_against_its_members_apart():
    bids = [bid("a", 1, 2), bid("b", 1, 2), bid("ab", 1, 3)]
    assert [best_set(bids, {"": points}).gain for points in (1, 2)] == [3, 4]


def test_each_pool_pays_only_for_its_own():
    bids = [bid("a", 1, 5, ["left"]), bid("b", 1, 4, ["left"]), bid("c", 1, 1, ["left", "right"])]
    assert best_set(bids, {"left": 1, "right": 1}).gain == 6
