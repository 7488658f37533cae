"""Named terrain pieces, and the ground that each covers."""

import math
from functools import cached_property

import shapely
from shapely.geometry.base import BaseGeometry

from campaigns.records import Record
from campaigns.table.compass import Point

# In the order that they are laid: a later kind lies on top of an earlier one.
KINDS = (
    "hill",
    "field",
    "orchard",
    "swamp",
    "rocks",
    "rough",
    "lake",
    "wood",
    "river",
    "road",
    "ford",
    "bridge",
    "building",
    "hedge",
    "wall",
    "fence",
    "trench",
    "bunker",
)


class Feature(Record, tag="table.Feature"):
    """One terrain piece.

    `points` are opposite corners for a "rect" or an "oval", the centre line for a "line" (which
    has a `width`), the corners of a "polygon", or the cells of "hexes". The rules read
    only its `kind`: `look` is how it is drawn, such as "dune" for a hill, and `stand_in` the kind
    of model that the player uses for it, if they have none of its own.
    """

    kind: str
    name: str
    shape: str
    points: tuple[Point, ...]
    width: float = 0.0
    facing: float | None = None
    look: str = ""
    stand_in: str = ""

    @cached_property
    def area(self) -> BaseGeometry:
        area: BaseGeometry
        if self.shape == "line":
            area = shapely.LineString(self.points).buffer(self.width / 2, quad_segs=1)
        elif self.shape == "polygon":
            area = shapely.Polygon(self.points)
        elif self.shape == "rect":
            area = shapely.box(*self.points[0], *self.points[1])
        else:
            (west, south), (east, north) = self.points
            rx, ry = (east - west) / 2, (north - south) / 2
            angles = (index * math.tau / 12 for index in range(12))
            area = shapely.Polygon(
                [(west + rx + rx * math.cos(a), south + ry + ry * math.sin(a)) for a in angles]
            )
        shapely.prepare(area)
        return area

    @cached_property
    def centre(self) -> Point:
        middle = self.area.centroid
        if not self.area.contains(middle):
            middle = self.area.representative_point()
        return (round(middle.x, 1), round(middle.y, 1))
