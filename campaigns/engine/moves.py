"""Moves as players type them, and as they read them."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

from campaigns.engine.names import find_place, find_spot, find_units, on_table, spelt, tape_unit
from campaigns.engine.room import check_room
from campaigns.engine.units import Unit
from campaigns.engine.world import Board, View
from campaigns.errors import Ambiguous, Illegal, TooFar, Unreadable, passes
from campaigns.records import Record, fields_of
from campaigns.table import Feature, Point, compass_point, step
from campaigns.table.compass import parse_heading
from campaigns.table.viewpoint import beside

MOVE_HELP = (
    "move r1 r2 to mill wood | move r1 behind the barn | move r1 left 15 | move r1 ne 15 | "
    "move r1 to d4 | move r1 to 42,30 | move r1 toward xr2"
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

    # Whether it goes there by a move, and is not just stood there.
    travels: ClassVar[bool] = False

    def __init__(self, board: Board, unit: Unit) -> None:
        self.board, self.unit = board, unit
        # Those who move as one with it, itself included.
        self.party: Sequence[Unit] = (unit,)

    def footprint(self, to: Point) -> Sequence[Point]:
        """Where its party stands once it is on a spot."""
        return (to,)

    def check(self, to: Point) -> None:
        """Raise Illegal unless the unit may end there."""
        raise NotImplementedError

    def allows(self, to: Point) -> bool:
        return passes(self.check, to)

    def may_enter(self, piece: Feature) -> bool:
        """Whether it could stand anywhere in a piece."""
        return True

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

    def goal(self, place: Feature | Point, taken: Sequence[Point], side: float | None) -> Point:
        """The spot that a march to a place makes for, however far off it is."""
        return self.into(place, taken, side)

    def nearer(self, goal: Point, taken: Sequence[Point] = ()) -> Point | None:
        """The move that gets nearest to a goal, round whatever is in the way; None if none does."""
        raise NotImplementedError

    def short_of(self, to: Point) -> Point | None:
        """The farthest that it can go on the straight line to a spot."""
        return self.nearer(to)

    def arrives(self, at: Point, goal: Point) -> bool:
        """Whether what is left of the way is not worth another move."""
        table = self.board.table
        if place := table.place_at(goal):
            return table.place_at(at) is place
        return table.distance(at, goal) < table.spacing

    def by(self, degrees: float, distance: float | None, taken: Sequence[Point]) -> Point:
        """A spot on a bearing; with no distance, as far as it can go."""
        table = self.board.table
        if distance is not None:
            return step(self.unit.spot, degrees, distance)
        far = step(self.unit.spot, degrees, max(table.width, table.depth) / 3)
        inside = (min(max(far[0], 0), table.width), min(max(far[1], 0), table.depth))
        return self.toward(inside, taken)


def forgiven(board: Board, refusal: Illegal) -> bool:
    """Whether a move is so little too long that it is taken as a full move."""
    share = board.rules.tables["battle"].get("forgive", -1)
    return isinstance(refusal, TooFar) and bool(refusal.over <= share + 1e-6)


class Reading(View, tag="engine.Reading"):
    """The view against which one of the player's lines is read. It notes what became of each move.

    If it `cuts`, a move that is too long goes as far as it can. By id, it has all who are `moved`,
    those who are `cut` by enough to be told, the `goals` of those who were sent toward a place or
    cut on their way to one, and which of those are still `short_of_goal`.
    """

    cuts: bool
    moved: list[str]
    cut: list[str]
    goals: dict[str, Point]
    short_of_goal: list[str]

    @classmethod
    def of(cls, view: View, cuts: bool = False) -> "Reading":
        cuts = cuts and "forgive" in view.rules.tables["battle"]
        return cls(**fields_of(view), cuts=cuts, moved=[], cut=[], goals={}, short_of_goal=[])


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
        rf"(?:^| )({_WAY} of .+|{_WAY}(?: {_AMOUNT})?|{_AMOUNT} {_WAY}|[\d.]+@[\d.]+)$", clause
    )
    return (clause[: match.start()], match[1]) if match else None


class _Asked(NamedTuple):
    """Where a clause ends, and the `place` or the `side` of one that it names, if it does."""

    to: Point
    place: Feature | Point | None = None
    side: float | None = None
    toward: bool = False


def destination(view: View, mover: Mover, text: str, taken: list[Point], alone: bool) -> Point:
    """The spot that a clause sends a unit to. Only a unit moved `alone` takes exact coordinates."""
    asked = _asked(view, mover, text, taken, alone)
    if not (isinstance(view, Reading) and mover.travels and mover.unit.at):
        return asked.to
    ids, to, far = [unit.id for unit in mover.party], asked.to, False
    view.moved.extend(ids)
    try:
        mover.check(to)
    except TooFar as refusal:
        far = view.cuts and not forgiven(view, refusal)
        short = mover.short_of(to) if view.cuts and not (far and asked.place) else None
        # One that is forgiven keeps the terrain that it was sent into: the game loop allows it.
        if short and (far or view.table.features_at(short) == view.table.features_at(to)):
            to = short
    except Illegal:
        return to
    if asked.place and (far or asked.toward):
        goal = mover.goal(asked.place, list(view.goals.values()), asked.side)
        to = (mover.nearer(goal, taken) or to) if far else to
        view.goals.update(dict.fromkeys(ids, goal))
        view.short_of_goal.extend(() if mover.arrives(to, goal) else ids)
    view.cut.extend(ids if far else ())
    return to


def _asked(view: View, mover: Mover, text: str, taken: list[Point], alone: bool) -> _Asked:
    word, _, rest = text.partition(" ")
    if word in ("toward", "towards"):
        on_table(mover.unit)
        place = find_place(view, rest, unit_first=True)
        return _Asked(mover.toward(place, taken), place, toward=True)
    if outside := re.fullmatch(rf"(?:to (?:the )?)?{_WAY} of (.+)", text):
        spot = beside(view.table, find_place(view, outside[2]), parse_facings(outside[1])[0])
        return _Asked(mover.into(spot, taken, None), spot)
    if word in ("to", "into", "in", "at") or "@" in word:
        part = re.fullmatch(rf"(?:the )?{_WAY} (?:edge|side|end|part) of (.+)", rest)
        place = find_place(view, part[2] if part else rest or word)
        if alone and isinstance(place, tuple) and re.match(r"-?\d[\d.]*[@ ]", rest or word):
            return _Asked(place, place)
        lenient = word == "to" and isinstance(view, Reading) and view.cuts and mover.travels
        if lenient and isinstance(place, Feature) and not mover.may_enter(place):
            return _Asked(mover.toward(place, taken), place, toward=True)
        side = parse_heading(part[1]) if part else None
        return _Asked(mover.into(place, taken, side), place, side)
    amount = re.search(_AMOUNT, text)
    degrees = parse_heading(re.sub(_AMOUNT, "", text))
    if degrees is None:
        raise Unreadable(f"'{text}' is not a direction. Use n, ne, e and so on.")
    on_table(mover.unit)
    distance = view.table.from_tape(float(amount[1]), tape_unit(amount[2])) if amount else None
    return _Asked(mover.by(degrees, distance, taken))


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
    check_room(board, {leg.unit: leg.to for leg in legs})
