"""Spending a budget on the best set of bids, rather than on the best bid first."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple

from ai.bids import Bid
from campaigns.tactics import Attack

Kept = Callable[[int], float]


class Basket(NamedTuple):
    gain: float
    bids: tuple[Bid, ...]


# The best basket at each cost.
Baskets = dict[int, Basket]


def needs(bid: Bid) -> frozenset[Hashable]:
    """Two bids that need the same thing cannot both be bought."""
    action = bid.action
    if isinstance(action, Attack) and action.weapon:
        return frozenset({(action.units[0].id, action.weapon)})
    return frozenset(unit.id for unit in action.units) or frozenset({action})


def _either(lots: Iterable[Baskets]) -> Baskets:
    best: Baskets = {}
    for cost, basket in (entry for lot in lots for entry in lot.items()):
        if cost not in best or basket.gain > best[cost].gain:
            best[cost] = basket
    return best


def _both(first: Baskets, second: Baskets, budget: int) -> Baskets:
    best: Baskets = {}
    for a, one in first.items():
        for b, other in second.items():
            gain = one.gain + other.gain
            if a + b <= budget and (a + b not in best or gain > best[a + b].gain):
                best[a + b] = Basket(gain, one.bids + other.bids)
    return best


def _baskets(bids: Sequence[Bid], budget: int) -> Baskets:
    """A bid for several units is set against the best that those units could do apart."""
    lots: list[tuple[frozenset[Hashable], Baskets]] = []
    for bid in sorted(bids, key=lambda bid: len(needs(bid))):
        need, apart = needs(bid), {0: Basket(0.0, ())}
        for used, lot in [entry for entry in lots if entry[0] & need]:
            lots.remove((used, lot))
            need, apart = need | used, _both(apart, lot, budget)
        lots.append((need, _either([apart, {bid.action.cost: Basket(bid.gain, (bid,))}])))
    best = {0: Basket(0.0, ())}
    for _, lot in lots:
        best = _both(best, lot, budget)
    return best


def best_set(
    bids: Sequence[Bid], pools: Mapping[str, int], kept: Kept = lambda left: 0.0
) -> Basket:
    """Each pool in turn buys the greatest gain, with the value of what is `kept` of it."""
    gain, bought, used = 0.0, tuple[Bid, ...](), set[Hashable]()
    for name, budget in pools.items():
        able = [
            bid
            for bid in bids
            if bid.gain > 0 and name in bid.action.pools and used.isdisjoint(needs(bid))
        ]
        baskets = _baskets(able, budget)
        cost = max(sorted(baskets), key=lambda cost: baskets[cost].gain + kept(budget - cost))
        gain, bought = gain + baskets[cost].gain, bought + baskets[cost].bids
        used.update(*map(needs, bought))
    return Basket(gain, bought)
