"""A candidate that was weighed, as `why` shows it."""

from collections.abc import Mapping

from campaigns.records import Record


class Scored(Record, tag="ai.Scored"):
    """One candidate that was weighed. A `secret` one is withheld until the battle is over."""

    label: str
    score: float
    terms: tuple[tuple[str, float], ...] = ()
    secret: bool = False


def scored(label: str, terms: Mapping[str, float], secret: bool = False) -> Scored:
    """A candidate whose score is the sum of its named terms, the largest first."""
    telling = [(name, round(float(value), 2)) for name, value in terms.items()]
    telling = sorted((term for term in telling if term[1]), key=lambda term: -abs(term[1]))
    return Scored(label, round(float(sum(terms.values())), 2), tuple(telling), secret)
