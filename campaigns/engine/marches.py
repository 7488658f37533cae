"""Standing orders: where a side's units are bound, and the next leg of the way."""

from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from campaigns.engine.dice import Dice
from campaigns.engine.moves import Leg, Mover
from campaigns.engine.names import spelt
from campaigns.engine.position import Agenda, Decision, Order, Step
from campaigns.engine.world import Draft, View
from campaigns.errors import Refusal
from campaigns.table import Point


def marches(view: View) -> dict[str, tuple[Leg, int]]:
    """Where each of a side's units is bound, and the turn on which it sets off."""
    bound: dict[str, tuple[Leg, int]] = view.secret.get("marches", {})
    return bound


def send(world: Draft, side: int, bound: dict[str, tuple[Leg, int]]) -> None:
    world.keep_secret(side, marches=world.secrets[side].get("marches", {}) | bound)


def halt(world: Draft, side: int, *units: str) -> None:
    if (bound := world.secrets[side].get("marches", {})).keys() & set(units):
        world.keep_secret(side, marches={key: bound[key] for key in bound if key not in units})


class SetMarches(Step, tag="engine.SetMarches"):
    """Sends some units on their way, and ends the marches of others."""

    side: int
    bound: tuple[Leg, ...] = ()
    halted: tuple[str, ...] = ()

    def run(self, world: Draft, dice: Dice) -> Agenda:
        halt(world, self.side, *self.halted)
        if self.bound:
            send(world, self.side, {leg.unit: (leg, world.turn) for leg in self.bound})
        return ()


class Onward(NamedTuple):
    """The move that takes marching units a leg further, and those whose march it completes."""

    order: Order
    arriving: tuple[str, ...]


def onward(decision: Decision, view: View) -> Onward | None:
    """For as many as may move and can be paid for, in the order that they were sent."""
    bound = marches(view)
    legs: list[tuple[Mover, Point]] = []
    for mover in decision.marchers(view, list(bound)) if bound else ():
        taken = [spot for other, to in legs for spot in other.footprint(to)]
        if to := mover.nearer(bound[mover.unit.id][0].to, taken):
            legs.append((mover, to))
    if not (order := _move(decision, view, legs)):
        wanted, legs = legs, []
        for leg in wanted:
            if longer := _move(decision, view, [*legs, leg]):
                order, legs = longer, [*legs, leg]
    there = (mover for mover, to in legs if mover.arrives(to, bound[mover.unit.id][0].to))
    return Onward(order, tuple(u.id for mover in there for u in mover.party)) if order else None


def _move(decision: Decision, view: View, legs: Iterable[tuple[Mover, Point]]) -> Order | None:
    clauses = []
    for mover, to in legs:
        facing = "/".join(f"{way:g}" for way in marches(view)[mover.unit.id][0].facings)
        clause = f"{' '.join(unit.label for unit in mover.party)} to {spelt(to)}"
        clauses.append(f"{clause} facing {facing}" if facing else clause)
    with suppress(Refusal):
        if clauses:
            decision.check(view, order := decision.parse(view, f"move {' and '.join(clauses)}"))
            return order
    return None
