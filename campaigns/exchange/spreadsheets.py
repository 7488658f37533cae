"""The rows of a CSV, TSV or XLSX file as text, and CSV that a spreadsheet shows as text."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from campaigns.errors import BadFile
from campaigns.exchange.workbooks import NoValue, Worksheet, worksheets
from campaigns.files.text import decoded, read_bytes

MOST_ROWS, MOST_COLUMNS = 5000, 100
# A spreadsheet runs a cell that starts with one of these.
_RUNS = ("=", "+", "-", "@", "\t", "\r")

# Read back as a row of its own unless a quote is left open.
_END = "end-of-file"

Row = tuple[int, list[str]]


class Sheet(NamedTuple):
    """Filled rows with their numbers. With a `fault`, there are only enough to find a header."""

    rows: list[Row]
    notes: list[str]
    fault: str = ""
    name: str = ""
    visible: bool = True


def readings(path: Path) -> Iterator[Sheet]:
    """Each way to read a file: its worksheets, or its text by each separator."""
    raw = read_bytes(path)
    if raw.startswith(b"\xd0\xcf\x11\xe0"):
        raise BadFile(str(path), ["is an old Excel file. Save it as .xlsx or .csv."])
    if raw.startswith(b"PK\x03\x04"):
        yield from map(_from_worksheet, worksheets(path, raw))
        return
    text, notes = decoded(raw)
    for separator in "\t;,|":
        yield _from_text(text, separator)._replace(notes=notes)


def _from_text(text: str, separator: str) -> Sheet:
    lines = io.StringIO(f"{text}\n{_END}")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=False)
    filled = (cells for row in reader if any(cells := list(map(_text, row))))
    rows: list[Row] = []
    try:
        for cells in islice(filled, MOST_ROWS + 2):
            rows.append((reader.line_num, cells))
    except csv.Error as error:
        return Sheet(rows, [], f"line {reader.line_num}: {error}. Save it as CSV again.")
    *rows, (_, last) = rows
    columns = {column for _, cells in rows for column, cell in enumerate(cells) if cell}
    if fault := _over_limit(len(rows), len(columns)):
        return Sheet([(number, cells[:MOST_COLUMNS]) for number, cells in rows], [], fault)
    if last != [_END]:
        line = rows[-1][0] + 1 if rows else 1
        return Sheet(rows, [], f"line {line}: a quote is never closed. Close it.")
    return Sheet(rows, [])


def _from_worksheet(sheet: Worksheet) -> Sheet:
    """Empty rows and columns are closed up, so a cell may lie anywhere."""
    filled = {
        number: cells
        for number, row in sorted(sheet.rows.items())
        if (cells := {column: text for column, cell in row.items() if (text := _text(cell))})
    }
    columns = sorted({column for cells in filled.values() for column in cells})
    fault = _over_limit(len(filled), len(columns))
    rows: list[Row] = []
    above: dict[int, tuple[int, str]] = {}
    for number, cells in islice(filled.items(), MOST_ROWS):
        row = []
        for column in columns[:MOST_COLUMNS]:
            last, text = above.get(column, (0, ""))
            if number > last:
                text = cells.get(column, "")
                above[column] = (sheet.merged.get((number, column), 0), text)
            row.append(text)
        rows.append((number, row))
    hidden = len(sheet.hidden_rows & filled.keys())
    notes = [f"Hidden rows were read too: {hidden} of them."] * bool(hidden)
    return Sheet(rows, notes, fault, sheet.name, sheet.visible)


def _over_limit(rows: int, columns: int) -> str:
    for count, most, what in ((rows, MOST_ROWS, "rows"), (columns, MOST_COLUMNS, "columns")):
        if count > most:
            return f"has over {most} {what}. Keep only the roster in it."
    return ""


def _text(cell: Any) -> str:
    if isinstance(cell, NoValue):
        return cell
    whole = isinstance(cell, float) and cell.is_integer()
    text = " ".join(
        str(int(cell) if whole else cell).replace("\u200b", "").replace("\ufeff", "").split()
    )
    return text[1:] if text[:1] == "'" and text[1:].startswith(_RUNS) else text


def as_csv(rows: Iterable[Sequence[str | int]]) -> str:
    out = io.StringIO()
    safe = (
        [f"'{c}" if isinstance(c, str) and c.startswith(_RUNS) else c for c in row] for row in rows
    )
    csv.writer(out, lineterminator="\n").writerows(safe)
    return out.getvalue()
