"""Where things on the table fall in a picture of it."""

import math
from functools import cached_property

import shapely
from shapely import affinity
from shapely.geometry.base import BaseGeometry

from campaigns.memo import Memo
from campaigns.table import EDGES, Feature, HexBoard, Point, Table
from solo.drawing.svg import Box, tag, through

# A table is drawn up to this wide, so that a size of 25 is 9 px on a phone whatever the table.
WIDTH = 1000.0
# For the edge at the bottom: the picture's right and down, each as (east, north).
_AXES: dict[str, tuple[Point, Point]] = {
    "south": ((1, 0), (0, -1)),
    "north": ((-1, 0), (0, 1)),
    "west": ((0, -1), (-1, 0)),
    "east": ((0, 1), (1, 0)),
}
_HEXAGON = [(math.sin(n * math.tau / 6), math.cos(n * math.tau / 6)) for n in range(6)]


def drawn_at(table: Table, at: Point) -> Point:
    """A spot in drawing units: table units, or on a hex board the distance between two centres."""
    return table.xy(at) if isinstance(table, HexBoard) else at


class Paper:
    """A table as seen from one edge. Picture units run right and down from its far left corner."""

    def __init__(self, table: Table, bottom: str) -> None:
        self.table, self.bottom, self.memo = table, bottom, Memo(2_000)
        self.extent = table.extent if isinstance(table, HexBoard) else (table.width, table.depth)
        across, down = self.extent if bottom in ("south", "north") else self.extent[::-1]
        # Screens give the picture less height than width, so a deep table is drawn smaller.
        self.scale = WIDTH / max(across, down * 1.15)
        self.width, self.height = across * self.scale, down * self.scale
        self.box: Box = (0.0, 0.0, self.width, self.height)
        (a, c), (b, d) = _AXES[bottom]
        a, b, c, d = (self.scale * n for n in (a, b, c, d))
        east, north = self.extent
        self._matrix = (a, b, c, d, -min(a * east + c * north, 0), -min(b * east + d * north, 0))

    @property
    def transform(self) -> str:
        """From drawing units to the picture."""
        return f"matrix({' '.join(f'{n + 0.0:.7g}' for n in self._matrix)})"

    def upright(self, inside: str, origin: Point = (0.0, 0.0), **more: object) -> str:
        """Markup in picture units from a point of the picture, made fit for inside `transform`."""
        a, b, c, d, e, f = self._matrix
        a, b, c, d = (n / self.scale**2 for n in (a, c, b, d))
        x, y = origin[0] - e, origin[1] - f
        back = (a, b, c, d, round(a * x + c * y, 4), round(b * x + d * y, 4))
        matrix = f"matrix({' '.join(f'{n + 0.0:.7g}' for n in back)})"
        return tag("g", inside, transform=matrix, **more) if inside else ""

    def plot(self, point: Point) -> Point:
        """A point in drawing units."""
        a, b, c, d, e, f = self._matrix
        return (a * point[0] + c * point[1] + e, b * point[0] + d * point[1] + f)

    def spot(self, at: Point) -> Point:
        """A spot as the rules give it."""
        return self.plot(drawn_at(self.table, at))

    def turned(self, bearing: float) -> float:
        """A compass bearing as degrees clockwise from the top of the picture."""
        return (bearing - EDGES[self.bottom] + 180) % 360

    def hexagon(self, at: Point, share: float = 1.0) -> list[Point]:
        (x, y), radius = drawn_at(self.table, at), share / math.sqrt(3)
        return [self.plot((x + dx * radius, y + dy * radius)) for dx, dy in _HEXAGON]

    def cells(self, cells: tuple[Point, ...] | list[Point]) -> BaseGeometry:
        return shapely.union_all([shapely.Polygon(self.hexagon(at, 1.002)) for at in cells])

    @cached_property
    def surface(self) -> BaseGeometry:
        table = self.table
        return self.cells(table.cells()) if isinstance(table, HexBoard) else shapely.box(*self.box)

    def area(self, feature: Feature) -> BaseGeometry:
        if feature.shape == "hexes":
            return self.cells(feature.points)
        a, b, c, d, e, f = self._matrix
        area = feature.area
        if feature.shape == "oval":
            # The rules make do with twelve corners.
            west, south, east, north = area.bounds
            disc = shapely.Point((west + east) / 2, (south + north) / 2).buffer(1, quad_segs=10)
            area = affinity.scale(disc, (east - west) / 2, (north - south) / 2)
        area = shapely.transform(area, lambda xy: xy @ [[a, b], [c, d]] + [e, f])
        return shapely.make_valid(area).intersection(self.surface)


def traced(geometry: BaseGeometry) -> str:
    """Path data for areas and lines."""
    data = []
    for part in shapely.get_parts(geometry.simplify(0.25)):
        if isinstance(part, shapely.Polygon) and not part.is_empty:
            rings = shapely.get_rings(shapely.geometry.polygon.orient(part))
            data += [through(ring.coords[:-1], closed=True) for ring in rings]
        elif isinstance(part, shapely.LineString) and not part.is_empty:
            data.append(through((x, y) for x, y, *_ in part.coords))
    return "".join(data)


def rounded(area: BaseGeometry, radius: float) -> BaseGeometry:
    """An area with its corners taken off, unless it is too thin for that."""
    smooth = area.buffer(-radius, quad_segs=3).buffer(radius, quad_segs=4)
    return smooth if smooth.area > 0.8 * area.area else area
