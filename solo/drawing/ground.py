"""What stays the same through a battle: terrain, names, the grid, the compass and the scale."""

import math

from campaigns.engine import Objective
from campaigns.table import EDGES, HexBoard
from solo.drawing import svg
from solo.drawing.names import lettered, names
from solo.drawing.paper import Paper, traced
from solo.drawing.svg import INK, PAPER, Box, stroke, text, through
from solo.drawing.terrain import grass, paint

_MARGIN, _FOOT, _FAINT = 30.0, 40.0, "#6b6650"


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
        + lettered(names(paper, objectives))
        + _foot(paper)
    )


def _squares(paper: Paper) -> str:
    table, lines, labels = paper.table, [], []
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
            labels.append(text(name, (x, -15) if on_top else (-15, y), 23, _FAINT))
    grid = stroke("".join(lines), INK, 1, opacity=0.2)
    return grid + svg.tag("g", "".join(labels), font_weight="bold")


def _hexes(paper: Paper, board: HexBoard) -> str:
    cells, size = board.cells(), paper.scale
    grid = "".join(through(paper.hexagon(at), closed=True) for at in cells)
    lines = "".join(
        through(map(paper.plot, [(x, 0), (x, board.extent[1])])) for x in board.dividers
    )
    labels = "".join(
        text(board.square(at), (x, y - size * 0.39), size * 0.19, INK)
        for at, (x, y) in zip(cells, map(paper.spot, cells), strict=True)
    )
    return (
        stroke(grid, INK, 1.2, opacity=0.3)
        + stroke(lines, "#8c1a13", 2.5, stroke_dasharray="10 9", opacity=0.6)
        + svg.tag("g", labels, opacity=0.62)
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
