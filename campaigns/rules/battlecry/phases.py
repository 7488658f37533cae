"""A phase of a card: a decision that is asked again after each order."""

from collections.abc import Iterator, Sequence

from campaigns.engine import Agenda, Decision, Dice, Draft, Order, Step, View
from campaigns.errors import Illegal
from campaigns.rules.battlecry.movement import UnitOrder
from campaigns.rules.battlecry.parsing import Several


class Phase(Decision, tag="rules.battlecry.Phase"):
    """Asked again after each order, until the side is done."""

    def finish(self) -> Order:
        raise NotImplementedError

    def ideas(self, view: View) -> Iterator[UnitOrder]:
        raise NotImplementedError

    def takes(self, order: UnitOrder) -> bool:
        raise NotImplementedError

    def options(self, view: View) -> Sequence[Order]:
        return [self.finish(), *self.ideas(view)]

    def default(self, view: View) -> Order | None:
        return self.finish()

    def forced(self, view: View) -> Order | None:
        return None if next(self.ideas(view), None) else self.finish()

    def check(self, view: View, order: Order) -> None:
        if order == self.finish():
            return
        parts = order.orders if isinstance(order, Several) else (order,)
        units = [view.units.get(unit) for unit in order.actors()]
        own = units and all(unit and unit.side == self.side for unit in units)
        if not own or not all(isinstance(one, UnitOrder) and self.takes(one) for one in parts):
            raise Illegal(f"That is not possible now. {self.remedy(view)}")
        assert isinstance(order, UnitOrder)
        order.check(view)


class Again(Step, tag="rules.battlecry.Again"):
    """Asks a phase again, unless the last order ended it."""

    phase: Phase

    def run(self, world: Draft, dice: Dice) -> Agenda:
        going = world.notes["phase"] == type(self.phase).__name__
        return (self.phase, self) if going and self.phase.stands(world.finish()[0]) else ()


class Begin(Step, tag="rules.battlecry.Begin"):
    phase: Phase

    def run(self, world: Draft, dice: Dice) -> Agenda:
        world.notes["phase"] = type(self.phase).__name__
        return (Again(self.phase),)
