"""Whom an order is for: one unit, several, or several that each have somewhere to go."""

from campaigns.engine.moves import Leg
from campaigns.engine.position import Order
from campaigns.engine.units import Unit
from campaigns.engine.world import Board


class ForUnit(Order, tag="engine.ForUnit"):
    unit: str

    def actors(self) -> tuple[str, ...]:
        return (self.unit,)


class ForUnits(Order, tag="engine.ForUnits"):
    units: tuple[str, ...]

    def actors(self) -> tuple[str, ...]:
        return self.units

    def members(self, board: Board) -> list[Unit]:
        return [board.units[unit] for unit in self.units]

    def labels(self, board: Board) -> str:
        """The units as they are typed: "r1 r2"."""
        return " ".join(unit.label for unit in self.members(board))


class ForLegs(Order, tag="engine.ForLegs"):
    legs: tuple[Leg, ...]

    def actors(self) -> tuple[str, ...]:
        return tuple(leg.unit for leg in self.legs)
