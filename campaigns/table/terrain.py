"""A table measured with a tape: what lies where, and how far apart."""

import math
import re
from collections.abc import Container
from functools import cached_property
from typing import ClassVar

import shapely
from shapely.geometry.base import BaseGeometry

from campaigns.memo import Memo
from campaigns.records import Record
from campaigns.table.compass import HAIR, Point
from campaigns.table.lattice import Lattice
from campaigns.table.narrows import ways_through
from campaigns.table.pieces import KINDS, Feature

CM = {"cm": 1.0, "in": 2.54}


class Tape(Record, tag="table.Tape"):
    """How the player measures: in which `unit`, and at what `scale` of the rules' distances.

    `edges` is the width of a base, in the rules' units, if ranges are taken between base edges.
    """

    unit: str
    scale: float = 1.0
    edges: float = 0.0


class PlaceRule(Record, tag="table.PlaceRule"):
    """Every building is one place, and so is a wood whose longer side is at most `wood`.

    A unit in a place takes up so much `ground`.
    """

    wood: float
    ground: float


class Table(Record, tag="table.Table"):
    """A table measured in the rules' `unit`, "cm" or "in". Only wording follows the `tape`."""

    width: float
    depth: float
    unit: str
    features: tuple[Feature, ...] = ()
    tape: Tape | None = None
    # Whether waypoints are shifted into narrow passages, and routes found by exact costs.
    exact_routes: bool = False
    place_rule: PlaceRule | None = None
    # How the ground is drawn, such as "desert".
    look: str = ""

    hexes: ClassVar[bool] = False

    @cached_property
    def memo(self) -> Memo:
        """Small answers about this table."""
        return Memo(30_000)

    @cached_property
    def rows(self) -> Memo:
        """Arrays with one value for each waypoint."""
        return Memo(4_000)

    @cached_property
    def kept(self) -> Memo:
        """The few things that are slow to build, such as a route graph."""
        return Memo(200)

    @cached_property
    def lattice(self) -> Lattice:
        lattice = Lattice(self.width, self.depth)
        if self.exact_routes:
            lattice.thread(ways_through(self.features, self.width, self.depth, lattice.pitch))
        return lattice

    @property
    def slack(self) -> float:
        """How far off a tape may be: a range this near its limit is the player's to call."""
        return 2.0 if self.unit == "cm" else 1.0

    @property
    def grid(self) -> float:
        """The side of a lettered square."""
        side = 15.0 if self.unit == "cm" else 6.0
        return side * math.ceil(self.width / side / 26)

    @property
    def spacing(self) -> float:
        """The least depth that is sure to have a place to stand in it."""
        return self.lattice.pitch

    def centre(self, feature: Feature) -> Point:
        return feature.centre

    def nearest_spot(self, point: Point) -> Point:
        """The nearest place to a point where something could stand."""
        lattice = self.lattice
        water = [f.area for f in self.features if f.kind in ("lake", "river", "swamp", "rough")]
        wet = lattice.inside(shapely.union_all(water))
        return lattice.points[int((lattice.distances(point) + wet * 1e6).argmin())]

    def distance(self, a: Point, b: Point) -> float:
        return math.dist(a, b)

    @cached_property
    def places(self) -> tuple[Feature, ...]:
        if (rule := self.place_rule) is None:
            return ()

        def small(piece: Feature) -> bool:
            west, south, east, north = piece.area.bounds
            return bool(max(east - west, north - south) <= rule.wood + HAIR)

        return tuple(
            f for f in self.features if f.kind == "building" or (f.kind == "wood" and small(f))
        )

    @cached_property
    def _homes(self) -> Memo:
        return Memo(20_000)

    def place_at(self, point: Point) -> Feature | None:
        """A road or a trench that lies on top of a place is no part of it."""
        return self._homes.of(self._home, point) if self.places else None

    def _home(self, point: Point) -> Feature | None:
        return next((f for f in self.features_at(point)[:1] if f in self.places), None)

    def middle(self, point: Point) -> Point:
        """The spot that sight is taken from: in a place, its middle."""
        return place.centre if (place := self.place_at(point)) else point

    def separation(self, a: Point, b: Point) -> float:
        """The distance between two units' spots. For one in a place, it is to the nearest edge."""
        here, there = self.place_at(a), self.place_at(b)
        if not (here or there):
            return self.distance(a, b)

        def measure() -> float:
            ends = (p.area if p else shapely.Point(at) for p, at in ((here, a), (there, b)))
            return float(shapely.distance(*ends))

        # By identity, since a piece is slow to hash and the table keeps it alive.
        return self.memo.get(
            ("separation", id(here) if here else a, id(there) if there else b), measure
        )

    def length(self, distance: float) -> str:
        """A distance as the player's tape shows it: whole centimetres, or half inches."""
        shown = distance / self.from_tape(1)
        if (self.tape or self).unit == "cm":
            return f"{round(shown)} cm"
        return f'{round(shown * 2) / 2:g}"'

    def excess(self, distance: float, limit: float) -> str:
        """A distance that is over a limit, as a bare number that never reads as the limit."""
        shown, most = (value / self.from_tape(1) for value in (distance, limit))
        close = shown < most + 1 or (self.tape or self).unit == "in"
        return f"{math.ceil(round(shown * 10, 6)) / 10 if close else round(shown):g}"

    def beyond(self, distance: float, limit: float) -> str:
        """The same, with its unit."""
        return self.excess(distance, limit) + self.length(0).removeprefix("0")

    def from_tape(self, reading: float, unit: str | None = None) -> float:
        """What the player measured, in the rules' units."""
        tape = self.tape or Tape(self.unit)
        return reading * CM.get(unit or tape.unit, 1) / CM.get(self.unit, 1) / tape.scale

    @property
    def gap(self) -> float:
        """How much shorter a range is than the distance between two base centres."""
        return self.tape.edges if self.tape else 0.0

    @property
    def ranged(self) -> str:
        return "base edges" if self.gap else "base centres"

    def contains(self, point: Point) -> bool:
        return 0 <= point[0] <= self.width and 0 <= point[1] <= self.depth

    def from_edge(self, point: Point, edge: str) -> float:
        x, y = point
        return {"west": x, "east": self.width - x, "south": y, "north": self.depth - y}[edge]

    def on_edge(self, point: Point, edge: str) -> Point:
        """The spot on an edge that is nearest to a point."""
        x, y = point
        ends = {"west": (0.0, y), "east": (self.width, y), "south": (x, 0.0)}
        return ends.get(edge, (x, self.depth))

    def features_at(self, point: Point) -> tuple[Feature, ...]:
        """What lies under a point, topmost first."""

        def find() -> tuple[Feature, ...]:
            hits = shapely.intersects_xy(self._areas, *point) if self.features else ()
            under = [f for f, hit in zip(self.features, hits, strict=True) if hit]
            return tuple(sorted(under, key=lambda f: -KINDS.index(f.kind)))

        return self.memo.get(point, find)

    def feature_at(self, point: Point, kinds: Container[str]) -> Feature | None:
        return next((f for f in self.features_at(point) if f.kind in kinds), None)

    @cached_property
    def _areas(self) -> list[BaseGeometry]:
        return [feature.area for feature in self.features]

    def square(self, point: Point) -> str:
        """The grid square of a point: letters run from the west, numbers from the south."""
        column = int(min(max(point[0], 0), self.width - 0.01) // self.grid)
        row = int(min(max(point[1], 0), self.depth - 0.01) // self.grid)
        return f"{chr(ord('A') + column)}{row + 1}"

    def parse_square(self, text: str) -> Feature | None:
        if not (match := re.fullmatch(r"([a-z])(\d{1,2})", text.casefold())):
            return None
        x, y = (ord(match[1]) - ord("a")) * self.grid, (int(match[2]) - 1) * self.grid
        if not (x < self.width and 0 <= y < self.depth):
            return None
        corner = (min(x + self.grid, self.width), min(y + self.grid, self.depth))
        return Feature("square", text.upper(), "rect", ((x, y), corner))
