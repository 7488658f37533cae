"""What stays the same through a battle: terrain, names, the grid, the compass and the scale."""

import math
from collections.abc import Iterator

import shapely

from campaigns.engine import Objective
from campaigns.table import EDGES, Feature, HexBoard, Point
from solo.drawing import svg
from solo.drawing.paper import Paper, traced
from solo.drawing.svg import INK, PAPER, SERIF, Box, Room, around, stroke, text, through
from solo.drawing.terrain import grass, paint, piece_of

_MARGIN, _FOOT, _FAINT = 30.0, 40.0, "#6b6650"
_WET, _MINOR = ("lake", "river", "swamp", "ford"), ("hedge", "wall", "fence", "trench", "road")


def frame(paper: Paper) -> Box:
    """The whole picture: the table, with room for the grid's names and the scale."""
    side = 6.0 if paper.table.hexes else _MARGIN
    return (-side, -side, paper.width + 6, paper.height + _FOOT)


def ground(paper: Paper, objectives: tuple[Objective, ...]) -> str:
    table, outline = paper.table, traced(paper.surface)
    return (
        svg.rect(frame(paper), PAPER)
        + grass(paper)
        + paint(paper, table.features)
        + (_hexes(paper, table) if isinstance(table, HexBoard) else _squares(paper))
        + stroke(outline, INK, 2.5)
        + svg.tag("g", _names(paper, objectives), font_family=SERIF, font_style="italic")
        + _foot(paper)
    )


def _squares(paper: Paper) -> str:
    table, lines, names = paper.table, [], []
    for axis, length in enumerate((table.width, table.depth)):
        for index in range(math.ceil(length / table.grid - 1e-6)):
            start, end = index * table.grid, min((index + 1) * table.grid, length)
            if axis == 0:
                ends, middle = [(start, 0.0), (start, table.depth)], ((start + end) / 2, 0.0)
            else:
                ends, middle = [(0.0, start), (table.width, start)], (0.0, (start + end) / 2)
            lines.append(through(map(paper.plot, ends)))
            x, y = paper.plot(middle)
            on_top = (axis == 0) == (paper.bottom in ("south", "north"))
            name = str(index + 1) if axis else chr(ord("A") + index)
            names.append(text(name, (x, -15) if on_top else (-15, y), 23, _FAINT))
    grid = stroke("".join(lines), INK, 1, opacity=0.2)
    return grid + svg.tag("g", "".join(names), font_weight="bold")


def _hexes(paper: Paper, board: HexBoard) -> str:
    cells, size = board.cells(), paper.scale
    grid = "".join(through(paper.hexagon(at), closed=True) for at in cells)
    lines = "".join(
        through(map(paper.plot, [(x, 0), (x, board.extent[1])])) for x in board.dividers
    )
    names = "".join(
        text(board.square(at), (x, y - size * 0.39), size * 0.19, INK)
        for at, (x, y) in zip(cells, map(paper.spot, cells), strict=True)
    )
    return (
        stroke(grid, INK, 1.2, opacity=0.3)
        + stroke(lines, "#8c1a13", 2.5, stroke_dasharray="10 9", opacity=0.6)
        + svg.tag("g", names, opacity=0.62)
    )


def _foot(paper: Paper) -> str:
    """The scale, the edge that is nearest, and which way is north."""
    table, y = paper.table, paper.height + _FOOT / 2 + 1
    needle = svg.shape(
        "M0-15l8 26-8-6-8 6z", INK, transform=f"rotate({paper.turned(EDGES['north']):g})"
    )
    parts = [
        text(f"{paper.bottom.upper()} EDGE", (paper.width / 2, y), 21, _FAINT, letter_spacing=3),
        svg.moved(needle, (paper.width - 18, y)),
        text("N", (paper.width - 48, y), 23, font_weight="bold"),
    ]
    if not table.hexes:
        long = table.grid * paper.scale
        parts += [
            svg.rect((0, y - 4, long, y + 4), PAPER, stroke=INK, stroke_width=1.5),
            *(svg.rect((long * n / 3, y - 4, long * (n + 1) / 3, y + 4), INK) for n in (0, 2)),
            text(table.length(table.grid), (long + 10, y), 22, text_anchor="start"),
        ]
    return "".join(parts)


