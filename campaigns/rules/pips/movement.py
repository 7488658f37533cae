"""Where a figure or a group may go, through good going or bad."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from campaigns.engine import Board, RuleSet, Stride, Unit, go_anyway
from campaigns.engine.room import check_room
from campaigns.engine.tape import tape
from campaigns.engine.tape_moves import Placer, TapeMover
from campaigns.errors import Illegal, TooFar
from campaigns.rules.pips.figures import allowance, contact, groups, middle, shifted, vehicle
from campaigns.table import HAIR, Feature, Point, bearing, step
from campaigns.table.lattice import Mask, Row
from campaigns.table.places import ranges
from campaigns.table.routes import Going, Ground, Route, ground
from campaigns.table.waypoints import distances

# A loose order leaves this many bases between centres, so that nobody touches by accident.
_ROOM = 1.25


def terrain_for(rules: RuleSet, unit: Unit) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The kinds of terrain that are bad going for it, and those that it cannot enter."""
    row = rules.tables["going"]["vehicles" if vehicle(rules, unit) else "men"]
    return row["bad"], row["barred"]


def good_ground(board: Board, unit: Unit) -> Ground:
    bad, barred = terrain_for(board.rules, unit)
    return ground(board.table, Going((), bad + barred))


def open_ground(board: Board, unit: Unit) -> Ground:
    return ground(board.table, Going((), terrain_for(board.rules, unit)[1]))


