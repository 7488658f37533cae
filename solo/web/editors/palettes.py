"""What the editors offer for a rule set: its terrain and units, and the player's own pieces."""

from collections import Counter
from functools import cache
from random import Random

from campaigns.collection import Collection
from campaigns.collection.layout import on_table
from campaigns.engine import Army, RuleSet, Scenario
from campaigns.files.tables import LONGEST
from campaigns.table import Feature, Point, Table, Tape
from campaigns.table.countries import LOOKS, countries, regions, sorts
from campaigns.table.generator import pieces_under
from campaigns.theatre.campaign import default_tables
from solo.drawing import svg
from solo.drawing.counters import face
from solo.drawing.paper import Paper
from solo.drawing.terrain import GROUND, paint
from solo.web.editors.drafts import Data

# How a kind is usually drawn, and its size as a share of the rules' own table's width.
_OVAL = ("oval", 0.17, 0.12)
_USUAL = {
    **dict.fromkeys(("road", "river"), ("line", 0.4, 0.035)),
    **dict.fromkeys(("hedge", "wall", "fence"), ("line", 0.2, 0.03)),
    **dict.fromkeys(("field", "orchard"), ("rect", 0.17, 0.12)),
    **dict.fromkeys(("bridge", "ford"), ("rect", 0.05, 0.08)),
    "building": ("rect", 0.09, 0.07),
    "bunker": ("rect", 0.06, 0.05),
    "trench": ("rect", 0.13, 0.05),
}


def bare_battle(book: RuleSet, table: Table) -> Scenario:
    zone = (0.0, float(book.tables["battle"]["zone"]))
    sides = (Army("blue", "Blue", "south", zone), Army("red", "Red", "north", zone))
    return Scenario("draft", "Draft", book, table, sides, (), (), book.tables["battle"]["turns"])


def players_table(book: RuleSet, owned: Collection | None) -> Table:
    """The whole of the player's table, at the scale at which the rules' own would fit it."""
    bare = bare_battle(book, book.table(None))
    table = (on_table(bare, owned) if owned else bare).table
    if table.hexes or not (owned and owned.size):
        return table
    sides = (min(max(round(table.from_tape(side), 2), 5.0), LONGEST) for side in owned.size)
    width, depth = sorted(sides, reverse=bare.table.width >= bare.table.depth)
    return table.but(width=width, depth=depth)


def sized_for(book: RuleSet, owned: Collection | None) -> RuleSet:
    """The same rules, generating tables that are the size of the player's."""
    table = players_table(book, owned)
    battle = book.tables["battle"] | {"table": (table.width, table.depth)}
    return book.but(tables=book.tables | {"battle": battle})


def palette(book: RuleSet, owned: Collection | None) -> Data:
    table, war = players_table(book, owned), default_tables()
    tape, usual = table.tape or Tape(table.unit), book.table(None).width
    return {
        "name": book.name,
        "hexes": table.hexes,
        "size": (table.width, table.depth),
        "usual": book.tables["battle"]["table"],
        "tape": {"unit": tape.unit, "scale": tape.scale, "per": table.from_tape(1)},
        "zone": book.tables["battle"]["zone"],
        "turns": book.tables["battle"]["turns"],
        "terrain": [
            {"kind": kind, "shape": shape, "size": (round(x * usual), round(y * usual * 2) / 2)}
            for kind in book.terrain
            for shape, x, y in [_USUAL.get(kind, _OVAL)]
        ],
        "swatches": {kind: _swatch(kind) for kind in book.terrain},
        "owned": _owned(book, table, owned or Collection()),
        "units": [
            {"id": key, "name": kind.name, "strength": kind.strength, "support": kind.support}
            | {"joins": bool(book.tables["units"][key].get("calls"))}
            | {"faces": _faces(book.tables["units"][key].get("symbol", "infantry"), kind.letter)}
            for key, kind in book.types.items()
        ],
        "states": book.states,
        "traits": book.traits,
        "options": book.tables["options"],
        "muster": _muster(book),
        "countries": list(countries()),
        "lands": _lands(book, table),
        "roads": list(war["road_kinds"]),
        "leaders": war["traits"],
        "personalities": war["commanders"]["personalities"],
    }


def _lands(book: RuleSet, table: Table) -> Data:
    """What a country can be defined from, in pieces that these rules can play."""
    usable = [s.id for s in sorts().values() if pieces_under([s], book.terrain, table.hexes)]
    shipped = {
        name: {"look": land.look or "grass", "buildings": land.house.count, "river": land.river}
        | {"pieces": {sort.id: sort.count for sort in land.pieces if sort.id in usable}}
        for name, land in countries().items()
    }
    return {"countries": shipped, "pieces": usable, "looks": LOOKS, "regions": sorted(regions())}


def _owned(book: RuleSet, table: Table, owned: Collection) -> list[Data]:
    fitting = (p for p in owned.pieces if (p.shape == "hexes") == table.hexes)
    pieces = Counter((p.kind, p.shape, p.size) for p in fitting if p.kind in book.terrain)
    return [
        {"kind": kind, "shape": shape, "count": count}
        | {"size": [round(table.from_tape(side), 2) for side in size]}
        for (kind, shape, size), count in pieces.items()
    ]


def _muster(book: RuleSet) -> list[Data]:
    entries = book.muster(Random(0))
    return [
        entry | ({"count": entries.count(entry)} if entries.count(entry) > 1 else {})
        for index, entry in enumerate(entries)
        if entries.index(entry) == index
    ]


def _faces(symbol: str, letter: str) -> list[str]:
    return [svg.picture((-28, -28, 28, 28), "", face(side, symbol, letter)) for side in (0, 1)]


@cache
def _swatch(kind: str) -> str:
    paper, shape = Paper(Table(100.0, 100.0, "cm"), "south"), _USUAL.get(kind, _OVAL)[0]
    points: tuple[Point, ...] = ((1.0, 91.5), (9.0, 98.5))
    if shape == "line":
        points = ((0.0, 92.0), (10.0, 98.0))
    sample = paint(paper, [Feature(kind, kind, shape, points, 3.0 * (shape == "line"))])
    return svg.picture((0, 0, 100, 100), "", svg.rect((0, 0, 100, 100), GROUND) + sample)
