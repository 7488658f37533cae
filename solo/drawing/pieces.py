"""The shape of a terrain piece in the picture, and spots within it to paint things on."""

import math
from collections.abc import Iterable
from random import Random
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from campaigns.table import Feature, HexBoard, Point
from solo.drawing.looks import Look, look_of
from solo.drawing.paper import Paper
from solo.drawing.svg import stroke

_RIBBONS = {"river": 0.42, "road": 0.17, "ford": 0.3, "bridge": 0.26}


class Piece(NamedTuple):
    """A feature in picture units. `line` is its middle if it is long, or else its outline."""

    area: BaseGeometry
    line: BaseGeometry
    width: float
    rng: Random
    look: Look


def piece_of(paper: Paper, feature: Feature) -> Piece:
    rng, area = Random(f"{feature.kind}{feature.points}"), paper.area(feature)
    look = look_of(paper.table.look)
    if isinstance(paper.table, HexBoard):
        return Piece(*_on_hexes(paper, paper.table, feature, area), rng, look)
    if feature.shape == "line":
        line = shapely.LineString([paper.spot(at) for at in feature.points])
        return Piece(area, line, feature.width * paper.scale, rng, look)
    return Piece(area, area.boundary if area.area else area, 0.0, rng, look)


def _on_hexes(
    paper: Paper, board: HexBoard, feature: Feature, area: BaseGeometry
) -> tuple[BaseGeometry, BaseGeometry, float]:
    size, kind = paper.scale, feature.kind
    if kind in _RIBBONS:
        line = shapely.line_merge(shapely.MultiLineString(_links(paper, board, feature)))
        width = size * _RIBBONS[kind]
        return line.buffer(width / 2, quad_segs=3).intersection(paper.surface), line, width
    if kind in ("hedge", "wall", "fence", "trench"):
        rings = [paper.hexagon(at, 0.8) for at in feature.points]
        line = shapely.MultiLineString([[*ring, ring[0]] for ring in rings])
        return area, line, size * 0.1
    if kind == "building":
        plots = ((-0.2, -0.24, 0.13, 0.09), (0.17, -0.2, 0.1, 0.13), (-0.24, 0.12, 0.1, 0.13))
        houses = [
            shapely.box(
                x + size * (dx - w), y + size * (dy - h), x + size * (dx + w), y + size * (dy + h)
            )
            for x, y in map(paper.spot, feature.points)
            for dx, dy, w, h in (*plots, (0.15, 0.22, 0.16, 0.09))
        ]
        return shapely.MultiPolygon(houses), area.boundary, 0.0
    area = area.buffer(-size * (0.14 if kind == "bunker" else 0.04))
    return area, area.boundary, 0.0


def _links(paper: Paper, board: HexBoard, feature: Feature) -> list[list[Point]]:
    """From the middle of each hex, halfway to each neighbour that the river or road runs on to."""
    wet = ("river", "ford", "bridge", "lake")
    joins = wet if feature.kind == "river" else ("road", "ford", "bridge")

    def beside(at: Point, kinds: tuple[str, ...]) -> list[Point]:
        return [paper.spot(n) for n in board.neighbours(at) if board.feature_at(n, kinds)]

    links = []
    for at in filter(board.contains, feature.points):
        x, y = here = paper.spot(at)
        ends = [((x + a) / 2, (y + b) / 2) for a, b in beside(at, joins)]
        if feature.kind in ("ford", "bridge") and len(ends) < 2:
            # With no road to follow, it lies square to the stream.
            (a, b), (c, d), *_ = [*beside(at, wet), here, (x + 1, y)]
            reach = paper.scale * 0.42 / (math.dist((a, b), (c, d)) or 1)
            ends = [(x + way * (b - d) * reach, y + way * (c - a) * reach) for way in (1, -1)]
        elif not ends:
            ends = [(x - paper.scale * 0.3, y), (x + paper.scale * 0.3, y)]
        elif len(ends) == 1 and len(board.neighbours(at)) < 6:
            ends.append((2 * x - ends[0][0], 2 * y - ends[0][1]))
        links += [[here, (round(a, 3), round(b, 3))] for a, b in ends]
    return links


def scatter(piece: Piece, pitch: float, margin: float, jitter: float = 0.3) -> list[Point]:
    """Evenly spread points inside a piece, from the top down; at least one."""
    inner = piece.area.buffer(-margin, quad_segs=2)
    left, top, right, bottom = piece.area.bounds
    shift = pitch * jitter
    spots = [
        (
            x + row % 2 * pitch / 2 + piece.rng.uniform(-shift, shift),
            y + piece.rng.uniform(-shift, shift),
        )
        for row, y in enumerate(np.arange(top + margin, bottom, pitch * 0.87).tolist())
        for x in np.arange(left + margin, right, pitch).tolist()
    ]
    inside = shapely.contains_xy(inner, np.reshape(spots, (-1, 2)))
    middle = piece.area.representative_point()
    return [spot for spot, hit in zip(spots, inside, strict=True) if hit] or [(middle.x, middle.y)]


def along(line: BaseGeometry, pitch: float) -> list[Point]:
    spots = []
    for part in shapely.get_parts(line):
        if isinstance(part, shapely.LineString) and part.length:
            gaps = np.linspace(0, part.length, max(round(part.length / pitch), 1) + 1)
            spots += shapely.get_coordinates(shapely.line_interpolate_point(part, gaps)).tolist()
    return [(x, y) for x, y in spots]


def stamps(spots: Iterable[Point], figure: str = "h0", dx: float = 0, dy: float = 0) -> str:
    """Path data for one small figure at many spots. The default, stroked, is a dot."""
    return "".join(f"M{x + dx:.0f} {y + dy:.0f}{figure}" for x, y in spots)


def trees(spots: list[Point], size: float, leaf: str = "#6f9a55", light: str = "#8fb56b") -> str:
    return (
        stroke(stamps(spots, dx=1, dy=1), "#41663a", size + 2)
        + stroke(stamps(spots), leaf, size - 1)
        + stroke(stamps(spots, dx=-size / 7, dy=-size / 7), light, size * 0.42)
    )