def beside(board: Board, at: Point, origin: Point, turn: float = 60.0) -> Iterator[Point]:
    """The spots that touch a base, starting with the one nearest to an origin."""
    first, base = bearing(at, origin), tape(board).base
    for index in range(int(360 / turn)):
        yield step(at, first + turn * ((index + 1) // 2) * (-1) ** index, base)


def _join(mover: TapeMover, at: Point, taken: Sequence[Point]) -> Point | None:
    """A free spot touching the base at a point, or failing that one of those that touch it."""
    board, unit = mover.board, mover.unit
    spots = [*(other.spot for other in board.on_table() if other.id != unit.id), *taken]
    base = tape(board).base
    ring = [at, *(spot for spot in spots if 0 < math.dist(spot, at) <= contact(board.rules) * 2)]
    free = [
        spot
        for centre in ring
        for spot in beside(board, centre, unit.at or at)
        if all(math.dist(spot, other) >= base * 0.95 for other in spots)
    ]
    return next((spot for spot in free if mover.allows(spot)), free[0] if free else None)


def _is_friend(mover: TapeMover, place: Feature | Point) -> bool:
    return any(u.at == place and u.id != mover.unit.id for u in mover.board.army(mover.unit.side))


class Way(NamedTuple):
    route: Route
    bad: bool


class March(Stride):
    """One figure's move. Any bad going on the way makes it the shorter move."""

    def __init__(self, board: Board, unit: Unit) -> None:
        rules = tape(board)
        good, self.short = (allowance(rules, unit, going) for going in ("good", "bad"))
        super().__init__(board, unit, rules.going(unit), rules.base * _ROOM, good)
        self.good, self.open = good_ground(board, unit), open_ground(board, unit)

    def way(self, to: Point) -> Way:
        """The cheapest way there. Raises Illegal if there is none."""
        unit, start, length = self.unit, self.unit.spot, self.table.length
        if not self.table.contains(to):
            raise Illegal(f"That takes {unit} off the table. Move it less far, or 'withdraw' it.")
        distance = math.dist(start, to)
        ends_good = self.good.passable(start) and self.good.passable(to)
        near = ends_good and distance <= self.limit + HAIR
        if near and (route := self.good.route(start, to)).cost <= self.limit + HAIR:
            return Way(route, False)
        direct = Route((start, to), distance)
        if self.board.ruling("anyway", unit):
            return Way(direct, not ends_good)
        anyway = go_anyway(unit)
        if self.open.straight(start, to) == math.inf:
            if not self.open.passable(to):
                piece = self.table.features_at(to)[0].name
                raise Illegal(f"{unit} cannot enter {piece}. Choose other ground.", anyway)
            raise TooFar(f"{unit} has no clear way there. Try 'toward' instead of 'to'.", anyway)
        if (distance := self.table.separation(start, to)) <= self.short + HAIR:
            return Way(direct, True)
        easy = ends_good and self.good.straight(start, to) < math.inf
        limit, why = (self.limit, "") if easy else (self.short, " through bad going")
        raise TooFar(
            f"{unit} can move {length(limit)}{why}; that is {self.table.beyond(distance, limit)}. "
            "Say 'toward' to go as far as it can.",
            anyway,
            close=distance <= limit + self.table.slack,
            over=distance / limit - 1 if limit else math.inf,
        )

    def route(self, to: Point) -> Route:
        return self.way(to).route

    def check(self, to: Point) -> None:
        self.way(to)
        check_room(self.board, {self.unit.id: to})
        near = contact(self.board.rules)
        for enemy in self.board.army(1 - self.unit.side):
            if math.dist(to, enemy.spot) <= near:
                raise Illegal(f"That runs {self.unit} into {enemy}. Stop short, or 'assault' it.")

    def effort(self) -> Row:
        return distances(self.table, self.unit.spot)

    def easy(self) -> Mask:
        """The waypoints that it reaches by a straight line over good going."""
        if not self.good.passable(self.unit.spot):
            return np.zeros(len(self.table.lattice), dtype=bool)
        return self.good.straight_costs(self.unit.spot) <= self.limit

    def within(self) -> Mask:
        mask = self.easy() | self.hard()
        return self._unrefused(mask, self.base * 3)

    def hard(self) -> Mask:
        """The waypoints that it reaches by a straight line through any going."""
        clear = self.open.straight_costs(self.unit.spot) < np.inf
        return clear & (ranges(self.table, self.unit.spot) <= self.short)

    def into(self, place: Feature | Point, taken: Sequence[Point], side: float | None) -> Point:
        if not isinstance(place, Feature) and _is_friend(self, place):
            return _join(self, place, taken) or place
        return super().into(place, taken, side)


class GroupMarch(March):
    """Figures in base contact keep their formation. Spots are those of the middle one."""

    def __init__(self, board: Board, lot: Sequence[Unit]) -> None:
        super().__init__(board, middle(lot))
        self.lot, self.each = lot, [March(board, unit) for unit in lot]
        self.limit, self.short = min(m.limit for m in self.each), min(m.short for m in self.each)
        self.party, self.offsets = lot, shifted(lot, (0.0, 0.0))

    def footprint(self, to: Point) -> Sequence[Point]:
        return shifted(self.lot, to)

    def goal(self, place: Feature | Point, taken: Sequence[Point], side: float | None) -> Point:
        """The middle of a piece, where the most of them will be in it."""
        far = side is None and not self.allows(self.into(place, taken, side))
        if isinstance(place, Feature) and far:
            place = place.centre
        return super().goal(place, taken, side)

    def check(self, to: Point) -> None:
        for march, spot in zip(self.each, shifted(self.lot, to), strict=True):
            march.check(spot)
        ends = zip(self.lot, self.footprint(to), strict=True)
        check_room(self.board, {unit.id: spot for unit, spot in ends})

    def _cells(self, offset: Point) -> NDArray[np.intp]:
        """For each waypoint of the middle figure, the one nearest to another figure."""
        lattice = self.table.lattice
        across, up = (round(part / lattice.pitch) for part in offset)
        line, column = np.divmod(np.arange(len(lattice)), lattice.columns)
        column = np.clip(column + across, 0, lattice.columns - 1)
        return np.asarray(np.clip(line + up, 0, lattice.lines - 1) * lattice.columns + column)

    def cells(self) -> list[NDArray[np.intp]]:
        return [self.table.rows.get(("shift", o), partial(self._cells, o)) for o in self.offsets]

    def _all(self, masks: Sequence[Mask]) -> Mask:
        lattice = self.table.lattice
        fits = np.logical_and.reduce([m[c] for m, c in zip(masks, self.cells(), strict=True)])
        for axis, row, size in ((0, lattice.x, self.table.width), (1, lattice.y, self.table.depth)):
            spread = [offset[axis] for offset in self.offsets]
            fits &= (row + min(spread) >= 0) & (row + max(spread) <= size)
        return np.asarray(fits)

    def easy(self) -> Mask:
        return super().easy() & self._all([march.easy() for march in self.each])

    def hard(self) -> Mask:
        each = [march.hard() for march in self.each] if self.table.places else []
        return super().hard() & self._all(each) if each else super().hard()

    def within(self) -> Mask:
        return super().within() & self._all([self.open.open] * len(self.lot))

    def free(self, taken: Sequence[Point] = ()) -> Mask:
        mask = self._room({unit.id for unit in self.lot}, taken)
        return self._all([mask] * len(self.lot))

    def into(self, place: Feature | Point, taken: Sequence[Point], side: float | None) -> Point:
        """With as many of them inside a piece as will fit."""
        if (
            isinstance(place, Feature)
            and place.kind != "square"
            and side is None
            and place is not self.home
        ):
            x, y = self.table.lattice.x, self.table.lattice.y
            each = [shapely.intersects_xy(place.area, x + dx, y + dy) for dx, dy in self.offsets]
            count = np.sum(each, axis=0)
            if spot := self.best(count * 100 - self.effort(), (count > 0) & self.free(taken)):
                return spot
        return Stride.into(self, place, taken, side)


def marching(board: Board, lot: Sequence[Unit]) -> March:
    return GroupMarch(board, lot) if len(lot) > 1 else March(board, lot[0])


class Stand(Placer):
    """Sent to a friend, a figure touches him. A group that is shifted together stays a group."""

    def __init__(self, board: Board, unit: Unit, zone: tuple[float, float] | None) -> None:
        rules = tape(board)
        super().__init__(board, unit, rules.going(unit), rules.base * _ROOM, zone)

    def into(self, place: Feature | Point, taken: Sequence[Point], side: float | None) -> Point:
        if not isinstance(place, Feature) and _is_friend(self, place):
            return _join(self, place, taken) or place
        spot = super().into(place, taken, side)
        lots = groups(self.board.rules, self.board.army(self.unit.side))
        bunched = any(self.unit in lot[1:] for lot in lots)
        if bunched and taken and math.dist(spot, taken[-1]) <= self.table.grid:
            return _join(self, taken[-1], taken) or spot
        return spot
