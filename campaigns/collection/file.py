"""The file in which the player records their table, terrain and figures."""

from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from campaigns import library, rules
from campaigns.collection.owned import Collection, Piece
from campaigns.errors import BadFile, Refusal, suggest
from campaigns.files.reading import Name, Section, Word, faulty, read_toml, validated
from campaigns.table import KINDS

EXAMPLE = Path(__file__).with_name("my-table.toml")
_SPELLINGS = {"inch": "in", "inches": "in", "centers": "centres"}
_SHAPES = ("rect", "oval", "line", "hexes")


def _spelt(value: Any) -> Any:
    word = value.strip().casefold() if isinstance(value, str) else None
    return value if word is None else _SPELLINGS.get(word, word)


Length = Annotated[float, Field(gt=0, le=10_000)]
Side = Annotated[float, Field(ge=12, le=1000)]
Count = Annotated[int, Field(ge=0, le=1000)]


class TableEntry(Section):
    unit: Annotated[Literal["cm", "in"], BeforeValidator(_spelt)]
    size: tuple[Side, Side] | None = None
    scale: Annotated[float, Field(ge=0.1, le=2)] | None = None
    measure: Annotated[Literal["centres", "edges"], BeforeValidator(_spelt)] = "centres"
    base: Annotated[float, Field(gt=0, le=10)] | None = None


class PieceEntry(Section):
    kind: Word
    count: Annotated[int, Field(ge=0, le=100)] = 1
    rect: tuple[Length, Length] | None = None
    oval: tuple[Length, Length] | None = None
    line: tuple[Length, Length] | None = None
    hexes: Count | None = None


class CollectionFile(Section):
    table: TableEntry | None = None
    terrain: Annotated[list[PieceEntry], Field(max_length=200)] = []
    figures: dict[Word, dict[Word, Count | dict[Word, Count]]] = {}
    stand_ins: dict[Word, dict[Word, Name]] = {}


def load_collection(path: Path) -> Collection:
    faults: list[str] = []
    file = validated(CollectionFile, read_toml(path), str(path), faults)
    _check_sides(file, faults)
    table = file.table
    if table and table.measure == "edges" and not (table.base or faulty(faults, "table.base")):
        faults.append("table.base: measuring between edges needs the width of a base. Add it.")
    pieces: list[Piece] = []
    for number, entry in enumerate(file.terrain, 1):
        given = [shape for shape in _SHAPES if getattr(entry, shape) is not None]
        if entry.kind not in KINDS:
            faults.append(
                f"terrain[{number}].kind: no '{entry.kind}'. {suggest(entry.kind, KINDS)}"
            )
        elif not given and faulty(faults, *(f"terrain[{number}].{shape}" for shape in _SHAPES)):
            continue
        elif len(given) != 1:
            faults.append(f"terrain[{number}]: give exactly one of: {', '.join(_SHAPES)}.")
        elif given != ["hexes"] and not (table or faulty(faults, "table")):
            faults.append(f"terrain[{number}]: its size needs a unit. Add [table] with unit.")
        else:
            value = getattr(entry, given[0])
            size = (value, value) if given == ["hexes"] else value
            pieces += [Piece(entry.kind, given[0], size)] * entry.count
    figures = _by_type("figures", file.figures, faults)
    stand_ins = _by_type("stand_ins", file.stand_ins, faults)
    if faults:
        raise BadFile(str(path), faults)
    for name, words in stand_ins.items():
        types = rules.get(name).types.values()
        known = {word: kind.id for kind in types for word in (kind.id, kind.name.casefold())}
        stand_ins[name] = {kind: known.get(word.casefold(), word) for kind, word in words.items()}
    owned = Collection(pieces=tuple(pieces), figures=figures, stand_ins=stand_ins)
    if table is None:
        return owned
    base = table.base if table.measure == "edges" else 0.0
    return owned.but(unit=table.unit, size=table.size, scale=table.scale, base=base)


def _check_sides(file: CollectionFile, faults: list[str]) -> None:
    """Anyone's own file may name any side, but a near miss of a shipped one is a slip."""
    counts = (count for types in file.figures.values() for count in types.values())
    if named := sorted({side for count in counts if isinstance(count, dict) for side in count}):
        paths = (library.shipped("scenarios") | library.shipped("campaigns")).values()
        known = {side["id"] for path in paths for side in read_toml(path)["sides"]}
        for side in named:
            if side not in known and (near := get_close_matches(side, sorted(known), 1, 0.8)):
                faults.append(f"figures: there is no side '{side}'. Did you mean '{near[0]}'?")


def _by_type(
    key: str, listed: dict[str, dict[str, Any]], faults: list[str]
) -> dict[str, dict[str, Any]]:
    found: dict[str, dict[str, Any]] = {}
    for name, values in listed.items():
        for word, value in values.items():
            try:
                found.setdefault(name, {})[rules.get(name).type_named(word).id] = value
            except Refusal as refusal:
                faults.append(f"{key}.{name}.{word}: {refusal}")
    return found
