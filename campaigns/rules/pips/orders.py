"""Orders that are paid for with points, and the two that move nobody: rallying and spotting."""

from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple

from campaigns.engine import (
    Agenda,
    AtSpot,
    Board,
    Dice,
    Draft,
    ForUnits,
    Order,
    Unit,
    View,
    counted,
    enemy_on_table,
)
from campaigns.engine.corrections import check_may_rally, no_rally
from campaigns.engine.names import on_table, spelt
from campaigns.errors import Illegal
from campaigns.rules.pips.figures import SUPPRESSED, did, groups, named
from campaigns.rules.pips.spotting import overlooked, search
from campaigns.rules.pips.squads import Bill, after_paying, billed, spare
from campaigns.table import wording


class Charge(NamedTuple):
    """What one group pays, and why if it is double."""

    lot: Sequence[Unit]
    cost: int
    why: str = ""


def sighted(view: View, enemy: str) -> Unit:
    stray = "That is not an enemy that you have spotted. Name one, such as xr1."
    return enemy_on_table(view, enemy, stray)


class Spend(Order, tag="rules.pips.Spend"):
    """An order paid for group by group."""

    def lots(self, board: Board) -> list[list[Unit]]:
        return groups(board.rules, [board.units[unit] for unit in self.actors()])

    def charges(self, board: Board) -> list[Charge]:
        raise NotImplementedError

    def words(self, view: View) -> str:
        raise NotImplementedError

    def carry_out(self, world: Draft, dice: Dice, lot: Sequence[Unit], cost: str) -> None:
        raise NotImplementedError

    def bill(self, board: Board) -> Bill:
        return billed([(charge.lot, charge.cost) for charge in self.charges(board)])

    def price(self, view: View) -> str:
        return counted(sum(self.bill(view).values()), "point")

    def label(self, view: View) -> str:
        return f"{self.words(view)} ({self.price(view)})"

    def run(self, world: Draft, dice: Dice) -> Agenda:
        side = world.units[self.actors()[0]].side
        if not all(world.units[unit].at for unit in self.actors()):
            return ()  # A correction took one off while the dice were awaited.
        for lot, cost, why in self.charges(world.view(side)):
            before = spare(world, side)
            world.notes[f"points{side}"] = after_paying(world, side, {lot[0].group: cost})
            paid = counted(cost, "point") + (f": {why}" if why else "")
            if (lent := before - spare(world, side)) and lot[0].group != world.notes[f"hq{side}"]:
                paid += f", {lent} from the platoon commander"
            self.carry_out(world, dice, [world.units[unit.id] for unit in lot], paid)
        return ()

    def announce(
        self, world: Draft, lot: Sequence[Unit], text: str, cost: str, **more: Any
    ) -> None:
        side, ids = lot[0].side, tuple(unit.id for unit in lot)
        secret = side if any(unit.hidden for unit in lot) else None
        more |= {"seen_by": secret, "units": ids, "cost": cost}
        world.tell("order", text, side, wait=True, gist="", **more)


class Rally(Spend, ForUnits, tag="rules.pips.Rally"):
    """Two points unsuppress a figure, or a group that was suppressed as one."""

    verb: ClassVar[str] = "rally"

    def words(self, view: View) -> str:
        return f"Unsuppress {named(self.members(view))}"

    def charges(self, board: Board) -> list[Charge]:
        cost = board.rules.tables["command"]["costs"]["rally"]
        return [Charge(lot, cost) for lot in self.lots(board)]

    def check(self, view: View) -> None:
        for unit in map(on_table, self.members(view)):
            if SUPPRESSED not in unit.marks:
                raise Illegal(f"{unit} is not suppressed. Leave it out.")
            check_may_rally(view, unit)

    def carry_out(self, world: Draft, dice: Dice, lot: Sequence[Unit], cost: str) -> None:
        for unit in lot:
            marked = tuple(marker for marker in unit.marked if marker != SUPPRESSED)
            world.put(unit.unmark(SUPPRESSED).but(marked=marked).noted(lost_turn=False))
        text = f"Take the suppressed marker off {named(lot)}."
        self.announce(world, lot, text, cost, vetoes=tuple(map(no_rally, lot)))


def can_spot(board: Board, unit: Unit) -> bool:
    return SUPPRESSED not in unit.marks and not did(board, unit, "searched")


class Spot(AtSpot, Spend, ForUnits, tag="rules.pips.Spot"):
    """A figure or a group searches the area round a spot, once a turn."""

    verb: ClassVar[str] = "spot"

    def say(self, view: View) -> str:
        return f"{super().say(view)} at {spelt(self.at)}"

    def words(self, view: View) -> str:
        return f"Search {view.viewpoint.place(self.at)} with {named(self.members(view))}"

    def charges(self, board: Board) -> list[Charge]:
        cost = board.rules.tables["command"]["costs"]["spot"]
        return [Charge(lot, cost) for lot in self.lots(board)]

    def check(self, view: View) -> None:
        for unit in map(on_table, self.members(view)):
            if not can_spot(view, unit):
                why = "is suppressed" if SUPPRESSED in unit.marks else "has searched this turn"
                raise Illegal(f"{unit} {why}. Spot with another figure.")
        for lot in self.lots(view):
            if not any(overlooked(view, unit.spot, self.at).any() for unit in lot):
                where = wording.where(view.table, self.at)
                raise Illegal(f"{lot[0]} cannot see {where}. Move it, or spot with another figure.")

    def carry_out(self, world: Draft, dice: Dice, lot: Sequence[Unit], cost: str) -> None:
        search(world, dice, lot, self.at, cost)
