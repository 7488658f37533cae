"""Squad points: a die for each squad, spent on moving, spotting and rallying, and never saved."""

from ai.planners.squad_points.spending import regular
from ai.planners.squad_points.yardsticks import hold, rush

__all__ = ["hold", "regular", "rush"]
