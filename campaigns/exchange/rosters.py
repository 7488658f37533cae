"""A player's own armies, from a spreadsheet or from the TOML file that importing one writes."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import Field, ValidationError

from campaigns import rules
from campaigns.engine import Rulebook, RuleSet, listed
from campaigns.engine.units import plain, stem
from campaigns.errors import BadFile, Refusal, suggest
from campaigns.exchange import army_lists
from campaigns.exchange.army_lists import ArmyList
from campaigns.exchange.columns import COLUMNS, columns_of, headers, is_exact, misspelt
from campaigns.exchange.spreadsheets import Row, readings
from campaigns.exchange.workbooks import NoValue
from campaigns.files.reading import Name, Section, Word, complaint, read_toml, validated
from campaigns.files.rulebooks import Men, Points

MOST_UNITS = 1000
HEADER_WITHIN = 50
_ORDINARY = ("", "regular", "trained", "average")


class Line(Section):
    name: Name
    type: Word
    count: Annotated[int, Field(ge=1, le=200)] = 1
    side: Word | None = None
    force: Name | None = None
    traits: list[Word] = []
    # For a rulebook, whose unit types come with the list.
    role: Word | None = None
    men: Men | None = None
    points: Points | None = None


class RosterFile(Section):
    rules: Word
    roster: Annotated[list[Line], Field(min_length=1, max_length=MOST_UNITS)]


class Roster(NamedTuple):
    """`book` is a rulebook with the list's own unit types added."""

    rules: str
    lines: list[Line]
    notes: list[str]
    book: Rulebook | None = None

    def data(self) -> dict[str, Any]:
        lines = [line.model_dump(exclude_defaults=True) for line in self.lines]
        for line in lines:
            line["type"] = self.book.types[line["type"]].name if self.book else line["type"]
        return {"rules": self.rules, "roster": lines}


def read_roster(path: Path, book: RuleSet | None, army: ArmyList | None = None) -> Roster:
    """Without a rule set, a spreadsheet is read for the only one that has all its types."""
    if path.suffix.casefold() == ".toml":
        return _from_toml(path, book, army)
    reader = _reader(path, army or (ArmyList(book) if isinstance(book, Rulebook) else None))
    book = book or _only_rule_set(path, [row["type"] for _, row in reader.rows])
    lines = list(reader.lines(book))
    if sum(line.count for line in lines) > MOST_UNITS:
        reader.faults.append(f"has over {MOST_UNITS} units. Keep fewer.")
    if reader.faults or not lines:
        raise BadFile(str(path), reader.faults or ["has no units under its header. Add a row."])
    return _roster(book, lines, reader.notes, reader.army)


def _roster(book: RuleSet, lines: list[Line], notes: list[str], army: ArmyList | None) -> Roster:
    extended, guesses = army.finish() if army else (None, [])
    return Roster(book.id, lines, notes + guesses, extended)


def _from_toml(path: Path, book: RuleSet | None, army: ArmyList | None) -> Roster:
    faults: list[str] = []
    file = validated(RosterFile, data := read_toml(path), str(path), faults)
    if book and book.id != (
        rules.get(file.rules).id if file.rules in rules.starters() else file.rules
    ):
        fault = f"rules: it is for {file.rules}, not {book.id}. Use another."
        raise BadFile(str(path), [*faults, fault])
    try:
        book = book or rules.get(file.rules)
    except Refusal as refusal:
        raise BadFile(str(path), [*faults, f"rules: {refusal}"]) from None
    army = army or (ArmyList(book) if isinstance(book, Rulebook) else None)
    for number, line in enumerate(file.roster, 1):
        try:
            if army:
                words = " ".join(str(data["roster"][number - 1].get("type", line.type)).split())
                words = words if words.casefold() == line.type else line.type
                line.type, line.role = army.place(
                    words, line.name, line.role, line.men, line.points
                )
            else:
                line.type = book.type_named(line.type).id
                for key in (key for key in army_lists.HEADINGS if getattr(line, key)):
                    faults.append(
                        f"roster[{number}].{key}: only a rulebook takes it. Leave it out."
                    )
        except Refusal as refusal:
            faults.append(f"roster[{number}].type: {refusal}")
        for trait in (trait for trait in line.traits if trait not in book.traits):
            faults.append(f"roster[{number}].traits: no '{trait}'. {suggest(trait, book.traits)}")
    if faults:
        raise BadFile(str(path), faults)
    return _roster(book, file.roster, [], army)


