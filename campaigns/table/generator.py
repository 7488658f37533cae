"""Lays out a believable table from a seed: roads first, then houses by them, then the country."""

import math
from collections.abc import Callable, Collection, Iterable
from random import Random

import shapely

from campaigns.table.compass import Point
from campaigns.table.countries import WORTH_HOLDING, Country, Namer, Sort, country_of, sorts
from campaigns.table.pieces import Feature
from campaigns.table.terrain import Table

_THIN = ("hedge", "wall", "fence")
# What stands in for a kind that a hex game's tiles lack.
_TILES = {"rocks": "rough", "hedge": "fence", "wall": "fence"}


def pieces_under(pieces: Iterable[Sort], kinds: Collection[str], hexes: bool) -> list[Sort]:
    """Those of a country's pieces that some rules can play, each as a kind that they know."""
    found = []
    for piece in pieces:
        known = piece.under(kinds)
        if not known and hexes and piece.kind in _TILES:
            tile = sorts()[_TILES[piece.kind]]
            own = piece.id not in sorts()
            known = (piece.but(kinds=tile.kinds) if own else tile.but(count=piece.count)).under(
                kinds
            )
        found += [known] if known else []
    return found


def plan(
    rng: Random, country: Country, pieces: Iterable[Sort], count: int
) -> list[tuple[Sort, Point]]:
    """A few pieces that each count: their sorts, and where they go in shares of the table's sides.

    Three that are worth holding lie across the middle. The rest go in like pairs, one in each
    side's half, so that each has cover on the way and something to defend.
    """
    weights = {sort: sort.count for sort in pieces}
    if country.house.count:
        weights[country.house] = country.house.count / 2
    staples = [sort for sort in weights if sort.id == country.staple]

    def draw(worth_holding: bool) -> Sort:
        if staples and not worth_holding:
            return staples.pop()
        choices = [sort for sort in weights if sort.kind in WORTH_HOLDING or not worth_holding]
        sort = rng.choices(choices, [weights[sort] for sort in choices])[0]
        weights[sort] /= 2
        return sort

    flanks = rng.sample((0.18, 0.82), 2)
    middle = country.house if country.house.count else draw(True)
    laid = [(middle, (0.5, 0.5)), *((draw(True), (x, 0.5)) for x in flanks)]
    lanes = rng.sample((0.2, 0.5, 0.8), 3)
    while len(laid) < count:
        pair = (len(laid) - 3) // 2
        sort, y = draw(not pair), rng.uniform(0.2, 0.27)
        if len(laid) + 1 == count:
            laid.append((sort, (rng.choice((0.34, 0.66)), 0.5)))
        else:
            laid += [(sort, (lanes[pair % 3], y)), (sort, (1 - lanes[pair % 3], 1 - y))]
    return laid[: max(count, 0)]


def lay_table(
    rng: Random,
    bare: Table,
    country: str | Country,
    kinds: Collection[str],
    density: float = 1.0,
    most: int = 0,
) -> Table:
    """Terrain of the given kinds on a bare table, for a battle fought from south to north.

    It has at `most` so many pieces besides roads and rivers. With no such limit, a `density`
    above 1 lays more and smaller pieces.
    """
    country = country_of(country)
    pieces = pieces_under(country.pieces, kinds, hexes=False)
    layout = _Layout(rng, bare, Namer(rng, country.region), 1.0 if most else 1 / math.sqrt(density))
    road = layout.road()
    if "river" in kinds and rng.random() < country.river:
        layout.river(road, ford="ford" in kinds)
    elif rng.random() < country.side_roads:
        layout.side_road(road, country.side_roads - 1)
    if most:
        spare = most - sum(piece.kind in ("bridge", "ford") for piece in layout.laid)
        for sort, spot in plan(rng, country, pieces, spare):
            layout.near(sort, spot)
    else:
        for _ in range(round(country.house.count * density)):
            layout.roadside(road, country.house)
        for sort in pieces:
            for _ in range(round(sort.count * density)):
                layout.pair(sort)
    return bare.but(features=tuple(layout.laid), look=country.look)


