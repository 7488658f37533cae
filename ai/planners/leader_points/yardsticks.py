"""`rush` and `hold` with leader points. Firing at the nearest target is automatic."""

from collections.abc import Iterator

from ai.yardsticks import deploy_in_cover, rush_goal, step_to_cover, step_toward
from campaigns.engine import Decision, Leg, LineUp, Order, Stride, View
from campaigns.engine.tape import tape
from campaigns.rules.metsasota.bases import is_pinned
from campaigns.rules.metsasota.command import Command, OpenFire
from campaigns.rules.metsasota.fire_orders import Target
from campaigns.rules.metsasota.move_orders import Advance, Move, Rally
from campaigns.rules.metsasota.volley import targets


def _first_allowed(view: View, decision: Decision, ideas: Iterator[Order]) -> Order:
    assert isinstance(decision, Command)
    return next((order for order in ideas if decision.allows(view, order)), OpenFire(view.side))


def rush(view: View, decision: Decision) -> Order:
    if isinstance(decision, LineUp):
        return decision.options(view)[0]

    def ideas() -> Iterator[Order]:
        for stride in decision.reach(view).values():
            unit = stride.unit
            if targets(view, unit):
                # It shoots whenever it may, so with a target it goes no further than it can fire.
                limit = min(stride.limit, view.rules.tables["move"]["and_fire"])
                stride = Stride(view, unit, tape(view).going(unit), stride.base, limit)
            if to := step_toward(stride, rush_goal(view, unit)):
                yield Move((Leg(unit.id, to),))
        for unit in view.friends:
            stride = tape(view).stride(view, unit)
            if is_pinned(unit) and (to := step_toward(stride, rush_goal(view, unit))):
                yield Advance(unit.id, to)
            yield Rally(unit.id)

    return _first_allowed(view, decision, ideas())


def hold(view: View, decision: Decision) -> Order:
    if isinstance(decision, LineUp):
        return deploy_in_cover(view, decision)

    def ideas() -> Iterator[Order]:
        for stride in decision.reach(view).values():
            if to := step_to_cover(view, stride):
                yield Move((Leg(stride.unit.id, to),))
        for unit in view.friends:
            yield Rally(unit.id)
            if not is_pinned(unit):
                continue
            if to := step_to_cover(view, tape(view).stride(view, unit)):
                yield Advance(unit.id, to)
            if not unit.note("aimed") and (seen := targets(view, unit)):
                yield Target(unit.id, seen[0].id)

    return _first_allowed(view, decision, ideas())