def _reader(path: Path, army: ArmyList | None) -> "_Reader":
    """For the first visible sheet with the surest header."""
    sheets = list(readings(path))
    found = sorted(
        (not sheet.visible, doubt, number, index)
        for number, sheet in enumerate(sheets)
        for doubt, index in headers(sheet.rows[:HEADER_WITHIN])
    )
    if not found:
        fault = "has no header row. Add one with the columns name, type and count."
        raise BadFile(str(path), [next((sheet.fault for sheet in sheets if sheet.fault), fault)])
    *_, number, index = found[0]
    sheet = sheets[number]
    if not sheet.visible:
        fault = f"its only roster is on the hidden sheet '{sheet.name}'. Unhide that."
        raise BadFile(str(path), [fault])
    if sheet.fault:
        raise BadFile(str(path), [sheet.fault])
    notes = list(sheet.notes)
    if sheet.name and sum(bool(other.rows) for other in sheets) > 1:
        notes.append(f"Only the sheet '{sheet.name}' was read.")
    return _Reader(sheet.rows[index], sheet.rows[index + 1 :], notes, army)


def _by_line(said: dict[str, list[int]]) -> list[str]:
    """Each thing once, after the lines that it is true of."""
    told = []
    for text, numbers in said.items():
        more = [f"{len(numbers) - 5} more"] * (len(numbers) > 5)
        told.append(
            f"line{'s' * (len(numbers) > 1)} {listed([*map(str, numbers[:5]), *more])}: {text}"
        )
    return told


def _only_rule_set(path: Path, types: list[str]) -> RuleSet:
    def knowing(spelt: Callable[[str], str]) -> list[RuleSet]:
        wanted = {spelt(kind) for kind in types if kind and not isinstance(kind, NoValue)}
        return [
            book
            for book in map(rules.get, rules.published())
            if wanted <= {spelt(w) for kind in book.types.values() for w in (kind.id, kind.name)}
        ]

    able = knowing(plain) or knowing(stem)
    if len(able) != 1:
        choices = " or ".join(book.id for book in able) or "RULES"
        raise Refusal(f"{path} does not say which rules it is for. Add --rules {choices}.")
    return able[0]


