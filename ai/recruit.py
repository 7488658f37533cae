"""`recruit`: `regular`, with a beginner's misjudgements and lapses."""

from random import Random

from ai.choice import Choice
from ai.doctrine import Factors
from ai.mind import Mind
from ai.planner import decide
from ai.yardsticks import Rush
from campaigns.engine import Decision, Order, View
from campaigns.tactics import tactics_for

# How it misreads the table. It draws one for each turn.
MOODS: dict[str, Factors] = {
    "rash": (("caution", 0.35), ("cover", 0.3), ("thrift", 0.3)),
    "timid": (("caution", 2.2), ("drive", 0.6)),
    "blinkered": (("aggression", 0.4), ("cover", 0.3)),
}
# How often it gives the obvious order, straight on or at the nearest target, without thinking.
LAPSES = 0.5
# How often, after a move, it forgets the units that it has yet to move.
FORGETS = 0.2


def recruit(view: View, decision: Decision, mind: Mind, rng: Random) -> Choice:
    stale, mind = mind.is_stale(view, decision), mind.prepared(view, decision, rng)
    if stale:
        stance = rng.choice(list(MOODS))
        mind = mind.but(stance=stance, mood=MOODS[stance])
    choice = decide(view, decision, mind, rng)
    if not stale and rng.random() < FORGETS and (rest := _forgotten(view, decision, choice.order)):
        return Choice(rest, "has done enough for one turn", mind=choice.mind)
    if view.turn and rng.random() < LAPSES:
        obvious = Rush(view, decision).order()
        if obvious != choice.order and _is_plausible(view, obvious, choice.order):
            reason = "takes the nearest target" if obvious.aim() else "does the obvious thing"
            return Choice(obvious, reason, mind=choice.mind)
    return choice


def _forgotten(view: View, decision: Decision, sound: Order) -> Order | None:
    """The order that ends its moves, where it had another to make. It never forgets a shot."""
    moving = any(unit in decision.reach(view) for unit in sound.actors()) and not sound.aim()
    if not (view.turn and moving) or view.scenario.sides[view.side].exit_turn:
        return None
    return decision.default(view)


def _is_plausible(view: View, obvious: Order, sound: Order) -> bool:
    """Even a beginner does not walk off an objective or out of hiding, charge with a leader or a
    gun, turn a retreat into an attack, or stand idle with something to do."""
    if view.scenario.sides[view.side].exit_turn or bool(sound.actors()) != bool(obvious.actors()):
        return False
    if obvious.aim() or sound.aim():
        return isinstance(obvious.aim(), str) and isinstance(sound.aim(), str)
    return not any(
        unit.hidden
        or tactics_for(view).profile(unit).role != "line"
        or unit.at is None
        or any(view.table.separation(unit.at, o.at) <= o.radius for o in view.scenario.objectives)
        for unit in (view.units[key] for key in obvious.actors())
    )
