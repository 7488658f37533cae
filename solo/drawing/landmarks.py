"""The pieces that an order is measured from, lit up and kept in sight."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from campaigns.engine import Event, Objective
from solo.drawing.counters import SIZE
from solo.drawing.names import lettered, names
from solo.drawing.paper import Paper, traced
from solo.drawing.svg import GOLD, Box, stroke


class Landmarks(NamedTuple):
    """`boxes` hold their names, and those pieces that a counter or two would cover."""

    glow: str
    names: str
    boxes: list[Box]


def landmarks(
    paper: Paper, objectives: tuple[Objective, ...], orders: Sequence[Event]
) -> Landmarks:
    # A shot at a unit names the cover that it is in, but nothing is measured from that.
    text = "\n".join(e.text for e in orders if e.wait and not e.target and e.kind != "deploy")
    pieces = [f for f in paper.table.features if re.search(rf"\b{re.escape(f.name)}(?!\w)", text)]
    written = [n for n in names(paper, objectives) if any(n.words == f.name for f in pieces)]
    areas = [area for f in pieces if f.shape != "line" and not (area := paper.area(f)).is_empty]
    small = [area.bounds for area in areas if area.envelope.area < 2 * SIZE**2]
    glow = "".join(stroke(traced(area), GOLD, 7, opacity=0.9) for area in areas)
    return Landmarks(glow, lettered(written) if written else "", [n.box for n in written] + small)
