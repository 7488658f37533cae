"""The table: terrain, sight, routes and the generator."""

from campaigns.table.compass import (
    EDGES,
    HAIR,
    Point,
    bearing,
    compass_point,
    heading,
    inward,
    off_arc,
    opposite,
    step,
)
from campaigns.table.countries import Country
from campaigns.table.hexes import HexBoard
from campaigns.table.pieces import KINDS, Feature
from campaigns.table.terrain import PlaceRule, Table, Tape

__all__ = [
    "EDGES",
    "HAIR",
    "KINDS",
    "Country",
    "Feature",
    "HexBoard",
    "PlaceRule",
    "Point",
    "Table",
    "Tape",
    "bearing",
    "compass_point",
    "heading",
    "inward",
    "off_arc",
    "opposite",
    "step",
]
