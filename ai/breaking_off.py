"""Giving up a battle to save a force that the war still needs."""

from ai.choice import Choice
from ai.scored import scored
from campaigns.engine import Decision, Deployment, View
from campaigns.engine.scoring import losses
from campaigns.engine.victory import Concede, left_behind

# The share of its worth that a side loses before it thinks of leaving, and how much more than the
# enemy; and the share that it can expect to have lost by the end, if it stays.
_HURT, _BEHIND, _BY_THE_END = 0.3, 0.2, 0.6


def break_off(view: View, decision: Decision) -> Choice | None:
    """Concede, if the battle is going badly and fewer would be left behind than fall by staying."""
    side = view.side
    if view.scenario.sides[side].expendable or isinstance(decision, Deployment):
        return None
    lost = losses(view, side)
    if lost < _HURT or lost - losses(view, 1 - side) < _BEHIND:
        return None
    if view.army(side, "reserve") or view.holders.count(side) > view.holders.count(1 - side):
        return None
    start = sum(view.rules.worth(u) for u in view.scenario.units if u.side == side)
    leaving = sum(map(view.rules.worth, left_behind(view, side)))
    staying = max(_BY_THE_END - lost, 0.1) * start
    if leaving >= staying * 0.75:
        return None
    weighed = (
        scored("Concede", {"left behind": -leaving}),
        scored("Fight on", {"losses": -staying}),
    )
    return Choice(Concede(side), "the battle is lost, and it needs these men for the next", weighed)
