"""The player's things, measured with their own tape."""

from dataclasses import field
from typing import Any

from campaigns.records import Record
from campaigns.table import Point


class Piece(Record, tag="collection.Piece"):
    """One piece of terrain. A "line" has a `size` of its whole length and its width, and "hexes"
    has the number of tiles for both."""

    kind: str
    shape: str
    size: Point


class Collection(Record, tag="collection.Collection"):
    """Whatever is left out sets no limit.

    `scale` None means whatever fits. `base` is the width of a base if ranges are measured between
    edges. `figures` and `stand_ins` are by rule set and unit type; a count of figures is shared by
    both armies, or given for each by its side's id.
    """

    unit: str | None = None
    size: Point | None = None
    scale: float | None = None
    base: float = 0.0
    pieces: tuple[Piece, ...] = ()
    figures: dict[str, dict[str, Any]] = field(default_factory=dict)
    stand_ins: dict[str, dict[str, str]] = field(default_factory=dict)

    def as_laid(self) -> "Collection":
        """For a battle that is on the real table already: only the tape still matters."""
        return Collection(self.unit, None, self.scale, self.base)
