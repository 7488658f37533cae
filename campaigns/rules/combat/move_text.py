"""A squad's move in as few lines as the player can carry out."""

from collections.abc import Sequence

from campaigns.engine import Board, Unit, listed
from campaigns.engine.tape import tape
from campaigns.rules.combat.models import named
from campaigns.table import Point, wording


def march_words(board: Board, moves: Sequence[tuple[Unit, Sequence[Point]]]) -> str:
    """One line for each lot that goes the same way and so keeps its shape."""
    lots: dict[str, list[tuple[Unit, Sequence[Point]]]] = {}
    for unit, path in moves:
        lots.setdefault(wording.route_words(board.table, path).partition(", to ")[0], []).append(
            (unit, path)
        )
    lines = []
    for way, lot in lots.items():
        units = [unit for unit, _ in lot]
        if len(lot) == 1:
            lines.append(f"{units[0]} {wording.route_words(board.table, lot[0][1])}")
        else:
            lines.append(f"{named(board, units)} {way}, keeping their spacing, {_ends(board, lot)}")
    if len(lines) == 1:
        return f"Move {lines[0]}."
    squads = {unit.group for unit, _ in moves}
    return "\n  ".join([f"Move {squads.pop() if len(squads) == 1 else ''}".strip() + ":", *lines])


def _ends(board: Board, lot: Sequence[tuple[Unit, Sequence[Point]]]) -> str:
    """Where a lot ends up. Who is in cover matters more than the last half inch, so it says."""
    table, ends = board.table, [path[-1] for _, path in lot]
    pieces = [table.feature_at(path[-1], tape(board).shelter(unit)) for unit, path in lot]
    names = listed(dict.fromkeys(piece.name for piece in pieces if piece))
    if all(pieces):
        return f"into {names} ({table.square(ends[len(ends) // 2])})"
    outside = [end for end, piece in zip(ends, pieces, strict=True) if not piece]
    within = listed(unit for (unit, _), piece in zip(lot, pieces, strict=True) if piece)
    where = f"to {wording.where(table, outside[len(outside) // 2])}"
    return f"{where}, with {within} in {names}" if within else where
