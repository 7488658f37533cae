"""`rush` and `hold` with a card for each unit. Both turn to an enemy that has flanked them."""

from ai.yardsticks import deploy_in_cover, rush_goal, step_to_cover, step_toward
from campaigns.engine import Decision, LineUp, Order, View
from campaigns.rules.cards.activation import Activation
from campaigns.rules.cards.evasion import KeepCard, Response
from campaigns.rules.cards.movement import Straight
from campaigns.rules.cards.orders import Fire, Move, Pass
from campaigns.rules.cards.shooting import attacks


def _nearest_shot(view: View, decision: Activation) -> Order | None:
    found = attacks(view, view.units[decision.unit])
    return Fire(decision.unit, found[0].target.id) if found else None


def rush(view: View, decision: Decision) -> Order:
    if isinstance(decision, Response):
        return KeepCard(decision.target)
    if not isinstance(decision, Activation):
        return decision.options(view)[0]
    unit = view.units[decision.unit]
    if shot := _nearest_shot(view, decision):
        return shot
    if unit.at and (to := step_toward(Straight(view, unit), rush_goal(view, unit))):
        return Move(unit.id, to)
    return decision.turning(view) or Pass(unit.id)


def hold(view: View, decision: Decision) -> Order:
    if isinstance(decision, LineUp):
        return deploy_in_cover(view, decision)
    if isinstance(decision, Response):
        return decision.evasion(view)
    assert isinstance(decision, Activation)
    unit = view.units[decision.unit]
    if shot := _nearest_shot(view, decision):
        return shot
    if unit.at and (to := step_to_cover(view, Straight(view, unit))):
        return Move(unit.id, to)
    return decision.turning(view) or Pass(unit.id)
