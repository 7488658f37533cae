"""Terrain pieces, painted as a wargames map shows them."""

from collections.abc import Callable, Iterable
from random import Random

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from campaigns.table import KINDS, Feature
from solo.drawing.country_pieces import PAINTERS
from solo.drawing.looks import GRASS, look_of
from solo.drawing.paper import Paper, rounded, traced
from solo.drawing.pieces import Piece, along, piece_of, scatter, stamps, trees
from solo.drawing.svg import INK, WHITE, moved, shape, stroke, tag, through, title

GROUND, SHORE = GRASS.ground, "#5f97b5"


def paint(paper: Paper, features: Iterable[Feature]) -> str:
    """Pieces in the order that they are laid. A kind that is not known gets a plain outline."""
    painted = []
    for feature in sorted(features, key=lambda f: (*KINDS, f.kind).index(f.kind)):
        piece = piece_of(paper, feature)
        if not piece.area.is_empty:
            painter = _PAINTERS.get(feature.look) or _PAINTERS.get(feature.kind, _plain)
            painted.append(tag("g", title(feature.name) + painter(piece)))
    return "".join(painted)


def grass(paper: Paper) -> str:
    look = look_of(paper.table.look)
    field = Piece(paper.surface, paper.surface, 0.0, Random(0), look)
    tufts = stamps(scatter(field, 75, 12, jitter=0.45), look.tuft)
    return shape(traced(paper.surface), look.ground) + stroke(tufts, look.tufts, 1.3)


def _hill(piece: Piece) -> str:
    area, steps = rounded(piece.area, 14), []
    rise = area.area / area.length * 0.5
    for level, fill in enumerate(piece.look.hill):
        contour = traced(rounded(area.buffer(-rise * level, quad_segs=3), 8))
        steps.append(shape(contour, fill, piece.look.contour, 1.0 if level else 2.0))
    return "".join(steps)


def _field(piece: Piece) -> str:
    left, top, right, bottom = piece.area.bounds
    if piece.rng.random() < 0.5:
        rows = [[(left, y), (right, y)] for y in np.arange(top + 4, bottom, 8)]
    else:
        rows = [[(x, top), (x, bottom)] for x in np.arange(left + 4, right, 8)]
    furrows = shapely.MultiLineString(rows).intersection(piece.area.buffer(-3))
    crop = piece.rng.choice(piece.look.crops)
    return shape(traced(piece.area), crop, "#b9a562") + stroke(traced(furrows), "#cdb972", 1.5)


def _orchard(piece: Piece) -> str:
    grass = shape(traced(piece.area), "#c9d79b", "#8ba565")
    return grass + trees(scatter(piece, 24, 9, jitter=0), 12, "#7fa85a")


def _swamp(piece: Piece) -> str:
    spots = scatter(piece, 27, 9)
    return (
        shape(traced(rounded(piece.area, 12)), "#bfd5bf", "#7fa6a0", stroke_dasharray="5 5")
        + stroke(stamps(spots, "m-8 3h16m-12 4h9"), SHORE, 1.5)
        + stroke(stamps(spots, "v-8m-3 8l-3-6m9 6l3-6"), "#55793f", 1.5)
    )


def _rocks(piece: Piece) -> str:
    ground = shape(traced(rounded(piece.area, 10)), "#d3cfb8", "#a29d87", stroke_dasharray="2 5")
    boulders = stamps(scatter(piece, 23, 8), "m-7 4l2-8 6-3 6 5 1 6z")
    return ground + shape(boulders, "#aeaba0", "#6d6a60", 1.2)


def _rough(piece: Piece) -> str:
    ground = shape(traced(rounded(piece.area, 10)), "#d0c9a0", "#a39a6c", stroke_dasharray="2 5")
    return ground + stroke(stamps(scatter(piece, 21, 8), "m-6 2l3-5 3 5 3-4 2 4"), "#857a4c", 1.5)


