"""Choosing the best set of orders for every squad's points, and giving the next of them."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple, cast

from ai.budget import best_set
from ai.choice import Choice, Scored, scored
from ai.doctrine import Doctrine
from ai.planners.squad_points.actions import Hunch, assault_bids, rally_bids
from ai.planners.squad_points.appraisal import Bid, Skirmish
from ai.planners.squad_points.deploy import choose_edges, choose_stance, deploy
from ai.planners.squad_points.fire import open_fire
from ai.planners.squad_points.moves import UNSEEN, move_bids
from campaigns.engine import Decision, LineUp, Unit, View
from campaigns.rules.pips.command import Command
from campaigns.rules.pips.figures import SUPPRESSED, groups
from campaigns.rules.pips.marches import cannot_move
from campaigns.rules.pips.pregame import Edges, Favour, Stance, TakeStance
from campaigns.rules.pips.squads import purse, spare, squads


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
    hunch = Hunch(field) if view.unseen else None
    offers = {
        squad: [
            worthwhile
            for group in _offers(field, hunch, men, budget)
            if (worthwhile := [bid for bid in group if bid.gain > 0 and bid.cost <= budget])
        ]
        for squad, men in squads(view, view.side).items()
        if (budget := purse(view, view.side, squad))
    }
    while plan := _plan(view, offers):
        first = min(plan, key=lambda bid: (bid.stage, -bid.gain / bid.cost))
        made = first.make()
        if made and decision.allows(view, made[0]):
            rest = [
                b
                for groups in offers.values()
                for g in groups
                for b in g
                if b.make is not first.make
            ]
            rest.sort(key=lambda bid: -bid.gain)
            return Choice(*made, tuple(_weighed(view, [first, *rest[:3]])))
        # The exact rules refuse what the waypoints suggested, so plan without it.
        for group in (group for each in offers.values() for group in each):
            group[:] = [bid for bid in group if bid.make is not first.make]
    return open_fire(field)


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


def _plan(view: View, offers: dict[str, list[list[Bid]]]) -> list[Bid]:
    """Each squad spends its own points, and the commander's go wherever they add the most."""
    pool, plan, shares = spare(view, view.side), [], []
    for squad, bids in offers.items():
        own, options = purse(view, view.side, squad) - pool, list[Share]()
        for lent in range(pool + 1):
            best = best_set(bids, own + lent)
            options.append(Share(lent, sum(bid.gain for bid in best), best))
            if sum(bid.cost for bid in best) < own + lent - 1:
                break
        plan.append(options[0])
        shares.append([share._replace(gain=share.gain - options[0].gain) for share in options[1:]])
    bought = best_set(shares, pool)
    chosen = (
        next((share for share in bought if any(share is s for s in options)), unaided)
        for unaided, options in zip(plan, shares, strict=True)
    )
    return [bid for share in chosen for bid in share.bids]


def _weighed(view: View, bids: Sequence[Bid]) -> Iterator[Scored]:
    for bid in bids:
        if made := bid.make():
            order, reason = made
            secret = reason == UNSEEN or any(view.units[unit].hidden for unit in order.actors())
            yield scored(order.words(view), bid.terms, secret)
