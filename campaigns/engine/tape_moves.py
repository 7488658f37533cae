"""Moving and placing units with a tape."""

import math
from collections.abc import Mapping, Sequence, Set
from functools import cached_property
from itertools import takewhile
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from campaigns.engine.corrections import go_anyway
from campaigns.engine.moves import Mover
from campaigns.engine.room import check_room, full_places
from campaigns.engine.units import Unit
from campaigns.engine.world import Board
from campaigns.errors import Illegal, TooFar
from campaigns.table import HAIR, Feature, Point, places, step, wording
from campaigns.table.lattice import Mask, Row
from campaigns.table.routes import Going, Route, ground
from campaigns.table.sight import along
from campaigns.table.waypoints import distances, from_edge, inside


class TapeMover(Mover):
    """Chooses among waypoints for a loose order. `base` is the room that a unit takes up."""

    def __init__(self, board: Board, unit: Unit, going: Going, base: float) -> None:
        super().__init__(board, unit)
        self.table, self.base = board.table, base
        self.ground = ground(board.table, going)

    def within(self) -> Mask:
        """The waypoints that it could get to on an empty table."""
        raise NotImplementedError

    def effort(self) -> Row:
        """What makes one waypoint a nearer choice than another."""
        raise NotImplementedError

    def free(self, taken: Sequence[Point] = ()) -> Mask:
        """The waypoints with room for it."""
        return self._room({self.unit.id}, taken)

    def _room(self, moving: Set[str], taken: Sequence[Point]) -> Mask:
        bases = self.board.kept(("bases", self.base), self._bases).copy()
        for key in moving:
            if (unit := self.board.units.get(key)) and unit.status == "table":
                bases[self._covered(unit.spot)] -= 1
        for spot in taken:
            bases[self._covered(spot)] += 1
        mask: Mask = self.ground.open & (bases == 0)
        if full := full_places(self.board, self.unit.side, moving, taken):
            mask &= places.outside(self.table, full)
        return mask

    def _bases(self) -> NDArray[np.intp]:
        """How many bases are in the way at each waypoint."""
        covered = [self._covered(unit.spot) for unit in self.board.on_table()]
        cells = np.concatenate(covered) if covered else np.zeros(0, dtype=np.intp)
        return np.bincount(cells, minlength=len(self.table.lattice))

    def _covered(self, spot: Point) -> NDArray[np.intp]:
        return self.table.memo.get(
            ("covered", spot, self.base),
            lambda: np.flatnonzero(distances(self.table, spot) < self.base * 0.95),
        )

    @cached_property
    def reach(self) -> Mask:
        """The free waypoints in reach. Close to exact: confirm the chosen one with `allows`."""
        return self.within() & self.free()

    def may_enter(self, piece: Feature) -> bool:
        open_to_it = self.ground.open & self.table.lattice.inside(piece.area)
        return bool(open_to_it.any()) or self.ground.passable(piece.centre)

    def spots(self) -> Sequence[Point]:
        return [self.table.lattice.points[index] for index in np.flatnonzero(self.reach)]

    def regions(self) -> Mapping[Point, int]:
        return self.ground.regions

    def best(self, scores: Row, among: Mask | None = None) -> Point | None:
        """The legal waypoint with the highest score."""
        ranked = np.where(self.reach if among is None else self.reach & among, scores, -np.inf)
        for _ in range(12):
            index = int(ranked.argmax())
            if ranked[index] == -np.inf:
                break
            if self.allows(self.table.lattice.points[index]):
                return self.table.lattice.points[index]
            ranked[index] = -np.inf
        return None

    def into(self, place: Feature | Point, taken: Sequence[Point], side: float | None) -> Point:
        table, free = self.table, self.free(taken)
        if isinstance(place, Feature):
            area, centre = table.lattice.inside(place.area), place.centre
            if place in table.places and taken and not (area & free).any():
                # Those of a party for whom there is no room stand beside it.
                area, cost = places.ranges(table, centre) <= self.base * 3, distances(table, centre)
            elif side is not None:
                cost = distances(table, step(centre, side, math.sqrt(place.area.area)))
            elif place.kind == "square":
                cost = distances(table, centre)
            else:
                cost = self.effort()
                if place in table.places:
                    # All of it is as near as any, so the tie goes to the near side.
                    cost = cost + distances(table, self.unit.at or centre) / 1000
        else:
            centre, cost = place, distances(table, place)
            area = cost <= self.base * (1.5 + math.sqrt(len(taken)) / 2)
        if spot := self.best(-cost, area & free):
            return spot
        if not (area & free).any():
            return centre
        ranked = np.where(area & free, np.minimum(self.effort(), 1e9), np.inf)
        return table.lattice.points[int(ranked.argmin())]

    def toward(self, place: Feature | Point, taken: Sequence[Point]) -> Point:
        goal = self.into(place, taken, None)
        if self.allows(goal):
            return goal
        return self.best(-self.costs_to(goal), self.free(taken)) or goal

    def goal(self, place: Feature | Point, taken: Sequence[Point], side: float | None) -> Point:
        lattice, free = self.table.lattice, self.free(taken)
        if isinstance(place, tuple) and free[lattice.nearest(place)]:
            return place
        spot = self.into(place, taken, side)
        if free[cell := lattice.nearest(spot)] and self.effort()[cell] < math.inf:
            return spot
        # With no room there, or no straight line to it, a march still needs a spot to make for.
        centre = place.centre if isinstance(place, Feature) else place
        return lattice.points[int(np.where(free, distances(self.table, centre), np.inf).argmin())]

    def costs_to(self, goal: Point) -> Row:
        """How far each waypoint is from a goal. Those with no route rank after all the rest."""
        row: Row = np.minimum(self.ground.costs(goal), 1e6 + distances(self.table, goal))
        return row


