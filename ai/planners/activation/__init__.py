"""One unit at a time, as its card comes up: move or shoot, and evade or keep the card."""

from ai.planners.activation.planner import regular
from ai.planners.activation.yardsticks import hold, rush

__all__ = ["hold", "regular", "rush"]
