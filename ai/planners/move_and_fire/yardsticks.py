"""`rush` and `hold` where everyone moves and fires: each weapon takes its nearest target."""

from collections.abc import Callable

from ai.yardsticks import deploy_in_cover, rush_goal, step_to_cover, step_toward
from campaigns.engine import Decision, Leg, LineUp, Order, Stride, View
from campaigns.engine.tape import tape
from campaigns.rules.combat.firing import Firing, Volley
from campaigns.rules.combat.models import parties
from campaigns.rules.combat.moving import Halt, movers
from campaigns.rules.combat.orders import Move
from campaigns.rules.combat.targets import targets, weapons
from campaigns.table import Point


def _turn(view: View, decision: Decision, way: Callable[[View, Stride], Point | None]) -> Order:
    if isinstance(decision, Firing):
        seen = ((weapon, targets(view, weapon)) for weapon in weapons(view, view.friends))
        return Volley(view.side, tuple((w.firer.id, near[0].id) for w, near in seen if near))
    for party in parties(view, movers(view)):
        legs = []
        for unit in party:
            if to := way(view, tape(view).stride(view, unit)):
                legs.append(Leg(unit.id, to))
                view = view.but(units=view.units | {unit.id: unit.but(at=to)})
        if legs:
            return Move(tuple(legs))
    return Halt(view.side)


def rush(view: View, decision: Decision) -> Order:
    if isinstance(decision, LineUp):
        return decision.options(view)[0]
    return _turn(
        view, decision, lambda now, stride: step_toward(stride, rush_goal(now, stride.unit))
    )


def hold(view: View, decision: Decision) -> Order:
    if isinstance(decision, LineUp):
        return deploy_in_cover(view, decision)
    return _turn(view, decision, step_to_cover)
