"""The table: terrain, sight, routes and the generator."""

from campaigns.table.compass import EDGES, Point, bearing, heading, off_arc, opposite, step
from campaigns.table.hexes import HexBoard
from campaigns.table.terrain import KINDS, Feature, Table, Tape

__all__ = [
    "EDGES",
    "KINDS",
    "Feature",
    "HexBoard",
    "Point",
    "Table",
    "Tape",
    "bearing",
    "heading",
    "off_arc",
    "opposite",
    "step",
]
