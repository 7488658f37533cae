"""Leader points spent on moving, and on bases that are pinned or panicking."""

import math
from collections.abc import Mapping
from typing import ClassVar

from campaigns.engine import (
    Board,
    Dice,
    Draft,
    ForLegs,
    ForUnits,
    Order,
    Overrule,
    Stride,
    Throw,
    Unit,
    View,
    check_legs,
    listed,
    withdraw,
)
from campaigns.engine.corrections import check_may_rally, no_rally
from campaigns.engine.names import on_table, spelt
from campaigns.engine.tape import tape
from campaigns.errors import Illegal
from campaigns.rules.metsasota.bases import (
    IMMOBILISED,
    PANICKING,
    PINNED,
    SHAKEN,
    is_pinned,
    spare_moves,
)
from campaigns.rules.metsasota.movement import march, route_label
from campaigns.rules.metsasota.orders import BaseOrder, Spend, priced
from campaigns.table import HAIR, Point


def can_move(unit: Unit, pinned: bool = False) -> None:
    """Refuse a base that may not move. `pinned` says which kind of move is meant."""
    on_table(unit)
    if unit.note("has_moved"):
        raise Illegal(f"{unit} has moved this turn. Move another base, or 'undo'.")
    if IMMOBILISED in unit.marks:
        raise Illegal(f"{unit} is immobilised. It can only fire.")
    if PANICKING in unit.marks:
        raise Illegal(f"{unit} is panicking. 'rally {unit.label}' turns that into a pin.")
    if unit.note("busy") or unit.note("rises"):
        raise Illegal(f"{unit} has its orders for this turn. Move another base, or 'undo'.")
    if is_pinned(unit) and not pinned:
        raise Illegal(f"{unit} is pinned. It can 'retire' for 1 point or 'advance' for 2.")
    if pinned and not is_pinned(unit):
        raise Illegal(f"{unit} is not pinned. Just 'move' it.")


def stride(board: Board, unit: Unit, pinned: bool = False) -> Stride:
    can_move(unit, pinned)
    return tape(board).stride(board, unit)


def _move_cost(board: Board, bases: int) -> int:
    each = board.rules.tables["command"]["bases_a_point"]
    return math.ceil(max(bases - spare_moves(board), 0) / int(each))


def _use_moves(world: Draft, bases: int) -> None:
    bought = _move_cost(world, bases) * world.rules.tables["command"]["bases_a_point"]
    world.notes["spare"] = spare_moves(world) + bought - bases


class Move(Spend, ForLegs, tag="rules.metsasota.Move"):
    """One point moves two bases, together or one after the other."""

    def label(self, view: View) -> str:
        ways = (route_label(view, view.units[leg.unit], leg.to) for leg in self.legs)
        return priced(self, view, f"Move {'; '.join(ways)}")

    def cost(self, board: Board) -> int:
        return _move_cost(board, len(self.legs))

    def check(self, view: View) -> None:
        check_legs(view, self.legs, stride)

    def carry_out(self, world: Draft, dice: Dice, cost: str) -> None:
        units = [world.units[leg.unit] for leg in self.legs]
        routes = [
            (unit, tape(world).stride(world, unit).route(leg.to))
            for unit, leg in zip(units, self.legs, strict=True)
        ]
        _use_moves(world, len(units))
        march(world, routes, cost or "on the last point")


class Withdraw(Spend, ForUnits, tag="rules.metsasota.Withdraw"):
    """Leaving by one's own edge is a move like any other."""

    verb: ClassVar[str] = "withdraw"

    def label(self, view: View) -> str:
        return priced(self, view, f"Withdraw {listed(self.members(view))}")

    def cost(self, board: Board) -> int:
        return _move_cost(board, len(self.units))

    def check(self, view: View) -> None:
        for unit in self.members(view):
            stride(view, unit).check_way_out()

    def carry_out(self, world: Draft, dice: Dice, cost: str) -> None:
        _use_moves(world, len(self.units))
        units = self.members(world)
        withdraw(world, units, f"Withdraw {listed(units)}", cost=cost)


def lifts_pin(board: Board, unit: Unit, to: Point) -> bool:
    """Whether a pinned base that goes there has left its place, and not just shifted in it."""
    rules, least = tape(board), board.rules.tables["move"].get("unpin", 0) - HAIR
    # A base never moves inside a place, so one that was in a place has left it.
    if math.dist(unit.spot, to) >= least or board.table.place_at(unit.spot):
        return True
    cover = board.table.feature_at(unit.spot, rules.shelter(unit))
    if cover and cover in board.table.features_at(to):
        return False
    return bool(rules.stride(board, unit).route(to).cost >= least)


