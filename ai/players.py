"""The players: one function from a view and a decision to a choice."""

from random import Random
from typing import Any

from ai.breaking_off import break_off
from ai.choice import Choice
from ai.mind import Mind
from ai.planner import decide
from ai.recruit import recruit
from ai.veteran import veteran
from ai.yardsticks import YARDSTICKS
from campaigns.engine import Agenda, Decision, Deployment, LineUp, Ready, View
from campaigns.errors import Illegal, Unreadable, suggest

COMMANDERS = ("regular", "recruit", "veteran")
LEVELS = (*COMMANDERS, "random", "rush", "hold")


def check_level(level: str) -> str:
    if level.casefold() not in LEVELS:
        raise Unreadable(f"There is no player '{level}'. {suggest(level, LEVELS)}")
    return level.casefold()


def check_commander(level: str) -> str:
    """A level that can have a personality."""
    if (level := check_level(level)) not in COMMANDERS:
        raise Illegal(
            f"'{level}' is a fixed yardstick, with no personality. Choose from: "
            f"{', '.join(COMMANDERS)}."
        )
    return level


def check_player(player: str) -> str:
    """A level, or LEVEL:PERSONALITY with a shipped name or a doctrine file's path."""
    level, colon, personality = player.partition(":")
    if not colon:
        return check_level(level)
    mind_for(player := f"{check_commander(level)}:{personality}")
    return player


def mind_for(player: str) -> Mind | None:
    """What a player starts a battle with, if it names a personality."""
    from ai.personalities import load_personality

    _, colon, name = player.partition(":")
    return Mind(load_personality(name)) if colon else None


def choose(
    player: str,
    view: Any,
    decision: Decision,
    rng: Random,
    mind: Mind | None = None,
    rest: Agenda = (),
    live: bool = False,
) -> Choice:
    """A player keeps nothing between calls, so a resumed game goes on as an unbroken one would.

    What it must remember comes back as the choice's `mind`, to be handed in next time. `rest` is
    the turn sequence after this decision, and `live` puts a clock on looking ahead.
    """
    level = player.partition(":")[0]
    if level == "random":
        return Choice(rng.choice(decision.options(view)), "picks at random")
    if not isinstance(view, View):
        from ai.strategy import choose_on_map

        return choose_on_map("regular" if level in COMMANDERS else level, view, rng, mind)
    if isinstance(decision, Deployment) and not isinstance(decision, LineUp):
        return Choice(Ready(decision.side), mind=mind)
    if level in YARDSTICKS:
        reason = "presses straight on" if level == "rush" else "holds its ground"
        return Choice(YARDSTICKS[level](view, decision).order(), reason)
    if conceded := break_off(view, decision):
        return conceded.but(mind=mind)
    mind = mind or mind_for(player) or Mind(steady=player == "regular")
    if level == "recruit":
        return recruit(view, decision, mind, rng)
    if level == "veteran":
        return veteran(view, decision, mind, rng, rest, live)
    return decide(view, decision, mind.prepared(view, decision, rng), rng)
