"""Lays out a believable table from a seed: roads first, then houses by them, then the country."""

import math
import tomllib
from collections.abc import Callable, Collection, Mapping
from functools import cache
from importlib.resources import files
from random import Random
from typing import Any

import shapely

from campaigns.table.compass import Point
from campaigns.table.pieces import Feature
from campaigns.table.terrain import Table

_THIN = ("hedge", "wall", "fence")
_WORTH_HOLDING = ("building", "hill", "wood", "orchard")
_SQUARE = ("building", "field", "orchard")


@cache
def _data() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("countries.toml").read_text("utf-8"))


def countries() -> dict[str, Any]:
    return dict(_data()["countries"])


def namer(rng: Random) -> Callable[[str], str]:
    """Names pieces by kind. No two share a first word, so that word alone is enough to type."""
    names = _data()["names"]
    firsts = rng.sample(names["first"], len(names["first"]))
    return lambda kind: f"{firsts.pop()} {rng.choice(names[kind])}"


def plan(
    rng: Random, mix: Mapping[str, Any], kinds: Collection[str], count: int
) -> list[tuple[str, Point]]:
    """A few pieces that each count: their kinds, and where they go in shares of the table's sides.

    Three that are worth holding lie across the middle. The rest go in like pairs, one in each
    side's half, so that each has cover on the way and something to defend.
    """
    weights = {kind: pairs for kind, pairs in mix["pieces"].items() if kind in kinds}
    weights["building"] = mix["buildings"] / 2

    def draw(among: Collection[str]) -> str:
        choices = [kind for kind in weights if kind in among]
        kind: str = rng.choices(choices, [weights[kind] for kind in choices])[0]
        weights[kind] /= 2
        return kind

    flanks = rng.sample((0.18, 0.82), 2)
    pieces = [("building", (0.5, 0.5)), *((draw(_WORTH_HOLDING), (x, 0.5)) for x in flanks)]
    lanes = rng.sample((0.2, 0.5, 0.8), 3)
    while len(pieces) < count:
        pair = (len(pieces) - 3) // 2
        kind, y = draw(weights if pair else _WORTH_HOLDING), rng.uniform(0.2, 0.27)
        if len(pieces) + 1 == count:
            pieces.append((kind, (rng.choice((0.34, 0.66)), 0.5)))
        else:
            pieces += [(kind, (lanes[pair % 3], y)), (kind, (1 - lanes[pair % 3], 1 - y))]
    return pieces[: max(count, 0)]


def lay_table(
    rng: Random,
    bare: Table,
    country: str,
    kinds: Collection[str],
    density: float = 1.0,
    most: int = 0,
) -> Table:
    """Terrain of the given kinds on a bare table, for a battle fought from south to north.

    It has at `most` so many pieces besides roads and rivers. With no such limit, a `density`
    above 1 lays more and smaller pieces.
    """
    mix = countries()[country]
    layout = _Layout(rng, bare, 1.0 if most else 1 / math.sqrt(density))
    road = layout.road()
    if "river" in kinds and rng.random() < mix["river"]:
        layout.river(road, ford="ford" in kinds)
    elif rng.random() < 0.5:
        layout.side_road(road)
    if most:
        spare = most - sum(piece.kind in ("bridge", "ford") for piece in layout.laid)
        for kind, spot in plan(rng, mix, kinds, spare):
            layout.near(kind, spot)
        return bare.but(features=tuple(layout.laid))
    for _ in range(round(mix["buildings"] * density)):
        layout.roadside(road)
    for kind, pairs in mix["pieces"].items():
        for _ in range(round(pairs * density) if kind in kinds else 0):
            layout.pair(kind)
    return bare.but(features=tuple(layout.laid))


