import io
import zipfile

import pytest
from openpyxl import Workbook

from campaigns import rules
from campaigns.errors import BadFile
from campaigns.exchange.rosters import read_roster
from campaigns.exchange.spreadsheets import readings

HEADER = ["name", "type", "count", "side"]


def workbook(*rows):
    book = Workbook()
    for row in (HEADER, *rows):
        book.active.append(row)
    return book


def saved(tmp_path, book, *edits):
    """`edits` replace text in the XML, for what only a spreadsheet program writes."""
    book.save(packed := io.BytesIO())
    with zipfile.ZipFile(packed) as old, zipfile.ZipFile(tmp_path / "army.xlsx", "w") as new:
        for name in old.namelist():
            text = old.read(name).decode()
            for before, after in edits:
                text = text.replace(before, after)
            new.writestr(name, text)
    return tmp_path / "army.xlsx"


def read(tmp_path, book, *edits):
    roster = read_roster(saved(tmp_path, book, *edits), rules.get("metsasota"))
    return [(line.name, line.type, line.count, line.side) for line in roster.lines], roster.notes


def test_a_merged_cell_holds_for_all_its_rows_and_no_others(tmp_path):
    book = workbook(
        ["HQ", "leader", 1, "soviet"], ["A", "rifle", 3], [], ["B", "smg"], ["C", "hmg"]
    )
    book.active.merge_cells("D2:D5")
    book.active.merge_cells("A3:A4")
    assert read(tmp_path, book)[0] == [
        ("HQ", "leader", 1, "soviet"),
        ("A", "rifle", 3, "soviet"),
        ("B", "smg", 1, "soviet"),
        ("C", "hmg", 1, None),
    ]


def test_a_merge_to_the_end_of_the_sheet_is_not_unfolded(tmp_path):
    book = workbook(["A", "rifle", 1, "soviet"], ["B", "smg"])
    book.active.merge_cells("D2:D3")
    units, _ = read(tmp_path, book, ("D2:D3", "D2:XFD1048576"))
    assert [side for *_, side in units] == ["soviet"] * 2


def test_a_formula_that_yields_nothing_is_an_empty_cell(tmp_path):
    book = workbook(['=""', "rifle", '=""'], ['=""', None, '=""'])
    as_text = [(f'<c r="{at}"', f'<c r="{at}" t="str"') for at in ("A2", "C2", "A3", "C3")]
    assert read(tmp_path, book, *as_text) == ([("Rifle", "rifle", 1, None)], [])


@pytest.mark.parametrize("cell", ["=Z9", "#REF!"])
def test_a_formula_without_a_value_is_never_a_name_or_a_side(tmp_path, cell):
    units, notes = read(tmp_path, workbook([cell, "rifle"], [cell, None, cell]))
    assert units == [("Rifle", "rifle", 1, None)]
    assert sorted(note[:6] for note in notes) == ["Line 2", "Line 3"]
    with pytest.raises(BadFile, match=f"line 2: the side '{cell}' has no value"):
        read(tmp_path, workbook(["A", "rifle", 1, cell]))


def test_the_visible_sheet_is_read_and_named(tmp_path):
    book = workbook(["Old", "rifle"])
    for number in range(25):
        book.create_sheet(f"Notes {number}")
    book.active = sheet = book.create_sheet("Today")
    book.worksheets[0].sheet_state = "hidden"
    with pytest.raises(BadFile, match="hidden sheet 'Sheet'. Unhide"):
        read(tmp_path, book)
    sheet.append(HEADER)
    sheet.append(["New", "smg"])
    assert read(tmp_path, book) == ([("New", "smg", 1, None)], ["Only the sheet 'Today' was read."])


def test_hidden_rows_and_columns_without_a_heading_are_noted(tmp_path):
    book = workbook(["A", "rifle", 1, None, "painted"])
    book.active.row_dimensions[2].hidden = True
    assert [note.split()[1] for note in read(tmp_path, book)[1]] == ["rows", "column"]


def test_far_cells_are_read_and_the_gaps_take_no_room(tmp_path):
    book = workbook(["A", "rifle", 2])
    book.active["XFD1"], book.active["XFD2"] = "force", "Far East"
    book.active["A1000000"], book.active["B1000000"] = "B", "smg"
    (sheet,) = readings(saved(tmp_path, book))
    assert sheet.rows[1:] == [
        (2, ["A", "rifle", "2", "", "Far East"]),
        (1_000_000, ["B", "smg", "", "", ""]),
    ]


def test_only_the_rosters_own_sheet_must_keep_to_the_limit(tmp_path):
    book = workbook(["A", "rifle"])
    book.create_sheet().append(range(101))
    assert len(read(tmp_path, book)[0]) == 1
    book.active.append(range(101))
    with pytest.raises(BadFile, match="over 100 columns"):
        read(tmp_path, book)
