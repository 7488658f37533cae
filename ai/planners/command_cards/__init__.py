"""Command cards: one card a turn orders a few units, and the rest of the hand is kept."""

from ai.planners.command_cards.deciding import regular
from ai.planners.command_cards.yardsticks import hold, rush
from campaigns.rules.battlecry.sequence import Lead

# The decisions of its own turn, as against answers to the enemy.
OWN_TURN = (Lead,)

__all__ = ["OWN_TURN", "hold", "regular", "rush"]
