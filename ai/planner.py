"""`regular`: bids for every action, buys the best set, and gives the next order of it.

It plans again whenever anything but its own orders has changed the table.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from random import Random

import numpy as np

from ai import reasons
from ai.bids import Bid, Bidder
from ai.budget import Basket, best_set, needs
from ai.choice import Choice
from ai.context import Context
from ai.curves import diminishing
from ai.damage import expected
from ai.deploy import deploy
from ai.mind import Intent, Mind, Trail, checksum
from ai.scored import Scored, scored
from ai.tasks import Task
from campaigns.engine import Decision, Deploy, LineUp, Order, Unit, View
from campaigns.tactics import Action, Attack, Leave, Manoeuvre, Offer, Option, Ride, Search

# How often it shops again, when friends' choices have spoiled what it first bought.
_ROUNDS = 3
_SHOWN = 3


# Given what a planner has bought from an offer's bids, what to buy instead.
Improver = Callable[["Planner", Offer, Sequence[Bid], list[Bid]], list[Bid]]


def decide(
    view: View, decision: Decision, mind: Mind, rng: Random, improve: Improver | None = None
) -> Choice:
    """`mind` has been prepared for this decision."""
    situation = _situation(view, decision)
    if mind.idle_in != situation:
        mind = mind.but(idle=frozenset(), intents=(), idle_in=situation)
    for intent in mind.intents[:1]:
        if intent.of == _state(view, intent.order) and decision.allows(view, intent.order):
            return _given(mind, mind.intents)
    context = Context(view, mind)
    if isinstance(decision, LineUp):
        order = deploy(context, rng) or decision.options(view)[0]
        # Fire may drive a unit from its place before it is next seen there.
        legs = order.legs if isinstance(order, Deploy) else ()
        trails = mind.trails | {leg.unit: Trail(leg.to, turn=1) for leg in legs}
        mind = mind.but(tasks=context.tasks, trails=trails)
        return Choice(order, "covers the objectives", mind=mind)
    planner, chosen, bids, kept = Planner(context, decision), list[Bid](), list[Bid](), None
    idle = set(mind.idle)
    for offer in context.tactics.offers(decision):
        if actions := [action for action in offer.actions if not _is_idle(action, idle)]:
            offer = offer._replace(actions=actions)
            bids = planner.bids(offer)
            chosen, kept = planner.buy(offer, bids), planner.banked(offer, bids)
            if improve:
                chosen = in_sequence(improve(planner, offer, bids, chosen))
            weighed_ids = {u.id for a in actions if isinstance(a, Manoeuvre) for u in a.units}
            idle |= weighed_ids - {unit.id for bid in chosen for unit in bid.action.units}
            if chosen:
                break
    intents = []
    for order, given in planner.orders(chosen):
        weighed = _weighed(view, decision, given, bids)
        weighed += [scored("Keep the points", kept)] if kept else []
        reason = (
            reasons.reason(context, given) if given else reasons.for_waiting(context, bids, kept)
        )
        intents.append(Intent(order, reason, tuple(weighed), _state(view, order)))
    return _given(_after(context, chosen).but(idle=frozenset(idle)), intents)


def _given(mind: Mind, intents: Sequence[Intent]) -> Choice:
    first, *rest = intents
    return Choice(first.order, first.reason, first.weighed, mind.but(intents=tuple(rest)))


def _situation(view: View, decision: Decision) -> int:
    """A sum of all that its own orders do not change."""
    enemies = [(unit.id, unit.at, unit.strength, sorted(unit.marks)) for unit in view.enemies]
    return checksum(view.turn, decision, enemies, len(view.rulings), len(view.friends))


def _state(view: View, order: Order) -> int:
    units = (view.units[key] for key in order.actors())
    return checksum([(unit.at, unit.strength, sorted(unit.marks)) for unit in units])


def _is_part(bid: Bid, first: Bid, order: Order) -> bool:
    """Whether an order that began with one bid carries out another as well."""
    named = any(unit.id in order.actors() for unit in bid.action.units)
    return named and type(bid.action) is type(first.action)


def _is_idle(action: Action, idle: set[str]) -> bool:
    return isinstance(action, Manoeuvre) and action.units[0].id in idle


def _after(context: Context, given: Sequence[Bid]) -> Mind:
    mind = context.mind
    riders = [u.id for bid in given if isinstance(bid.action, Ride) for u in bid.action.units]
    ridden = {key: mind.trails[key].but(has_ridden=True) for key in riders if key in mind.trails}
    trails = mind.trails | ridden if ridden else mind.trails
    return mind.but(tasks=context.tasks, tasks_in=context.roll_call, trails=trails)


def in_sequence(bids: Iterable[Bid]) -> list[Bid]:
    return sorted(bids, key=_stage)


def _stage(bid: Bid) -> tuple[int, float]:
    """Looking comes first, and fire last."""
    action = bid.action
    if isinstance(action, Search | Ride | Leave):
        return (0, -bid.gain)
    if isinstance(action, Attack):
        return (3 + (not action.cost), -bid.gain)
    return (1 + (bid.spot is None), -bid.gain)


class Planner:
    def __init__(self, context: Context, decision: Decision) -> None:
        self.context, self.decision, self.bidder = context, decision, Bidder(context)
        self._known: dict[Hashable, Bid | None] = {}

    def bids(self, offer: Offer) -> list[Bid]:
        """Each action alone, as if friends with the same task were going to share its danger."""
        self.bidder.expect(offer.actions)
        found = (
            self._bid(action, self._company(action, offer))
            for action in offer.actions
            if not getattr(action, "default", False)
            and (offer.must or offer.budget.covers(action) or isinstance(action, Attack))
        )
        return [bid for bid in found if bid]

    def _company(self, action: Action, offer: Offer) -> float:
        if not isinstance(action, Manoeuvre) or action.cells is None or offer.must:
            return 0.0
        mates = self._coming[self._errand(action.units[0])] - {unit.id for unit in action.units}
        return self.context.weight["company"] * min(len(mates), 3)

    def _errand(self, unit: Unit) -> tuple[Task, int]:
        """Its task and its lane: men draw no fire away from a tank."""
        return self.context.tasks[unit.id], self.context.profile(unit).lane

    @cached_property
    def _coming(self) -> dict[tuple[Task, int], set[str]]:
        """For each errand, the units of the line that have it and are not yet under fire."""
        context, found = self.context, defaultdict(set)
        for unit in context.view.friends:
            if context.profile(unit).role == "line" and not context.line.is_under_fire(unit):
                found[self._errand(unit)].add(unit.id)
        return found

    def _bid(self, action: Action, company: float) -> Bid | None:
        if isinstance(action, Manoeuvre) and not action.effects:
            # Several cards may offer a unit the same move.
            rows = (
                np.asarray(row).tobytes() for row in (action.cells, action.fires) if row is not None
            )
            key = (action.kind, *(unit.id for unit in action.units), *rows)
            if key not in self._known:
                self._known[key] = self.bidder.bid(action, company)
            return (known := self._known[key]) and known._replace(action=action)
        bid = self.bidder.bid(action, company)
        if bid and isinstance(action, Option) and action.unlocks:
            offer = action.unlocks()
            lives = 1 - sum(expected(effects)[1] for _, effects in action.effects)
            bid.terms["what it allows"] = lives * self.best(offer, self.bids(offer)).gain
        return bid

    def best(self, offer: Offer, bids: Sequence[Bid]) -> Basket:
        def kept(left: int) -> float:
            return sum(self.bank(offer, bids, left).values())

        return max(
            (best_set(bids, pools, kept) for pools in offer.budget.pools), key=lambda b: b.gain
        )

    def bank(self, offer: Offer, bids: Sequence[Bid], left: int) -> dict[str, float]:
        """What unspent points are worth, with a dear attack to save for or without."""
        weight, lot = self.context.weight, offer.budget.saves
        if not lot or self.context.turns_left == 1:
            return {}
        terms = {"banked points": weight["bank"] * diminishing(left // lot, 5)}
        budget = sum(offer.budget.pools[0].values())
        dear = [b.gain / b.action.cost for b in bids if b.action.cost > budget and b.gain > 0]
        if dear:
            terms[reasons.SAVING] = weight["saving"] * max(dear) * (left - left % lot)
        return terms

    def banked(self, offer: Offer, bids: Sequence[Bid]) -> dict[str, float]:
        return self.bank(offer, bids, sum(offer.budget.pools[0].values()))

    def buy(self, offer: Offer, bids: Sequence[Bid]) -> list[Bid]:
        """The best set, in the order in which it is to be carried out."""
        if offer.must:
            ranked = sorted(bids, key=lambda bid: -bid.gain)
            exact = (
                b if not b.spot else self.bidder.bid(b.action, by=self.decision) for b in ranked
            )
            return [bid] if (bid := next(filter(None, exact), None)) else []
        for _ in range(_ROUNDS):
            wanted = sorted(self.best(offer, bids).bids, key=lambda bid: -bid.gain)
            bought, spoiled = self._confirm(offer, wanted, bids)
            for bid in bought:
                self.bidder.lift(bid)
            if not spoiled or (bought and not any(action.cost for action in spoiled)):
                break
            bids = [bid for bid in bids if bid.action not in spoiled]
        return in_sequence(bought)

    def _confirm(
        self, offer: Offer, wanted: Sequence[Bid], bids: Sequence[Bid]
    ) -> tuple[list[Bid], set[Action]]:
        """Each bids again in the light of those before it, and then of all the others. So two do
        not take one spot or one target, and nobody steps out alone."""
        placed: list[Bid | None] = [None] * len(wanted)
        for final in (False, True) if len(wanted) > 1 else (True,):
            for index, first in enumerate(wanted):
                if old := placed[index]:
                    self.bidder.lift(old)
                # One who goes alone may hope for company only if orders are too few for all.
                hopes = not final or (len(wanted) == 1 and first.action.cost)
                company = self._company(first.action, offer) if hopes else 0.0
                again = (
                    self.bidder.bid(action, company, self.decision if final else None)
                    for action in self._rivals(first, bids)
                )
                best = max(filter(None, again), key=lambda bid: bid.gain, default=None)
                placed[index] = best = best if best and best.gain > 0 else None
                if best:
                    self.bidder.place(best)
        spoiled = {first.action for first, bid in zip(wanted, placed, strict=True) if not bid}
        return [bid for bid in placed if bid], spoiled

    def orders(self, chosen: Sequence[Bid]) -> Iterator[tuple[Order, list[Bid]]]:
        """The orders to give before thinking again, each with the bids that it carries out.

        Fire is weighed again after a move, which changes who is nearest or under a shell, and
        after a shot, unless all is thrown in one volley.
        """
        firing = bool(chosen) and isinstance(chosen[0].action, Attack)
        while True:
            order = self.context.tactics.order(self.decision, [bid.pick for bid in chosen])
            given = [bid for bid in chosen if _is_part(bid, chosen[0], order)] or [*chosen[:1]]
            yield order, given
            chosen = [bid for bid in chosen if all(bid is not other for other in given)]
            if not chosen or isinstance(chosen[0].action, Attack) != firing:
                return
            if firing and not self.bidder.defaults:
                return

    def _rivals(self, bid: Bid, bids: Sequence[Bid]) -> list[Action]:
        """An attack may turn to any other target that costs no more."""
        if not isinstance(bid.action, Attack):
            return [bid.action]
        same = (other.action for other in bids if needs(other) == needs(bid))
        return [a for a in same if isinstance(a, Attack) and a.cost <= bid.action.cost]


def _weighed(
    view: View, decision: Decision, given: Sequence[Bid], bids: Sequence[Bid]
) -> list[Scored]:
    """What it chose, and the best few of the rest. One that shows a secret is marked as such."""
    chosen = {bid.action for bid in given}
    rest = sorted((bid for bid in bids if bid.action not in chosen), key=lambda bid: -bid.gain)
    return [
        scored(bid.pick.order.label(view), bid.terms, _is_secret(view, bid, bid.action in chosen))
        for bid in (*given[:_SHOWN], *rest[:_SHOWN])
        if decision.allows(view, bid.pick.order)
    ]


def _is_secret(view: View, bid: Bid, given: bool) -> bool:
    """A hidden unit's choices, a card still in its hand, and any move that avoids its mines."""
    if any(unit.hidden for unit in bid.action.units):
        return True
    return not given and (
        not bid.action.units or bool(bid.action.spends or view.secret.get("mines"))
    )
