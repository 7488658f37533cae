"""Nick Nascati's skirmish rules, after DBA: a figure is a man, and a squad's die moves him."""

from campaigns.engine import read_tables
from campaigns.rules.pips import tactics as tactics
from campaigns.rules.pips.rules import Pips


def load() -> Pips:
    return Pips(read_tables(__name__))
