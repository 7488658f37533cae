"""The shapes that orders take. Each gives its actors, its aim and the words that it is typed in."""

from collections.abc import Mapping
from typing import Any, ClassVar

from campaigns.engine.moves import Leg, say_legs
from campaigns.engine.names import on_table
from campaigns.engine.position import Order
from campaigns.engine.units import Unit
from campaigns.engine.world import Board, View
from campaigns.errors import Illegal
from campaigns.table import Point


class ForSide(Order, tag="engine.ForSide"):
    side: int


class Done(ForSide, tag="engine.Done"):
    """Ends a side's orders. `caption` is what a menu shows."""

    caption: ClassVar[str]
    ends_phase: ClassVar[bool] = True

    def say(self, view: Any) -> str:
        return "done"

    def label(self, view: Any) -> str:
        return self.caption


class ForUnit(Order, tag="engine.ForUnit"):
    """Typed as "rally r1"."""

    unit: str

    verb: ClassVar[str]

    def actors(self) -> tuple[str, ...]:
        return (self.unit,)

    def say(self, view: View) -> str:
        return f"{self.verb} {view.units[self.unit].label}"


class ForUnits(Order, tag="engine.ForUnits"):
    """Typed as "withdraw r1 r2"."""

    units: tuple[str, ...]

    verb: ClassVar[str]

    def actors(self) -> tuple[str, ...]:
        return self.units

    def members(self, board: Board) -> list[Unit]:
        return [board.units[unit] for unit in self.units]

    def say(self, view: View) -> str:
        return f"{self.verb} {' '.join(unit.label for unit in self.members(view))}"


class ForLegs(Order, tag="engine.ForLegs"):
    """Typed as "move r1 to 42,30 and r2 to 44,30"."""

    legs: tuple[Leg, ...]

    verb: ClassVar[str] = "move"

    def actors(self) -> tuple[str, ...]:
        return tuple(leg.unit for leg in self.legs)

    def rerouted(self, ends: Mapping[str, Point]) -> Order:
        return self.but(legs=tuple(leg.but(to=ends.get(leg.unit, leg.to)) for leg in self.legs))

    def say(self, view: View) -> str:
        return f"{self.verb} {say_legs(view, self.legs)}"


class AtUnit(Order, tag="engine.AtUnit"):
    """Goes before one of the shapes above, and adds " at xr2" to its words."""

    target: str

    def aim(self) -> str:
        return self.target

    def say(self, view: View) -> str:
        return f"{super().say(view)} at {view.units[self.target].tag(view.side)}"


class AtSpot(Order, tag="engine.AtSpot"):
    """Goes before one of the shapes above, for an attack on a spot."""

    at: Point

    def aim(self) -> Point:
        return self.at


def enemy_on_table(view: View, unit: str, refusal: str) -> Unit:
    """The target of an order, if it is an enemy that the side knows to be on the table."""
    target = view.units.get(unit)
    if target is None or on_table(target).side == view.side:
        raise Illegal(refusal)
    return target
