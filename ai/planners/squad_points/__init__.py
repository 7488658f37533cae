"""Squad points: a die for each squad, spent on moving, spotting and rallying, and never saved."""

from ai.planners.squad_points.spending import regular
from ai.planners.squad_points.yardsticks import hold, rush
from campaigns.engine import View
from campaigns.rules.pips.command import Command
from campaigns.rules.pips.spotting import flashes
from campaigns.table import Point

# The decisions of its own turn, as against answers to the enemy.
OWN_TURN = (Command,)


def clues(view: View) -> list[Point]:
    """Where hidden enemies have fired from."""
    return [flash.at for flash in flashes(view, 1 - view.side)]


__all__ = ["OWN_TURN", "clues", "hold", "regular", "rush"]
