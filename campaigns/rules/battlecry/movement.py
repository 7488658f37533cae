"""Orders that move units, or that only name them."""

from typing import ClassVar

from campaigns.engine import (
    Agenda,
    Board,
    Dice,
    Draft,
    ForLegs,
    ForUnits,
    Judge,
    Leg,
    Order,
    Step,
    Unit,
    View,
    World,
    listed,
    no_exit,
    tell_move,
)
from campaigns.errors import Illegal
from campaigns.rules.battlecry.card_types import Card
from campaigns.rules.battlecry.cards import cannot_order, in_play, leader_of, order
from campaigns.rules.battlecry.ground import edge, ground, hexes, tiles
from campaigns.rules.battlecry.hits import enter
from campaigns.rules.battlecry.movers import Steps
from campaigns.rules.battlecry.units import kind
from campaigns.table import Point, wording


class UnitOrder(Order, tag="rules.battlecry.UnitOrder"):
    """An order given under the card in play."""


def need_order(board: Board, unit: Unit) -> None:
    if why := cannot_order(board, in_play(board), unit):
        raise Illegal(f"{why} Choose another unit, or type 'done'.")


def cannot_move(board: Board, card: Card, unit: Unit) -> str:
    here = ground(board)
    if not card.pace(board, unit):
        return "never moves" if not kind(board, unit).move else f"may not move on {card.name}"
    if here.aboard(unit):
        return f"rides in {here.stack(unit).front}"
    if unit.note("moved") or unit.note("halted"):
        return "has moved already"
    if unit.note("busy") or unit.note("declared"):
        return "has its order already"
    if joined := [member for member in here.party(unit) if member.note("moved")]:
        return f"has just been joined by {joined[0]}"
    return ""


def steps(board: Board, unit: Unit) -> Steps:
    """Where a unit may move under the card in play. Raises Illegal if it may not."""
    need_order(board, unit)
    card = in_play(board)
    if why := cannot_move(board, card, unit):
        raise Illegal(f"{unit} {why}. Move another unit, or type 'done'.")
    return Steps(board, unit, card.pace(board, unit))


def scratch(board: Board) -> Draft:
    """A draft on which to try out an order, holding no more than the board given knows."""
    if isinstance(board, World):
        return board.draft()
    assert isinstance(board, View)
    return board.as_world({}).draft()


def _go(world: Draft, unit: Unit, path: tuple[Point, ...]) -> tuple[tuple[Point, ...], Agenda]:
    unit = order(world, unit)
    party = ground(world).party(unit)
    went, mines = enter(world, unit, path)
    tile = tiles(world)[went[-1]]
    for member in party:
        if member.id == unit.id or kind(world, member).calls:
            moved = world.units[member.id].noted(moved=True, halted=tile.stop, bridging=None)
            world.put(moved.noted(entered=tile.name) if tile.no_fire else moved)
    return went, mines


class Move(UnitOrder, ForLegs, tag="rules.battlecry.Move"):
    """Units move one after another, so one may take the hex that another has left."""

    def say(self, view: View) -> str:
        name = hexes(view).square
        legs = (f"{view.units[leg.unit].label} to {name(leg.to).lower()}" for leg in self.legs)
        return f"move {' and '.join(legs)}"

    def label(self, view: View) -> str:
        legs = (f"{view.units[leg.unit]} {view.viewpoint.move(None, leg.to)}" for leg in self.legs)
        return f"Move {listed(legs)}"

    def check(self, view: Board) -> None:
        for number, leg in enumerate(self.legs, 1):
            unit = view.units[leg.unit]
            if number > 1 and unit.at == leg.to and unit.note("moved"):
                continue  # It came along with its unit.
            (mover := steps(view, unit)).check(leg.to)
            if number < len(self.legs):
                _go(view := scratch(view), unit, mover.paths[leg.to])

    def run(self, world: Draft, dice: Dice) -> Agenda:
        return tuple(March(leg) for leg in self.legs)


class March(Step, tag="rules.battlecry.March"):
    leg: Leg

    def run(self, world: Draft, dice: Dice) -> Agenda:
        unit, table = world.units[self.leg.unit], hexes(world)
        if unit.at == self.leg.to:
            return ()
        if not Move((self.leg,)).allowed(world):
            # Mines have thrown an earlier mover back into its way.
            text = f"{unit} can no longer get to {table.square(self.leg.to)}, and stays."
            world.tell("note", text, unit.side)
            return ()
        others = [member for member in ground(world).party(unit) if member.id != unit.id]
        went, mines = _go(world, unit, steps(world, unit).paths[self.leg.to])
        text = f"Move {unit}{f', with {listed(others)},' if others else ''}"
        text += f" from {table.square(unit.spot)}"
        text += f" by {listed(map(table.square, went[:-1]))}" if went[1:] else ""
        tell_move(
            world, f"{text} to {wording.where(table, went[-1])}.", [(unit, (unit.spot, *went))]
        )
        return mines


class Group(UnitOrder, ForUnits, tag="rules.battlecry.Group"):
    """One order for several units, each of which takes one of the card's orders."""

    def check_one(self, board: Board, unit: Unit) -> Unit:
        """Check one of them, and return who takes the order."""
        raise NotImplementedError

    def check(self, view: Board) -> None:
        for number, name in enumerate(self.units, 1):
            taker = self.check_one(view, view.units[name])
            if number < len(self.units):
                order(view := scratch(view), taker)


class Name(Group, tag="rules.battlecry.Name"):
    """Orders units where they stand, so that they may fight."""

    verb: ClassVar[str] = "order"

    def label(self, view: View) -> str:
        return f"Order {listed(self.members(view))}"

    def check_one(self, board: Board, unit: Unit) -> Unit:
        need_order(board, taker := leader_of(board, unit))
        if taker.note("ordered"):
            raise Illegal(f"{unit} has its order already. Order another unit, or type 'done'.")
        return taker

    def run(self, world: Draft, dice: Dice) -> Agenda:
        units = [order(world, leader_of(world, world.units[unit])) for unit in self.units]
        text = f"{listed(units)} {'is' if len(units) == 1 else 'are'} ordered, without moving."
        world.tell("order", text, units[0].side, units=self.units, gist="")
        return ()


class Withdraw(Group, tag="rules.battlecry.Withdraw"):
    verb: ClassVar[str] = "withdraw"

    def label(self, view: View) -> str:
        return f"Withdraw {listed(self.members(view))} from the battle"

    def check_one(self, board: Board, unit: Unit) -> Unit:
        if steps(board, unit).way_off is None:
            raise Illegal(
                f"{unit} cannot get off the {edge(board, unit.side)} edge in one move. "
                "Move it to its back row first."
            )
        return unit

    def run(self, world: Draft, dice: Dice) -> Agenda:
        for name in self.units:
            unit = world.units[name]
            if unit.status == "table":
                party = ground(world).party(unit)
                order(world, unit)
                for member in party:
                    world.withdraw(member)
                text = f"Take {listed(party)} off the {edge(world, unit.side)} edge: withdrawn."
                vetoes = (no_exit(unit),)
                world.tell("move", text, unit.side, units=(unit.id,), wait=True, vetoes=vetoes)
        return (Judge(),)
