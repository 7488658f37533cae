"""Spending a budget on the best set of orders, rather than the best order first."""

from collections.abc import Callable, Sequence
from typing import Protocol, TypeVar


class Priced(Protocol):
    @property
    def cost(self) -> int: ...

    @property
    def gain(self) -> float: ...


B = TypeVar("B", bound=Priced)


def best_set(
    groups: Sequence[Sequence[B]], budget: int, kept: Callable[[int], float] = lambda left: 0.0
) -> list[B]:
    """At most one bid from each group, for the greatest gain plus the value of what is `kept`."""
    plans: dict[int, tuple[float, tuple[B, ...]]] = {0: (0.0, ())}
    for group in groups:
        grown = dict(plans)
        for spent, (gain, bids) in plans.items():
            for bid in group:
                total, better = spent + bid.cost, gain + bid.gain
                if total <= budget and (total not in grown or better > grown[total][0]):
                    grown[total] = (better, (*bids, bid))
        plans = grown
    spent = max(sorted(plans), key=lambda spent: plans[spent][0] + kept(budget - spent))
    return list(plans[spent][1])
