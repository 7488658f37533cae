"""Fits a battle's table to the player's, and lays it with only the pieces that they own."""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import product

import shapely

from campaigns.collection.owned import Collection, Piece
from campaigns.engine import Army, Scenario
from campaigns.table import Feature, Point, Table, Tape
from campaigns.table.terrain import CM

# Scales that are easy to reckon with, and how far a layout is squeezed before the next is used.
SCALES = (1, 3 / 4, 2 / 3, 1 / 2, 1 / 3, 1 / 4)
MOST_SQUEEZE = 0.8
_CROSSINGS = ("bridge", "ford")
# Kinds whose models can stand in for one another, the least misleading first.
_ALIKE = (
    ("rough", "rocks", "field", "swamp", "orchard", "wood", "hill"),
    ("hedge", "wall", "fence"),
)


def on_table(scenario: Scenario, owned: Collection) -> Scenario:
    old = scenario.table
    if old.hexes:
        return scenario.but(table=old.but(features=tuple(_tiles(old, owned))))
    table = _bare(old, owned)
    across, deep = table.width / old.width, table.depth / old.depth

    def moved(point: Point) -> Point:
        return (round(point[0] * across, 2), round(point[1] * deep, 2))

    def zoned(army: Army) -> Army:
        share = across if army.edge in ("west", "east") else deep
        near, far = (round(distance * share, 1) for distance in army.zone)
        return army.but(zone=(near, max(far, near + table.spacing)))

    features = [f.but(points=tuple(map(moved, f.points))) for f in old.features]
    if any(piece.shape != "hexes" for piece in owned.pieces):
        first = [objective.name for objective in scenario.objectives]
        features = _laid(table, features, owned, first)
    centres = {feature.name: feature.centre for feature in features}
    return scenario.but(
        table=table.but(features=tuple(features)),
        sides=tuple(map(zoned, scenario.sides)),
        objectives=tuple(
            o.but(at=_follow(o.name, moved(o.at), old, centres)) for o in scenario.objectives
        ),
        units=tuple(unit.but(at=moved(unit.at)) if unit.at else unit for unit in scenario.units),
    )


def _follow(name: str, at: Point, old: Table, centres: dict[str, Point]) -> Point:
    """An objective stays on the piece that it is named after."""
    named = any(f.name == name and f.shape != "line" for f in old.features)
    return centres.get(name, at) if named else at


def _bare(old: Table, owned: Collection) -> Table:
    """The empty table: never larger than the battle's own, and long side to long side."""
    unit = owned.unit or old.unit
    room: Point = (math.inf, math.inf)
    if owned.size:
        long, short = (side * CM[unit] / CM[old.unit] for side in sorted(owned.size, reverse=True))
        room = (long, short) if old.width >= old.depth else (short, long)
    fit = min(room[0] / old.width, room[1] / old.depth)
    scale = owned.scale or next((s for s in SCALES if fit / s >= MOST_SQUEEZE), fit)
    width, depth = (
        min(math.floor(r / scale), side) if owned.size else side
        for r, side in zip(room, (old.width, old.depth), strict=True)
    )
    table = old.but(width=float(width), depth=float(depth), features=(), tape=Tape(unit, scale))
    return table.but(tape=Tape(unit, scale, round(table.from_tape(owned.base), 2)))


def _laid(
    table: Table, wanted: list[Feature], owned: Collection, first: list[str]
) -> list[Feature]:
    box = [
        piece.but(size=tuple(round(table.from_tape(side), 2) for side in piece.size))
        for piece in owned.pieces
    ]
    laid = {f.name: f for f in _lines(table, wanted, box)}
    # A wreck is a model from the army's box, not a piece of terrain.
    laid |= {f.name: f for f in wanted if f.name.startswith("Wreck of ")}
    areas = [f for f in wanted if f.name not in laid and f.shape != "line"]
    areas.sort(key=lambda f: (f.name not in first, -f.area.area))
    # Every piece is served by its own kind before any takes a stand-in.
    for borrowing, feature in product((False, True), areas):
        kinds = _stand_ins(table, feature) if borrowing else (feature.kind,)
        spare = [p for p in box if p.kind in kinds and p.shape in ("rect", "oval")]
        spare.sort(key=lambda p: (kinds.index(p.kind), abs(math.prod(p.size) - feature.area.area)))
        for piece in spare if feature.name not in laid else ():
            if placed := _placed(table, feature, piece, wanted, list(laid.values())):
                laid[feature.name] = placed.but(stand_in=piece.kind * borrowing)
                box.remove(piece)
                break
    for river in (f for f in wanted if f.kind == "river"):
        crossings = [
            f.name for f in wanted if f.kind in _CROSSINGS and f.area.intersects(river.area)
        ]
        # A river that nothing could cross would spoil the battle, and a bridge needs its river.
        if river.name not in laid or (crossings and not any(name in laid for name in crossings)):
            laid = {name: f for name, f in laid.items() if name not in (river.name, *crossings)}
    return [laid[feature.name] for feature in wanted if feature.name in laid]


