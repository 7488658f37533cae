"""A grid of styled characters to draw a map on."""

from rich.text import Text


class Canvas:
    def __init__(self, columns: int, lines: int) -> None:
        self.columns, self.lines = columns, lines
        self._cells = [[(" ", "")] * columns for _ in range(lines)]
        self._written: set[tuple[int, int]] = set()

    def paint(self, column: int, line: int, glyph: str, style: str) -> None:
        if 0 <= column < self.columns and 0 <= line < self.lines:
            self._cells[line][column] = (glyph, style)

    def write(self, column: int, line: int, word: str, style: str, roam: int = 2) -> bool:
        """Centre a word on a cell, or as near as it fits without covering another word."""
        word = word[: self.columns]
        shifts = [
            (dx, dy) for dx in range(-2 * roam, 2 * roam + 1) for dy in range(-roam, roam + 1)
        ]
        for dx, dy in sorted(shifts, key=lambda shift: shift[0] ** 2 + (2 * shift[1]) ** 2):
            start = min(max(column + dx - len(word) // 2, 0), self.columns - len(word))
            row = min(max(line + dy, 0), self.lines - 1)
            if not any((c, row) in self._written for c in range(start - 1, start + len(word) + 1)):
                for offset, letter in enumerate(word):
                    self.paint(start + offset, row, letter, style)
                    self._written.add((start + offset, row))
                return True
        return False

    def line(self, index: int) -> Text:
        return Text.assemble(*self._cells[index])
