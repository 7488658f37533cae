"""An order, with the reasons for it."""

from collections.abc import Mapping

from ai.mind import Mind
from campaigns.engine import Order
from campaigns.records import Record


class Scored(Record, tag="ai.Scored"):
    """One candidate that was weighed. A `secret` one is withheld until the battle is over."""

    label: str
    score: float
    terms: tuple[tuple[str, float], ...] = ()
    secret: bool = False


class Choice(Record, tag="ai.Choice"):
    """`reason` follows "Why:" and is read by the enemy, so it must give no secret away.

    `mind` is what the commander takes to its next decision.
    """

    order: Order
    reason: str = ""
    weighed: tuple[Scored, ...] = ()
    mind: Mind | None = None


def scored(label: str, terms: Mapping[str, float], secret: bool = False) -> Scored:
    """A candidate whose score is the sum of its named terms, the largest first."""
    telling = [(name, round(float(value), 2)) for name, value in terms.items()]
    telling = sorted((term for term in telling if term[1]), key=lambda term: -abs(term[1]))
    return Scored(label, round(float(sum(terms.values())), 2), tuple(telling), secret)
