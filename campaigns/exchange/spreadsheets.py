"""The rows of a CSV, TSV or XLSX file as text, and CSV that a spreadsheet shows as text."""

import csv
import io
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from campaigns.errors import BadFile
from campaigns.files.reading import decoded, read_bytes

MOST_ROWS, MOST_COLUMNS, MOST_UNPACKED = 5000, 100, 10_000_000
# A spreadsheet runs a cell that starts with one of these.
_RUNS = ("=", "+", "-", "@", "\t", "\r")

# Read back as a row of its own unless a quote is left open.
_END = "end-of-file"

Sheet = list[tuple[int, list[str]]]


def readings(path: Path) -> Iterator[Sheet]:
    """Each way to read a file as numbered rows: its worksheets, or its text by each separator."""
    raw = read_bytes(path)
    if raw.startswith(b"\xd0\xcf\x11\xe0"):
        raise BadFile(str(path), ["is an old Excel file. Save it as .xlsx or .csv."])
    if raw.startswith(b"PK\x03\x04"):
        yield from _worksheets(path, raw)
        return
    text = decoded(raw)
    for separator in "\t;,|":
        reader = csv.reader(
            io.StringIO(f"{text}\n{_END}"), delimiter=separator, skipinitialspace=True, strict=False
        )
        try:
            *sheet, (_, last) = _numbered(path, ((reader.line_num, row) for row in reader))
            if last != [_END]:
                line = sheet[-1][0] + 1 if sheet else 1
                raise BadFile(str(path), [f"line {line}: a quote is never closed. Close it."])
            yield sheet
        except csv.Error as error:
            raise BadFile(
                str(path), [f"line {reader.line_num}: {error}. Save it as CSV again."]
            ) from None


def _numbered(path: Path, rows: Iterable[tuple[int, Sequence[Any]]]) -> Sheet:
    filled = (
        (number, [_text(cell) for cell in row]) for number, row in rows if any(map(_text, row))
    )
    sheet = list(islice(filled, MOST_ROWS + 1))
    if len(sheet) > MOST_ROWS:
        raise BadFile(str(path), [f"has over {MOST_ROWS} rows. Keep only the roster in it."])
    return sheet


def _text(cell: Any) -> str:
    whole = isinstance(cell, float) and cell.is_integer()
    text = "" if cell is None else str(int(cell) if whole else cell)
    text = " ".join(text.replace("\u200b", "").replace("\ufeff", "").split())
    return text[1:] if text[:1] == "'" and text[1:].startswith(_RUNS) else text


def _worksheets(path: Path, raw: bytes) -> list[Sheet]:
    from openpyxl import load_workbook

    def cells(values: bool) -> list[list[tuple[Any, ...]]]:
        book = load_workbook(io.BytesIO(raw), read_only=True, data_only=values, keep_links=False)
        sheets = book.worksheets[:20]
        return [
            list(s.iter_rows(max_col=MOST_COLUMNS, max_row=MOST_ROWS * 2, values_only=True))
            for s in sheets
        ]

    try:
        with zipfile.ZipFile(io.BytesIO(raw)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MOST_UNPACKED:
                raise BadFile(
                    str(path), ["is too large once unpacked. Keep only the roster in it."]
                )
        with warnings.catch_warnings(action="ignore"):
            values, written = cells(True), cells(False)
    except BadFile:
        raise
    except Exception:  # openpyxl has no one error for a broken workbook.
        raise BadFile(
            str(path), ["is not a workbook that can be read. Save it as .xlsx or .csv."]
        ) from None
    return [
        _numbered(path, enumerate(map(_worked_out, sheet, formulas), 1))
        for sheet, formulas in zip(values, written, strict=True)
    ]


def _worked_out(values: Sequence[Any], formulas: Sequence[Any]) -> list[Any]:
    """A formula that was never worked out must not pass for an empty cell."""
    return [f if value is None else value for value, f in zip(values, formulas, strict=False)]


def as_csv(rows: Iterable[Sequence[str | int]]) -> str:
    out = io.StringIO()
    safe = (
        [f"'{c}" if isinstance(c, str) and c.startswith(_RUNS) else c for c in row] for row in rows
    )
    csv.writer(out, lineterminator="\n").writerows(safe)
    return out.getvalue()
