"""A table as numbered cells, so that a question about every spot is one numpy row."""

from collections.abc import Collection, Hashable, Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from campaigns.engine import Unit, View, rules_of
from campaigns.engine.room import full_places
from campaigns.table import Point
from campaigns.table.lattice import Mask, Row
from campaigns.table.places import outside

Cells = NDArray[np.intp]


class Space:
    """Where units can stand, and what range, sight, cover and routes are there.

    A ground level is a small number whose meaning is the rule set's own: see `Tactics.attack`.
    """

    points: Sequence[Point]
    # How many ground levels there are.
    levels: int
    # The ranges, ascending, between which no weapon's odds change.
    bands: tuple[float, ...]
    # How far inside a range or an objective a unit must be, for the player's tape to agree.
    margin: float = 0.0
    # A move shorter than this is a nudge, and seldom worth making by hand.
    nudge: float = 0.0
    # The least distance between two units.
    room: float = 0.5
    # Whether two units with the same profile have the same sight and ground in every cell.
    alike: bool = False

    def __init__(self, view: View) -> None:
        self.view, self.table = view, view.table

    @cached_property
    def xy(self) -> Row:
        """Each cell's two coordinates."""
        return self.table.kept.get("xy", lambda: np.array(self.points, dtype=float))

    def cell(self, point: Point) -> int:
        raise NotImplementedError

    def distances(self, point: Point) -> Row:
        raise NotImplementedError

    def ranges(self, point: Point) -> Row:
        """As the rules measure, which for a place is to its edge. `distances` are between bases."""
        return self.distances(point)

    @cached_property
    def middles(self) -> Row:
        """`xy`, but with all the cells of a place at its middle, since one burst takes them all."""
        return self.table.kept.get(
            "middles", lambda: np.array([*map(self.table.middle, self.points)], dtype=float)
        )

    def vacant(self, moving: Collection[str], taken: Iterable[Point]) -> Mask:
        """The cells that are not in a full place, once some friends have moved to some spots."""
        full = full_places(self.view, self.view.side, moving, taken)
        return outside(self.table, full) if full else np.ones(len(self.points), dtype=bool)

    def from_edge(self, edge: str) -> Row:
        raise NotImplementedError

    def routes(self, unit: Unit) -> tuple[Hashable, Any]:
        """A sparse matrix of the move used to enter each row's cell from each column's, with a
        key that is the same for the same matrix."""
        raise NotImplementedError

    def sight(self, spots: tuple[Point, ...], mover: Unit) -> Mask:
        """For each spot, the cells that it has sight of once `mover` has left its place."""
        raise NotImplementedError

    def all_sight(self, unit: Unit) -> Mask:
        """From each cell to each, as the terrain alone allows."""
        return self.sight(tuple(self.points), unit)

    def sees(self, unit: Unit, other: Unit) -> bool:
        """Exactly where the two stand, and with the player's rulings."""
        return rules_of(self.view).sees(self.view, unit, other)

    def level(self, unit: Unit, source: Point | None = None) -> int:
        """A unit's ground level exactly where it stands, against fire from a spot."""
        raise NotImplementedError

    def approach(self, unit: Unit, distance: float) -> tuple[Row, Row]:
        """After a move of so far: its range to each cell, and its chance of having sight."""
        raise NotImplementedError

    def ground_at(self, unit: Unit, firers: Sequence[Unit]) -> Cells:
        """A unit's ground level in each cell (columns), against each firer or all (rows)."""
        raise NotImplementedError

    def ground_of(self, targets: Sequence[Unit], unit: Unit) -> Cells:
        """Each target's ground level (rows), against a unit in each cell or any (columns)."""
        raise NotImplementedError

    def shelter(self, unit: Unit) -> Row:
        """How good each cell's cover is for a unit, from 0 to 1."""
        raise NotImplementedError

    def arc(self, unit: Unit) -> Row | None:
        """How surely a unit can fire on each cell as it now faces. None if all round."""
        return None

    def spotted(self, unit: Unit) -> Row | None:
        """How surely it can attack each cell without seeing it. None if it never can."""
        return None

    def spill(self, distances: Row) -> Row:
        """The share of an attack on one unit that falls as well on another so far from it."""
        return np.zeros_like(distances)
