"""Searching one offer: from `regular`'s turn and its variations, one better order at a time."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import cache

import numpy as np

from ai.bids import Bid
from ai.planner import Planner
from ai.reasons import SAVING
from ai.search.arrays import Array
from ai.search.candidates import STANCES, Candidate, Candidates, tempered
from ai.search.futures import BATCH, Futures
from campaigns.tactics import Attack, Manoeuvre, Offer

Plan = frozenset[Candidate]

# The chance of winning that a whole army is worth, and that a change must gain to be believed.
_ARMY, _DOUBT = 1.25, 0.001
# How many times the model's opinion counts, against once for `regular`'s.
_VOTES = 4
# The network was fitted to armies of about so many units, and is believed less beyond them.
_FEWEST, _MOST = 6, 16
# With so many futures for each unit, it goes over them all a second time.
_TWICE = 600


def listed(plan: Iterable[Candidate]) -> list[Candidate]:
    """In an order that is the same in any process."""
    return sorted(plan, key=lambda each: (each.rows, -each.bid.gain))


class PlanSearch:
    """It tries other orders for `most` units. `gains` has what each one added to its chance."""

    def __init__(
        self,
        planner: Planner,
        futures: Futures,
        offer: Offer,
        bids: Sequence[Bid],
        chosen: Sequence[Bid],
        most: int,
    ) -> None:
        self.planner, self.futures, self.offer = planner, futures, offer
        size, own = float(futures.model.tempo[0].scale), len(planner.context.view.friends) or 1
        # Fewer samples leave more to luck.
        trust = min(size / _FEWEST, 1, _MOST / own) * min(BATCH / 6, 1)
        self.unit, self.belief = _ARMY / size, _VOTES * trust**2
        candidates = Candidates(planner, futures, chosen)
        first, self.slots = candidates.slots(bids, most)
        self.first, self.orders = frozenset(first), candidates.orders()
        self.fixed = frozenset(c for c in first if not candidates.is_modelled(c.bid.action))
        self.gains: dict[Candidate, float] = {}
        self.stance = "keep to the plan"
        self.unspent = cache(self._unspent)
        self._bank = cache(lambda left: sum(planner.bank(offer, bids, left).values()))
        # The model's players never save for a dear attack, so its value does not know the worth.
        left = self.unspent(self.first)
        self._reserve = max(left, 0) * (SAVING in planner.bank(offer, bids, left))
        self._clash = cache(self._clashes)

    def _unspent(self, plan: Plan) -> int:
        """What is left of the budget, or -1 if the plan is beyond it."""
        actions = sorted((c.bid.action for c in listed(plan)), key=lambda action: len(action.pools))
        for pools in map(dict, self.offer.budget.pools):
            for action in (action for action in actions if action.cost):
                if not (able := [p for p in action.pools if pools.get(p, 0) >= action.cost]):
                    break
                pools[able[0]] -= action.cost
            else:
                return sum(pools.values())
        return -1

    def _clashes(self, one: Candidate, other: Candidate) -> bool:
        """Whether two need the same unit, or the same ground."""
        space, ends = self.futures.compiler.space, (_ends(one.bid), _ends(other.bid))
        near = (space.table.distance(a, b) < space.room for a in ends[0] for b in ends[1])
        return bool(one.needs & other.needs) or any(near)

    def _with(self, plan: Plan, new: Candidate) -> Plan | None:
        """Whatever gains least for its cost makes room for it."""
        rest = [old for old in listed(plan) if not self._clash(old, new)]
        spare = [old for old in rest if old not in self.fixed and old.bid.action.cost]
        spare.sort(key=lambda c: -self.gains.get(c, c.bid.gain * self.unit) / c.bid.action.cost)
        while self.unspent(changed := frozenset({*rest, new})) < self._reserve:
            if not spare:
                return None
            rest.remove(spare.pop())
        return changed if self.fixed <= changed else None

    def prior(self, plan: Plan) -> float:
        """`regular`'s opinion, which is added to the model's: each makes mistakes of its own. It
        also counts each figure moved, and keeps units to their tasks."""
        worth = sum(each.prior for each in listed(plan)) + self._bank(self.unspent(plan))
        return worth * self.unit

    def chance(self, plan: Plan, samples: tuple[int, int], lines: Array | None = None) -> float:
        """Of winning, over a range of samples."""
        total = self.futures.play(self.orders, self.encoded([plan]), samples, lines)[0]
        return float(total / (samples[1] - samples[0]))

    def merit(self, plan: Plan, chance: float) -> float:
        return self.belief * chance + self.prior(plan)

    def encoded(self, plans: Sequence[Plan]) -> Array:
        rows = [[self.unspent(p), *(row for c in listed(p) for row in c.rows), -1] for p in plans]
        width = max(map(len, rows))
        return np.array([row + [-1] * (width - len(row)) for row in rows], np.int32)

    def race(self, plans: Sequence[Plan], futures: int) -> dict[Plan, float]:
        """Each plan's gain over the first, best first. Each round drops the worse half."""
        first, *others = dict.fromkeys(plans)
        plans = [first, *sorted(others, key=lambda plan: -self.prior(plan))[: futures // BATCH]]
        rows, priors = self.encoded(plans), np.array([*map(self.prior, plans)])
        totals, gains, played = np.zeros(len(plans)), np.zeros(len(plans)), 0
        rounds, left = math.ceil(math.log2(len(plans))), np.arange(len(plans))
        for _ in range(rounds):
            samples = max(round(futures / rounds / len(left) / BATCH), 1) * BATCH
            totals[left] += self.futures.play(self.orders, rows[left], self.futures.fresh(samples))
            played += samples
            scores = self.belief * totals[left] / played + priors[left]
            gains[left] = scores - scores[0] - _DOUBT * (left > 0)
            last, ranked = left, 1 + np.argsort(-gains[left[1:]], kind="stable")
            left = left[[0, *ranked[: (len(ranked) + 1) // 2]]]
        best = last[gains[last].argmax()] if rounds else 0
        return {plans[n]: float(gains[n]) for n in (best, *range(len(plans)))}

    def _variation(self, stance: str) -> Plan:
        """What `regular` would buy if it were in another mood."""
        rivals = (candidate for slot in self.slots for candidate in slot)
        moods = {id(bid): (bid, c) for c in rivals for bid in [tempered(c.bid, stance)]}
        plan = self.first.difference(*self.slots)
        for bid in self.planner.best(self.offer, [bid for bid, _ in moods.values()]).bids:
            plan = self._with(plan, moods[id(bid)][1]) or plan
        return plan

    def improved(self, each: int, allowed: Callable[[Plan], bool]) -> list[Plan]:
        """The best plans found, the last the best of all. Each slot may take so many futures."""
        found = [self.first]
        if len(self.slots) > 1 and any(isinstance(s[0].bid.action, Manoeuvre) for s in self.slots):
            stances = {self._variation(stance): stance for stance in STANCES}
            tried = self.race([self.first, *filter(allowed, stances)], each // 2)
            found.append(next(iter(tried)))
            self.stance = self.stance if found[-1] == self.first else stances[found[-1]]
        passes = min(1 + (each >= _TWICE), len(self.slots))
        for _ in range(passes):
            plan = found[-1]
            for slot in self.slots:
                plan = self._best_for(plan, slot, each // passes, allowed)
            found.append(plan)
        return found

    def _best_for(
        self, plan: Plan, slot: list[Candidate], futures: int, allowed: Callable[[Plan], bool]
    ) -> Plan:
        rivals = {changed: new for new in slot if (changed := self._with(plan, new))}
        shots = all(isinstance(new.bid.action, Attack) for new in slot)
        without = plan.difference(slot)
        plans = [plan, without, *rivals]
        gains = self.race(plans, futures // 3 if shots else futures)
        for changed in (changed for changed in rivals if changed in gains and without in gains):
            self.gains[rivals[changed]] = gains[changed] - gains[without]
        best = next(iter(gains))
        return best if best == plan or allowed(best) else plan


def _ends(bid: Bid) -> list[tuple[float, float]]:
    if not (isinstance(bid.action, Manoeuvre) and bid.spot):
        return []
    (x, y), (to_x, to_y) = bid.action.units[0].spot, bid.spot
    return [(u.spot[0] + to_x - x, u.spot[1] + to_y - y) for u in bid.action.units]
