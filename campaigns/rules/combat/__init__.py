"""COMBAT!: one model is one man or vehicle; one die hits, and a second says where."""

from campaigns.engine import read_tables
from campaigns.rules.combat import tactics as tactics
from campaigns.rules.combat.rules import Combat


def load() -> Combat:
    return Combat(read_tables(__name__))
