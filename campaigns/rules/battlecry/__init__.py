"""Battle Cry WWII: hexes, command cards and symbol dice."""

from campaigns.engine import read_tables
from campaigns.rules.battlecry import tactics as tactics
from campaigns.rules.battlecry.rules import BattleCry


def load() -> BattleCry:
    return BattleCry(read_tables(__name__))
