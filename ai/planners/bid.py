"""An order that a planner weighs, where orders cost nothing but the unit's turn."""

from typing import NamedTuple

from campaigns.engine import Order


class Bid(NamedTuple):
    order: Order
    terms: dict[str, float]
    reason: str

    @property
    def gain(self) -> float:
        return sum(self.terms.values())
