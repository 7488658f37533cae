"""The orders to move and to leave the table."""

from campaigns.engine import (
    Agenda,
    Board,
    Dice,
    Draft,
    ForLegs,
    ForUnits,
    Order,
    Unit,
    View,
    counted,
    no_exit,
    no_way,
)
from campaigns.engine.moves import route_words, say_legs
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


def _path(board: Board, unit: Unit, to: Point) -> tuple[Point, ...]:
    """Straight if the move allows it: a bend that only saves distance is one more measurement."""
    stride = tape(board).stride(board, unit)
    if stride.ground.straight(unit.spot, to) <= stride.limit + HAIR:
        return (unit.spot, to)
    return stride.route(to).points


class Movement(Order, tag="rules.combat.Movement"):
    """Uses up the move of its actors. The side then gives its next order."""

    def check(self, view: View) -> None:
        raise NotImplementedError

    def carry_out(self, world: Draft, units: list[Unit]) -> None:
        raise NotImplementedError

    def run(self, world: Draft, dice: Dice) -> Agenda:
        from campaigns.rules.combat.moving import Moving

        units = [world.units[unit] for unit in self.actors()]
        self.carry_out(world, units)
        world.notes["moved"] = (*world.notes.get("moved", ()), *self.actors())
        return (Moving(units[0].side),)


class Move(Movement, ForLegs, tag="rules.combat.Move"):
    def say(self, view: View) -> str:
        return f"move {say_legs(view, self.legs)}"

    def label(self, view: View) -> str:
        units = [view.units[leg.unit] for leg in self.legs]
        middle = len(units) // 2
        way = route_words(view.table, (units[middle].spot, self.legs[middle].to))
        return f"Move {named(view, units)} {'about ' if middle else ''}{way}"

    def check(self, view: View) -> None:
        for leg in self.legs:
            can_move(view, unit := view.units[leg.unit])
            if leg.to == unit.at:
                raise Illegal(f"{unit} is there already. Name somewhere else.")
            tape(view).stride(view, unit).check(leg.to)

    def carry_out(self, world: Draft, units: list[Unit]) -> None:
        moves = [(u, _path(world, u, leg.to)) for u, leg in zip(units, self.legs, strict=True)]
        world.tell(
            "move",
            march_words(world, moves),
            units[0].side,
            units=self.actors(),
            paths=tuple(path for _, path in moves),
            wait=True,
            vetoes=tuple(no_way(unit, path[-1]) for unit, path in moves),
        )
        for unit, path in moves:
            world.put(unit.but(at=path[-1]))


class Withdraw(Movement, ForUnits, tag="rules.combat.Withdraw"):
    def say(self, view: View) -> str:
        return f"withdraw {self.labels(view)}"

    def label(self, view: View) -> str:
        return f"Withdraw {named(view, self.members(view))}"

    def check(self, view: View) -> None:
        for unit in self.members(view):
            can_move(view, unit)
            tape(view).stride(view, unit).check_way_out()

    def carry_out(self, world: Draft, units: list[Unit]) -> None:
        side = units[0].side
        edge = world.scenario.sides[side].edge
        riders = [man for unit in units for man in passengers(world, unit)]
        aboard = f", with {counted(len(riders), 'man', 'men')} aboard" if riders else ""
        text = f"Withdraw {named(world, units)} off the {edge} edge{aboard}."
        vetoes = tuple(map(no_exit, units))
        world.tell("move", text, side, units=self.units, wait=True, vetoes=vetoes)
        for unit in units + riders:
            world.withdraw(unit)
