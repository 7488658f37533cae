"""Spots, routes and pieces in words, by compass and tape. They read the same from any edge."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import shapely

from campaigns.table.compass import Point, bearing, heading
from campaigns.table.hexes import HexBoard
from campaigns.table.pieces import Feature
from campaigns.table.terrain import Table


def where(table: Table, point: Point) -> str:
    """A spot by its landmark, to follow "to" or "at": "the south edge of Mill Wood (D4)"."""
    if isinstance(table, HexBoard):
        at = table.nearest_cell(point)
        if under := table.features_at(at):
            return f"{under[0].name} ({table.square(at)})"
        beside = [f for near in table.neighbours(at) for f in table.features_at(near)]
        return f"hex {table.square(at)}" + (f" beside {beside[0].name}" if beside else "")
    return f"{_landmark(table, point)} ({table.square(point)})"


def _landmark(table: Table, point: Point) -> str:
    if place := table.place_at(point):
        return place.name
    spot = shapely.Point(point)
    under = table.features_at(point)
    if piece := next((f for f in under if f.shape != "line"), None):
        side = heading(bearing(piece.centre, point))
        if math.dist(point, piece.centre) <= table.slack * 1.5:
            return f"the middle of {piece.name}"
        rim = piece.area.boundary.distance(spot) <= table.slack * 1.5
        return f"the {side} {'edge' if rim else 'part'} of {piece.name}"
    ground = under[0].name if under else "open ground"
    pieces = [f for f in table.features if f.shape != "line"]
    if not pieces:
        return ground
    gaps = shapely.distance([f.area for f in pieces], spot)
    near = pieces[int(gaps.argmin())]
    rim_x, rim_y = shapely.shortest_line(near.area, spot).coords[0]
    gap = "just" if gaps.min() < table.slack else table.length(float(gaps.min()))
    return f"{ground} {gap} {heading(bearing((rim_x, rim_y), point))} of {near.name}"


def from_edges(table: Table, point: Point) -> str:
    """A spot by its two nearest edges, for setting up with a tape."""
    if isinstance(table, HexBoard):
        across = "west" if table.xy(point)[0] <= table.width / 2 else "east"
        along = "south" if point[1] < table.depth / 2 else "north"
        row, column = (int(table.from_edge(point, edge)) + 1 for edge in (along, across))
        return f"row {row} from {along}, hex {column} from {across}"
    across = "west" if point[0] <= table.width / 2 else "east"
    along = "south" if point[1] <= table.depth / 2 else "north"
    first, second = (table.length(table.from_edge(point, edge)) for edge in (across, along))
    return f"{first} from {across}, {second.removesuffix(' cm')} from {along}"


def zone(table: Table, near: float, far: float) -> str:
    """A strip by its depth, to come before "the south edge"."""
    if isinstance(table, HexBoard):
        return f"in rows {near + 1:g} to {far + 1:g} from"
    if not near:
        return f"within {table.length(far)} of"
    return f"{table.length(near)} to {table.length(far)} from"


def size(table: Table, by: str) -> str:
    return f"{table.length(table.width).split()[0]} {by} {table.length(table.depth)}"


def measuring(table: Table) -> Iterator[str]:
    if table.hexes:
        return
    yield f"Measure ranges between {table.ranged}."
    if table.from_tape(1) != 1:
        unit = table.tape.unit if table.tape else table.unit
        hundred = '100"' if table.unit == "in" else f"100 {table.unit}"
        yield (
            f"Distances are given for your tape: {hundred} in the rules is "
            f"{table.length(100)} on your table. Type coordinates with the unit: 12,8 {unit}."
        )


def counts_as(piece: Feature) -> str:
    """A piece's kind, and the model to lay for it if that is of another."""
    return piece.kind + (f": use a spare {piece.stand_in}" if piece.stand_in else "")


def titled(piece: Feature) -> str:
    """A piece's name, with whatever that does not say of its kind."""
    plain = piece.kind in piece.name.casefold() and not piece.stand_in
    return piece.name if plain else f"{piece.name} ({counts_as(piece)})"


def placing(table: Table, feature: Feature) -> str:
    """How to lay one piece. A size is west to east, then south to north."""
    if isinstance(table, HexBoard):
        cells = ", ".join(table.square(at) for at in feature.points)
        facing = "" if feature.facing is None else f", facing {heading(feature.facing)}"
        return f"{'hex' if len(feature.points) == 1 else 'hexes'} {cells}{facing}"
    if feature.shape in ("line", "polygon"):
        stops = "; ".join(from_edges(table, point) for point in feature.points)
        if feature.shape == "polygon":
            return f"corners at {stops}"
        return f"{table.length(feature.width)} wide, through {stops}"
    (west, south), (east, north) = feature.points
    size = f"{table.length(east - west).removesuffix(' cm')} x {table.length(north - south)}"
    shape = "oval" if feature.shape == "oval" else "rectangle"
    return f"{size} {shape}, centre {from_edges(table, feature.centre)}"


def route_words(table: Table, path: Sequence[Point]) -> str:
    """A route for a tape: "10 cm north, to the south edge of Mill Wood (D4)"."""
    stretches: list[list[Any]] = []
    for a, b in zip(path, path[1:], strict=False):
        way, distance = heading(bearing(a, b)), table.separation(a, b)
        # A bend too small to measure is not worth a clause.
        if stretches and (stretches[-1][0] == way or distance < table.slack):
            stretches[-1][1] += distance
        else:
            stretches.append([way, distance])
    steps = ", then ".join(f"{table.length(distance)} {way}" for way, distance in stretches)
    return f"{steps}, to {where(table, path[-1])}"
