"""The opponent on the campaign map."""

from random import Random

from ai.choice import Choice
from ai.mind import Mind
from ai.strategy.yardsticks import hold, rush
from campaigns.theatre import WarView


def choose_on_map(level: str, view: WarView, rng: Random, mind: Mind | None = None) -> Choice:
    if level == "hold":
        return Choice(hold(view), "holds its ground")
    if level == "rush":
        return Choice(rush(view), "presses straight on")
    from ai.strategy.planner import map_doctrine, regular

    return regular(view, map_doctrine(), rng, mind.belief.habits.roads if mind else {})
