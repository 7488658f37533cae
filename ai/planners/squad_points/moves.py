"""Bids to move: a group as one, its figures one by one, or a straggler into a group."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from ai.considerations import Terms
from ai.goals import may_leave
from ai.planners.squad_points.appraisal import Skirmish
from ai.planners.squad_points.bids import MOVE, Bid, bid
from campaigns.engine import Unit
from campaigns.errors import Illegal
from campaigns.rules.pips.figures import ABANDONED, contact, did, middle, shifted, troop, vehicle
from campaigns.rules.pips.marches import move_charge
from campaigns.rules.pips.move_orders import Face, Move, Withdraw, group_move
from campaigns.rules.pips.movement import GroupMarch, March, marching
from campaigns.rules.pips.orders import Spend
from campaigns.table import Point


class Prospects:
    """Every spot that some figures can reach together, scored against staying where they are.

    They now stand in a group of `among`, which they leave if they are not the whole of it.
    """

    def __init__(self, field: Skirmish, lot: Sequence[Unit], among: Sequence[Unit]) -> None:
        self.field, self.lot, self.guide = field, lot, middle(lot)
        self.stride = stride = marching(field.view, lot)
        group = isinstance(stride, GroupMarch)
        reach = stride.within() & (stride.free() if group else field.vacant(self.guide))
        reach[field.here(self.guide)] = False
        self.cells = np.flatnonzero(reach)
        places = stride.cells() if isinstance(stride, GroupMarch) else [np.arange(len(reach))]
        self.gains: Terms = {}
        for unit, place in zip(lot, places, strict=True):
            cells = np.append(place[self.cells], field.here(unit))
            going = field.standing(unit, cells, len(lot), lot)
            staying = going
            if len(among) > len(lot):
                staying = field.standing(unit, cells[-1:], len(among), among)
            for name in going | staying:
                row = going[name][:-1] if name in going else np.zeros(len(self.cells))
                row = row - (staying[name][-1] if name in staying else 0.0)
                self.gains[name] = self.gains.get(name, 0.0) + row
        if "harm risked" in self.gains and len(among) > len(lot):
            self.gains["harm risked"] += relief(field, among, len(among) - len(lot))
        self.scores = np.sum(list(self.gains.values()), axis=0)
        cheap, dear = (move_charge(field.view, lot, bad).cost for bad in (False, True))
        self.costs = np.where(stride.easy()[self.cells], cheap, dear)

    def _terms(self, index: int) -> dict[str, float]:
        effort = self.field.doctrine["effort"] * len(self.lot) ** 0.5
        return {name: float(row[index]) for name, row in self.gains.items()} | {"effort": -effort}

    def bids(self) -> list[Bid]:
        """The best move at each price."""
        found: list[Bid] = []
        for cost in sorted(set(self.costs.tolist())):
            index = int(np.where(self.costs <= cost, self.scores, -np.inf).argmax())
            offer = bid(cost, self._terms(index), MOVE, partial(self._order, cost))
            if offer.gain > (found[-1].gain if found else 0):
                found.append(offer)
        return found

    def _order(self, cost: int) -> tuple[Spend, str] | None:
        """The best spot that the exact rules allow at a price, and that touches nobody."""
        field, view = self.field, self.field.view
        ranked = np.where(self.costs <= cost, self.scores, -np.inf)
        ids, near = {unit.id for unit in self.lot}, contact(field.rules)
        others = [unit.spot for unit in view.on_table() if unit.id not in ids]
        for index in np.argsort(-ranked, kind="stable")[:10].tolist():
            terms, cell = self._terms(index), int(self.cells[index])
            if ranked[index] == -np.inf or sum(terms.values()) <= 0:
                break
            to = field.lattice.points[cell]
            ends = shifted(self.lot, to)
            if any(view.table.distance(end, other) <= near for end in ends for other in others):
                continue
            order = group_move(self.lot, to, (field.facing(self.guide, to),))
            if price(field, order) <= cost:
                return order, field.reason(self.guide, cell, terms)
        return None


def price(field: Skirmish, order: Move | Withdraw) -> float:
    try:
        order.check(field.view)
        return sum(order.bill(field.view).values())
    except Illegal:
        return np.inf


def relief(field: Skirmish, lot: Sequence[Unit], size: int) -> float:
    """How much less those who stay risk once their group has become one of `size`."""
    unit, here = lot[0], np.array([field.here(lot[0])])
    before, after = (field.danger(unit, here, n, lot)[0] for n in (len(lot), size))
    return float(before - after) * min(size, len(lot))


def _singly(field: Skirmish, free: Sequence[Unit], among: Sequence[Unit], budget: int) -> list[Bid]:
    """Opening out: the best one, two or more of a group's figures, each on its own point."""
    offers = [Prospects(field, [unit], among).bids() for unit in free]
    found = []
    for pick in (0, -1):
        best = sorted((each[pick] for each in offers if each), key=lambda b: -b.gain / b.cost)
        for count in range(1, min(len(best), len(among) - 1, budget) + 1):
            terms: dict[str, float] = {}
            for rank, offer in enumerate(best[:count]):
                for name, value in offer.terms.items():
                    # Each one who leaves does less for those who stay.
                    fading = 1 - rank / len(among) if name == "harm risked" else 1.0
                    terms[name] = terms.get(name, 0.0) + value * fading
            cost = sum(offer.cost for offer in best[:count])
            found.append(best[0]._replace(cost=cost, terms=terms, gain=sum(terms.values())))
    return found


