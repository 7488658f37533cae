"""`rush` and `hold` with squad points. Firing at the nearest target is automatic."""

from collections.abc import Iterator

from ai.yardsticks import deploy_in_cover, rush_goal, step_to_cover, step_toward
from campaigns.engine import Decision, LineUp, Order, Unit, View
from campaigns.rules.pips.command import Command, free_to_move, suspect_places
from campaigns.rules.pips.figures import SUPPRESSED, did, groups, middle, weapons
from campaigns.rules.pips.fire_orders import OpenFire
from campaigns.rules.pips.marches import natural_facing
from campaigns.rules.pips.move_orders import Face, group_move
from campaigns.rules.pips.movement import March, marching
from campaigns.rules.pips.orders import Rally, Spot
from campaigns.rules.pips.parsing import lookout
from campaigns.rules.pips.pregame import Stance, TakeStance
from campaigns.rules.pips.targets import targets


def _first_allowed(view: View, decision: Decision, ideas: Iterator[Order]) -> Order:
    if not isinstance(decision, Command):
        return decision.default(view) or decision.options(view)[0]
    return next((order for order in ideas if decision.allows(view, order)), OpenFire(view.side))


def _has_target(view: View, unit: Unit) -> bool:
    return any(next(targets(view, unit, weapon), None) for weapon in weapons(view.rules, unit))


def _spot(view: View) -> Iterator[Order]:
    for at in suspect_places(view):
        if lot := lookout(view, at, [u for u in view.friends if not _has_target(view, u)]):
            yield Spot(tuple(unit.id for unit in lot), at)


def _turn(view: View) -> Iterator[Order]:
    """Whoever would have a target if he faced it does so."""
    for unit in free_to_move(view):
        facing = natural_facing(view, unit, unit.spot)
        if not _has_target(view, unit) and _has_target(view, unit.but(facing=facing)):
            yield Face((unit.id,), facing)


def _rally(view: View) -> Iterator[Order]:
    for lot in groups(view.rules, [unit for unit in view.friends if SUPPRESSED in unit.marks]):
        yield Rally(tuple(unit.id for unit in lot))


def rush(view: View, decision: Decision) -> Order:
    if isinstance(decision, Stance):
        return TakeStance(view.side, "attack")

    def ideas() -> Iterator[Order]:
        if not any(did(view, unit, "searched") for unit in view.friends):
            yield from _spot(view)
        for lot in groups(view.rules, free_to_move(view)):
            if to := step_toward(marching(view, lot), rush_goal(view, middle(lot))):
                yield group_move(lot, to)
        yield from _turn(view)
        yield from _rally(view)
        yield from _spot(view)

    return _first_allowed(view, decision, ideas())


def hold(view: View, decision: Decision) -> Order:
    if isinstance(decision, Stance):
        return TakeStance(view.side, "defend")
    if isinstance(decision, LineUp):
        return deploy_in_cover(view, decision)

    def ideas() -> Iterator[Order]:
        for unit in free_to_move(view):
            if to := step_to_cover(view, March(view, unit)):
                yield group_move([unit], to)
        yield from _turn(view)
        yield from _spot(view)
        yield from _rally(view)

    return _first_allowed(view, decision, ideas())