class _Layout:
    def __init__(self, rng: Random, bare: Table, shrink: float) -> None:
        self.rng, self.width, self.depth = rng, bare.width, bare.depth
        self.scale = math.sqrt(bare.width * bare.depth) / 100 * shrink
        self.pitch = bare.lattice.pitch
        self.name = namer(rng)
        self.laid: list[Feature] = []

    def _line(self, kind: str, points: list[Point], pitches: float) -> Feature:
        whole = tuple((float(round(x)), float(round(y))) for x, y in points)
        width = math.ceil(self.pitch * pitches)
        self.laid.append(Feature(kind, self.name(kind), "line", whole, float(width)))
        return self.laid[-1]

    def road(self) -> Feature:
        x = self.width * self.rng.uniform(0.3, 0.7)
        bends = [x + self.width * self.rng.uniform(-0.1, 0.1) for _ in range(3)]
        return self._line("road", [(x, self.depth * i / 2) for i, x in enumerate(bends)], 1.3)

    def side_road(self, road: Feature) -> None:
        end = (self.rng.choice((0, self.width)), self.depth * self.rng.uniform(0.35, 0.65))
        self._line("road", [road.points[1], end], 1.3)

    def river(self, road: Feature, ford: bool) -> None:
        y = self.depth * self.rng.choice((0.38, 0.62))
        bends = [y + self.depth * self.rng.uniform(-0.05, 0.05) for _ in range(4)]
        river = self._line("river", [(self.width * i / 3, y) for i, y in enumerate(bends)], 1.2)
        course = shapely.LineString(river.points)
        bridge = course.intersection(shapely.LineString(road.points)).centroid
        crossings = [("bridge", bridge)]
        if ford:
            far_side = 0.8 if bridge.x < self.width / 2 else 0.2
            crossings.append(("ford", course.interpolate(far_side, normalized=True)))
        for kind, spot in crossings:
            size = (self.pitch * 2.4, river.width + self.pitch * 1.6)
            self.laid.append(self._piece(kind, (spot.x, spot.y), size).but(name=self.name(kind)))

    def roadside(self, road: Feature) -> None:
        course = shapely.LineString(road.points)

        def beside() -> Point:
            spot = course.interpolate(self.rng.triangular(0.1, 0.9), normalized=True)
            setback = road.width / 2 + self.scale * self.rng.uniform(6, 12)
            return (spot.x + self.rng.choice((-1, 1)) * setback, spot.y)

        self._fit("building", beside)

    def near(self, kind: str, shares: Point) -> None:
        """As near to a spot as there is room for it."""
        rng, (x, y) = self.rng, shares
        # Sideways and smaller before forwards or back, which would favour one side.
        for across, along, size in ((0.04, 0.02, 1.1), (0.1, 0.04, 0.9), (0.2, 0.1, 0.75)):

            def spot(across: float = across, along: float = along) -> Point:
                return self.width * rng.gauss(x, across), self.depth * rng.gauss(y, along)

            if self._fit(kind, spot, size):
                return

    def pair(self, kind: str) -> None:
        """One piece anywhere and one roughly opposite, so that neither side has all the cover."""
        rng = self.rng
        first = self._fit(kind, lambda: (rng.uniform(0, self.width), rng.uniform(0, self.depth)))
        if first:
            y = self.depth - first.centre[1]
            self._fit(kind, lambda: (rng.uniform(0, self.width), rng.gauss(y, self.depth / 15)))

    def _fit(self, kind: str, choose: Callable[[], Point], size: float = 1.0) -> Feature | None:
        # A house rule's density may ask for more pieces than there are names to tell them by.
        if len(self.laid) >= len(_data()["names"]["first"]):
            return None
        low, high = _data()["sizes"][kind]
        table = shapely.box(0, 0, self.width, self.depth)
        for _ in range(40):
            across, deep = (self.rng.uniform(low, high) * self.scale * size for _ in range(2))
            piece = self._piece(kind, choose(), (across, deep))
            room = [self.pitch * (0.1 if f.kind == "road" else 1.1) for f in self.laid]
            gaps = shapely.distance([f.area for f in self.laid], piece.area)
            if table.covers(piece.area) and (gaps > room).all():
                self.laid.append(piece.but(name=self.name(kind)))
                return self.laid[-1]
        return None

    def _piece(self, kind: str, centre: Point, size: Point) -> Feature:
        # Whole numbers for the centre and the sides: they are laid with a tape.
        x, y = (float(round(value)) for value in centre)
        rx, ry = (max(1, round(side)) / 2 for side in size)
        if kind in _THIN:
            return Feature(kind, "", "line", ((x - rx, y), (x + rx, y)), self.pitch)
        shape = "rect" if kind in (*_SQUARE, "bridge", "ford") else "oval"
        return Feature(kind, "", shape, ((x - rx, y - ry), (x + rx, y + ry)))
