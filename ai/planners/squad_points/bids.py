"""What points could buy, and the order in which it is carried out."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

from campaigns.rules.pips.orders import Spend

T = TypeVar("T")


class Bid(NamedTuple):
    """Something that points could buy. Bids of a lower `stage` are carried out first.

    `make` works out the exact order and its reason, and is called only for those that matter.
    """

    cost: int
    terms: dict[str, float]
    stage: int
    make: Callable[[], tuple[Spend, str] | None]
    gain: float
    squad: str = ""


def _once(make: Callable[[], T]) -> Callable[[], T]:
    """`functools.cache`, without the cost of dressing up a function that is seldom called."""
    made: list[T] = []

    def recall() -> T:
        if not made:
            made.append(make())
        return made[0]

    return recall


def bid(
    cost: int, terms: dict[str, float], stage: int, make: Callable[[], tuple[Spend, str] | None]
) -> Bid:
    return Bid(cost, terms, stage, _once(make), sum(terms.values()))


SPOT, RALLY, MOVE = range(3)