def _close_up(field: Skirmish, alone: Prospects) -> Iterator[Bid]:
    """With a long march ahead, a figure may fall in with friends who have moved already."""
    view, unit = field.view, alone.guide
    goal, most = field.goals[unit.id], field.doctrine["team"]
    if vehicle(field.rules, unit) or field.journey(unit, goal.at, goal.radius) < 1.5:
        return
    lots = [lot for lot in field.lots if len(lot) < most and did(view, lot[0], "moved")]
    lots = [
        lot
        for lot in lots
        if (lot[0].group, lot[0].hidden, field.goals[lot[0].id]) == (unit.group, unit.hidden, goal)
        and troop(field.rules, lot[0]) == troop(field.rules, unit)
        and view.distance(unit, lot[0]) <= alone.stride.limit
    ]
    for lot in sorted(lots, key=lambda lot: field.journey(lot[0], goal.at, goal.radius))[:1]:
        mate = min(lot, key=partial(view.distance, unit))
        cells = np.array([field.here(mate), field.here(unit)])
        joined = field.standing(unit, cells, len(lot) + 1, [unit, *lot])
        apart = field.standing(unit, cells[-1:], 1, [unit])
        terms = {k: float(row[0] - apart.get(k, (0.0,))[-1]) for k, row in joined.items()}
        if "harm risked" in terms:
            if (added := relief(field, lot, len(lot) + 1)) < -terms.get("points saved", 0.0) / 2:
                return
            terms["harm risked"] += added
        terms["effort"] = -field.doctrine["effort"]
        cost = move_charge(view, [unit], not alone.stride.easy()[cells[0]]).cost
        yield bid(cost, terms, MOVE, partial(_fall_in, field, alone.stride, mate, cost))


def _fall_in(field: Skirmish, stride: March, mate: Unit, cost: int) -> tuple[Spend, str] | None:
    order = group_move([stride.unit], stride.into(mate.spot, (), None), (mate.facing,))
    reason = "closes up, so that one point will move them all"
    return (order, reason) if price(field, order) <= cost else None


def _turn(field: Skirmish, lot: Sequence[Unit]) -> Iterator[Bid]:
    guide, weight = middle(lot), field.doctrine
    if not field.view.enemies or not any(a < b for a, b in map(field.shot_from_here, lot)):
        return
    facing = field.facing(guide, guide.spot)
    gain = sum(
        field.shot_from_here(unit.but(facing=facing))[0] - field.shot_from_here(unit)[0]
        for unit in lot
    )
    terms = {
        "harm dealt": gain * weight["harm_dealt"],
        "field of fire": gain * weight["field_of_fire"] / 2 * (field.turns_left > 1),
        "effort": -weight["effort"],
    }
    order = Face(tuple(unit.id for unit in lot), facing)

    def make() -> tuple[Spend, str]:
        return order, next(field.phrases("harm dealt", guide, field.here(guide)))

    yield bid(move_charge(field.view, lot).cost, terms, MOVE, make)


def _man_weapon(field: Skirmish, crew: Unit) -> Iterator[Bid]:
    stride, manned = March(field.view, crew), crew.unmark(ABANDONED)
    at: Point = crew.note("weapon_at", crew.spot)
    to = at if stride.allows(at) else stride.toward(at, ())
    order = group_move([crew], to, (field.facing(manned, to),))
    if (cost := price(field, order)) < np.inf and field.turns_left > 1:
        cells = np.array([field.lattice.nearest(to), field.here(crew)])
        risk = field.danger(crew, cells, 1, [crew]) if field.enemy.sources else np.zeros(2)
        terms = {"weapon regained": field.worth(crew) / 4, "harm risked": float(risk[1] - risk[0])}
        yield bid(int(cost), terms, MOVE, lambda: (order, "goes back for its weapon"))


def _leave(field: Skirmish, lot: Sequence[Unit]) -> Iterator[Bid]:
    order = Withdraw(tuple(unit.id for unit in lot))
    if (cost := price(field, order)) < np.inf:
        gain = {"objective": 2 * sum(map(field.worth, lot))}
        yield bid(int(cost), gain, MOVE, lambda: (order, "gets away while it can"))


def move_bids(
    field: Skirmish, lot: Sequence[Unit], among: Sequence[Unit], budget: int
) -> list[Bid]:
    """`lot` are those of the group `among` who are free to move."""
    whole = Prospects(field, lot, among)
    found = [*whole.bids(), *_turn(field, lot)]
    if may_leave(field.view):
        found += _leave(field, lot)
    if len(lot) > 1:
        found += _singly(field, lot, among, budget)
    elif ABANDONED in lot[0].marks and field.goals[lot[0].id].aim != "leave":
        found = [*_man_weapon(field, lot[0]), *found]
    elif len(among) == 1:
        found += _close_up(field, whole)
    return found
