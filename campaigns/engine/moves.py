"""Moves as players type them, and as they read them."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from campaigns.engine.names import find_place, find_spot, find_units, on_table, spelt, tape_unit
from campaigns.engine.units import Unit
from campaigns.engine.world import Board, View
from campaigns.errors import Ambiguous, Illegal, Unreadable, passes
from campaigns.records import Record
from campaigns.table import Feature, Point, compass_point, step
from campaigns.table.compass import parse_heading

MOVE_HELP = (
    "move r1 r2 to mill wood | move r1 ne 15 | move r1 to d4 | move r1 to 42,30 | "
    "move r1 toward xr2"
)
_AMOUNT = r"(\d{1,4}(?:\.\d+)?)\s*(cm|in|inches|\")?"
_WAY = r"((?:north|south|east|west|[nsew])(?:[- ]?(?:north|south|east|west|[nsew])){0,2})"


class Leg(Record, tag="engine.Leg"):
    """One unit's part of a move. `facings` are the ways it is to face, if the order says."""

    unit: str
    to: Point
    facings: tuple[float, ...] = ()


class Mover:
    """Where one unit may go now. `taken` holds spots promised to others in the same order."""

    def __init__(self, board: Board, unit: Unit) -> None:
        self.board, self.unit = board, unit

    def check(self, to: Point) -> None:
        """Raise Illegal unless the unit may end there."""
        raise NotImplementedError

    def allows(self, to: Point) -> bool:
        return passes(self.check, to)

    def spots(self) -> Sequence[Point]:
        """Free spots that it can reach, close enough together to shade on a map."""
        raise NotImplementedError

    def regions(self) -> Mapping[Point, int]:
        """Where it could stand on an empty table, with one number for spots that a way joins."""
        raise NotImplementedError

    def into(self, place: Feature | Point, taken: Sequence[Point], side: float | None) -> Point:
        """The best spot in a piece or beside a point, on one `side` of it if that is given.

        If it can reach none, the nearest, so that `check` says how far short it falls.
        """
        raise NotImplementedError

    def toward(self, place: Feature | Point, taken: Sequence[Point]) -> Point:
        """As far along the way there as it can go."""
        raise NotImplementedError

    def by(self, degrees: float, distance: float | None, taken: Sequence[Point]) -> Point:
        """A spot on a bearing; with no distance, as far as it can go."""
        table = self.board.table
        if distance is not None:
            return step(self.unit.spot, degrees, distance)
        far = step(self.unit.spot, degrees, max(table.width, table.depth) / 3)
        inside = (min(max(far[0], 0), table.width), min(max(far[1], 0), table.depth))
        return self.toward(inside, taken)


def parse_legs(
    view: View, text: str, mover: Callable[[Unit], Mover], side: int | None
) -> tuple[Leg, ...]:
    """Read "r1 r2 to mill wood, h1 ne 15 facing east" for units of one side, or of either."""
    legs: dict[str, Leg] = {}
    for who, where, facing in clauses(text):
        units = find_units(view, who, side)
        for unit in units:
            if unit.id in legs:
                raise Ambiguous(f"{unit} is sent to two places. Give only where it ends.")
            taken = [leg.to for leg in legs.values()]
            to = destination(view, mover(unit), where, taken, alone=len(units) == 1)
            legs[unit.id] = Leg(unit.id, to, facings_at(view, to, facing))
    return tuple(legs.values())


def clauses(text: str) -> Iterator[tuple[str, str, str]]:
    """Each part of a move as who goes, where to, and facing which ways."""
    text = re.sub(r"(\b(?:to|towards?|at) -?[\d.]+) ?, ?(?=-?\d)", r"\1@", text)
    waiting, found = "", False
    for part in re.split(r",|\band\b", text):
        clause, *facing = re.split(
            r" (?:facing|face) ", f"{waiting} , {part}".strip(" ,"), maxsplit=1
        )
        if (split := _split(clause)) is None:
            waiting = clause
            continue
        waiting, found = "", True
        yield (*split, "".join(facing))
    if waiting or not found:
        raise Unreadable(f"Say which unit goes where, such as: {MOVE_HELP}")


def parse_facings(text: str) -> tuple[float, ...]:
    """Degrees for "ne", "north east", "135", or two facings as "n/e"."""
    facings = []
    for word in text.split("/"):
        degrees = float(word) if re.fullmatch(r" ?\d{1,3}(\.\d+)? ?", word) else parse_heading(word)
        if degrees is None:
            raise Unreadable(f"'{word.strip()}' is not a direction. Use n, ne, e and so on.")
        facings.append(degrees % 360)
    return tuple(facings)


def facings_at(view: View, at: Point, text: str) -> tuple[float, ...]:
    """The facings for a unit that stands at a spot: directions, or a unit or a place to face."""
    try:
        return parse_facings(text) if text else ()
    except Unreadable as fault:
        try:
            return (compass_point(at, find_spot(view, re.sub(r"^(to|towards?) ", "", text))),)
        except Unreadable:
            raise Unreadable(f"{fault} Or name a unit or a place to face.") from None


def _split(clause: str) -> tuple[str, str] | None:
    """A clause as who and where."""
    match = re.search(r"(?:^| )((?:to|into|in|at|towards?) .+)", clause) or re.search(
        rf"(?:^| )({_WAY}(?: {_AMOUNT})?|{_AMOUNT} {_WAY}|[\d.]+@[\d.]+)$", clause
    )
    return (clause[: match.start()], match[1]) if match else None


def destination(view: View, mover: Mover, text: str, taken: list[Point], alone: bool) -> Point:
    """The spot that a clause sends a unit to. Only a unit moved `alone` takes exact coordinates."""
    word, _, rest = text.partition(" ")
    if word in ("toward", "towards"):
        on_table(mover.unit)
        return mover.toward(find_place(view, rest, unit_first=True), taken)
    if word in ("to", "into", "in", "at") or "@" in word:
        side = re.fullmatch(rf"(?:the )?{_WAY} (?:edge|side|end|part) of (.+)", rest)
        place = find_place(view, side[2] if side else rest or word)
        if alone and isinstance(place, tuple) and re.match(r"-?\d[\d.]*[@ ]", rest or word):
            return place
        return mover.into(place, taken, parse_heading(side[1]) if side else None)
    amount = re.search(_AMOUNT, text)
    degrees = parse_heading(re.sub(_AMOUNT, "", text))
    if degrees is None:
        raise Unreadable(f"'{text}' is not a direction. Use n, ne, e and so on.")
    on_table(mover.unit)
    distance = view.table.from_tape(float(amount[1]), tape_unit(amount[2])) if amount else None
    return mover.by(degrees, distance, taken)


def say_legs(view: Board, legs: Sequence[Leg]) -> str:
    """Legs as `parse_legs` reads them."""

    def say(leg: Leg) -> str:
        facing = "/".join(f"{degrees:g}" for degrees in leg.facings)
        goes = f"{view.units[leg.unit].label} to {spelt(leg.to)}"
        return f"{goes} facing {facing}" if facing else goes

    return " and ".join(map(say, legs))


def check_legs(
    board: Board, legs: Sequence[Leg], mover: Callable[[Any, Unit], Mover], remedy: str = ""
) -> None:
    """Refuse a leg that goes nowhere or too far. `mover` refuses a unit that may not move."""
    for leg in legs:
        way = mover(board, unit := board.units[leg.unit])
        if leg.to == unit.at:
            raise Illegal(f"{unit} is there already. Name somewhere else{remedy}.")
        way.check(leg.to)
