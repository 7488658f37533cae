"""The pieces that only some countries have: dunes, ruins, paddies and the like."""

from collections.abc import Callable

import numpy as np
import shapely

from solo.drawing.paper import rounded, traced
from solo.drawing.pieces import Piece, along, scatter, stamps, trees
from solo.drawing.svg import INK, moved, shape, stroke, through

Painter = Callable[[Piece], str]


def _patch(piece: Piece, fill: str, rim: str, dashes: str | None = None) -> str:
    return shape(traced(rounded(piece.area, 10)), fill, rim, stroke_dasharray=dashes)


def _strewn(fill: str, rim: str, figure: str, colour: str, pitch: float = 24) -> Painter:
    """A painter for a patch of ground with one small figure all over it."""
    return lambda piece: (
        _patch(piece, fill, rim, "3 5")
        + stroke(stamps(scatter(piece, pitch, 10), figure), colour, 1.7)
    )


def _rows(piece: Piece, pitch: float, upright: bool = False) -> str:
    left, top, right, bottom = piece.area.bounds
    rows = [[(left, y), (right, y)] for y in np.arange(top + pitch, bottom, pitch)]
    if upright:
        rows = [[(x, top), (x, bottom)] for x in np.arange(left + pitch, right, pitch)]
    return traced(shapely.MultiLineString(rows) & piece.area)


def _dune(piece: Piece) -> str:
    crests = stamps(scatter(piece, 44, 24), "m-20 6q20-22 40 0q-20-11-40 0")
    return _patch(piece, "#e9cb8a", "#b98f48") + shape(crests, "#cda35a", "#a87c38", 1.0)


def _hachured(piece: Piece, share: float) -> str:
    """A height, with strokes down its slope from a top that is that share of the way in."""
    area, look = rounded(piece.area, 14), piece.look
    top = area.buffer(-area.area / area.length * share, quad_segs=3)
    feet = [] if top.is_empty else along(area.buffer(-2).boundary, 11)
    slopes = (shapely.shortest_line(top, shapely.Point(foot)).coords for foot in feet)
    return (
        shape(traced(area), look.hill[1], look.contour, 2.0)
        + stroke("".join(through((x, y) for x, y, *_ in s) for s in slopes), look.contour, 1.3)
        + shape(traced(top), look.hill[0], look.contour)
    )


def _peak(piece: Piece) -> str:
    area, look = rounded(piece.area, 14), piece.look
    rise = area.area / area.length * 0.33
    contours = "".join(
        shape(traced(area.buffer(-rise * level, quad_segs=3)), fill, look.contour, 1.3)
        for level, fill in enumerate((*look.hill, "#bdb6a6", "#e4e1d8"))
    )
    spot = area.representative_point()
    return contours + moved(shape("M-9 6l9-15 9 15z", look.contour), (spot.x, spot.y))


def _gully(piece: Piece) -> str:
    area, look = rounded(piece.area, 8), piece.look
    bed = area.buffer(-min(9, area.area / area.length))
    return (
        shape(traced(area), look.hill[2], look.contour, 2.0)
        + stroke(traced(area.buffer(-4)), look.contour, 7, stroke_dasharray="1.4 6", **_BUTT)
        + shape(traced(bed), look.road[0])
        + stroke(stamps(scatter(piece, 19, 15)), look.contour, 3)
    )


def _palms(piece: Piece) -> str:
    fronds = "q-6-8-13-3m13 3q6-8 13-3m-13 3q-9 0-10 9m10-9q9 0 10 9m-10-9q-3-8 1-12"
    crowns = stamps(scatter(piece, 30, 13), fronds)
    return _patch(piece, "#d3d79a", "#94a35e") + stroke(crowns, "#3f7a3c", 3)


def _pines(piece: Piece) -> str:
    fir = "m0-13l7 11h-3l6 11h-20l6-11h-3z"
    spots = scatter(piece, 22, 11)
    return _patch(piece, piece.look.wood[0], "#557a5c") + shape(
        stamps(spots, fir), "#3f6b52", piece.look.wood[2], 1.2
    )


def _birches(piece: Piece) -> str:
    spots, floor = scatter(piece, 25, 13), piece.look.wood[0]
    trunks = stamps(spots, "v14")
    crowns = trees(spots, 15, piece.look.birch, "#eef2d8")
    return (
        _patch(piece, floor, "#6f8a62")
        + stroke(trunks, INK, 4.5)
        + stroke(trunks, "#fff", 2.5)
        + crowns
    )


def _jungle(piece: Piece) -> str:
    area = rounded(piece.area, 8)
    spots = along(area.buffer(-10).boundary, 20) + scatter(piece, 27, 26)
    fronds = stamps(scatter(piece, 47, 20), "l-10-5m10 5l10-5m-10 5l-7 9m7-9l7 9m-7-9v-11")
    return (
        shape(traced(area), "#3f7045", "#2f5636")
        + trees(spots, 25, "#478049", "#5f9a58")
        + stroke(fronds, "#a9d07c", 2.4)
    )


def _sunflowers(piece: Piece) -> str:
    heads = stamps(scatter(piece, 17, 9, jitter=0.08))
    field = shape(traced(piece.area), "#bcc677", "#8c9650")
    return field + stroke(heads, "#f2c430", 10) + stroke(heads, "#6b4a22", 4)


def _paddy(piece: Piece) -> str:
    bunds = _rows(piece, 38) + _rows(piece, 52, upright=True)
    rice = stamps(scatter(piece, 17, 7, jitter=0), "v-5")
    water = shape(traced(piece.area), "#b9d8c8", "#9a8350", 3.0)
    return water + stroke(rice, "#5c9448", 1.6) + stroke(bunds, "#9a8350", 2.5)