def _stand_ins(table: Table, feature: Feature) -> tuple[str, ...]:
    """The kinds of model that may be laid for a piece. Few players own a desert or a jungle.

    A table without a look takes none, as in save format 1.
    """
    alike = next((kinds for kinds in _ALIKE if table.look and feature.kind in kinds), ())
    return tuple(kind for kind in alike if kind != feature.kind)


def _lines(table: Table, wanted: list[Feature], box: list[Piece]) -> Iterator[Feature]:
    """Roads, rivers and hedges, for as long as the player's length of each lasts."""
    used: Counter[str] = Counter()
    for feature in (f for f in wanted if f.shape == "line"):
        length = math.ceil(shapely.LineString(feature.points).length)
        for kind in (feature.kind, *_stand_ins(table, feature)):
            strips = [piece for piece in box if (piece.kind, piece.shape) == (kind, "line")]
            if strips and used[kind] + length <= sum(strip.size[0] for strip in strips):
                used[kind] += length
                width = max(strip.size[1] for strip in strips)
                yield feature.but(width=width, stand_in=kind * (kind != feature.kind))
                break


def _placed(
    table: Table, feature: Feature, piece: Piece, wanted: list[Feature], laid: list[Feature]
) -> Feature | None:
    """An owned piece as near as it fits to where a wanted one lay, turned the same way."""
    west, south, east, north = feature.area.bounds
    rx, ry = sorted((side / 2 for side in piece.size), reverse=east - west >= north - south)
    # What overlapped in the original, such as a bridge on its river, may overlap still.
    touched = {f.name for f in wanted if f.area.intersects(feature.area)}
    others = [f.area for f in laid if f.name not in touched]
    reach = range(1) if feature.kind in _CROSSINGS else range(-4, 5)
    for dx, dy in sorted(product(reach, reach), key=lambda shift: math.hypot(*shift)):
        x = min(max(feature.centre[0] + dx * table.spacing, rx), table.width - rx)
        y = min(max(feature.centre[1] + dy * table.spacing, ry), table.depth - ry)
        corners = ((x - rx, y - ry), (x + rx, y + ry))
        placed = feature.but(shape=piece.shape, points=corners)
        if x >= rx and y >= ry and not any(placed.area.intersects(area) for area in others):
            return placed
    return None


def _tiles(board: Table, owned: Collection) -> list[Feature]:
    """A hex board keeps its size. Its terrain is limited only if the player has listed tiles."""
    left: Counter[str] = Counter()
    for piece in owned.pieces:
        left[piece.kind] += int(piece.size[0]) * (piece.shape == "hexes")
    limited = bool(left.total())
    laid: dict[str, Feature] = {}
    for feature in board.features:
        kept = feature.points[: left[feature.kind]] if limited else feature.points
        left[feature.kind] -= len(kept)
        laid[feature.name] = feature.but(points=kept)
    for feature in (f for f in board.features if not laid[f.name].points):
        if kind := next((kind for kind in _stand_ins(board, feature) if left[kind]), ""):
            laid[feature.name] = feature.but(points=feature.points[: left[kind]], stand_in=kind)
            left[kind] -= len(laid[feature.name].points)
    return [feature for feature in laid.values() if feature.points]


def left_out(before: Table, after: Table) -> list[Feature]:
    """The pieces that the player's collection could not lay."""
    laid = {feature.name for feature in after.features}
    return [feature for feature in before.features if feature.name not in laid]
