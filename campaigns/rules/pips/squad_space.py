"""The table as arrays: what cover and height add, arcs of fire, and who suffers together."""

from collections.abc import Sequence

import numpy as np

from campaigns.engine import Unit, View
from campaigns.rules.pips.figures import (
    contact,
    vehicle,
    weapons,
)
from campaigns.table import Point
from campaigns.table.lattice import Row, off_arcs
from campaigns.table.waypoints import inside
from campaigns.tactics import (
    Cells,
    TapeSpace,
)


class SquadSpace(TapeSpace):
    """A ground level is what cover and height add to a figure's score."""

    def __init__(self, view: View) -> None:
        super().__init__(view)
        values = self.rules.tables["modifiers"]
        best = max(values[cover] for cover in self.rules.tables["shelter"].values())
        self.levels, self.room = max(best + values["uphill"], 0) + 1, contact(self.rules) + 0.05

    def _levels(self, unit: Unit) -> Cells:
        def find() -> Cells:
            values = self.rules.tables["modifiers"]
            cover = np.array([values.get(name, 0) for name in self.covers(unit)])[self._cover(unit)]
            hill = inside(self.table, ("hill",), self.margin) * values["uphill"]
            return np.asarray(np.clip(cover + hill, 0, self.levels - 1), dtype=np.intp)

        return self.table.kept.get("protection", find)

    def level(self, unit: Unit, source: Point | None = None) -> int:
        values, hill = self.rules.tables["modifiers"], self.table.feature_at(unit.spot, ("hill",))
        level = values.get(self.rules.cover(self.view, unit), 0) + values["uphill"] * bool(hill)
        return int(min(max(level, 0), self.levels - 1))

    def ground_at(self, unit: Unit, firers: Sequence[Unit]) -> Cells:
        return self._levels(unit)[None, :]

    def arc(self, unit: Unit) -> Row | None:
        def sweep() -> Row:
            off = off_arcs(unit.facing, self.lattice.bearings(unit.spot))
            # It can turn and fire, if its squad has the point to spare.
            return np.where(off <= self.rules.tables["fire"]["arc"], 1.0, 0.7)

        if vehicle(self.rules, unit):
            return None
        return self.table.rows.get(("arc", unit.spot, unit.facing), sweep)

    def spotted(self, unit: Unit) -> Row | None:
        if not any(weapon.indirect for weapon in weapons(self.rules, unit)):
            return None
        eyes = tuple(friend.spot for friend in self.view.army(unit.side))
        return np.asarray(self.sight(eyes, unit).any(axis=0)) * 1.0

    def spill(self, distances: Row) -> Row:
        """Figures that touch suffer as one, and a burst takes in those close by."""
        return np.where(distances <= contact(self.rules), 1.0, 0.25 * (distances <= 2.0))
