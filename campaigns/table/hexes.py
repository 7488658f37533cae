"""A board of hexes, in rows that are long and short in turn."""

import math
import re
from functools import cache, cached_property
from typing import ClassVar

from campaigns.table.compass import Point, bearing
from campaigns.table.pieces import KINDS, Feature
from campaigns.table.terrain import Table

SECTIONS = ("left", "centre", "right")
_ROW = math.sqrt(3) / 2
# Counted in half hexes across and thirds of a row up, every centre and corner is a whole number.
_CORNERS = ((0, 2), (1, 1), (1, -1), (0, -2), (-1, -1), (-1, 1))
_NEIGHBOURS = ((-1, 1), (1, 1), (-2, 0), (2, 0), (-1, -1), (1, -1))
Offsets = tuple[tuple[int, int], ...]


def _across(at: Point) -> int:
    return 2 * int(at[0]) + int(at[1]) % 2


@cache
def _crossings(across: int, up: int) -> tuple[Offsets, Offsets, Offsets]:
    """The hexes that a line from the origin cuts, and those whose edge it follows on each side."""
    cut: list[tuple[int, int]] = []
    left: list[tuple[int, int]] = []
    right: list[tuple[int, int]] = []
    for row in range(min(0, up) - 1, max(0, up) + 2):
        for x in range(min(0, across) - 2, max(0, across) + 3):
            along = x * across + 3 * row * up
            if (x + row) % 2 or not 0 < along < across**2 + 3 * up**2:
                continue
            sides = [across * (3 * row + dy) - 3 * up * (x + dx) for dx, dy in _CORNERS]
            if min(sides) < 0 < max(sides):
                cut.append((x, row))
            elif sides.count(0) == 2:
                (left if max(sides) else right).append((x, row))
    return tuple(cut), tuple(left), tuple(right)


class HexBoard(Table, tag="table.HexBoard"):
    """`width` hexes in the even rows and one fewer in the odd ones, `depth` rows deep.

    A spot is (column, row), counted from 0 at the south-west corner. Players call (3, 1) "D2".
    """

    hexes: ClassVar[bool] = True

    # For drawing: neighbouring centres are 1 apart, x runs east and y north.

    def cells(self) -> tuple[Point, ...]:
        return tuple(self._around)

    def xy(self, at: Point) -> Point:
        return (at[0] + 0.5 + int(at[1]) % 2 / 2, at[1] * _ROW + _ROW * 2 / 3)

    @property
    def extent(self) -> Point:
        return (self.width, (self.depth + 1 / 3) * _ROW)

    @property
    def dividers(self) -> tuple[float, float]:
        return (self.width // 3, self.width - self.width // 3)

    # The grid.

    @cached_property
    def _around(self) -> dict[Point, tuple[Point, ...]]:
        rows = range(int(self.depth))
        cells = [(column, row) for row in rows for column in range(int(self.width) - row % 2)]
        known = set(cells)
        return {
            at: tuple(near for near in self._shifted(at, _NEIGHBOURS) if near in known)
            for at in cells
        }

    @staticmethod
    def _shifted(at: Point, offsets: Offsets) -> tuple[Point, ...]:
        return tuple(((_across(at) + x) // 2, int(at[1]) + up) for x, up in offsets)

    def neighbours(self, at: Point) -> tuple[Point, ...]:
        return self._around[at]

    def between(self, a: Point, b: Point) -> tuple[tuple[Point, ...], ...]:
        """The hexes that a line between two centres cuts, then those whose edge it follows on its
        left, then those on its right."""
        lots = _crossings(_across(b) - _across(a), int(b[1] - a[1]))
        return self.memo.get((a, b), lambda: tuple(self._shifted(a, lot) for lot in lots))

    def bearing(self, a: Point, b: Point) -> float:
        return round(bearing(self.xy(a), self.xy(b)), 6)

    def sections(self, at: Point, edge: str) -> tuple[str, ...]:
        """The sections of a hex, as the player at an edge names them. One on a line is in both."""
        x, (west, east) = self.xy(at)[0], self.dividers
        names = SECTIONS[::-1] if edge == "north" else SECTIONS
        inside = (x <= west, west <= x <= east, x >= east)
        return tuple(name for name, within in zip(names, inside, strict=True) if within)

    # What a tape does on other tables.

    @property
    def slack(self) -> float:
        return 0.0

    @property
    def grid(self) -> float:
        return 1.0

    @property
    def spacing(self) -> float:
        return 1.0

    def centre(self, feature: Feature) -> Point:
        cells = feature.points
        middle = min(cells, key=lambda at: sum(self.distance(at, other) for other in cells))
        return self.nearest_cell(middle)

    def nearest_cell(self, point: Point) -> Point:
        row = int(min(max(point[1], 0), self.depth - 1))
        return (int(min(max(point[0], 0), self.width - 1 - row % 2)), row)

    def nearest_spot(self, point: Point) -> Point:
        wanted = self.nearest_cell(point)

        def wet(at: Point) -> bool:
            return any(f.kind in ("lake", "river", "swamp", "rough") for f in self.features_at(at))

        return min(self._around, key=lambda at: (wet(at), self.distance(at, wanted)))

    def distance(self, a: Point, b: Point) -> int:
        up = abs(int(a[1] - b[1]))
        return up + max(0, abs(_across(a) - _across(b)) - up) // 2

    def length(self, distance: float) -> str:
        return f"{distance:g} {'hex' if distance == 1 else 'hexes'}"

    def contains(self, point: Point) -> bool:
        return (point[0], point[1]) in self._around

    def from_edge(self, point: Point, edge: str) -> float:
        column, row = point
        last = self.width - 1 - int(row) % 2
        gaps = {"west": column, "east": last - column, "south": row, "north": self.depth - 1 - row}
        return gaps[edge]

    def on_edge(self, point: Point, edge: str) -> Point:
        return self.nearest_cell(super().on_edge(point, edge))

    @cached_property
    def _under(self) -> dict[Point, tuple[Feature, ...]]:
        under: dict[Point, tuple[Feature, ...]] = {}
        for feature in sorted(self.features, key=lambda f: -KINDS.index(f.kind)):
            for at in dict.fromkeys(feature.points):
                under[at] = (*under.get(at, ()), feature)
        return under

    def features_at(self, point: Point) -> tuple[Feature, ...]:
        return self._under.get(point, ())

    def square(self, point: Point) -> str:
        """A hex's name: letters count along its row from the west, numbers from the south."""
        column, row = map(int, self.nearest_cell(point))
        return f"{chr(ord('A') + column)}{row + 1}"

    def parse_square(self, text: str) -> Feature | None:
        if not (match := re.fullmatch(r"(?:hex )?([a-z])([0-9]{1,2})", text.casefold())):
            return None
        at = (ord(match[1]) - ord("a"), int(match[2]) - 1)
        return Feature("square", self.square(at), "hexes", (at,)) if self.contains(at) else None
