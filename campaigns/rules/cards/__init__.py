"""A playing card for each unit: the highest acts first, and moves or shoots."""

from campaigns.engine import read_tables
from campaigns.rules.cards import tactics as tactics
from campaigns.rules.cards.rules import Cards


def load() -> Cards:
    return Cards(read_tables(__name__))
