"""The orders to move and to leave the table."""

from typing import ClassVar

from campaigns.engine import (
    Agenda,
    Board,
    Dice,
    Draft,
    ForLegs,
    ForUnits,
    Order,
    Stride,
    Unit,
    View,
    check_legs,
    counted,
    tell_move,
    withdraw,
)
from campaigns.engine.tape import tape
from campaigns.errors import Illegal
from campaigns.rules.combat.models import ABOARD, IMMOBILISED, LAMED, has_moved, named, passengers
from campaigns.rules.combat.move_text import march_words
from campaigns.rules.combat.passengers import carrier_of
from campaigns.table import HAIR, Point


def cannot_move(board: Board, unit: Unit) -> str:
    """Why a model may not move now, with the remedy; or ""."""
    if unit.status == ABOARD:
        return f"is aboard {carrier_of(board, unit)}. Move that, or 'unload {unit.label}'."
    if unit.status != "table":
        return f"is not on the table ({unit.status}). Choose another model."
    if has_moved(board, unit):
        return "has moved this turn. Move another model, or 'undo'."
    if LAMED in unit.marks:
        return "is lamed. He can still fire, or be lifted into a half-track."
    return "is immobilised. It can only fire." if IMMOBILISED in unit.marks else ""


def can_move(board: Board, unit: Unit) -> None:
    if why := cannot_move(board, unit):
        raise Illegal(f"{unit} {why}")


def stride(board: Board, unit: Unit) -> Stride:
    """A model's move. Refuses one that may not move."""
    can_move(board, unit)
    return tape(board).stride(board, unit)


def _path(board: Board, unit: Unit, to: Point) -> tuple[Point, ...]:
    """Straight if the move allows it: a bend that only saves distance is one more measurement."""
    move = tape(board).stride(board, unit)
    if move.ground.straight(unit.spot, to) <= move.limit + HAIR:
        return (unit.spot, to)
    return move.route(to).points


class Movement(Order, tag="rules.combat.Movement"):
    """Uses up the move of its actors."""

    def carry_out(self, world: Draft, units: list[Unit]) -> None:
        raise NotImplementedError

    def run(self, world: Draft, dice: Dice) -> Agenda:
        units = [world.units[unit] for unit in self.actors()]
        self.carry_out(world, units)
        world.notes["moved"] = (*world.notes.get("moved", ()), *self.actors())
        return ()


class Move(Movement, ForLegs, tag="rules.combat.Move"):
    def label(self, view: View) -> str:
        units = [view.units[leg.unit] for leg in self.legs]
        middle = len(units) // 2
        way = view.viewpoint.move(units[middle].spot, self.legs[middle].to)
        return f"Move {named(view, units)} {way}"

    def check(self, view: View) -> None:
        check_legs(view, self.legs, stride)

    def carry_out(self, world: Draft, units: list[Unit]) -> None:
        moves = [(u, _path(world, u, leg.to)) for u, leg in zip(units, self.legs, strict=True)]
        tell_move(world, march_words(world, moves), moves)
        for unit, path in moves:
            world.put(unit.but(at=path[-1]))


class Withdraw(Movement, ForUnits, tag="rules.combat.Withdraw"):
    verb: ClassVar[str] = "withdraw"

    def label(self, view: View) -> str:
        return f"Withdraw {named(view, self.members(view))}"

    def check(self, view: View) -> None:
        for unit in self.members(view):
            stride(view, unit).check_way_out()

    def carry_out(self, world: Draft, units: list[Unit]) -> None:
        riders = [man for unit in units for man in passengers(world, unit)]
        aboard = f", with {counted(len(riders), 'man', 'men')} aboard" if riders else ""
        withdraw(world, units, f"Withdraw {named(world, units)}", aboard)
        for man in riders:
            world.withdraw(man)