def _lake(piece: Piece) -> str:
    area = rounded(piece.area, 14)
    return (
        shape(traced(area), "#b4d6e4", SHORE, 2.0)
        + shape(traced(area.buffer(-7)), piece.look.water)
        + stroke(stamps(scatter(piece, 46, 18), "m-8 0q4-4 8 0t8 0"), "#d9ecf2", 1.5)
    )


def _wood(piece: Piece) -> str:
    area = rounded(piece.area, 8)
    spots = along(area.buffer(-8).boundary, 16) + scatter(piece, 23, 22)
    floor, leaf, light = piece.look.wood
    return shape(traced(area), floor, "#557a44") + trees(spots, 19, leaf, light)


def _river(piece: Piece) -> str:
    current = stroke(traced(piece.line), "#d9ecf2", 1.5, stroke_dasharray="14 22")
    return shape(traced(piece.area), piece.look.water, SHORE, 2.0) + current * bool(piece.width)


def _road(piece: Piece) -> str:
    ruts = stroke(traced(piece.line), "#cdb98c", 1.2, stroke_dasharray="9 9")
    return shape(traced(piece.area), *piece.look.road) + ruts * bool(piece.width)


def _ford(piece: Piece) -> str:
    stones = stroke(stamps(scatter(piece, 10, 3)), "#8d8670", 4.5)
    return shape(traced(piece.area), "#cfe0dc") + stones


def _bridge(piece: Piece) -> str:
    if not piece.width:
        return shape(traced(piece.area), "#cdbf9f", "#54493a", 3.5)
    data, square = traced(piece.line), {"stroke_linecap": "butt"}
    return (
        stroke(data, "#54493a", piece.width + 7, **square)
        + stroke(data, "#d6c7a3", piece.width, **square)
        + stroke(data, "#a8976f", piece.width, stroke_dasharray="1.2 5", **square)
    )


def _building(piece: Piece) -> str:
    """One roof, or for a piece the size of a village, a yard with several."""
    left, top, right, bottom = piece.area.bounds
    if isinstance(piece.area, shapely.MultiPolygon) or min(right - left, bottom - top) < 95:
        return "".join(_roof(house, piece.look.roof) for house in shapely.get_parts(piece.area))
    sizes = ((19, 12), (12, 17), (15, 12))
    plots = ((x, y, *piece.rng.choice(sizes)) for x, y in scatter(piece, 48, 24, jitter=0.06))
    boxes = (shapely.box(x - w, y - h, x + w, y + h) for x, y, w, h in plots)
    houses = "".join(_roof(house, piece.look.roof) for house in boxes)
    return shape(traced(piece.area), "#e0d3b4", "#7d6850", 2.0) + houses


def _roof(house: BaseGeometry, tiles: str) -> str:
    """A hipped roof, with the slopes that face away from the light in shade."""
    left, top, right, bottom = house.bounds
    x, y, hip = (left + right) / 2, (top + bottom) / 2, min(right - left, bottom - top) * 0.3
    wide = right - left >= bottom - top
    a, b = ((left + hip, y), (right - hip, y)) if wide else ((x, top + hip), (x, bottom - hip))
    lee = [(left, bottom), a, b, (right, top)] if wide else [(left, bottom), b, a, (right, top)]
    shade = shapely.Polygon([*lee, (right, bottom)])
    ridge = shapely.MultiLineString([lee, [(left, top), a], [b, (right, bottom)]])
    outline = traced(house)
    return (
        moved(shape(outline, INK, opacity=0.3), (2, 3))
        + shape(outline, tiles, "#553c2c", 1.8)
        + shape(traced(shade & house), "#553c2c", opacity=0.3)
        + stroke(traced(ridge & house), "#553c2c", 1.1)
    )


def _hedge(piece: Piece) -> str:
    size, wobble = min(max(piece.width, 9), 15), piece.rng.uniform
    bushes = [(x + wobble(-1, 1), y + wobble(-1, 1)) for x, y in along(piece.line, size * 0.8)]
    return trees(bushes, size, "#5c8a48")


