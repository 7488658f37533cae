"""One decision's search: its share of the turn's futures, which card, and the engine's check."""

import math
from collections.abc import Sequence
from functools import cache
from random import Random

from ai.bids import Bid
from ai.choice import Choice
from ai.planner import Planner, in_sequence
from ai.scored import Scored
from ai.search import compiled
from ai.search.arrays import Array
from ai.search.candidates import Candidate
from ai.search.futures import BATCH, Futures
from ai.search.plans import Plan, PlanSearch, listed
from campaigns.engine import Agenda, Decision, Position
from campaigns.errors import Refusal
from campaigns.tactics import Attack, Manoeuvre, Offer, Option

# The futures for one turn with 12 units a side. A larger battle has fewer, since each is dearer.
FUTURES = 6 if compiled.FAULT else 10_000
_UNITS = 24
# With more units than this on its side, the futures are too few to tell it anything.
_CROWD = 50
# Fewer than this tell nothing about one unit's orders, and a turn's fire may take so much more.
_LEAST, _MOST = 300, 1.5


class Deliberation:
    """An `Improver`. `rest` is the turn sequence after the decision."""

    def __init__(self, rest: Agenda, rng: Random) -> None:
        self.rest, self.rng = rest, rng
        self.futures, self.stance, self.weighed = 0, "", list[Scored]()

    def __call__(
        self, planner: Planner, offer: Offer, bids: Sequence[Bid], chosen: list[Bid]
    ) -> list[Bid]:
        context, view = planner.context, planner.context.view
        units = len(view.on_table()) + len(view.unseen)
        allowance = FUTURES * min(_UNITS / units, 1) ** 2.25
        each = round(max(allowance / max(len(view.friends), 4), min(allowance, _LEAST)))
        most = math.ceil((_MOST * allowance - context.mind.futures - self.futures) / each)
        most *= len(view.friends) <= _CROWD
        if most <= 0 or not any(isinstance(b.action, Manoeuvre | Attack | Option) for b in bids):
            return chosen
        futures = Futures(view, planner.decision, context.suspicion, self.rng)
        futures.assign(context.tasks)
        futures.await_orders(offer, context.mind.idle)
        if offer.must:
            chosen = self._option(planner, futures, bids, each, most) or chosen
        else:
            search = PlanSearch(planner, futures, offer, bids, chosen, most)
            chosen = [_credited(search, one) for one in listed(self._best(search, each))]
        self.futures += futures.count
        return chosen

    def noted(self, choice: Choice) -> Choice:
        """With what the search has to remember, and to tell."""
        assert (mind := choice.mind) is not None
        mind = mind.but(futures=mind.futures + self.futures, stance=mind.stance or self.stance)
        return choice.but(mind=mind, weighed=(*choice.weighed, *self.weighed))

    def _option(
        self, planner: Planner, futures: Futures, bids: Sequence[Bid], each: int, most: int
    ) -> list[Bid]:
        """Which card: the best turn that each allows, against what it would be worth later."""
        rated, samples = [], futures.fresh(max(each // 3 // BATCH, 1) * BATCH)
        for bid in bids:
            unlocks = bid.action.unlocks if isinstance(bid.action, Option) else None
            offer = unlocks() if unlocks else Offer([])
            inner = planner.bids(offer)
            best = planner.best(offer, inner).bids
            search = PlanSearch(planner, futures, offer, inner, best, -(-most // 2))
            plan = search.improved(each // 3, lambda plan: True)[-1]
            value = search.merit(plan, search.chance(plan, samples))
            # It is the sum of several votes, and is set against a cost that has only one.
            rated.append((bid, value / search.unit / (1 + search.belief)))
        least = min((value for _, value in rated), default=0.0)
        found = [bid._replace(terms=bid.terms | {"what it allows": v - least}) for bid, v in rated]
        return sorted(found, key=lambda bid: -bid.gain)[:1]

    def _best(self, search: PlanSearch, each: int) -> Plan:
        """The last few plans are confirmed on new dice, with the engine's own lines of sight."""
        planner, futures, view = search.planner, search.futures, search.planner.context.view

        @cache
        def is_legal(candidate: Candidate) -> bool:
            return not candidate.bid.spot or planner.decision.allows(view, candidate.bid.pick.order)

        plans = search.improved(each, lambda plan: all(map(is_legal, plan - search.first)))
        if len(plans := list(dict.fromkeys([plans[0], *plans[-2:]]))) == 1:
            return search.first
        samples = futures.fresh(max(each // 3 // BATCH, 1) * BATCH)
        chances = {
            plan: search.chance(plan, samples, lines)
            for plan in plans
            if (lines := self._rehearsed(planner, futures, plan)) is not None
        }
        scores = {plan: search.merit(plan, p) for plan, p in chances.items()}
        best = max(scores, key=scores.__getitem__, default=search.first)
        if best == search.first:
            return best
        self.stance = search.stance
        for words, plan in (("these orders", best), ("its first thoughts", search.first)):
            if plan in chances:
                chance = round(chances[plan], 2)
                self.weighed.append(Scored(f"Chance of winning with {words}", chance, secret=True))
        return best

    def _rehearsed(self, planner: Planner, futures: Futures, plan: Plan) -> Array | None:
        """The model's lines once the engine has made a plan's moves. None if it refuses one."""
        context, view = planner.context, planner.context.view
        moves = [c.bid for c in listed(plan) if c.bid.spot and isinstance(c.bid.action, Manoeuvre)]
        if not (moves and self.rest):
            return futures.model.lines
        position = Position(context.suspicion.guess(Random(0)), (planner.decision, *self.rest))
        # Hidden enemies are left out, or a guess might stop a move that nothing real would.
        position = position.but(world=position.world.but(units=view.units))
        for order, _ in planner.orders(in_sequence(moves)):
            if not (isinstance(position.prompt, Decision) and position.prompt == planner.decision):
                break
            try:
                position = position.play(order)
            except Refusal:
                return None
        return futures.compiler.exactly(futures.model.lines.copy(), position.world.view(view.side))


def _credited(search: PlanSearch, candidate: Candidate) -> Bid:
    """With what the search found beyond `regular`'s own terms."""
    bid = candidate.bid
    if candidate in search.first or candidate not in search.gains:
        return bid
    more = search.gains[candidate] / search.unit - bid.gain
    return bid._replace(terms=bid.terms | {"looking ahead": more})