def _terraces(piece: Piece) -> str:
    ground = shape(traced(piece.area), "#d0d09c", "#8a8468")
    olives = trees(scatter(piece, 27, 11, jitter=0), 10, "#93a67a")
    return ground + stroke(_rows(piece, 23.5), "#8a8468", 2.5) + olives


def _park(piece: Piece) -> str:
    lawn = shape(traced(piece.area), "#b7d08e", "#5d5a52", 2.0)
    paths = _rows(piece, 62) + _rows(piece, 62, upright=True)
    return (
        lawn + stroke(paths, "#efe6cc", 5) + trees(along(piece.area.buffer(-11).boundary, 24), 14)
    )


def _stones(fill: str, figure: str, stone: str) -> Painter:
    return lambda piece: (
        _patch(piece, fill, "#8a8474", "2 5")
        + shape(stamps(scatter(piece, 16, 8, jitter=0.45), figure), stone, "#5f5a50", 1.0)
    )


def _hedgerow(piece: Piece) -> str:
    bank = (
        stroke(traced(piece.line), "#8f7a4c", 19) if piece.width else _patch(piece, "#8f7a4c", INK)
    )
    bushes = along(piece.line, 12) if piece.width else scatter(piece, 14, 7)
    return bank + trees(bushes, 14, "#4f7f40") + trees(bushes[2::5], 23, "#5c8f48")


def _walls(piece: Piece, fill: str) -> str:
    outline = traced(piece.area)
    return moved(shape(outline, INK, opacity=0.3), (2, 3)) + shape(outline, fill, "#4d443a", 2.0)


def _adobe(piece: Piece) -> str:
    parapet = stroke(traced(piece.area.buffer(-4.5, join_style="mitre")), "#b79f72", 1.5)
    dome = stamps(scatter(piece, 400, 24))
    wide = piece.area.geom_type == "Polygon"
    return (
        _walls(piece, "#f8efda")
        + parapet
        + (stroke(dome, "#8f7a52", 24) + stroke(dome, "#fffaf0", 21)) * wide
    )


def _hut(piece: Piece) -> str:
    thatch = stroke(_rows(piece, 5, upright=True), "#a58a45", 1.1)
    ridges = [
        [(left + 3, (top + bottom) / 2), (right - 3, (top + bottom) / 2)]
        for left, top, right, bottom in shapely.bounds(shapely.get_parts(piece.area))
    ]
    ridge = traced(shapely.MultiLineString(ridges) & piece.area)
    return _walls(piece, piece.look.roof) + thatch + stroke(ridge, "#5f4a28", 3)


def _block(piece: Piece) -> str:
    """Tenements around a yard."""
    ridge, yard = (piece.area.buffer(-inset, join_style="mitre") for inset in (14, 28))
    return (
        _walls(piece, piece.look.roof)
        + shape(traced(ridge), "#553c2c", "#553c2c", 1.1, fill_opacity=0.25)
        + shape(traced(yard), "#cfcabd", "#4d443a")
    )


def _factory(piece: Piece) -> str:
    lights = stroke(_rows(piece, 16, upright=True), "#d5dde0", 4, **_BUTT)
    stack = stamps(scatter(piece, 400, 14)[:1])
    return _walls(piece, "#8d9094") + lights + stroke(stack, "#8a4a38", 17) + stroke(stack, INK, 9)


def _ruin(piece: Piece) -> str:
    rooms = _rows(piece, 47) + _rows(piece, 56, upright=True)
    bricks = stamps(scatter(piece, 19, 7, jitter=0.5), "l5-2 2 4-5 2z")
    return (
        shape(traced(piece.area), "#b5ab9c")
        + shape(bricks, "#a5644e")
        + stroke(rooms, "#5d4c42", 3, stroke_dasharray="17 12", **_BUTT)
        + stroke(traced(piece.area), "#4a3a32", 5.5, stroke_dasharray="34 9 12 14", **_BUTT)
    )


_BUTT = {"stroke_linecap": "butt"}
PAINTERS: dict[str, Painter] = {
    "dune": _dune,
    "escarpment": lambda piece: _hachured(piece, 0.55),
    "kurgan": lambda piece: _hachured(piece, 1.1),
    "peak": _peak,
    "wadi": _gully,
    "balka": _gully,
    "palms": _palms,
    "pines": _pines,
    "birches": _birches,
    "jungle": _jungle,
    "bamboo": _strewn(
        "#9fc070", "#55793f", "m-4 8v-17m5 17v-21m5 21v-14m-5-3l6-4m-11 8l-5-4", "#3f6b30", 21
    ),
    "kunai": _strewn("#d8dc8e", "#a3ab5c", "q0-8-5-12m5 12v-14m0 14q0-8 5-12", "#8c9a45", 19),
    "scrub": _strewn("#e2d6a0", "#a99c62", "l-5-5m5 5v-7m0 7l5-5m-11 5h12", "#7c7c44"),
    "sand": _strewn("#f9efcc", "#c9ab68", "h0m7 3h0m-12 3h0m6-11h0", "#b5934c", 18),
    "drift": _strewn("#ffffff", "#8fabc2", "m-11 2q7-9 14-3t9 0", "#8fabc2"),
    "sunflowers": _sunflowers,
    "paddy": _paddy,
    "terraces": _terraces,
    "park": _park,
    "rubble": _stones("#c6bdae", "l7-3 2 5-7 3z", "#b0806a"),
    "scree": _stones("#c9c6b8", "m-4 3l3-7 6 6z", "#a9a69b"),
    "hedgerow": _hedgerow,
    "adobe": _adobe,
    "izba": _hut,
    "hut": _hut,
    "block": _block,
    "factory": _factory,
    "ruin": _ruin,
}
