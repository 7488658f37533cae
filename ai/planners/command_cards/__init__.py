"""Command cards: one card a turn orders a few units, and the rest of the hand is kept."""

from ai.planners.command_cards.deciding import regular
from ai.planners.command_cards.yardsticks import hold, rush

__all__ = ["hold", "regular", "rush"]
