"""A player's own armies, from a spreadsheet or from the TOML file that importing one writes."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import Field, ValidationError

from campaigns import rules
from campaigns.engine import RuleSet
from campaigns.engine.units import plain
from campaigns.errors import BadFile, Refusal, suggest
from campaigns.exchange.spreadsheets import Sheet, readings
from campaigns.files.reading import Name, Section, Word, complaint, read_toml, validated

MOST_UNITS = 1000
_COLUMNS = {word: word for word in ("name", "type", "count", "side", "force", "experience")}
_COLUMNS |= {
    "unit name": "name",
    "unit type": "type",
    "qty": "count",
    "quantity": "count",
    "number": "count",
}
_ORDINARY = ("", "regular", "trained", "average")


class Line(Section):
    name: Name
    type: Word
    count: Annotated[int, Field(ge=1, le=200)] = 1
    side: Word | None = None
    force: Name | None = None
    traits: list[Word] = []


class RosterFile(Section):
    rules: Word
    roster: Annotated[list[Line], Field(min_length=1, max_length=MOST_UNITS)]


class Roster(NamedTuple):
    rules: str
    lines: list[Line]
    notes: list[str]

    def data(self) -> dict[str, Any]:
        lines = [line.model_dump(exclude_defaults=True) for line in self.lines]
        return {"rules": self.rules, "roster": lines}


def read_roster(path: Path, book: RuleSet | None) -> Roster:
    """Without a rule set, a spreadsheet is read for the only one that has all its types."""
    if path.suffix.casefold() == ".toml":
        return _from_toml(path, book)
    tables = [found for sheet in readings(path) if (found := _below_header(sheet))]
    if not tables:
        raise BadFile(
            str(path), ["has no header row. Add one with the columns name, type and count."]
        )
    reader = _Reader(*tables[0])
    if len(tables) > 1 and path.suffix.casefold() == ".xlsx":
        reader.notes.append("Only the first sheet with a roster was read.")
    book = book or _only_rule_set(path, [row["type"] for _, row in reader.rows])
    lines = list(reader.lines(book))
    if sum(line.count for line in lines) > MOST_UNITS:
        reader.faults.append(f"has over {MOST_UNITS} units. Keep fewer.")
    if reader.faults or not lines:
        raise BadFile(str(path), reader.faults or ["has no units under its header. Add a row."])
    return Roster(book.id, lines, reader.notes)


def _from_toml(path: Path, book: RuleSet | None) -> Roster:
    faults: list[str] = []
    file = validated(RosterFile, read_toml(path), str(path), faults)
    if book and book.id != file.rules:
        fault = f"rules: it is for {file.rules}, not {book.id}. Use another."
        raise BadFile(str(path), [*faults, fault])
    try:
        book = book or rules.get(file.rules)
    except Refusal as refusal:
        raise BadFile(str(path), [*faults, f"rules: {refusal}"]) from None
    for number, line in enumerate(file.roster, 1):
        try:
            line.type = book.type_named(line.type).id
        except Refusal as refusal:
            faults.append(f"roster[{number}].type: {refusal}")
        for trait in (trait for trait in line.traits if trait not in book.traits):
            faults.append(f"roster[{number}].traits: no '{trait}'. {suggest(trait, book.traits)}")
    if faults:
        raise BadFile(str(path), faults)
    return Roster(book.id, file.roster, [])


def _column(heading: str) -> str | None:
    return _COLUMNS.get(plain(heading.replace("_", " ")).strip(":*. "))


def _misspelt(heading: str, missing: list[str]) -> list[str]:
    """The columns that a heading may be a slip for. "size" is no slip for the optional "side"."""
    needed = [word for word in missing if word in ("name", "type", "count")]
    jumbled = [word for word in missing if sorted(word) == sorted(heading)]
    close = get_close_matches(heading, needed, 1, 0.75) + get_close_matches(
        heading, missing, 1, 0.85
    )
    return jumbled + close


def _below_header(sheet: Sheet) -> tuple[tuple[int, list[str]], Sheet] | None:
    for index, (_, cells) in enumerate(sheet[:50]):
        named = {_column(cell) for cell in cells} - {None}
        if len(named) >= 2 or (named == {"type"} and sum(map(bool, cells)) == 1):
            return sheet[index], sheet[index + 1 :]
    return None


def _only_rule_set(path: Path, types: list[str]) -> RuleSet:
    def knows_all(book: RuleSet) -> bool:
        names = {plain(word) for kind in book.types.values() for word in (kind.id, kind.name)}
        return all(plain(kind) in names for kind in types if kind)

    able = [book for book in map(rules.get, rules.ids()) if knows_all(book)]
    if len(able) != 1:
        choices = " or ".join(book.id for book in able) or "RULES"
        raise Refusal(f"{path} does not say which rules it is for. Add --rules {choices}.")
    return able[0]


class _Reader:
    def __init__(self, header: tuple[int, list[str]], sheet: Sheet) -> None:
        self.faults: list[str] = []
        self.notes: list[str] = []
        number, headings = header
        columns = [_column(heading) for heading in headings]
        self._check_header(number, headings, columns)
        self.rows: list[tuple[int, dict[str, str]]] = []
        for number, cells in sheet if not self.faults else ():
            row = dict.fromkeys(_COLUMNS.values(), "")
            row |= {column: cell for column, cell in zip(columns, cells, strict=False) if column}
            if any(cells[len(headings) :]):
                self.faults.append(
                    f"line {number}: more cells than headings. Quote any with a comma in it."
                )
            elif not row["type"] and plain(next(filter(None, cells))).startswith(("total", "#")):
                self.notes.append(f"Line {number} was passed over: it is not a unit.")
            elif cells != headings:
                self.rows.append((number, row))

    def _check_header(self, number: int, headings: list[str], columns: list[str | None]) -> None:
        missing = [word for word in dict.fromkeys(_COLUMNS.values()) if word not in columns]
        for heading, column in zip(headings, columns, strict=True):
            if column and columns.count(column) > 1:
                self.faults.append(f"line {number}: more than one column is '{column}'. Keep one.")
                return
            if not column and heading:
                if near := _misspelt(heading.casefold(), missing):
                    self.faults.append(
                        f"line {number}: no column '{heading}'. Did you mean '{near[0]}'?"
                    )
                self.notes.append(f"The column '{heading}' was not used.")
        if "type" in missing and not self.faults:
            self.faults.append(f"line {number}: there is no column 'type'. Add it.")
        if "count" in missing:
            self.notes.append("There is no column 'count', so each row is one unit.")

    def lines(self, book: RuleSet) -> Iterator[Line]:
        for number, row in self.rows:
            try:
                if line := self._line(book, number, row):
                    yield line
            except Refusal as refusal:
                self.faults.append(f"line {number}: {refusal}")
            except ValidationError as error:
                self.faults += [
                    f"line {number}: {e['loc'][0]}: {complaint(e)}." for e in error.errors()
                ]

    def _line(self, book: RuleSet, number: int, row: dict[str, str]) -> Line | None:
        if not row["type"]:
            raise Refusal("it has no type. Give one, or delete the row.")
        kind = book.type_named(row["type"])
        # Three noughts could be a thousand.
        whole = r"\+?(\d{1,6})(?:[.,]0{0,2})?(?:[eE]\+?0+)?"
        if not (count := re.fullmatch(whole, row["count"] or "1")):
            raise Refusal(f"the count '{row['count']}' is not a whole number. Write it as 2.")
        if not int(count[1]):
            self.notes.append(f"Line {number} was left out: its count is 0.")
            return None
        experience, traits = row["experience"].casefold(), []
        if experience == "green":
            self.notes.append(f"Line {number}: {book.name} treats green troops as regulars.")
        elif experience not in _ORDINARY:
            traits = [word.strip() for word in re.split(r"[,+ ]+", experience)]
            for trait in (trait for trait in traits if trait not in book.traits):
                known = ["regular", "green", *book.traits]
                raise Refusal(f"there is no experience '{trait}'. {suggest(trait, known)}")
        side, force = row["side"] or None, row["force"] or None
        name = row["name"] or kind.name
        return Line(
            name=name, type=kind.id, count=int(count[1]), side=side, force=force, traits=traits
        )