def _names(paper: Paper, objectives: tuple[Objective, ...]) -> str:
    """Each name where it covers least. A minor piece goes unnamed where there is no room."""
    flags = (paper.spot(objective.at) for objective in objectives)
    room = Room(paper.box, (around((x + 8, y - 16), 40, 48) for x, y in flags))
    features, written = paper.table.features, []
    room.taken += [
        paper.area(f).bounds for f in features if f.kind == "building" and not paper.table.hexes
    ]
    named = {feature.name for feature in features}
    for objective in objectives:
        if objective.name not in named:
            x, y = paper.spot(objective.at)
            spots = [(x, y + 34), (x, y - 56), (x, y + 58)]
            written.append(_name(room, objective.name, [(s, 0.0) for s in spots], 22, INK, 9))
    for feature in sorted(features, key=lambda f: (f.kind in _MINOR, f.shape == "line")):
        minor = feature.kind in _MINOR
        size, colour = (
            18 if minor or paper.table.hexes else 22,
            "#245a78" if feature.kind in _WET else INK,
        )
        spots_there = list(_spots(paper, feature, size, objectives))
        written.append(_name(room, feature.name, spots_there, size, colour, 0.15 if minor else 9))
    return "".join(written)


def _name(
    room: Room, name: str, spots: list[tuple[Point, float]], size: float, colour: str, most: float
) -> str:
    name = svg.shortened(name, 28)
    width, (left, _, right, _) = svg.text_width(name, size), room.within
    choices: list[tuple[float, int, Box, Point, float]] = []
    for (x, y), angle in spots:
        cos, sin = abs(math.cos(math.radians(angle))), abs(math.sin(math.radians(angle)))
        across, down = width * cos + size * sin, width * sin + size * cos
        x = min(max(x, left + across / 2 + 3), right - across / 2 - 3)
        box = around((x, y), across, down)
        choices.append((room.clash(box), len(choices), box, (x, y), angle))
    if not choices or (best := min(choices))[0] > most:
        return ""
    _, _, box, (x, y), angle = best
    room.taken.append(box)
    turn = f"rotate({angle:.0f} {x:.0f} {y:.0f})" if round(angle) else None
    return svg.haloed(name, (x, y), size, colour, transform=turn, stroke_opacity=0.85)


def _spots(
    paper: Paper, feature: Feature, size: float, objectives: tuple[Objective, ...]
) -> Iterator[tuple[Point, float]]:
    """Places for a name, best first, each with its slope."""
    piece = piece_of(paper, feature)
    if piece.area.is_empty:
        return
    if piece.width and feature.kind not in ("bridge", "ford") and not paper.table.hexes:
        reach = svg.text_width(feature.name, size) / 2
        for share in (0.5, 0.3, 0.7, 0.15, 0.85, 0.4, 0.6):
            middle = piece.line.length * share
            gaps = [max(middle - reach, 0), middle, middle + reach]
            a, b, c = (piece.line.interpolate(gap).coords[0] for gap in gaps)
            angle = (math.degrees(math.atan2(c[1] - a[1], c[0] - a[0])) + 90) % 180 - 90
            lift = (
                0
                if feature.kind in ("road", "river") and piece.width > size
                else max(piece.width / 2, 7) + size * 0.6
            )
            for way in (lift, -lift):
                dx, dy = way * math.sin(math.radians(angle)), -way * math.cos(math.radians(angle))
                yield (float(b[0] + dx), float(b[1] + dy)), angle
        return
    if paper.table.hexes:
        middle_cell = paper.table.centre(feature)
        for at in sorted(feature.points, key=lambda at: paper.table.distance(at, middle_cell)):
            x, y = paper.spot(at)
            yield (x, y + paper.scale * 0.44), 0.0
        yield (x, y), 0.0
        return
    # Units stand in the middle of a piece, so its name keeps to the rim.
    left, top, right, bottom = piece.area.bounds
    x, y, aside = (left + right) / 2, (top + bottom) / 2, svg.text_width(feature.name, size) / 2 + 6
    inside = [(x, bottom - size), (x, top + size)] if bottom - top > size * 4.5 else []
    outside = [(x, bottom + size * 0.6), (x, top - size * 0.6), (x, y)]
    for objective in objectives:
        if feature.area.distance(shapely.Point(objective.at)) == 0 and not inside:
            # Troops crowd an objective, so its name goes outside the ring.
            flag, ring = paper.spot(objective.at), objective.radius * paper.scale + size * 0.6
            yield from (((flag[0], flag[1] + way), 0.0) for way in (-ring, ring))
    for spot in (*inside, *outside, (right + aside, y), (left - aside, y)):
        yield spot, 0.0
