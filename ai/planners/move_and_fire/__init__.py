"""Everyone moves, then everyone fires: the game is in where each man stands."""

from ai.planners.move_and_fire.orders import regular
from ai.planners.move_and_fire.yardsticks import hold, rush

__all__ = ["hold", "regular", "rush"]
