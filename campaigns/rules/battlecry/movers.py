"""Where a unit may go: by a move, by a retreat, or when it is simply stood on the board."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import ClassVar

from campaigns.engine import Board, Mover, Unit
from campaigns.errors import Illegal, TooFar
from campaigns.rules.battlecry.ground import built, edge, ground, hexes, known_mines, tiles
from campaigns.rules.battlecry.units import NOBODY, kind
from campaigns.table import Feature, Point, off_arc


def marches(board: Board, goal: Sequence[Point], pace: int = 1) -> dict[Point, float]:
    """The turns that it takes to get from each hex to any of some others, units aside."""
    table, terrain = hexes(board), tiles(board)

    def spread() -> dict[Point, float]:
        turns = dict.fromkeys(goal, 0.0)
        for at in (queue := list(turns)):
            cost = turns[at] + (1.0 if terrain[at].stop else 1 / pace)
            for near in table.neighbours(at):
                if not terrain[near].barred and cost < turns.get(near, 1e9) - 1e-6:
                    turns[near] = cost
                    queue.append(near)
        return turns

    return table.rows.get((built(board), *goal, pace), spread)


class HexMover(Mover):
    def into(self, place: Feature | Point, taken: Sequence[Point], side: float | None) -> Point:
        table, unit = hexes(self.board), self.unit
        cells = list(place.points) if isinstance(place, Feature) else [place]
        if side is not None:
            middle = table.centre(place) if isinstance(place, Feature) else place
            cells = [max(cells, key=lambda at: self._along(middle, at, side))]
        taken = () if kind(self.board, unit).calls else taken
        wanted = [at for at in cells if at not in taken]
        # Several units sent to one hex, or one sent to where another stands, end beside it.
        if not wanted or not (isinstance(place, Feature) or self.allows(place)):
            wanted = [at for cell in cells for at in table.neighbours(cell) if at not in taken]
        start = unit.at or cells[0]
        best = min(wanted or cells, key=lambda at: (not self.allows(at), table.distance(start, at)))
        return table.nearest_cell(best)

    def _along(self, start: Point, to: Point, degrees: float) -> float:
        table = hexes(self.board)
        off = off_arc(degrees, table.bearing(start, to))
        return table.distance(start, to) * (1 - off / 90)

    def _free(self, taken: Sequence[Point]) -> list[Point]:
        mined = known_mines(self.board, self.unit.side)
        if free := [at for at in self.spots() if at not in taken and at not in mined]:
            return free
        raise Illegal(f"{self.unit} has no free hex to go to. Move another unit first.")

    def toward(self, place: Feature | Point, taken: Sequence[Point]) -> Point:
        way = marches(self.board, place.points if isinstance(place, Feature) else (place,))
        return min(self._free(taken), key=lambda at: way.get(at, 1e9))

    def goal(self, place: Feature | Point, taken: Sequence[Point], side: float | None) -> Point:
        spot = self.into(place, taken, side)
        return spot if isinstance(place, Feature) or place in taken else place

    def nearer(self, goal: Point, taken: Sequence[Point] = ()) -> Point | None:
        way, mined = marches(self.board, (goal,)), known_mines(self.board, self.unit.side)
        here = way.get(self.unit.spot, 1e9)
        free = (at for at in self.spots() if at not in taken and at not in mined)
        return min(
            (at for at in free if way.get(at, 1e9) < here), key=way.__getitem__, default=None
        )

    def arrives(self, at: Point, goal: Point) -> bool:
        return at == goal

    def by(self, degrees: float, distance: float | None, taken: Sequence[Point]) -> Point:
        table, start = hexes(self.board), self.unit.spot
        ahead = [
            at
            for at in self._free(taken)
            if off_arc(degrees, table.bearing(start, at)) <= 31
            and distance in (None, table.distance(start, at))
        ]
        if not ahead:
            raise Illegal(
                f"{self.unit} cannot go {'that way' if not distance else 'there'}. {self}"
            )
        return max(ahead, key=lambda at: self._along(start, at, degrees))

    def __str__(self) -> str:
        """The remedy for a refused hex."""
        names = [hexes(self.board).square(at) for at in self.spots()]
        if not names:
            return "It has nowhere to go: leave it where it is."
        return f"It can reach {', '.join(names[:12])}{' and more' if names[12:] else ''}."

    def check_hex(self, to: Point) -> None:
        if not hexes(self.board).contains(to):
            raise Illegal(f"{to[0]:g},{to[1]:g} is not a hex. Name one, such as D4.")
        if (tile := tiles(self.board)[to]).barred:
            raise Illegal(f"{tile.name} is impassable. {self}")


class Choices(HexMover):
    """A few given hexes."""

    def __init__(self, board: Board, unit: Unit, ends: Sequence[Point]) -> None:
        super().__init__(board, unit)
        self.ends = ends

    def spots(self) -> Sequence[Point]:
        return self.ends

    def check(self, to: Point) -> None:
        if to not in self.ends:
            raise Illegal(f"{self.unit} cannot go there. {self}")


class Steps(HexMover):
    """A move of up to `pace` hexes. It goes round the mines that its side knows of."""

    travels: ClassVar[bool] = True

    def __init__(self, board: Board, unit: Unit, pace: int) -> None:
        super().__init__(board, unit)
        self.pace, self.ground = pace, ground(board)

    @cached_property
    def paths(self) -> dict[Point, tuple[Point, ...]]:
        """The hexes entered on the way to each that it can reach."""
        here, unit = self.ground, self.unit
        paths: dict[Point, tuple[Point, ...]] = {unit.spot: ()}
        barred = self.board.ruled("barred", unit)
        for at in (queue := [unit.spot]):
            if len(paths[at]) == self.pace:
                break
            for to in here.table.neighbours(at):
                if to not in paths and to not in barred and here.has_room(unit, to):
                    paths[to] = (*paths[at], to)
                    if not self.stops(to):
                        queue.append(to)
        del paths[unit.spot]
        return paths

    @cached_property
    def _mined(self) -> tuple[Point, ...]:
        return known_mines(self.board, self.unit.side)

    def stops(self, at: Point) -> bool:
        return self.ground.tiles[at].stop or at in self.ground.stacks or at in self._mined

    @cached_property
    def way_off(self) -> tuple[Point, ...] | None:
        """The hexes entered before leaving by its own edge, which takes one more step."""
        if self.board.ruling("no exit", self.unit):
            return None
        table, home = self.ground.table, edge(self.board, self.unit.side)
        for at, path in {self.unit.spot: (), **self.paths}.items():
            moving = len(path) < self.pace and not (path and self.stops(at))
            if moving and not table.from_edge(at, home):
                return path
        return None

    def spots(self) -> Sequence[Point]:
        return list(self.paths)

    def by(self, degrees: float, distance: float | None, taken: Sequence[Point]) -> Point:
        """Beyond its pace, the hex that was meant, for `check` to refuse."""
        if distance is None or distance <= self.pace:
            return super().by(degrees, distance, taken)
        table, start = self.ground.table, self.unit.spot
        ring = [at for at in table.cells() if table.distance(start, at) == distance]
        if ahead := [at for at in ring if off_arc(degrees, table.bearing(start, at)) <= 31]:
            return max(ahead, key=lambda at: self._along(start, at, degrees))
        return super().by(degrees, distance, taken)

    def check(self, to: Point) -> None:
        if to in self.paths:
            return
        self.check_hex(to)
        table, unit = self.ground.table, self.unit
        name, far = table.square(to), table.distance(unit.spot, to)
        if not far:
            raise Illegal(f"{unit} is in {name} already. {self}")
        if far > self.pace:
            why = f"{name} is {table.length(far)} from {unit}, which moves {self.pace}."
            raise TooFar(f"{why} {self}")
        if not self.ground.has_room(unit, to):
            raise Illegal(f"{self.ground.stacks[to].front} is in {name}. {self}")
        raise TooFar(f"Units or terrain stop {unit} on the way to {name}. {self}")


class Placer(HexMover):
    """Any hex with room, within some rows of the unit's own edge if there is a `zone`."""

    def __init__(self, board: Board, unit: Unit, zone: tuple[float, float] | None) -> None:
        super().__init__(board, unit)
        self.zone, self.ground = zone or (0.0, 1e9), ground(board)

    def _in_zone(self, at: Point) -> bool:
        row = self.ground.table.from_edge(at, edge(self.board, self.unit.side))
        return self.zone[0] <= row <= self.zone[1]

    def spots(self) -> Sequence[Point]:
        here = self.ground
        free = [at for at, tile in here.tiles.items() if not (tile.barred or at in here.stacks)]
        return [at for at in free if self._in_zone(at)] or free

    def regions(self) -> Mapping[Point, int]:
        import networkx as nx  # slow to import, and often not needed

        table, tiles = self.ground.table, self.ground.tiles
        ways: nx.Graph[Point] = nx.Graph()
        ways.add_edges_from((at, near) for at in tiles for near in table.neighbours(at))
        ways.remove_nodes_from(at for at, tile in tiles.items() if tile.barred)
        return {at: n for n, region in enumerate(nx.connected_components(ways)) for at in region}

    def check(self, to: Point) -> None:
        self.check_hex(to)
        if not self._in_zone(to) and to not in self.spots():
            near, far = (int(row) + 1 for row in self.zone)
            raise Illegal(f"{self.unit} deploys in rows {near} to {far} from your edge. {self}")
        stack = self.ground.stacks.get(to, NOBODY)
        if to != self.unit.at and not stack.joined(self.board, self.unit):
            raise Illegal(f"{stack.front} is in {hexes(self.board).square(to)}. {self}")
