"""Leader points: a few a turn, spent on moves, targets and fire missions, or saved."""

from ai.planners.leader_points.spending import regular
from ai.planners.leader_points.yardsticks import hold, rush

__all__ = ["hold", "regular", "rush"]
