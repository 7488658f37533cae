"""The [table] of a scenario or of a campaign's place."""

from collections.abc import Mapping
from random import Random
from typing import Annotated

import shapely
from pydantic import Field

from campaigns.engine import RuleSet
from campaigns.errors import suggest
from campaigns.files.reading import Facing, Name, Number, Section, Word, faulty, key_path
from campaigns.table import Feature, Point, Table
from campaigns.table.countries import LOOKS, Country, countries, sorts

LONGEST = 1000
Size = Annotated[float, Field(gt=0, le=LONGEST)]
Side = Annotated[float, Field(ge=5, le=LONGEST)]
Points = Annotated[list[tuple[Number, Number]], Field(min_length=1, max_length=200)]
_SHAPES = ("rect", "oval", "line", "polygon", "hexes")
# A hex is named by a letter.
MOST_HEXES = 26


class PieceEntry(Section):
    """`rect` and `oval` are [centre x, centre y, across, deep]."""

    kind: Word
    name: Name
    rect: tuple[Number, Number, Size, Size] | None = None
    oval: tuple[Number, Number, Size, Size] | None = None
    line: Points | None = None
    polygon: Points | None = None
    hexes: Points | None = None
    width: Size | None = None
    facing: Facing | None = None
    look: Word | None = None


class TableEntry(Section):
    """Either `terrain`, or a `country` for the generator to lay from `seed`."""

    size: tuple[Side, Side] | None = None
    terrain: Annotated[list[PieceEntry], Field(max_length=200)] = []
    country: Word | None = None
    seed: int = 0
    look: Word | None = None


def build_table(
    rules: RuleSet,
    entry: TableEntry,
    key: str,
    faults: list[str],
    known: Mapping[str, Country] | None = None,
) -> Table:
    """`known` has the countries that the file may name, if they are not just the shipped ones."""
    table = _table(rules, entry, key, faults, known or countries())
    if entry.look and entry.look not in LOOKS:
        faults.append(f"{key}.look: there is no look '{entry.look}'. {suggest(entry.look, LOOKS)}")
    return table.but(look=entry.look) if entry.look in LOOKS else table


def _table(
    rules: RuleSet, entry: TableEntry, key: str, faults: list[str], known: Mapping[str, Country]
) -> Table:
    size = entry.size
    bare = rules.table(size)
    if bare.hexes and max(bare.width, bare.depth) > MOST_HEXES:
        faults.append(f"{key}.size: a board has at most {MOST_HEXES} hexes a side. Use fewer.")
    if faulty(faults, f"{key}.size"):
        # The rest is checked against the largest table, so that nothing is falsely off it.
        size = (MOST_HEXES, MOST_HEXES) if bare.hexes else (LONGEST, LONGEST)
        bare = rules.table(size)
    if entry.country:
        if entry.country not in known:
            if not faulty(faults, "countries", f"countries.{entry.country}"):
                faults.append(f"{key}.country: unknown. {suggest(entry.country, known)}")
        elif entry.terrain or entry.size:
            faults.append(
                f"{key}: a generated table has no size or terrain. Keep one or the other."
            )
        else:
            return rules.lay_table(Random(entry.seed), known[entry.country])
    features: dict[str, Feature] = {}
    for index, piece in enumerate(entry.terrain):
        here = f"{key}.terrain{key_path(index)}"
        shapeless = not any(getattr(piece, shape) for shape in _SHAPES)
        if shapeless and faulty(faults, *(f"{here}.{shape}" for shape in _SHAPES)):
            continue
        try:
            if piece.name.casefold() in features:
                raise ValueError(f"two pieces are called {piece.name}. Rename one.")
            features[piece.name.casefold()] = _feature(rules, bare, piece)
        except ValueError as fault:
            faults.append(f"{here}: {fault}")
    return rules.table(size, tuple(features.values()))


def _feature(rules: RuleSet, bare: Table, piece: PieceEntry) -> Feature:
    if piece.kind not in rules.terrain:
        raise ValueError(
            f"{rules.name} has no '{piece.kind}'. {suggest(piece.kind, rules.terrain)}"
        )
    if piece.look and piece.look not in sorts():
        raise ValueError(f"there is no look '{piece.look}'. {suggest(piece.look, sorts())}")
    allowed = _SHAPES[-1:] if bare.hexes else _SHAPES[:-1]
    given = [shape for shape in _SHAPES if getattr(piece, shape)]
    if len(given) != 1 or given[0] not in allowed:
        raise ValueError(f"give {piece.name} exactly one of: {', '.join(allowed)}.")
    shape, value = given[0], getattr(piece, given[0])
    points: tuple[Point, ...] = tuple(value)
    anchors = points
    if shape in ("rect", "oval"):
        x, y, across, deep = value
        points = ((x - across / 2, y - deep / 2), (x + across / 2, y + deep / 2))
        anchors = ((x, y),)
    elif shape == "line" and len(set(points)) < 2:
        raise ValueError("a line needs two different points. Add one.")
    elif shape == "polygon" and (len(points) < 3 or not shapely.Polygon(points).is_valid):
        raise ValueError("a polygon needs three corners and may not cross itself. Check them.")
    if outside := [point for point in anchors if not bare.contains(point)]:
        raise ValueError(f"{list(outside[0])} is off the table. Move it onto the table.")
    width = (piece.width or bare.lattice.pitch * 4 / 3) if shape == "line" else 0.0
    return Feature(piece.kind, piece.name, shape, points, width, piece.facing, piece.look or "")
