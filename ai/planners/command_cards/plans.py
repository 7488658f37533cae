"""The best set of orders for one card. Dice already aimed at a unit change what more are worth."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ai.planners.command_cards.field import Field
from ai.planners.command_cards.prospects import RISK, Prospect, Prospects
from ai.planners.command_cards.stakes import MOST_DICE
from ai.planners.command_cards.survey import Array
from campaigns.engine import Leg, Unit
from campaigns.rules.battlecry.card_types import Card, Slots
from campaigns.rules.battlecry.cards import cannot_order, sections, slots
from campaigns.rules.battlecry.movement import Move, Name, UnitOrder
from campaigns.rules.battlecry.units import kind
from campaigns.table import Point

_SPOKEN = {
    RISK: "gets out of harm's way",
    "field of fire": "gains a field of fire",
    "cover": "takes cover",
}


class Bid(NamedTuple):
    """One unit's best use of an order. `spot` indexes its hexes, and is -1 for its errand."""

    prospect: Prospect
    gain: float
    spot: int
    target: int = -1
    fire: float = 0.0
    block: float = 0.0

    @property
    def unit(self) -> Unit:
        return self.prospect.unit

    @property
    def order(self) -> UnitOrder:
        if self.spot < 0 and self.prospect.errand:
            return self.prospect.errand.order
        to = self.prospect.reach.spots[self.spot]
        return Move((Leg(self.unit.id, to),)) if self.spot else Name((self.unit.id,))

    def terms(self, field: Field) -> dict[str, float]:
        prospect = self.prospect
        if self.spot < 0 and prospect.errand:
            return {prospect.errand.reason: self.gain}
        terms = {name: float(row[self.spot]) for name, row in prospect.reach.terms.items()}
        terms["calls for fire"] = float(prospect.calls[self.spot])
        terms["blocks a retreat"] = self.block
        if self.target >= 0:
            enemy = field.enemies[self.target]
            cuts = prospect.reach.shut[self.spot, self.target] > prospect.reach.shut[0, self.target]
            verb = "cuts off" if cuts else "can finish off" if is_weak(field, enemy) else "can hit"
            terms[f"{verb} {enemy}"] = self.fire
        terms["masks a friend's fire"] = self.gain - sum(terms.values())
        return terms

    def reason(self, field: Field) -> str:
        """The term that gains most, and the next if it comes close."""
        terms = sorted(self.terms(field).items(), key=lambda term: -term[1])
        names = [name for name, gain in terms[:2] if gain >= terms[0][1] / 2]
        if any(name.startswith(("takes", "holds")) for name in names):
            names = [name for name in names if not name.startswith("closes")]
        return " and ".join(_SPOKEN.get(name, name) for name in names)


def is_weak(field: Field, unit: Unit) -> bool:
    return unit.strength <= 2 and unit.strength < field.view.rules.types[unit.type].strength


class Plan(NamedTuple):
    """`aimed` is the dice on each enemy, and `costs` what entering a hex would spoil."""

    bids: tuple[Bid, ...]
    slots: Slots
    aimed: Array
    costs: Array

    @property
    def gain(self) -> float:
        return sum(bid.gain for bid in self.bids)


class Planner:
    def __init__(self, prospects: Prospects, card: Card) -> None:
        self.field, self.card = prospects.field, card
        field, view = self.field, self.field.view
        self.again = bool(view.notes.get("named"))
        able = [unit for unit in view.friends if not cannot_order(view, card, unit)]
        self.free = [prospects.of(u, card) for u in able if self.again or not u.note("ordered")]
        self.sections = {p.unit.id: sections(view, p.unit) for p in self.free}
        aimed = np.zeros(len(field.enemies), dtype=np.intp)
        plan = Plan((), slots(view), aimed, np.zeros(len(field.survey.cells)))
        for unit in able:
            if unit.note("ordered") and not self.again:
                plan = self._with(plan, self.bid(plan, prospects.of(unit, card, may_move=False)))
        self.start = plan._replace(bids=(), slots=slots(view))

    def bid(self, plan: Plan, prospect: Prospect) -> Bid:
        field, reach, aimed = self.field, prospect.reach, plan.aimed
        tables, each = field.tables, field.each
        before = tables[reach.shut, each, aimed]
        more = tables[reach.shut, each, np.minimum(aimed + prospect.dice, MOST_DICE)] - before
        fire, block = more.max(axis=1, initial=0), (before - before[0]).sum(axis=1)
        costs = plan.costs[reach.cells]
        costs[0] = 0
        gains = prospect.total + prospect.calls + fire + block - costs
        if not field.ground.in_front(prospect.unit):
            # An attached figure calls for fire on its unit's order.
            gains -= prospect.calls[0]
        spot = int(gains.argmax())
        if prospect.errand and prospect.errand.gain > gains[spot]:
            return Bid(prospect, prospect.errand.gain, -1)
        target = int(more[spot].argmax()) if fire[spot] > 0 else -1
        return Bid(
            prospect, float(gains[spot]), spot, target, float(fire[spot]), float(block[spot])
        )

    def _with(self, plan: Plan, bid: Bid) -> Plan:
        field, aimed, costs = self.field, plan.aimed.copy(), plan.costs.copy()
        at: Point = bid.prospect.reach.spots[max(bid.spot, 0)]
        if bid.spot > 0:
            costs[field.survey.index[at]] = 1e6
        if bid.target >= 0:
            more = bid.prospect.dice[bid.spot, bid.target]
            aimed[bid.target] = min(aimed[bid.target] + more, MOST_DICE)
            if not kind(field.view, bid.unit).indirect:
                lane = field.ground.table.between(at, field.enemies[bid.target].spot)[0]
                costs[[field.survey.index[c] for c in lane if c in field.survey.index]] += bid.fire
        given = () if self.again else (self.sections.get(bid.unit.id, ()),)
        return Plan((*plan.bids, bid), (*plan.slots, *given), aimed, costs)

    def bids(self, plan: Plan) -> list[Bid]:
        """What each unit that the card could still order would add, the best first."""
        used = {bid.unit.spot for bid in plan.bids}
        found = [
            self.bid(plan, prospect)
            for prospect in self.free
            if prospect.unit.spot not in used
            and (self.again or self.card.fits((*plan.slots, self.sections[prospect.unit.id])))
        ]
        return sorted((bid for bid in found if bid.gain > 1e-6), key=lambda bid: -bid.gain)

    def _filled(self, plan: Plan) -> Plan:
        while bids := self.bids(plan):
            plan = self._with(plan, bids[0])
        return plan

    def best(self, openings: int = 1) -> Plan:
        """Tries several units for the first order, since it decides what the others are worth."""
        bids = self.bids(self.start)
        firsts: Sequence[Bid] = bids[: openings if self.card.orders < len(bids) else 1]
        if self.card.section == "one":
            firsts = list({self.sections[bid.unit.id]: bid for bid in bids[::-1]}.values())
        plans = (self._filled(self._with(self.start, bid)) for bid in firsts)
        return max(plans, key=lambda plan: plan.gain, default=self.start)