def _wall(piece: Piece) -> str:
    data = traced(piece.line)
    stones = stroke(data, "#c5c1b4", 4.5, stroke_dasharray="8 2", stroke_linecap="butt")
    return stroke(data, "#5d5a52", 7.5) + stones


def _fence(piece: Piece) -> str:
    posts = stroke(stamps(along(piece.line, 14), "m-3-3l6 6m0-6l-6 6"), "#5f4a30", 1.6)
    return stroke(traced(piece.line), "#5f4a30", 1.4) + posts


def _trench(piece: Piece) -> str:
    bays = []
    for part in shapely.get_parts(piece.line):
        spots, zigzag = along(part, 11), []
        for index, ((x, y), (a, b)) in enumerate(zip(spots, spots[1:], strict=False)):
            dx, dy = ((b - y) * 0.3, (x - a) * 0.3) if index % 2 else ((y - b) * 0.3, (a - x) * 0.3)
            zigzag += [(x + dx, y + dy), (a + dx, b + dy)]
        bays.append(through(zigzag) if zigzag else "")
    data = "".join(bays)
    return stroke(data, "#bfa679", 12) + stroke(data, "#54402a", 4, stroke_linejoin="miter")


def _bunker(piece: Piece) -> str:
    roof = shape(traced(piece.area.buffer(-6)), "#bdbdb5", "#77776f", 1.2)
    return shape(traced(piece.area), "#96968e", "#3f3f3a", 3.0) + roof


def _smoke(piece: Piece) -> str:
    puffs = stamps(along(piece.line, 13) if piece.width else scatter(piece, 15, 8))
    return tag("g", stroke(puffs, "#8e8e8a", 26) + stroke(puffs, "#f1f1ee", 23), opacity=0.85)


def _token(figure: str) -> Callable[[Piece], str]:
    """A painter for something small, drawn at one size whatever ground it covers."""
    return lambda piece: moved(figure, (piece.area.centroid.x, piece.area.centroid.y))


def _mines(piece: Piece) -> str:
    spots = scatter(piece, 24, 10, jitter=0.1)
    fence = stroke(traced(piece.area), "#8c1a13", 2, stroke_dasharray="6 5")
    return (
        fence
        + stroke(stamps(spots, "m-6-6l12 12m0-12l-12 12"), INK, 1.5)
        + stroke(stamps(spots), INK, 10)
    )


def _plain(piece: Piece) -> str:
    return shape(traced(piece.area), WHITE, INK, fill_opacity=0.4, stroke_dasharray="4 4")


BURST = "M0-16l4 9 9-5-3 10 9 4-10 3 3 10-9-6-6 9-2-10-11 1 7-8-7-7 11 0z"
_WRECK = shape("M-16 2h32l-4 9h-24zM-8 2l2-8 11 1 2 7zM4-3l14 4", "#45423c", INK, 2.0) + shape(
    "M-5-5q-6-7 0-13q0 5 4 4q-1-6 4-9q-1 7 3 11q2 5-3 8z", "#e8862e", "#8c1a13", 1.0
)
_PAINTERS: dict[str, Callable[[Piece], str]] = {
    **PAINTERS,
    "hill": _hill,
    "field": _field,
    "orchard": _orchard,
    "swamp": _swamp,
    "rocks": _rocks,
    "rough": _rough,
    "lake": _lake,
    "wood": _wood,
    "river": _river,
    "road": _road,
    "ford": _ford,
    "bridge": _bridge,
    "building": _building,
    "hedge": _hedge,
    "wall": _wall,
    "fence": _fence,
    "trench": _trench,
    "bunker": _bunker,
    "smoke": _smoke,
    "mines": _mines,
    "wreck": _token(_WRECK),
    "flash": _token(shape(BURST, "#ffd84d", "#b3261e")),
    "weapon": _token(stroke("M-12-3h24M-2-3l-7 11M-2-3l7 11", INK, 3)),
}
