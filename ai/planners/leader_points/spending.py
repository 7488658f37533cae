"""Choosing the best set of orders for the points in hand, and giving the next of them."""

from random import Random

from ai.budget import best_set
from ai.choice import Choice, Scored, scored
from ai.curves import diminishing
from ai.deploy import deploy
from ai.doctrine import Doctrine
from ai.planners.leader_points.appraisal import Bid, Forest
from ai.planners.leader_points.fire import Gunnery, mission_bids
from ai.planners.leader_points.moves import (
    Prospects,
    at_the_front,
    move_bid,
    movement_bids,
    prospects,
)
from campaigns.engine import Decision, LineUp, View
from campaigns.rules.metsasota.bases import points, spare_moves
from campaigns.rules.metsasota.command import OpenFire
from campaigns.rules.metsasota.fire_orders import Call, Hold, Target
from campaigns.rules.metsasota.move_orders import Move, commissar_near

_LAST = (Target, Hold, Call)


def regular(view: View, decision: Decision, doctrine: Doctrine, rng: Random) -> Choice:
    """The whole turn is planned again before each order, so a correction is taken in stride."""
    field = Forest(view, doctrine)
    if isinstance(decision, LineUp):
        return deploy(field, rng) or Choice(decision.options(view)[0])
    budget = points(view, view.side) * field.moves_a_point + spare_moves(view)
    gunnery, front = Gunnery(field), at_the_front(field)
    ahead = {
        unit.id: prospects(field, unit) if unit.id in front else None
        for unit in view.friends
        if budget or commissar_near(view, unit)
    }
    groups = [
        [*movement_bids(field, unit, ahead[unit.id]), *gunnery.bids(unit)]
        for unit in view.friends
        if unit.id in ahead
    ]
    missions = mission_bids(field) if budget else []
    bank = Bank(field, [bid for group in missions for bid in group if bid.cost > budget])
    groups = [[bid for bid in group if bid.gain > 0] for group in groups + missions]
    plan = best_set(groups, budget, bank.value)
    # A gun that fires a mission has no direct shot to aim.
    shelling = {bid.order.unit for bid in plan if isinstance(bid.order, Call)}
    plan = [b for b in plan if not (isinstance(b.order, Target) and b.order.unit in shelling)]
    # Moves come first: they change who is nearest, and who is under a shell.
    plan.sort(
        key=lambda bid: (isinstance(bid.order, _LAST), isinstance(bid.order, Call), -bid.gain)
    )
    bursts = (gunnery.burst(unit) for unit in view.friends)
    plan = plan or [bid for bid in bursts if bid and bid.gain > 0]
    keep = bank.scored(budget)
    if not plan:
        rest = [bid for group in groups for bid in group]
        return Choice(OpenFire(view.side), bank.reason, (keep, *_weighed(view, rest)))
    first = plan[0]
    if isinstance(first.order, Move) and not spare_moves(view):
        first = _paired(view, first, plan[1:], ahead)
    others = [bid for group in groups for bid in group if bid is not plan[0]]
    return Choice(
        first.order, first.reason, (*_weighed(view, [first]), *_weighed(view, others), keep)
    )


class Bank:
    """What unspent points are worth, with a fire mission to save for or without."""

    def __init__(self, field: Forest, wanted: list[Bid]) -> None:
        self.field = field
        self.wanted = max(wanted, key=lambda bid: bid.gain, default=None)

    def terms(self, budget: int) -> dict[str, float]:
        field, weight = self.field, self.field.doctrine
        if field.turns_left == 1:
            return {}
        kept = budget // field.moves_a_point
        terms = {"banked points": weight["bank"] * diminishing(kept, 5)}
        if self.wanted:
            share = kept * field.moves_a_point / self.wanted.cost
            terms["saving for a fire mission"] = weight["saving"] * self.wanted.gain * share
        return terms

    def value(self, budget: int) -> float:
        return sum(self.terms(budget).values())

    def scored(self, budget: int) -> Scored:
        return scored("Keep the points", self.terms(budget))

    @property
    def reason(self) -> str:
        return "saves for a fire mission" if self.wanted else "nothing else is worth a point"


def _paired(view: View, first: Bid, rest: list[Bid], ahead: dict[str, Prospects | None]) -> Bid:
    """Two moves as the one order that a point buys. A hidden base's move is kept apart."""
    assert isinstance(first.order, Move)
    (leg,) = first.order.legs
    for bid in rest:
        unit = view.units[bid.order.actors()[0]]
        if not isinstance(bid.order, Move) or unit.hidden != view.units[leg.unit].hidden:
            continue
        second = (mate := ahead[unit.id]) and move_bid(mate, [leg.to])
        if second and isinstance(second.order, Move) and second.gain > 0:
            terms = {
                name: first.terms.get(name, 0.0) + second.terms.get(name, 0.0)
                for name in first.terms | second.terms
            }
            reason = f"{view.units[leg.unit].name} {first.reason}; {unit.name} {second.reason}"
            reason = f"each {first.reason}" if first.reason == second.reason else reason
            return Bid(Move((leg, *second.order.legs)), 2, terms, reason)
    return first


def _weighed(view: View, bids: list[Bid]) -> list[Scored]:
    """The best few that may be shown, and the best few that would give a hidden base away."""
    weighed = []
    for secret in (False, True):
        lot = [bid for bid in bids if view.units[bid.order.actors()[0]].hidden == secret]
        lot.sort(key=lambda bid: -bid.gain)
        weighed += [scored(bid.order.label(view), bid.terms, secret) for bid in lot[:3]]
    return weighed
