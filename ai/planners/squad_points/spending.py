"""Choosing the best set of orders for every squad's points, and giving the next of them."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple, cast

from ai.budget import best_set
from ai.choice import Choice, Scored, scored
from ai.doctrine import Doctrine
from ai.planners.squad_points.actions import assault_bids, rally_bids
from ai.planners.squad_points.appraisal import Skirmish
from ai.planners.squad_points.bids import Bid
from ai.planners.squad_points.deploy import choose_edges, choose_stance, deploy
from ai.planners.squad_points.fire import open_fire
from ai.planners.squad_points.hunch import Hunch
from ai.planners.squad_points.moves import move_bids
from campaigns.engine import Decision, Leg, LineUp, Unit, View, listed
from campaigns.rules.pips.command import Command
from campaigns.rules.pips.figures import SUPPRESSED, groups
from campaigns.rules.pips.marches import cannot_move
from campaigns.rules.pips.move_orders import Move
from campaigns.rules.pips.pregame import Edges, Favour, Stance, TakeStance
from campaigns.rules.pips.squads import purse, spare, squads

_MOST_TOGETHER = 6


class Share(NamedTuple):
    """A squad's best plan with `cost` of the platoon commander's points."""

    cost: int
    gain: float
    bids: list[Bid]


def regular(view: View, decision: Decision, doctrine: Doctrine, rng: Random) -> Choice:
    """The whole turn is planned again before each order, so a correction is taken in stride."""
    field = Skirmish(view, doctrine)
    if isinstance(decision, Stance):
        return choose_stance(field, cast(Sequence[TakeStance], decision.options(view)))
    if isinstance(decision, Edges):
        return choose_edges(field, cast(Sequence[Favour], decision.options(view)))
    if isinstance(decision, LineUp):
        return deploy(field, rng) or Choice(decision.options(view)[0])
    assert isinstance(decision, Command)
    hunch, force = Hunch(field) if view.unseen else None, squads(view, view.side)
    offers: dict[str, list[list[Bid]]] = {}

    def weigh(squad: str) -> list[list[Bid]]:
        if squad not in offers:
            budget = purse(view, view.side, squad)
            sets = _offers(field, hunch, force[squad], budget)
            worthwhile = ([b._replace(squad=squad) for b in bids if b.gain > 0] for bids in sets)
            offers[squad] = list(filter(None, worthwhile))
        return offers[squad]

    def plans() -> Iterator[list[Bid]]:
        """Each squad spends its own points first; the commander's then go where they add most."""
        pool = spare(view, view.side)
        own = {squad: purse(view, view.side, squad) - pool for squad in force}
        for squad in sorted(own, key=lambda squad: -own[squad]):
            while own[squad] and (plan := best_set(weigh(squad), own[squad])):
                yield plan
        while pool and (plan := _share_out({s: (own[s], weigh(s)) for s in force}, pool)):
            yield plan

    for plan in plans():
        first = min(plan, key=lambda bid: (bid.stage, -bid.gain / bid.cost))
        made = first.make()
        if made and decision.allows(view, made[0]):
            if isinstance(made[0], Move) and len(view.friends) > doctrine["one_at_a_time"]:
                return _together(view, decision, first, plan)
            rest = [b for bids in offers[first.squad] for b in bids if b.make is not first.make]
            rest.sort(key=lambda bid: -bid.gain)
            return Choice(*made, tuple(_weighed(view, [first, *rest[:3]])))
        # The exact rules refuse what the waypoints suggested, so plan without it.
        for bids in offers[first.squad]:
            bids[:] = [bid for bid in bids if bid.make is not first.make]
    return open_fire(field)


def _together(view: View, decision: Command, first: Bid, plan: Sequence[Bid]) -> Choice:
    """In a large force, a squad's moves make one order, so that the player is paused once.

    A move that would end near another of them is left for later, to be weighed afresh.
    """
    legs: tuple[Leg, ...] = ()
    reasons: dict[str, list[Unit]] = {}
    bought, near = list[Bid](), view.rules.tables["battle"]["objective_radius"]
    others = (bid for bid in plan if bid is not first and bid.squad == first.squad)
    for bid in (first, *sorted(others, key=lambda bid: -bid.gain / bid.cost)):
        order, reason = bid.make() or (None, "")
        if not isinstance(order, Move) or len(bought) == _MOST_TOGETHER:
            continue
        units = [view.units[unit] for unit in order.actors()]
        alike = not legs or units[0].hidden == view.units[legs[0].unit].hidden
        apart = all(view.table.distance(a.to, b.to) >= near * 0.7 for a in legs for b in order.legs)
        if apart and alike and decision.allows(view, Move(legs + order.legs)):
            legs += order.legs
            reasons.setdefault(reason, []).append(units[0])
            bought.append(bid)
    why = "; ".join(f"{listed(u.name for u in units)}: {text}" for text, units in reasons.items())
    why = why if len(reasons) > 1 else next(iter(reasons))
    return Choice(Move(legs), why, tuple(_weighed(view, bought)))


def _offers(
    field: Skirmish, hunch: Hunch | None, men: Sequence[Unit], budget: int
) -> Iterator[list[Bid]]:
    """Sets of bids, of which at most one each can be bought."""
    view, rules, squad = field.view, field.rules, men[0].group
    for among in field.lots:
        own = [unit for unit in among if unit.group == squad]
        for lot in groups(rules, [unit for unit in own if not cannot_move(view, unit)]):
            yield [*move_bids(field, lot, among, budget), *assault_bids(field, lot, among)]
        if budget >= rules.tables["command"]["costs"]["rally"]:
            for lot in groups(rules, [unit for unit in own if SUPPRESSED in unit.marks]):
                yield rally_bids(field, lot, budget)
    if hunch:
        yield from hunch.bids(men)


def _share_out(offers: dict[str, tuple[int, list[list[Bid]]]], pool: int) -> list[Bid]:
    """The best use of the platoon commander's points, given each squad's own and its bids."""
    shares = []
    for own, bids in offers.values():
        plans = ((lent, best_set(bids, own + lent)) for lent in range(1, pool + 1))
        shares.append([Share(lent, sum(bid.gain for bid in plan), plan) for lent, plan in plans])
    return [bid for share in best_set(shares, pool) for bid in share.bids]


def _weighed(view: View, bids: Sequence[Bid]) -> Iterator[Scored]:
    for bid in bids:
        if made := bid.make():
            order = made[0]
            secret = any(view.units[unit].hidden for unit in order.actors())
            yield scored(order.words(view), bid.terms, secret)
