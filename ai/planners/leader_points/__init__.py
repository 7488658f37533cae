"""Leader points: a few a turn, spent on moves, targets and fire missions, or saved."""

from ai.planners.leader_points.spending import regular
from ai.planners.leader_points.yardsticks import hold, rush
from campaigns.rules.metsasota.bases import points as saved
from campaigns.rules.metsasota.command import Command

# The decisions of its own turn, as against answers to the enemy.
OWN_TURN = (Command,)

__all__ = ["OWN_TURN", "hold", "regular", "rush", "saved"]