class _Layout:
    def __init__(self, rng: Random, bare: Table, name: Namer, shrink: float) -> None:
        self.rng, self.width, self.depth = rng, bare.width, bare.depth
        self.scale = math.sqrt(bare.width * bare.depth) / 100 * shrink
        self.pitch = bare.lattice.pitch
        self.name = name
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

    def side_road(self, road: Feature, onward: float) -> None:
        """From the road to one flank, and with the chance `onward` across to the other too."""
        end = (self.rng.choice((0, self.width)), self.depth * self.rng.uniform(0.35, 0.65))
        points = [road.points[1], end]
        if onward > 0 and self.rng.random() < onward:
            points.insert(0, (self.width - end[0], self.depth * self.rng.uniform(0.3, 0.7)))
        self._line("road", points, 1.3)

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
            self.laid.append(Feature(kind, self.name(kind), "rect", _box((spot.x, spot.y), size)))

    def roadside(self, road: Feature, house: Sort) -> None:
        course = shapely.LineString(road.points)

        def beside() -> Point:
            spot = course.interpolate(self.rng.triangular(0.1, 0.9), normalized=True)
            setback = road.width / 2 + self.scale * self.rng.uniform(6, 12)
            return (spot.x + self.rng.choice((-1, 1)) * setback, spot.y)

        self._fit(house, beside)

    def near(self, sort: Sort, shares: Point) -> None:
        """As near to a spot as there is room for it."""
        rng, (x, y) = self.rng, shares
        # Sideways and smaller before forwards or back, which would favour one side.
        for across, along, size in ((0.04, 0.02, 1.1), (0.1, 0.04, 0.9), (0.2, 0.1, 0.75)):

            def spot(across: float = across, along: float = along) -> Point:
                return self.width * rng.gauss(x, across), self.depth * rng.gauss(y, along)

            if self._fit(sort, spot, size):
                return

    def pair(self, sort: Sort) -> None:
        """One piece anywhere and one roughly opposite, so that neither side has all the cover."""
        rng = self.rng
        first = self._fit(sort, lambda: (rng.uniform(0, self.width), rng.uniform(0, self.depth)))
        if first:
            y = self.depth - first.centre[1]
            self._fit(sort, lambda: (rng.uniform(0, self.width), rng.gauss(y, self.depth / 15)))

    def _fit(self, sort: Sort, choose: Callable[[], Point], size: float = 1.0) -> Feature | None:
        # A house rule's density may ask for more pieces than there are names to tell them by.
        if not self.name.left:
            return None
        low, high = sort.size
        table = shapely.box(0, 0, self.width, self.depth)
        for _ in range(40):
            across, deep = (self.rng.uniform(low, high) * self.scale * size for _ in range(2))
            piece = self._piece(sort, choose(), (across, deep))
            room = [self.pitch * (0.1 if f.kind == "road" else 1.1) for f in self.laid]
            gaps = shapely.distance([f.area for f in self.laid], piece.area)
            if table.covers(piece.area) and (gaps > room).all():
                self.laid.append(piece.but(name=self.name(sort)))
                return self.laid[-1]
        return None

    def _piece(self, sort: Sort, centre: Point, size: Point) -> Feature:
        long = sort.shape in ("line", "corner")
        if sort.kind in _THIN:
            (west, south), (east, north) = _box(centre, size)
            y = (south + north) / 2
            points: tuple[Point, ...] = ((west, y), (east, y))
            if sort.shape == "corner":
                # The arm points to the nearer side's edge, so that each side's corner shelters it.
                arm = round(size[1] * 0.45) * (1 if y > self.depth / 2 else -1)
                points = ((west, y), (east, y), (east, y + arm))
            return Feature(sort.kind, "", "line", points, self.pitch, look=sort.look)
        if long or sort.shape == "strip":
            size = (size[0], max(size[1] / 4, self.pitch * 1.8))
        shape = "rect" if long or sort.shape == "rect" else "oval"
        return Feature(sort.kind, "", shape, _box(centre, size), look=sort.look)


def _box(centre: Point, size: Point) -> tuple[Point, Point]:
    """Whole numbers for the centre and the sides: they are laid with a tape."""
    x, y = (float(round(value)) for value in centre)
    rx, ry = (max(1, round(side)) / 2 for side in size)
    return (x - rx, y - ry), (x + rx, y + ry)