class Stride(TapeMover):
    """One unit's move of at most `limit`.

    `why` ends the sentence "It can move 10 cm ...". `straight` allows no bends. `cap` is a lower
    limit for a move that ends in certain kinds of terrain.
    """

    travels: ClassVar[bool] = True

    def __init__(
        self,
        board: Board,
        unit: Unit,
        going: Going,
        base: float,
        limit: float,
        why: str = "",
        straight: bool = False,
        cap: tuple[tuple[str, ...], float] = ((), math.inf),
    ) -> None:
        super().__init__(board, unit, going, base)
        self.limit, self.why, self.straight, self.cap = limit, why, straight, cap

    @property
    def home(self) -> Feature | None:
        """The place that its whole party is in, and so does not move inside."""
        spots = (self.board.units.get(unit.id, unit).at for unit in self.party)
        homes = {self.table.place_at(spot) if spot else None for spot in spots}
        return homes.pop() if len(homes) == 1 else None

    def route(self, to: Point) -> Route:
        table, start = self.table, self.unit.spot
        if self.straight:
            route = Route((start, to), self.ground.straight(start, to))
        else:
            route = self.ground.route(start, to, self.limit + HAIR)
        if route.cost < math.inf and (table.place_at(start) or table.place_at(to)):
            route = min(route, self._door_to_door(to), key=lambda route: route.cost)
        if route.cost > self.limit + HAIR and self.board.ruling("anyway", self.unit):
            return Route((start, to), self.limit)
        return route

    def _door_to_door(self, to: Point) -> Route:
        """A move out of a place or into one is measured from or to its edge."""
        table, ground, start = self.table, self.ground, self.unit.spot
        if self.straight:
            return Route((start, to), table.separation(start, to))
        ends = self._doors(to)
        cells = [table.lattice.nearest(end) for end in ends]
        door = min(self._doors(start), key=lambda door: ground.costs(door)[cells].min())
        end = ends[int(ground.costs(door)[cells].argmin())]
        pairs = (door, end), places.doorsteps(table, start, to)
        best = min((ground.route(a, b, self.limit + HAIR) for a, b in pairs), key=lambda r: r.cost)
        return Route((start, *best.points[1:-1], to), best.cost)

    def _doors(self, spot: Point) -> list[Point]:
        """Where in its place a unit on a spot might just as well be standing."""
        place, points = self.table.place_at(spot), self.table.lattice.points
        own = places.cells(self.table).get(place, ()) if place else ()
        return [points[cell] for cell in own if self.ground.open[cell]] or [spot]

    def effort(self) -> Row:
        table, ground, start = self.table, self.ground, self.unit.spot
        if not table.places:
            return ground.straight_costs(start) if self.straight else ground.costs(start)
        if self.straight:
            return np.where(
                ground.straight_costs(start) < np.inf, places.ranges(table, start), np.inf
            )

        def search() -> Row:
            rows = [ground.costs(door) for door in self._doors(start)]
            return places.levelled(table, np.min(rows, axis=0))

        return table.rows.get((ground, "effort", self._doors(start)[0]), search)

    def into(self, place: Feature | Point, taken: Sequence[Point], side: float | None) -> Point:
        return self.unit.spot if place is self.home else super().into(place, taken, side)

    def within(self) -> Mask:
        costs = self.effort()
        mask = costs <= self.limit + HAIR
        if self.cap[0]:
            mask &= ~inside(self.table, self.cap[0]) | (costs <= self.cap[1] + HAIR)
        return self._unrefused(mask, self.base * 2)

    def toward(self, place: Feature | Point, taken: Sequence[Point]) -> Point:
        goal = self.into(place, taken, None)
        if self.allows(goal):
            return goal
        return self.onward(goal, taken) or super().toward(place, taken)

    def nearer(self, goal: Point, taken: Sequence[Point] = ()) -> Point | None:
        lattice, free = self.table.lattice, self.free(taken)
        if self.home and self.table.place_at(goal) is self.home:
            return None
        if place := self.table.place_at(goal):
            goal = spot if self.allows(spot := self.into(place, taken, None)) else goal
        if self.allows(goal) and free[lattice.nearest(goal)]:
            return None if goal == self.unit.at else goal
        if self.table.exact_routes:
            return self.onward(goal, taken)
        way = self.costs_to(goal)
        return self.best(-way, free & (way < way[lattice.nearest(self.unit.spot)]))

    def onward(self, goal: Point, taken: Sequence[Point] = ()) -> Point | None:
        """The move that gets nearest to a goal, round whatever is in the way; None if none does.

        It ends between waypoints if the going is too slow to reach the next.
        """
        way, start = self.costs_to(goal), self.unit.spot
        if spot := self.best(-way, self.free(taken) & (way < self.ground.join(way, start)[1])):
            return spot
        if not self.limit < (route := self.ground.route(start, goal)).cost < math.inf:
            return None
        others = [*taken, *(u.spot for u in self.board.on_table() if u.id != self.unit.id)]
        parts = takewhile(lambda part: part.length <= self.limit, route.walk(self.table.slack / 4))
        ends = reversed([part.points[-1] for part in parts])
        roomy = (end for end in ends if all(math.dist(end, at) >= self.base for at in others))
        return next((end for end in roomy if end != start and self.allows(end)), None)

    def _unrefused(self, mask: Mask, margin: float) -> Mask:
        """Not inside its place. After a "can't" it tries elsewhere, and in the end it stays put."""
        refused = self.board.ruled("barred", self.unit)
        # The first refusal only stops it short, where the tape is forgiven.
        most = 2 + ("forgive" in self.board.rules.tables["battle"])
        if self.home:
            mask &= places.outside(self.table, [self.home])
        for spot in refused:
            mask &= places.ranges(self.table, spot) > (margin if len(refused) < most else np.inf)
        return mask

    def check(self, to: Point) -> None:
        table, unit = self.table, self.unit
        if not table.contains(to):
            raise Illegal(f"That takes {unit} off the table. Move it less far, or 'withdraw' it.")
        if self.board.ruling("anyway", unit):
            return
        anyway = go_anyway(unit)
        self.check_place(to)
        route = self.route(to)
        if route.cost == math.inf:
            piece = next(iter(table.features_at(to)), None)
            if piece and not self.ground.passable(to):
                raise Illegal(f"{unit} cannot enter {piece.name}. Choose other ground.", anyway)
            way = "straight line" if self.straight else "way"
            raise TooFar(f"{unit} has no clear {way} there. Try 'toward' instead of 'to'.", anyway)
        limit, why = self.limit, self.why
        if self.cap[1] < limit and (piece := table.feature_at(to, self.cap[0])):
            limit, why = self.cap[1], f"into {piece.name}"
        if route.cost > limit + HAIR:
            cost = f"that is {table.excess(route.cost, limit)}"
            if route.cost > math.dist(unit.spot, to) + 0.5:
                cost = f"that move counts as {table.beyond(route.cost, limit)} over that ground"
            raise TooFar(
                f"{unit} can move {table.length(limit)}{' ' if why else ''}{why}; {cost}. "
                "Say 'toward' to go as far as it can.",
                anyway,
                close=route.cost <= limit + table.slack,
                over=route.cost / limit - 1 if limit else math.inf,
            )

    def check_place(self, to: Point) -> None:
        unit, table = self.unit, self.table
        leaves = not table.from_edge(to, self.board.scenario.sides[unit.side].edge)
        if self.home and table.place_at(to) is self.home and not leaves:
            raise Illegal(f"{unit} is in {self.home.name} already, and that is all one place.")
        check_room(self.board, {} if leaves else {unit.id: to})

    def short_of(self, to: Point) -> Point | None:
        start, pace = self.unit.spot, self.table.slack / 8
        spare = max(self.table.separation(start, to) - self.limit, 0)
        for paces in range(int((math.dist(start, to) - spare) / pace + 1e-6), 0, -1):
            x, y = along(start, to, paces * pace)
            if self.allows(spot := (round(x, 2), round(y, 2))):
                return spot
        return None

    def candidates(self) -> list[Point]:
        """A few moves for a menu: as far as it can go in each of four directions."""
        x, y = self.table.lattice.x, self.table.lattice.y
        dx, dy = x - self.unit.spot[0], y - self.unit.spot[1]
        pulls = (dy - abs(dx) / 2, dx - abs(dy) / 2, -dy - abs(dx) / 2, -dx - abs(dy) / 2)
        found = (self.best(pull, pull > 0) for pull in pulls)
        return list(dict.fromkeys(spot for spot in found if spot))

    def way_out(self) -> Point | None:
        """A spot on its own edge that it can reach, and so leave the table by."""
        edge = self.board.scenario.sides[self.unit.side].edge
        straight_off = self.table.on_edge(self.unit.spot, edge)
        if self.table.separation(self.unit.spot, straight_off) > self.limit + HAIR:
            return None
        if self.board.ruling("no exit", self.unit):
            return None
        gaps = from_edge(self.table, edge)
        nearest = int(np.where(gaps <= gaps.min(), self.effort(), np.inf).argmin())
        starts = (self.unit.spot, self.table.lattice.points[nearest])
        exits = (self.table.on_edge(start, edge) for start in starts)
        return next((spot for spot in exits if self.allows(spot)), None)

    def check_way_out(self) -> Point:
        """Where it leaves the table. Refuses if it cannot, unless the player has said "anyway"."""
        unit, edge = self.unit, self.board.scenario.sides[self.unit.side].edge
        if self.board.ruling("anyway", unit):
            return self.table.on_edge(unit.spot, edge)
        if spot := self.way_out():
            return spot
        when = "in one straight move" if self.straight else "this turn"
        raise Illegal(
            f"{unit} cannot reach the {edge} edge {when}. Move it {edge} first.",
            go_anyway(unit),
        )


