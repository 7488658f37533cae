"""The table drawn in characters, north at the top."""

from typing import cast

import numpy as np
import shapely
from rich.text import Text

from campaigns.engine import View, presenter
from campaigns.sealed import groups_of
from campaigns.table import KINDS, Feature, Point
from campaigns.table.hexes import HexBoard
from solo.terminal.canvas import Canvas

# Each kind has a glyph of its own, so the map reads without colour.
_LOOKS = {
    "hill": ("^", "yellow"),
    "field": ('"', "yellow"),
    "orchard": ("o", "green"),
    "swamp": (",", "cyan"),
    "rocks": (":", "white"),
    "rough": ("A", "white"),
    "lake": ("~", "blue"),
    "wood": ("&", "green"),
    "river": ("~", "blue"),
    "road": (".", "white"),
    "ford": ("-", "cyan"),
    "bridge": ("=", "bold white"),
    "building": ("#", "magenta"),
    "hedge": ("@", "green"),
    "wall": ("_", "white"),
    "fence": ("|", "yellow"),
    "trench": ("u", "red"),
    "bunker": ("U", "red"),
}
_TINTS = {
    "desert": {"swamp": "bright_yellow", "rocks": "yellow", "building": "bright_white"},
    "steppe": {"field": "bright_yellow", "rocks": "yellow", "wood": "bright_green"},
    "snow": {"hill": "bright_white", "swamp": "bright_white", "river": "bright_cyan"},
    "town": {"building": "red", "rocks": "bright_black", "field": "bright_black"},
    "bocage": {"hill": "green", "fence": "green", "field": "bright_green"},
    "mountain": {"hill": "white", "rocks": "bright_black"},
    "jungle": {"hill": "green", "field": "bright_green", "building": "yellow"},
}
_LITTER = ("%", "bright_black")
_MINE, _THEIRS = "bold white on blue", "bold white on red"


def _look(piece: Feature, country: str) -> tuple[str, str]:
    """The glyph is its kind's, which is what the rules go by. The colour is its country's."""
    glyph, style = _LOOKS.get(piece.kind, _LITTER)
    return glyph, _TINTS.get(country, {}).get(piece.kind, style)


def _called(piece: Feature) -> str:
    return f"{piece.look} ({piece.kind})" if piece.look not in ("", piece.kind) else piece.kind


def table_map(view: View, columns: int) -> Text:
    sheet = _HexSheet(view) if view.table.hexes else _TapeSheet(view, columns)
    canvas = sheet.canvas
    pieces = [
        *sorted(view.table.features, key=lambda f: KINDS.index(f.kind)),
        *presenter(view).litter(view),
    ]
    for piece in pieces:
        sheet.fill(piece, *_look(piece, view.table.look))
    for unit in view.on_table():
        flag = "?" if unit.hidden else "!" if view.rules.stuck(unit) else ""
        style = _MINE if unit.side == view.side else _THEIRS
        canvas.write(*sheet.cell(unit.spot), unit.tag(view.side) + flag, style, roam=3)
    for group in (group for group in groups_of(view) if group.blind):
        canvas.write(*sheet.cell(group.at), f"{group.letter}?", _THEIRS, roam=3)
    for objective, holder in zip(view.scenario.objectives, view.holders, strict=False):
        style = {view.side: _MINE, None: "bold black on yellow"}.get(holder, _THEIRS)
        canvas.write(*sheet.cell(objective.at), "*", style)
    for piece in view.table.features:
        if piece.kind != "road" and not view.table.hexes:
            canvas.write(*sheet.cell(piece.centre), piece.name.split()[0], "italic", roam=1)
    legend = Text("  ").join(
        Text.assemble(look, f" {words}")
        for words, look in {_called(p): _look(p, view.table.look) for p in pieces}.items()
    )
    key = Text("* objective  x enemy  ? hidden  ! pinned or stuck", "dim")
    return Text("\n").join([*sheet.framed(), legend, key])


class _TapeSheet:
    def __init__(self, view: View, columns: int) -> None:
        self.table = table = view.table
        # An even number of characters to a square, as they are twice as tall as wide.
        across, down = table.width / table.grid, table.depth / table.grid
        self.each = max(2, int(min((columns - 5) / across, 60 / down, 12)) // 2 * 2)
        self.scale = self.each / table.grid
        self.canvas = Canvas(round(table.width * self.scale), round(table.depth * self.scale / 2))
        for line in range(self.canvas.lines - 1, -1, -self.each // 2):
            for column in range(0, self.canvas.columns, self.each):
                self.canvas.paint(column, line, "+", "bright_black")

    def cell(self, point: Point) -> tuple[int, int]:
        line = self.canvas.lines - 1 - int(point[1] * self.scale / 2)
        return int(point[0] * self.scale), max(line, 0)

    def fill(self, piece: Feature, glyph: str, style: str) -> None:
        line, column = np.indices((self.canvas.lines, self.canvas.columns)).reshape(2, -1)
        x, y = (column + 0.5) / self.scale, (self.canvas.lines - line - 0.5) * 2 / self.scale
        thin = piece.shape == "line" and piece.width < 2 / self.scale
        area = piece.area.buffer(1 / self.scale - piece.width / 2) if thin else piece.area
        for index in np.flatnonzero(shapely.intersects_xy(area, x, y)):
            self.canvas.paint(int(column[index]), int(line[index]), glyph, style)
        self.canvas.paint(*self.cell(piece.centre), glyph, style)

    def framed(self) -> list[Text]:
        starts = range(0, self.canvas.columns, self.each)
        letters = "".join(chr(ord("A") + i).center(self.each) for i in range(len(starts)))
        lines = [Text(f"N  {letters}".rstrip(), "bold")]
        for line in range(self.canvas.lines):
            row, within = divmod(self.canvas.lines - 1 - line, self.each // 2)
            number = str(row + 1) if within == self.each // 4 else ""
            lines.append(Text.assemble((f"{number:<2}", "bold"), "|", self.canvas.line(line), "|"))
        return lines


class _HexSheet:
    def __init__(self, view: View) -> None:
        self.board = cast(HexBoard, view.table)
        cells = self.board.cells()
        self.rows = int(max(row for _, row in cells)) + 1
        self.canvas = Canvas(round(self.board.extent[0] * 6) + 1, self.rows * 3)
        for at in cells:
            self.canvas.paint(*self.cell(at), ".", "dim")
            column, line = self.cell(at)
            for offset, letter in enumerate(self.board.square(at).lower()):
                self.canvas.paint(column - 1 + offset, line + 1, letter, "bright_black")

    def cell(self, point: Point) -> tuple[int, int]:
        return round(self.board.xy(point)[0] * 6), (self.rows - 1 - int(point[1])) * 3 + 1

    def fill(self, piece: Feature, glyph: str, style: str) -> None:
        for at in piece.points:
            column, line = self.cell(at)
            for offset in range(-2, 3):
                self.canvas.paint(column + offset, line, glyph, style)
                if abs(offset) < 2:
                    self.canvas.paint(column + offset, line - 1, glyph, style)

    def framed(self) -> list[Text]:
        marks = {round(x * 6) for x in self.board.dividers}
        ruler = "".join("|" if i in marks else " " for i in range(self.canvas.columns))
        edge = Text(f"N{ruler[1:]}".rstrip(), "bold")
        return [
            edge,
            *map(self.canvas.line, range(self.canvas.lines)),
            Text(ruler.rstrip(), "bold"),
        ]
