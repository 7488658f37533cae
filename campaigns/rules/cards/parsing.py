"""The unit whose card is up need not be named."""

import re

from campaigns.engine import Unit

_WHERE = re.compile(
    r"(?:to|into|in|at|towards?) |\d[\d.]*(?:[ ,\"]|in)|"
    r"(?:(?:north|south|east|west|[nsew])[- ]?){1,3}(?:$|[\d,]|(?<= )(?:facing|face|and) )"
)


def with_unit(unit: Unit, text: str) -> str:
    """A move's words, with the unit put first if they start with where it goes."""
    if re.match(r"[\d.]+ ?, ?\d", text):
        return f"{unit.label} to {text}"
    return f"{unit.label} {text}" if _WHERE.match(text) else text
