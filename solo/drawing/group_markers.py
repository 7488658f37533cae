"""Under sealed orders: each blind where it lies, and each group's letter where it is bound."""

from campaigns.engine import Board
from campaigns.sealed import groups_of
from campaigns.table import Point
from solo.drawing import svg
from solo.drawing.paper import Paper
from solo.drawing.svg import INK, WHITE, tag


def group_markers(paper: Paper, board: Board) -> str:
    marks: dict[tuple[Point, bool], list[str]] = {}
    for group in groups_of(board):
        if group.blind or group.intention:
            at = group.intention.goal if group.intention else group.at
            marks.setdefault((at, group.blind), []).append(group.letter)
    return "".join(_marker(paper, *key, " ".join(letters)) for key, letters in marks.items())


def _marker(paper: Paper, at: Point, blind: bool, letters: str) -> str:
    x, y = paper.spot(at)
    if blind:
        marker = svg.title(f"Blind {letters}") + svg.pill(f"{letters}?", (x, y), 36, INK, WHITE)
    else:
        pill = svg.pill(f"→ {letters}", (x, y + 30), 36, WHITE, INK, INK)
        marker = svg.title(f"Where {letters} should go") + pill
    return tag("g", marker, class_="blind" if blind else "goal")
