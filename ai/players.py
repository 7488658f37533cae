"""The players: one function from a view and a decision to a choice."""

import importlib
from random import Random
from typing import Any

from ai.breaking_off import break_off
from ai.choice import Choice
from ai.doctrine import doctrine_for
from campaigns.engine import Decision, Deployment, LineUp, Ready, View
from campaigns.errors import Unreadable, suggest

LEVELS = ("regular", "random", "rush", "hold")


def check_level(level: str) -> str:
    if level.casefold() not in LEVELS:
        raise Unreadable(f"There is no player '{level}'. {suggest(level, LEVELS)}")
    return level.casefold()


def choose(level: str, view: Any, decision: Decision, rng: Random) -> Choice:
    """A player keeps nothing between calls, so a resumed game goes on as an unbroken one would."""
    if level == "random":
        return Choice(rng.choice(decision.options(view)), "picks at random")
    if not isinstance(view, View):
        from ai.strategy import choose_on_map

        return choose_on_map(level, view, rng)
    if isinstance(decision, Deployment) and not isinstance(decision, LineUp):
        return Choice(Ready(decision.side))
    doctrine = doctrine_for(view.rules.id)
    planner = importlib.import_module(f"ai.planners.{doctrine.planner}")
    if level == "regular":
        choice: Choice = break_off(view, decision) or planner.regular(view, decision, doctrine, rng)
        return choice
    reason = "presses straight on" if level == "rush" else "holds its ground"
    return Choice(getattr(planner, level)(view, decision), reason)
