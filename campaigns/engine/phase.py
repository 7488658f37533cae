"""The decision in which a side gives orders, one after another, until it is done."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, ClassVar

from campaigns.engine.moves import Leg, Mover, parse_legs
from campaigns.engine.names import find_units
from campaigns.engine.orders import ForSide
from campaigns.engine.position import Agenda, Decision, Order
from campaigns.engine.units import Unit
from campaigns.engine.world import View
from campaigns.errors import Illegal


class Phase(Decision, tag="engine.Phase"):
    """A rule set gives `text`, `verbs`, `takes`, `finish`, `candidates`, `mover` and `read_order`.

    The menu, Enter, "done", the reach of a drag and the refusal of a stray order follow from them.
    """

    # The kinds of order that it accepts besides `finish`, and what it says to any other.
    takes: ClassVar[tuple[type[Order], ...]]
    refusal: ClassVar[str] = "That is not possible now."

    def finish(self) -> Order:
        """What "done" and a bare Enter mean."""
        raise NotImplementedError

    def candidates(self, view: View) -> Iterator[Order]:
        """Orders that may be worth a place on the menu, legal or not."""
        raise NotImplementedError

    def ideas(self, view: View) -> Iterator[Order]:
        """The legal candidates. Override it where they can be listed without checking each."""
        return (order for order in self.candidates(view) if self.allows(view, order))

    def mover(self, view: View, unit: Unit) -> Mover:
        """Where a unit may move now. Raises Illegal, with the cause, if it may not."""
        raise Illegal(f"{unit} cannot move now. {self.remedy(view)}")

    def read_order(self, view: View, verb: str, rest: str) -> Order:
        """The order for a line that starts with one of `verbs`, other than one that finishes."""
        raise NotImplementedError

    def then(self, order: Order) -> Agenda:
        return () if order.ends_phase else (self,)

    def options(self, view: View) -> Sequence[Order]:
        return [self.finish(), *self.ideas(view)]

    def default(self, view: View) -> Order | None:
        return self.finish()

    def idle(self, view: View) -> Order | None:
        return self.finish()

    def forced(self, view: View) -> Order | None:
        return None if next(self.ideas(view), None) else self.finish()

    def reach(self, view: View) -> dict[str, Any]:
        movers = {}
        for unit in view.friends:
            with suppress(Illegal):
                movers[unit.id] = self.mover(view, unit)
        return movers

    def accepts(self, view: View, order: Order) -> bool:
        """Whether an order is of a kind that it takes, and for this side's units alone."""
        sides = {unit.side if unit else None for unit in map(view.units.get, order.actors())}
        sides |= {order.side} if isinstance(order, ForSide) else set()
        return isinstance(order, self.takes) and sides == {self.side}

    def check(self, view: View, order: Order) -> None:
        if order == self.finish():
            return
        if not self.accepts(view, order):
            raise Illegal(f"{self.refusal} {self.remedy(view)}")
        order.check(view)

    def read(self, view: View, verb: str, rest: str) -> Order | None:
        if verb == "done" or (verb == "fire" and not rest):
            return self.finish()
        return self.read_order(view, verb, rest)

    def read_units(self, view: View, text: str) -> tuple[str, ...]:
        """The ids of the side's units in "r1 r2"."""
        return tuple(unit.id for unit in find_units(view, text, self.side))

    def read_legs(self, view: View, text: str) -> tuple[Leg, ...]:
        """The legs of "r1 r2 to mill wood", for rules in which a unit has no facing."""
        legs = parse_legs(view, text, lambda unit: self.mover(view, unit), self.side)
        return tuple(leg.but(facings=()) for leg in legs)
