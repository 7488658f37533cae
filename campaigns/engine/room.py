"""A place has room for only so many of a side."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping

from campaigns.engine.units import Unit
from campaigns.engine.world import Board
from campaigns.errors import Illegal
from campaigns.table import Feature, Point
from campaigns.table.places import room


def _held(
    board: Board, side: int, moving: Collection[str], ends: Iterable[Point]
) -> Counter[Feature | None]:
    staying = [unit.spot for unit in board.army(side) if unit.id not in moving]
    return Counter(map(board.table.place_at, (*staying, *ends)))


def full_places(
    board: Board, side: int, moving: Collection[str], taken: Iterable[Point]
) -> list[Feature]:
    """Those with no room for one more, once some units have left and some spots are taken."""
    held = _held(board, side, moving, taken) if board.table.places else Counter()
    return [place for place, count in held.items() if place and count >= room(board.table, place)]


def check_room(board: Board, ends: Mapping[str, Point]) -> None:
    """Refuse an order that brings one too many into a place. `ends` are by unit."""
    table = board.table
    for unit in (board.units[key] for key in ends) if table.places else ():
        place = table.place_at(ends[unit.id])
        if place is None or _is_in(board, unit, place):
            continue
        if _held(board, unit.side, ends, ends.values())[place] > (most := room(table, place)):
            raise Illegal(f"{place.name} has room for {most}. Send {unit} somewhere else.")


def _is_in(board: Board, unit: Unit, place: Feature) -> bool:
    return unit.at is not None and board.table.place_at(unit.at) is place
