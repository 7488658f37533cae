"""Under sealed orders: each blind where it lies, and each group's letter where it is bound."""

from campaigns.engine import Board
from campaigns.sealed import groups_of
from campaigns.table import Point
from solo.drawing import svg
from solo.drawing.paper import Paper
from solo.drawing.svg import INK, WHITE, tag

_SIZE = 36


def group_markers(paper: Paper, board: Board) -> str:
    marks: dict[tuple[Point, bool], list[str]] = {}
    for group in sorted(groups_of(board), key=lambda group: not group.blind):
        if group.blind or group.intention:
            at = group.intention.goal if group.intention else group.at
            marks.setdefault((at, group.blind), []).append(group.letter)
    drawn, taken = [], list[Point]()
    for (at, blind), lot in marks.items():
        x, y = paper.spot(at)
        while any(abs(x - a) < 3 * _SIZE and abs(y - b) < 1.3 * _SIZE for a, b in taken):
            y += _SIZE / 2
        taken.append((x, y))
        drawn.append(_marker((x, y), blind, " ".join(lot)))
    return "".join(drawn)


def _marker(at: Point, blind: bool, letters: str) -> str:
    if blind:
        marker = svg.title(f"Blind {letters}") + svg.pill(f"{letters}?", at, _SIZE, INK, WHITE)
    else:
        pill = svg.pill(f"→ {letters}", at, _SIZE, WHITE, INK, INK)
        marker = svg.title(f"Where {letters} should go") + pill
    return tag("g", marker, class_="blind" if blind else "goal")
