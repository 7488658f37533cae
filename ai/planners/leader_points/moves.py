"""Bids to move a base, or to get a pinned or panicking one back in hand."""

from collections.abc import Iterator, Sequence

import numpy as np

from ai.considerations import total
from ai.goals import may_leave
from ai.planners.leader_points.appraisal import Bid, Forest
from campaigns.engine import Leg, Stride, Unit
from campaigns.errors import passes
from campaigns.rules.metsasota.bases import PANICKING, PINNED, SHAKEN, cost_of, is_pinned
from campaigns.rules.metsasota.move_orders import (
    Advance,
    Move,
    Rally,
    Retire,
    Urge,
    Withdraw,
    can_move,
    commissar_near,
)
from campaigns.rules.metsasota.volley import cannot_fire
from campaigns.table import Point
from campaigns.table.lattice import Mask
from campaigns.table.waypoints import distances, from_edge

_WEIGHED = 36


class Prospects:
    """Every spot that one base can reach, scored against staying where it is."""

    def __init__(self, field: Forest, unit: Unit, stride: Stride) -> None:
        self.field, self.unit, self.stride = field, unit, stride
        here = field.here(unit)
        self.cells = np.flatnonzero(stride.reach)
        self.cells = self.cells[self.cells != here]
        armed = not cannot_fire(field.view, unit)
        near = stride.effort()[self.cells] <= field.rules.tables["move"]["and_fire"] - 0.5
        fires = np.append(near * float(armed and not is_pinned(unit)), float(armed))
        risen = unit.unmark(PINNED, SHAKEN)
        terms = field.terms(risen, np.append(self.cells, here), fires)
        self.gains = {name: row[:-1] - row[-1] for name, row in terms.items()}
        if is_pinned(unit) and field.view.enemies:
            # Staying means staying pinned: safer from afar, and helpless at close range.
            down = field.terms(unit, np.array([here]), float(armed))["harm risked"][0]
            self.gains["harm risked"] = terms["harm risked"][:-1] - down
        self.scores = np.full(len(field.lattice), -np.inf)
        self.scores[self.cells] = total(self.gains)

    def best(
        self, among: Mask | None = None, taken: Sequence[Point] = ()
    ) -> tuple[Point, dict[str, float], str] | None:
        """The best legal spot, with its gains and its reason."""
        if taken:
            among = self.stride.free(taken) & (True if among is None else among)
        if (spot := self.stride.best(self.scores, among)) is None:
            return None
        cell = self.field.lattice.nearest(spot)
        index = int(np.searchsorted(self.cells, cell))
        gains = {name: float(row[index]) for name, row in self.gains.items()}
        reason = self.field.reason(self.unit, cell, gains)
        return spot, gains | {"effort": -self.field.doctrine["effort"]}, reason


def at_the_front(field: Forest) -> set[str]:
    """The bases whose moves are weighed. The points move only a few, so in a large army those are
    the nearest to an enemy or an objective, or in a rearguard to the way out."""
    view, army = field.view, field.view.scenario.sides[field.view.side]
    bases = view.friends
    if len(bases) > _WEIGHED:
        marks = [enemy.spot for enemy in view.enemies] + [o.at for o in view.scenario.objectives]
        if may_leave(view) or not marks:
            gaps = from_edge(field.table, army.edge) * (1 if may_leave(view) else -1)
        else:
            gaps = np.min([distances(field.table, mark) for mark in marks], axis=0)
        able = (unit for unit in bases if _may_move(unit))
        bases = sorted(able, key=lambda unit: gaps[field.here(unit)])[:_WEIGHED]
    return {unit.id for unit in bases}


def _may_move(unit: Unit) -> bool:
    return passes(can_move, unit, is_pinned(unit))


def prospects(field: Forest, unit: Unit) -> Prospects | None:
    if not _may_move(unit):
        return None
    return Prospects(field, unit, field.rules.stride(field.view, unit))


def move_bid(ahead: Prospects, taken: Sequence[Point] = ()) -> Bid | None:
    if ahead.scores.max() <= ahead.field.doctrine["effort"] or not (
        found := ahead.best(None, taken)
    ):
        return None
    spot, gains, reason = found
    return Bid(Move((Leg(ahead.unit.id, spot),)), 1, gains, reason)


def movement_bids(field: Forest, unit: Unit, ahead: Prospects | None) -> Iterator[Bid]:
    view, weight, point = field.view, field.doctrine, field.moves_a_point
    if PANICKING in unit.marks:
        saved = field.worth(unit) * (weight.harm["panic"] - weight.harm["pinned"])
        cost = cost_of(view, "rally") * point
        yield Bid(Rally(unit.id), cost, {"base saved": saved}, "stops it running off the table")
    elif ahead and is_pinned(unit):
        yield from _unpin_bids(field, unit, ahead)
    elif ahead:
        if may_leave(view) and ahead.stride.way_out():
            gain = {"objective": field.worth(unit) * 2}
            yield Bid(Withdraw((unit.id,)), 1, gain, "gets away while it can")
        if bid := move_bid(ahead):
            yield bid


def _unpin_bids(field: Forest, unit: Unit, ahead: Prospects) -> Iterator[Bid]:
    view, point = field.view, field.moves_a_point
    freed = {"unpinned": field.doctrine["unpinned"] * field.worth(unit) * (field.turns_left > 1)}
    edge = view.scenario.sides[unit.side].edge
    back = from_edge(field.table, edge) < field.table.from_edge(unit.spot, edge) - 0.1
    if found := ahead.best(back):
        spot, gains, reason = found
        cost = cost_of(view, "retire") * point
        yield Bid(Retire(unit.id, spot), cost, gains | freed, f"shakes off the pin, and {reason}")
    if found := ahead.best():
        spot, gains, reason = found
        yield Bid(Advance(unit.id, spot), cost_of(view, "advance") * point, gains | freed, reason)
        if commissar_near(view, unit):
            fails = (7 - view.rules.tables["command"]["commissar_fails_on"]) / 6
            gamble = {"the commissar's price": -fails * field.worth(unit)}
            yield Bid(Urge(unit.id, spot), 0, gains | freed | gamble, reason)
