"""Memoir '44 scenario files, as scenarios for the rule set whose folder has an m44.toml."""

import html
import json
import re
import tomllib
from collections import Counter
from fnmatch import fnmatchcase
from importlib.resources import files
from pathlib import Path
from random import Random
from typing import Annotated, Any, NamedTuple

import networkx as nx
from pydantic import BeforeValidator, ConfigDict, Field

from campaigns import rules
from campaigns.engine import counted
from campaigns.errors import BadFile
from campaigns.files.reading import Section, Word, validated
from campaigns.files.text import decoded, read_bytes
from campaigns.table import HexBoard

_LARGE = {
    "overlord": "an Overlord board (double width)",
    "brkthru": "a Breakthrough board (17 rows)",
}
# Some exports write an empty table as an empty list.
_Empty = BeforeValidator(lambda value: value or {})


class _Loose(Section):
    model_config = ConfigDict(extra="allow", coerce_numbers_to_str=True)


class _Thing(_Loose):
    name: Word


class _Unit(_Thing):
    badge: Word | None = None
    nbr_units: int | None = None


class _Cell(_Loose):
    row: int
    col: int


class _Hexagon(_Cell):
    terrain: _Thing | None = None
    rect_terrain: _Thing | None = None
    obstacle: _Thing | None = None
    unit: _Unit | None = None
    tags: Annotated[list[_Thing], Field(max_length=20)] = []


class _Label(_Cell):
    text: list[str] | str = ""


class _Board(_Loose):
    type: Word = "standard"
    face: Word = "country"
    hexagons: Annotated[list[_Hexagon], Field(max_length=1000)] = []
    labels: Annotated[list[_Label], Field(max_length=1000)] = []


class _Info(_Loose):
    starting: Word = "player1"
    side_player1: Word = "axis"
    cards_player1: int = 5
    cards_player2: int = 5
    victory_player1: int = 6
    victory_player2: int = 6


class _File(_Loose):
    game_info: Annotated[_Info, _Empty] = _Info()
    board: _Board
    text: Annotated[dict[str, Annotated[dict[str, Any], _Empty]], _Empty] = {}


class Imported(NamedTuple):
    """A scenario file's data, the units that were on the board, and what was changed."""

    data: dict[str, Any]
    units: list[dict[str, Any]]
    notes: list[str]


def read_m44(path: Path) -> Imported:
    text, notes = decoded(read_bytes(path))
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        why = "it is nested too deeply" if isinstance(error, RecursionError) else error
        raise BadFile(str(path), [f"is not a Memoir '44 file ({why}). Export it again."]) from None
    file = validated(_File, data, str(path))
    if file.board.type != "standard":
        what = _LARGE.get(file.board.type, f"a board of type {file.board.type.upper()}")
        raise BadFile(str(path), [f"is for {what}. Choose a scenario for the STANDARD board."])
    imported = _Conversion(file).scenario(path.stem)
    return imported._replace(notes=notes + imported.notes)


def _clean(text: Any, most: int) -> str:
    words = html.unescape(re.sub(r"<[^<>]{0,80}>", " ", str(text or "")))
    return " ".join("".join(c if c.isprintable() else " " for c in words).split())[:most].strip()


