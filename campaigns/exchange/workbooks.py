"""The filled cells of an XLSX workbook.

openpyxl's public readers make an object for every gap and every merged cell, which for a small
file can be billions. So its parser is used directly, and only what is in the file costs time.
"""

import io
import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from campaigns.errors import BadFile

MOST_UNPACKED = 10_000_000
Rows = dict[int, dict[int, Any]]


class NoValue(str):
    """A formula that was never worked out, or an error such as #REF!."""


class Worksheet(NamedTuple):
    """`merged` gives the last row of each merged cell, by its first row and column."""

    name: str
    visible: bool
    rows: Rows
    merged: dict[tuple[int, int], int]
    hidden_rows: set[int]


def _cell(cell: dict[str, Any], element: Any) -> dict[str, Any]:
    if cell["data_type"] == "e":
        cell["value"] = NoValue(cell["value"] or "#N/A")
    # A formula that yields nothing is saved as empty text; one never run has no type.
    elif cell["value"] is None and len(element) and element.get("t") not in ("str", "inlineStr"):
        formula = element.findtext("{*}f")
        cell["value"] = None if formula is None else NoValue(f"={formula}")
    return cell


def worksheets(path: Path, raw: bytes) -> list[Worksheet]:
    from openpyxl import load_workbook

    try:
        with zipfile.ZipFile(io.BytesIO(raw)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MOST_UNPACKED:
                raise BadFile(
                    str(path), ["is too large once unpacked. Keep only the roster in it."]
                )
        with warnings.catch_warnings(action="ignore"):
            return list(_parsed(load_workbook(io.BytesIO(raw), read_only=True, keep_links=False)))
    except BadFile:
        raise
    except Exception:  # openpyxl has no one error for a broken workbook.
        raise BadFile(
            str(path), ["is not a workbook that can be read. Save it as .xlsx or .csv."]
        ) from None


def _parsed(book: Any) -> Iterator[Worksheet]:
    from openpyxl.worksheet._reader import WorkSheetParser

    class Parser(WorkSheetParser):
        def parse_cell(self, element: Any) -> Any:
            return _cell(dict(super().parse_cell(element)), element)

    for sheet in {sheet._worksheet_path: sheet for sheet in book.worksheets}.values():
        with sheet._get_source() as source:
            parser: Any = Parser(
                source, sheet._shared_strings, True, book.epoch, book._date_formats
            )
            rows = {
                number: {c["column"]: c["value"] for c in cells if c["value"] is not None}
                for number, cells in parser.parse()
            }
        spans = parser.merged_cells.mergeCell if parser.merged_cells else ()
        yield Worksheet(
            "".join(filter(str.isprintable, sheet.title)),
            sheet.sheet_state == "visible",
            rows,
            {(span.min_row, span.min_col): span.max_row for span in spans},
            {
                int(row)
                for row, about in parser.row_dimensions.items()
                if about.get("hidden") in ("1", "true")
            },
        )
