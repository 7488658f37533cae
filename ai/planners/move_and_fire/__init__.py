"""Everyone moves, then everyone fires: the game is in where each man stands."""

from ai.planners.move_and_fire.orders import regular
from ai.planners.move_and_fire.yardsticks import hold, rush
from campaigns.rules.combat.firing import Firing
from campaigns.rules.combat.moving import Moving

# The decisions of its own turn, as against answers to the enemy.
OWN_TURN = (Moving, Firing)

__all__ = ["OWN_TURN", "hold", "regular", "rush"]
