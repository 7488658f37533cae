"""Places and directions as a player says them from one edge of the table."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

import shapely

from campaigns.table.compass import Point, bearing, heading, inward, step
from campaigns.table.hexes import HexBoard
from campaigns.table.pieces import Feature
from campaigns.table.terrain import Table

# Each runs clockwise from straight ahead.
_WAYS = (
    *("away", "away and right", "right", "toward you and right"),
    *("toward you", "toward you and left", "left", "away and left"),
)
_FACINGS = ("away", "far-right", "right", "near-right", "you", "near-left", "left", "far-left")
_BESIDE = ("behind", "right of", "in front of", "left of")
_EDGES = ("far", "right", "near", "left")
_STOOD_ON = ("hill", "road", "bridge", "ford")
_WALLS = ("hedge", "wall", "fence")
_ONTO = {"in": "into", "on": "onto", "at": "to"}
# Where the player stands, if they have walked round from their own side's edge.
STANDING: ContextVar[str | None] = ContextVar("standing", default=None)


@contextmanager
def standing_at(edge: str | None) -> Iterator[None]:
    """For this long, left and right are told and read from one edge. None is the side's own."""
    token = STANDING.set(edge)
    try:
        yield
    finally:
        STANDING.reset(token)


class Viewpoint(NamedTuple):
    """A table, and the edge that the player stands at."""

    table: Table
    edge: str

    def _word(self, words: tuple[str, ...], degrees: float) -> str:
        return words[round((degrees - inward(self.edge)) * len(words) / 360) % len(words)]

    def way(self, degrees: float) -> str:
        return self._word(_WAYS, degrees)

    def facing(self, degrees: float) -> str:
        return self._word(_FACINGS, degrees)

    def piece_at(self, point: Point) -> Feature | None:
        """The piece that a spot is said to be in. A road or a river runs too far to place it."""
        under = self.table.features_at(point)
        return next((f for f in under if f.kind not in ("road", "river")), None)

    def piece_near(self, point: Point) -> Feature | None:
        """The piece that a spot is said to be in or beside."""
        pieces = [f for f in self.table.features if f.kind not in ("road", "river")]
        if (piece := self.piece_at(point)) or self.table.hexes or not pieces:
            return piece
        gaps = shapely.distance([f.area for f in pieces], shapely.Point(point))
        return pieces[int(gaps.argmin())] if gaps.min() <= self.table.slack * 3 else None

    def _landmark(self, point: Point) -> str:
        if piece := self.piece_at(point):
            return _inside(piece) + self._part(piece, point)
        if (near := self.piece_near(point)) is None:
            return ""
        x, y = shapely.shortest_line(near.area, shapely.Point(point)).coords[0]
        return f"{self._word(_BESIDE, bearing((x, y), point))} {near.name}"

    def _part(self, piece: Feature, point: Point) -> str:
        """Which part of a piece, if it is too large for its name to place a unit."""
        table = self.table
        if table.hexes:
            return f" ({table.square(point)})"
        west, south, east, north = piece.area.bounds
        if max(east - west, north - south) <= table.grid * 1.4 or piece in table.places:
            return ""
        if piece.shape == "line":
            return f" ({table.square(point)})"
        if piece.area.boundary.distance(shapely.Point(point)) > table.slack * 1.5:
            return ""
        x, y = point[0] - piece.centre[0], point[1] - piece.centre[1]
        side = bearing((0, 0), (x / (east - west), y / (north - south)))
        return f", {self._word(_EDGES, side)} edge"

    def place(self, point: Point) -> str:
        """Where something stands: "in Hay Barn", "behind the Manor", or failing those "in D4"."""
        return self._landmark(point) or f"in {self.table.square(point)}"

    def move(self, start: Point | None, end: Point) -> str:
        """Where something goes: "into Hay Barn". A distance is given only if no place will do."""
        table, place = self.table, self._landmark(end)
        piece = self.piece_at(end)
        within = start is not None and piece is not None and piece == self.piece_at(start)
        elsewhere = start is not None and place not in ("", self._landmark(start))
        if start is None or table.hexes or (elsewhere and (not within or ", " in place)):
            if not place:
                return f"to {table.square(end)}"
            word, _, name = place.partition(" ")
            return f"{'to' if within else _ONTO[word]} {name}" if piece else place
        way = self.move_by(start, end)
        return f"{way}, still {_inside(piece)}" if piece else f"{way} ({table.square(end)})"

    def move_by(self, start: Point, end: Point) -> str:
        # Two spots in one place are no distance apart by the rules, but they are for the hand.
        far = self.table.separation(start, end) or self.table.distance(start, end)
        return f"{self.table.length(far)} {self.way(bearing(start, end))}"

    def by_compass(self, text: str) -> str:
        """A typed order, with these words turned into compass points."""

        def point(words: tuple[str, ...], word: str) -> str:
            return heading(inward(self.edge) + words.index(word) * 360 / len(words))

        text = re.sub(r"\btowards? (?:me|you)\b", "toward you", text)
        text = re.sub(r"\baway from (?:me|you)\b|\bforwards?\b", "away", text)
        text = re.sub(r"\b(facing|face) (?:me|you)\b", r"\1 toward you", text)
        text = re.sub(r"\bon(?:to)? | \([a-z]+\d+\)", lambda m: "to " * (m[0][0] == "o"), text)
        edges = "|".join(_EDGES)
        text = re.sub(rf"\b(?:into|in|to) ([^,]+), ({edges}) edge", r"to \2 edge of \1", text)
        for words, before, after in (
            (_EDGES, "", " (?:edge|side|end) of"),
            (_BESIDE, "(?:to (?:the )?)?", ""),
            (_FACINGS[1::2], "", ""),
            (_WAYS, "", ""),
        ):
            for word in sorted(words, key=len, reverse=True):
                known = _FACINGS if word in _FACINGS[1::2] else words
                compass = point(known, word) + " of" * (words is _BESIDE)
                text = re.sub(rf"\b{before}{word}\b(?={after})", compass, text)
        return text


def _inside(piece: Feature) -> str:
    word = "on" if piece.kind in _STOOD_ON else "at" if piece.kind in _WALLS else "in"
    return f"{word} {piece.name}"


def beside(table: Table, place: Feature | Point, degrees: float) -> Point:
    """A spot just outside a piece, or next to a point, on one side of it."""
    centre = table.centre(place) if isinstance(place, Feature) else place
    pace, spot = table.slack or 1.0, centre
    for paces in range(1, 200):
        spot = step(centre, degrees, paces * pace)
        if isinstance(table, HexBoard):
            spot = table.nearest_cell((round(spot[0]), round(spot[1])))
        if place not in table.features_at(spot):
            break
    x, y = step(spot, degrees, table.slack / 2) if table.slack else spot
    return (min(max(x, 0), table.width), min(max(y, 0), table.depth))