class _Conversion:
    def __init__(self, file: _File) -> None:
        charts = {name: files("campaigns.rules").joinpath(name, "m44.toml") for name in rules.ids()}
        name, chart = next((name, chart) for name, chart in charts.items() if chart.is_file())
        self.file, self.book = file, rules.get(name)
        self.chart = tomllib.loads(chart.read_text("utf-8"))
        self.board = HexBoard(13, 9, "hex")
        self.notes: Counter[str] = Counter()
        # Player 1 sits at row 0, which is our north edge.
        self.north = "allies" if file.game_info.side_player1 == "allies" else "axis"
        self.south = "axis" if self.north == "allies" else "allies"

    def scenario(self, stem: str) -> Imported:
        file, info = self.file, self.file.game_info
        cells = {at: h for h in file.board.hexagons if (at := self._at(h, "A hex"))}
        if len(cells) < sum(bool(self._at(h)) for h in file.board.hexagons):
            self.notes["A hex was listed twice; the later entry was used"] += 1
        terrain = self._terrain(cells)
        armies: dict[str, list[dict[str, Any]]] = {self.south: [], self.north: []}
        for at, hexagon in cells.items():
            if hexagon.unit:
                side, entry = self._unit(hexagon.unit, at)
                armies[side].append(entry)
        units = [entry for army in armies.values() for entry in army]
        text = file.text.get("en") or next(filter(None, file.text.values()), {})
        if file.board.face != "country":
            self.notes[f"The {file.board.face} board is played as open country"] += 1
        if any(text.get(key) for key in ("victory", "rules", "description")):
            self.notes["Special rules and victory conditions in the text are not applied"] += 1
        data = {
            "name": _clean(text.get("name"), 80) or _clean(stem, 80) or "Imported",
            "rules": self.book.id,
            "first": self.south if info.starting == "player2" else self.north,
            "briefing": _clean(text.get("historical") or text.get("description"), 2000),
            "objectives": self._objectives(cells),
            "table": {"terrain": terrain},
            "sides": [
                self._side(self.south, "south", info.cards_player2, info.victory_player2, armies),
                self._side(self.north, "north", info.cards_player1, info.victory_player1, armies),
            ],
        }
        notes = [f"{note}{f' ({n} times)' * (n > 1)}." for note, n in self.notes.items()]
        return Imported(data, units, notes)

    def _at(self, cell: _Cell, what: str = "") -> tuple[int, int] | None:
        at = (cell.col // 2, 8 - cell.row)
        if (cell.row + cell.col) % 2 == 0 and self.board.contains(at):
            return at
        if what:
            self.notes[
                f"{what} at row {cell.row}, column {cell.col} is off the board, and left out"
            ] += 1
        return None

    def _look_up(self, section: str, name: str) -> Any:
        rows = self.chart[section]
        return next((row for pattern, row in rows.items() if fnmatchcase(name, pattern)), None)

    def _terrain(self, cells: dict[tuple[int, int], _Hexagon]) -> list[dict[str, Any]]:
        kinds: dict[str, list[tuple[int, int]]] = {}
        for at, hexagon in cells.items():
            for thing in filter(None, (hexagon.terrain, hexagon.rect_terrain, hexagon.obstacle)):
                kind = self._look_up("terrain", thing.name)
                if not kind:
                    self.notes[f"'{thing.name}' has no equivalent, and is left out"] += 1
                    continue
                if thing.name not in self.chart["exact"]:
                    self.notes[f"'{thing.name}' is played as {kind}"] += 1
                kinds.setdefault(kind, []).append(at)
            for key in hexagon.model_extra or ():
                self.notes[f"'{_clean(key, 40)}' on a hex is left out"] += 1
        labels = {}
        for label in self.file.board.labels:
            words = _clean(label.text if isinstance(label.text, str) else " ".join(label.text), 60)
            if words and (spot := self._at(label, f"The label '{words}'")):
                labels[spot] = words
        pieces: dict[str, dict[str, Any]] = {}
        for kind, spots in kinds.items():
            touching = {at: [n for n in self.board.neighbours(at) if n in spots] for at in spots}
            graph: nx.Graph[Any] = nx.Graph(touching)
            for patch in sorted(sorted(part) for part in nx.connected_components(graph)):
                name = next((labels.pop(at) for at in patch if at in labels), kind.title())
                if name == kind.title() or name.casefold() in pieces:
                    name = f"{name} {self.board.square(patch[0])}"
                pieces[name.casefold()] = {
                    "kind": kind,
                    "name": name,
                    "hexes": list(map(list, patch)),
                }
        for words in labels.values():
            self.notes[f"The label '{words}' names no terrain of its own, and is left out"] += 1
        return list(pieces.values())

    def _unit(self, unit: _Unit, at: tuple[int, int]) -> tuple[str, dict[str, Any]]:
        side = self._look_up("armies", unit.name)
        if side is None:
            side = self.north if at[1] > 4 else self.south
            self.notes[f"'{unit.name}' names no known army, so it joins the nearer side"] += 1
        row = self._look_up("units", unit.name)
        kind = self.book.types[row[side]]
        entry: dict[str, Any] = {"type": kind.id, "at": list(at)}
        if row.get("veteran"):
            entry["traits"] = ["veteran"]
        self.notes[f"'{unit.name}' is played as {'veteran ' * ('traits' in entry)}{kind.name}"] += 1
        if unit.badge:
            self.notes[f"The badge '{unit.badge}' has no effect"] += 1
        if unit.nbr_units and 0 < unit.nbr_units < kind.strength:
            entry["strength"] = unit.nbr_units
        elif unit.nbr_units and unit.nbr_units != kind.strength:
            figures = counted(unit.nbr_units, "figure")
            self.notes[f"A unit of {figures} has {kind.strength}"] += 1
        return side, entry

    def _objectives(self, cells: dict[tuple[int, int], _Hexagon]) -> list[dict[str, Any]]:
        medals: list[dict[str, Any]] = []
        for at, hexagon in cells.items():
            for tag in hexagon.tags:
                medal = {"name": f"Medal {self.board.square(at)}", "at": list(at)}
                if not tag.name.startswith("medal") or len(medals) == 20:
                    self.notes[f"The marker '{tag.name}' is left out"] += 1
                elif medal not in medals:
                    medals.append(medal)
                    self.notes["A medal is an objective that either side may take"] += 1
        return medals

    def _side(
        self, side: str, edge: str, hand: int, flags: int, armies: dict[str, list[dict[str, Any]]]
    ) -> dict[str, Any]:
        name, options = {"axis": "Axis", "allies": "Allied"}[side], {}
        for option, wanted in (("hand", hand), ("flags", flags)):
            low, high = self.book.tables["option_ranges"][option]
            options[option] = min(max(wanted, low), high)
            if options[option] != wanted:
                self.notes[f"The {name} {option} is {options[option]}, not {wanted}"] += 1
        if not armies[side]:
            self.notes[f"The board has no {name} units, so that side gets a standard force"] += 1
        units = armies[side] or self.book.muster(Random(0))
        return {"id": side, "name": name, "edge": edge, "options": options, "units": units}
