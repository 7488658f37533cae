"""The next order: who rides, who moves where, and who fires at whom."""

from collections import Counter
from collections.abc import Iterator
from random import Random

import numpy as np

from ai.choice import Choice, scored
from ai.curves import ramp
from ai.doctrine import Doctrine
from ai.goals import may_leave
from ai.planners.bid import Bid
from ai.planners.move_and_fire.deploying import deploy
from ai.planners.move_and_fire.marching import March
from ai.planners.move_and_fire.prospects import Prospects
from ai.planners.move_and_fire.riding import load_bids, unload_bid
from campaigns.engine import Decision, LineUp, Unit, View, stats
from campaigns.rules.combat.firing import Firing, Volley
from campaigns.rules.combat.models import has_moved, is_vehicle, parties, passengers
from campaigns.rules.combat.moving import Halt, movers
from campaigns.rules.combat.orders import Withdraw
from campaigns.rules.combat.targets import Fireplan, in_order, weapons


def regular(view: View, decision: Decision, doctrine: Doctrine, rng: Random) -> Choice:
    """Each order is planned afresh, so a correction is taken in stride."""
    field = Prospects(view, doctrine)
    if isinstance(decision, LineUp):
        return deploy(field, rng) or Choice(decision.options(view)[0])
    if isinstance(decision, Firing):
        return _fire(field)
    stay = scored("Stay put", {})
    for bids in _moves(field):
        if bids:
            bids.sort(key=lambda bid: -bid.gain)
            weighed = {bid.order: scored(bid.order.label(view), bid.terms) for bid in bids}
            return Choice(bids[0].order, bids[0].reason, (*weighed.values(), stay))
    return Choice(Halt(view.side), "nobody else gains by moving", (stay,))


def _moves(field: Prospects) -> Iterator[list[Bid]]:
    """The rival bids for each order. Men board before a half-track moves, and get out after."""
    view = field.view
    carriers = [unit for unit in view.friends if "seats" in stats(view.rules, unit)]
    for carrier in carriers:
        yield [bid for bid in load_bids(field, carrier) if bid.gain > 0]
    # A squad has one order a turn: those whom it left behind do not follow on a second.
    ordered = {
        u.group for u in view.friends if has_moved(view, u) and not is_vehicle(view.rules, u)
    }
    for lot in parties(view, movers(view)):
        if is_vehicle(view.rules, lot[0]) or not lot[0].group or lot[0].group not in ordered:
            yield _exits(field, lot) or _marches(field, lot)
    for carrier in carriers:
        yield [bid] if (bid := unload_bid(field, carrier)) else []


def _marches(field: Prospects, lot: list[Unit]) -> list[Bid]:
    march = March(field, lot)
    return [bid for lead in march.leads(2) if (bid := march.bid(lead))]


def _exits(field: Prospects, lot: list[Unit]) -> list[Bid]:
    view = field.view
    if not may_leave(view):
        return []
    free = (unit for unit in lot if not view.ruled("barred", unit))
    leaving = [unit for unit in free if field.rules.stride(view, unit).way_out()]
    saved = sum(field.worth(u) for unit in leaving for u in (unit, *passengers(view, unit)))
    order = Withdraw(tuple(unit.id for unit in leaving))
    return [Bid(order, {"objective": saved}, "gets away while it can")] if leaving else []


def _fire(field: Prospects) -> Choice:
    """A target is worth its points, the harm that it is doing, and any objective it stands on."""
    view, weight = field.view, field.doctrine
    danger = np.zeros(len(view.enemies))
    for unit in view.friends if view.enemies and field.turns_left > 1 else ():
        wounds = field.wounds(unit, np.array([field.here(unit)]), field.now)[:, 0]
        danger = np.maximum(danger, wounds * field.stake(unit))
    pressing = weight["contests"] * (0.2 + ramp(field.turns_left, 4, 1) * 2)
    prizes = {
        enemy.id: field.stake(enemy)
        + weight["silence"] * float(harm)
        + pressing
        * any(view.table.distance(enemy.spot, o.at) <= o.radius for o in view.scenario.objectives)
        for enemy, harm in zip(view.enemies, danger, strict=True)
    }
    plan = Fireplan(view, lambda enemy: prizes[enemy.id], field.severity)
    pairs = in_order(view, plan.share(weapons(view, view.friends)))
    if not pairs:
        return Choice(Volley(view.side, ()), "has no shot that could do harm")
    takes = Counter({enemy: (1 - left) * prizes[enemy] for enemy, left in plan.left.items()})
    weighed = tuple(
        scored(f"Fire at {view.units[enemy]}", {"harm dealt": worth})
        for enemy, worth in takes.most_common(4)
    )
    first = view.units[takes.most_common(1)[0][0]]
    reason = f"expects most from its fire at {first}"
    if len(takes) > 1:
        reason += ", and spreads the rest so that few shots are wasted"
    return Choice(Volley(view.side, pairs), reason, weighed)