class Unpin(BaseOrder, tag="rules.metsasota.Unpin"):
    """A pinned base moves, and does not fire this turn. A token shift leaves it pinned."""

    to: Point

    def rerouted(self, ends: Mapping[str, Point]) -> Order:
        return self.but(to=ends.get(self.unit, self.to))

    def say(self, view: View) -> str:
        return f"{super().say(view)} to {spelt(self.to)}"

    def label(self, view: View) -> str:
        way = route_label(view, unit := view.units[self.unit], self.to)
        still = "" if lifts_pin(view, unit, self.to) else ", still pinned"
        return priced(self, view, f"{self.verb.capitalize()} {way}{still}")

    def check(self, view: View) -> None:
        stride(view, view.units[self.unit], pinned=True).check(self.to)

    def carry_out(self, world: Draft, dice: Dice, cost: str, lead: str = "") -> None:
        unit = world.units[self.unit]
        route = tape(world).stride(world, unit).route(self.to)
        if lifts_pin(world, unit, self.to):
            unit = unit.unmark(PINNED, SHAKEN).noted(busy="has only just got up")
            lead = lead or f"{self.wording.format(unit)}. "
        else:
            unit = unit.noted(busy="has moved while pinned")
            lead += f"{unit} stays pinned: so short a move does not lift a pin. "
        march(world, [(world.put(unit), route)], cost, lead)


class Retire(Unpin, tag="rules.metsasota.Retire"):
    verb: ClassVar[str] = "retire"
    wording: ClassVar[str] = "{} retires, and is no longer pinned"

    def check(self, view: View) -> None:
        super().check(view)
        unit, edge = view.units[self.unit], view.scenario.sides[view.side].edge
        if view.table.from_edge(self.to, edge) >= view.table.from_edge(unit.spot, edge):
            raise Illegal(f"{unit} must retire towards the {edge} edge. Otherwise 'advance' it.")


class Advance(Unpin, tag="rules.metsasota.Advance"):
    verb: ClassVar[str] = "advance"
    wording: ClassVar[str] = "{} gets up, and is no longer pinned"


def commissar_near(board: Board, unit: Unit) -> bool:
    near = board.rules.tables["command"]["commissar"]
    return bool(board.scenario.option(unit.side, "soviet")) and any(
        other.type == "commissar"
        and other.id != unit.id
        and PANICKING not in other.marks
        and (board.apart(unit, other) <= near or board.ruling("commissar", unit))
        for other in board.army(unit.side)
    )


class Urge(Unpin, tag="rules.metsasota.Urge"):
    """A commissar gets a pinned base up for no points, at a risk."""

    verb: ClassVar[str] = "urge"

    def cost(self, board: Board) -> int:
        return 0

    def check(self, view: View) -> None:
        unit = on_table(view.units[self.unit])
        if not commissar_near(view, unit):
            near = view.rules.tables["command"]["commissar"]
            far = view.table.length(near)
            raise Illegal(
                f"{unit} has no Soviet commissar within {far}. 'advance' it instead.",
                Overrule("commissar", (unit.id,), True, f"the commissar is near {unit}"),
            )
        super().check(view)

    def carry_out(self, world: Draft, dice: Dice, cost: str, lead: str = "") -> None:
        unit, fails = world.units[self.unit], world.rules.tables["command"]["commissar_fails_on"]
        if unit.status != "table" or not is_pinned(unit):
            return
        text = f"The commissar urges {unit} on: a {fails} wipes it out."
        key = f"{world.turn}/{unit.id}/commissar"
        (face,) = dice.take(Throw(key, text, unit.side, seen_by=unit.seen_by))
        if face < fails:
            super().carry_out(world, dice, cost, f"{text} Rolled {face}. ")
            return
        world.lose(unit)
        gist = f"The commissar's urging of {unit} fails."
        text = f"{text} Rolled {face}: wiped out. Take it off."
        world.tell("loss", text, unit.side, units=(unit.id,), faces=(face,), wait=True, gist=gist)


class Rally(BaseOrder, tag="rules.metsasota.Rally"):
    verb: ClassVar[str] = "rally"
    wording: ClassVar[str] = "Rally {}"

    def check(self, view: View) -> None:
        if PANICKING not in on_table(unit := view.units[self.unit]).marks:
            raise Illegal(f"{unit} is not panicking, so there is nothing to rally.")
        check_may_rally(view, unit)

    def carry_out(self, world: Draft, dice: Dice, cost: str) -> None:
        unit = world.put(world.units[self.unit].unmark(PANICKING).mark(PINNED))
        text = f"{unit} rallies: it is pinned instead of panicking."
        self.announce(world, text, cost, wait=True, vetoes=(no_rally(unit),))
