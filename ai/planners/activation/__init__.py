"""One unit at a time, as its card comes up: move or shoot, and evade or keep the card."""

from ai.planners.activation.planner import regular
from ai.planners.activation.yardsticks import hold, rush
from campaigns.rules.cards.activation import Activation

# The decisions of its own turn, as against answers to the enemy.
OWN_TURN = (Activation,)

__all__ = ["OWN_TURN", "hold", "regular", "rush"]