class _Reader:
    def __init__(
        self, header: Row, rows: list[Row], notes: list[str], army: ArmyList | None
    ) -> None:
        self.faults: list[str] = []
        self.notes, self.army = notes, army
        self.remarks: dict[str, list[int]] = defaultdict(list)
        number, headings = header
        columns = columns_of(headings, rows, army_lists.HEADINGS if army else {})
        self._check_header(number, headings, columns)
        named = {column: h for column, h in zip(columns, headings, strict=True) if column}
        self.guessed = {column for column, heading in named.items() if not is_exact(heading)}
        if any(cell and not h for _, row in rows for cell, h in zip(row, headings, strict=False)):
            notes.append("A column without a heading was not used.")
        self.rows: list[tuple[int, dict[str, str]]] = []
        for number, cells in rows if not self.faults else ():
            given = {column: cell for column, cell in zip(columns, cells, strict=False) if column}
            row = dict.fromkeys(COLUMNS, "") | given
            if any(cells[len(headings) :]):
                self.faults.append(
                    f"line {number}: more cells than headings. Quote any with a comma in it."
                )
            elif not row["type"] and plain(next(filter(None, cells))).startswith(("total", "#")):
                self.notes.append(f"Line {number} was passed over: it is not a unit.")
            elif all(isinstance(cell, NoValue) for cell in cells if cell):
                self.remarks["passed over, with only formulas that have no value."].append(number)
            elif given != named:
                self.rows.append((number, row))

    def _check_header(self, number: int, headings: list[str], columns: list[str | None]) -> None:
        missing = [word for word in COLUMNS if word not in columns]
        for heading, column in zip(headings, columns, strict=True):
            if column and columns.count(column) > 1:
                self.faults.append(f"line {number}: more than one column is '{column}'. Keep one.")
                return
            if column and not is_exact(heading) and heading.casefold() != column:
                self.notes.append(f"The column {heading!r} was read as '{column}'.")
            if not column and heading:
                if near := misspelt(heading.casefold(), missing):
                    self.faults.append(
                        f"line {number}: no column '{heading}'. Did you mean '{near[0]}'?"
                    )
                self.notes.append(f"The column {heading!r} was not used.")
        if "type" in missing and not self.faults:
            self.faults.append(f"line {number}: there is no column 'type'. Add it.")
        if "count" in missing:
            self.notes.append("There is no column 'count', so each row is one unit.")

    def lines(self, book: RuleSet) -> Iterator[Line]:
        faults: dict[str, list[int]] = defaultdict(list)
        spellings: dict[str, str] = {}
        for number, row in self.rows:
            row["type"] = spellings.setdefault(row["type"].casefold(), row["type"])
            try:
                if line := self._line(book, number, row):
                    yield line
            except Refusal as refusal:
                faults[str(refusal)].append(number)
            except ValidationError as error:
                for each in error.errors():
                    faults[f"{each['loc'][0]}: {complaint(each)}."].append(number)
        self.faults += _by_line(faults)
        self.notes += [f"L{note[1:]}" for note in _by_line(self.remarks)]

    def _line(self, book: RuleSet, number: int, row: dict[str, str]) -> Line | None:
        if isinstance(row["name"], NoValue):
            self.remarks["the name's formula has no value, so the type's is used."].append(number)
            row["name"] = ""
        for column, cell in row.items():
            if isinstance(cell, NoValue):
                raise Refusal(
                    f"the {column} {cell[:60]!r} has no value. Type one, or have a spreadsheet "
                    "program work it out and save it."
                )
        if not row["type"]:
            raise Refusal("it has no type. Give one, or delete the row.")
        kind = None if self.army else book.type_named(row["type"])
        # Three noughts could be a thousand.
        whole = r"\+?(\d{1,6})(?:[.,]0{0,2})?(?:[eE]\+?0+)?"
        if not (count := re.fullmatch(whole, row["count"] or "1")):
            raise Refusal(f"the count '{row['count']}' is not a whole number. Write it as 2.")
        if not int(count[1]):
            self.notes.append(f"Line {number} was left out: its count is 0.")
            return None
        experience, traits = row["experience"].casefold(), []
        experience = army_lists.quality(experience) if self.army else experience
        if experience not in _ORDINARY:
            traits = [word.strip() for word in re.split(r"[,+ ]+", experience)]
            if unknown := [trait for trait in traits if trait not in book.traits]:
                fault = f"there is no experience {unknown[0]!r}"
                if "experience" not in self.guessed:
                    known = ["regular", *book.traits]
                    raise Refusal(f"{fault}. {suggest(unknown[0], known)}")
                self.remarks[f"{fault}, so it is left out."].append(number)
                traits = [trait for trait in traits if trait in book.traits]
        side, force = row["side"] or None, row["force"] or None
        name, words = (kind.name, kind.id) if kind else (row["type"], row["type"])
        line = Line(
            name=row["name"] or name,
            type=words,
            count=int(count[1]),
            side=side,
            force=force,
            traits=traits,
            men=army_lists.number(row, "men"),
            # A free unit, such as an observer, is still worth its role's points.
            points=army_lists.number(row, "points") or None,
        )
        if self.army:
            words, role = " ".join(words.split()), row.get("role")
            line.type, line.role = self.army.place(words, line.name, role, line.men, line.points)
        return line