class Placer(TapeMover):
    """Standing a unit anywhere in a zone measured from its edge, or anywhere at all."""

    def __init__(
        self, board: Board, unit: Unit, going: Going, base: float, zone: tuple[float, float] | None
    ) -> None:
        # The player's word on where a unit stands is final, so only a zone brings terrain in.
        super().__init__(board, unit, going if zone else Going(), base)
        self.edge = unit.edge or board.scenario.sides[unit.side].edge
        self.zone = zone or (0.0, math.inf)

    def within(self) -> Mask:
        depth = from_edge(self.table, self.edge)
        return (depth >= self.zone[0]) & (depth <= self.zone[1])

    def effort(self) -> Row:
        middle = self.table.on_edge((self.table.width / 2, self.table.depth / 2), self.edge)
        return distances(self.table, self.unit.at or middle)

    def check(self, to: Point) -> None:
        table, (near, far) = self.table, self.zone
        if not table.contains(to):
            raise Illegal(f"That puts {self.unit} off the table. Choose a spot on it.")
        depth = table.from_edge(to, self.edge)
        if not near - HAIR <= depth <= far + HAIR:
            raise Illegal(
                f"{self.unit} must deploy {wording.zone(table, near, far)} the {self.edge} edge; "
                f"that is {table.length(depth)}. Choose a spot in that zone."
            )
        if far < math.inf:
            check_room(self.board, {self.unit.id: to})
        if not self.ground.passable(to):
            piece = table.features_at(to)[0].name
            raise Illegal(f"{self.unit} cannot stand in {piece}. Choose other ground.")
