"""The orders to move, to turn and to leave the table."""

from collections.abc import Sequence
from typing import ClassVar

from campaigns.engine import (
    Board,
    Dice,
    Draft,
    ForLegs,
    ForUnits,
    Leg,
    Unit,
    View,
    check_legs,
    withdraw,
)
from campaigns.engine.names import spelt
from campaigns.errors import Illegal
from campaigns.rules.pips.figures import ABANDONED, groups, middle, named, shifted
from campaigns.rules.pips.marches import Path, can_move, march, move_charge, natural_facing
from campaigns.rules.pips.movement import March
from campaigns.rules.pips.orders import Charge, Spend
from campaigns.table import Point, heading


def stride(board: Board, unit: Unit) -> March:
    return March(board, can_move(board, unit))


class Move(Spend, ForLegs, tag="rules.pips.Move"):
    """Figures that touch both before and after the move share one point."""

    def _leg(self, unit: Unit) -> Leg:
        return next(leg for leg in self.legs if leg.unit == unit.id)

    def lots(self, board: Board) -> list[list[Unit]]:
        rules, found = board.rules, []
        for before in groups(rules, [board.units[unit] for unit in self.actors()]):
            for after in groups(rules, [unit.but(at=self._leg(unit).to) for unit in before]):
                found += groups(rules, [board.units[unit.id] for unit in after])
        return found

    def say(self, view: View) -> str:
        def clause(lot: Sequence[Unit], leg: Leg) -> str:
            facing = f" facing {leg.facings[0]:g}" if leg.facings else ""
            return f"{' '.join(unit.label for unit in lot)} to {spelt(leg.to)}{facing}"

        units = [view.units[unit] for unit in self.actors()]
        guide = self._leg(middle(units))
        if len(self.lots(view)) == 1 and self == group_move(units, guide.to, guide.facings):
            return f"move {clause(units, guide)}"
        return f"move {' and '.join(clause([unit], self._leg(unit)) for unit in units)}"

    def words(self, view: View) -> str:
        ways = [
            f"{named(lot)} {view.viewpoint.move(guide.spot, self._leg(guide).to)}"
            for lot in self.lots(view)
            for guide in [middle(lot)]
        ]
        return f"Move {'; '.join(ways)}"

    def charges(self, board: Board) -> list[Charge]:
        return [
            move_charge(board, lot, any(March(board, u).way(self._leg(u).to).bad for u in lot))
            for lot in self.lots(board)
        ]

    def check(self, view: View) -> None:
        check_legs(view, self.legs, stride, ", or 'turn' it")
        table, before = view.table, [view.units[unit] for unit in self.actors()]
        after = [unit.but(at=self._leg(unit).to) for unit in before]
        homes = {table.place_at(unit.spot) for unit in (*before, *after)}
        if len(homes) > 1 or (home := homes.pop()) is None:
            return
        # Base contact is between figures, so in a place they may still close up.
        rest = [unit for unit in view.friends if unit not in before]
        was, will_be = (len(groups(view.rules, [*men, *rest])) for men in (before, after))
        if will_be >= was and not any(ABANDONED in unit.marks for unit in before):
            raise Illegal(f"{before[0]} is in {home.name} already, and that is all one place.")

    def carry_out(self, world: Draft, dice: Dice, lot: Sequence[Unit], cost: str) -> None:
        guide = middle(lot)
        natural = natural_facing(world, guide, self._leg(guide).to)
        paths = [
            Path(unit, March(world, unit).route(leg.to), leg.facings[0] if leg.facings else natural)
            for unit in lot
            for leg in [self._leg(unit)]
        ]
        march(world, paths, cost)


def group_move(lot: Sequence[Unit], to: Point, facings: tuple[float, ...] = ()) -> Move:
    spots = shifted(lot, to)
    return Move(tuple(Leg(u.id, spot, facings) for u, spot in zip(lot, spots, strict=True)))


class Face(Spend, ForUnits, tag="rules.pips.Face"):
    """Turning on the spot is the figure's move, but does not spoil its aim."""

    facing: float

    verb: ClassVar[str] = "turn"

    def say(self, view: View) -> str:
        return f"{super().say(view)} {self.facing:g}"

    def words(self, view: View) -> str:
        return f"Turn {named(self.members(view))} to face {view.viewpoint.facing(self.facing)}"

    def charges(self, board: Board) -> list[Charge]:
        return [move_charge(board, lot) for lot in self.lots(board)]

    def check(self, view: View) -> None:
        for unit in self.members(view):
            can_move(view, unit)

    def carry_out(self, world: Draft, dice: Dice, lot: Sequence[Unit], cost: str) -> None:
        for unit in lot:
            world.put(unit.but(facing=self.facing).noted(ordered=world.turn))
        self.announce(world, lot, f"Turn {named(lot)} to face {heading(self.facing)}.", cost)


class Withdraw(Spend, ForUnits, tag="rules.pips.Withdraw"):
    """Leaving by one's own edge is a move like any other."""

    verb: ClassVar[str] = "withdraw"

    def words(self, view: View) -> str:
        return f"Withdraw {named(self.members(view))}"

    def _is_bad(self, board: Board, unit: Unit) -> bool:
        move = March(board, unit)
        return move.way(move.check_way_out()).bad

    def charges(self, board: Board) -> list[Charge]:
        ways = {unit: self._is_bad(board, board.units[unit]) for unit in self.units}
        return [move_charge(board, lot, any(ways[u.id] for u in lot)) for lot in self.lots(board)]

    def check(self, view: View) -> None:
        for unit in self.members(view):
            can_move(view, unit)

    def carry_out(self, world: Draft, dice: Dice, lot: Sequence[Unit], cost: str) -> None:
        withdraw(world, lot, f"Withdraw {named(lot)}", cost=cost, wait=not lot[0].hidden)
