"""Orders that are paid for with leader points."""

from typing import Any, ClassVar

from campaigns.engine import Agenda, Board, Dice, Draft, ForUnit, Order, View, counted
from campaigns.rules.metsasota.bases import cost_of, points


class Spend(Order, tag="rules.metsasota.Spend"):
    """An order paid for with leader points."""

    def cost(self, board: Board) -> int:
        raise NotImplementedError

    def price(self, view: View) -> str:
        return counted(cost, "point") if (cost := self.cost(view)) else "free"

    def carry_out(self, world: Draft, dice: Dice, cost: str) -> None:
        raise NotImplementedError

    def run(self, world: Draft, dice: Dice) -> Agenda:
        units = [world.units[unit] for unit in self.actors()]
        side = units[0].side
        cost = self.cost(world.view(side))
        world.notes[f"points{side}"] = points(world, side) - cost
        paid = counted(cost, "point") if cost else ""
        if cost and all(unit.hidden for unit in units):
            world.tell("note", f"{paid} spent out of your sight.", side, seen_by=1 - side, gist="")
        self.carry_out(world, dice, paid)
        return ()


def priced(order: Spend, view: View, text: str) -> str:
    return f"{text} ({order.price(view)})"


class BaseOrder(Spend, ForUnit, tag="rules.metsasota.BaseOrder"):
    """An order for one base."""

    wording: ClassVar[str]

    def label(self, view: View) -> str:
        return priced(self, view, self.wording.format(view.units[self.unit]))

    def cost(self, board: Board) -> int:
        return cost_of(board, self.verb)

    def announce(self, world: Draft, text: str, cost: str, gist: str = "", **more: Any) -> None:
        unit = world.units[self.unit]
        more |= {"seen_by": unit.seen_by, "units": (unit.id,), "cost": cost}
        world.tell("order", text, unit.side, gist=gist, **more)
