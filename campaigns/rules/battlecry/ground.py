"""The board as the rules read it: each hex's terrain, who stands where, cover and sight."""

from functools import cached_property
from typing import Any, NamedTuple, cast

from campaigns.engine import Board, Draft, Unit, View, World
from campaigns.errors import Unreadable
from campaigns.rules.battlecry.units import NOBODY, Stack
from campaigns.table import Feature, HexBoard, Point, inward, off_arc


class Cover(NamedTuple):
    dice: int
    words: str
    only_from: str = ""
    facing: float | None = None


class Tile(NamedTuple):
    """All the terrain of one hex together."""

    name: str = ""
    kinds: tuple[str, ...] = ()
    stop: bool = False
    no_fire: bool = False
    barred: bool = False
    blocks: bool = False
    fires: int = 0
    ignores: int = 0
    covers: tuple[Cover, ...] = ()


def hexes(board: Board) -> HexBoard:
    return cast(HexBoard, board.scenario.table)


def edge(board: Board, side: int) -> str:
    return board.scenario.sides[side].edge


def forward(board: Board, side: int) -> float:
    return inward(edge(board, side))


def secret(board: Board, side: int) -> dict[str, Any]:
    """A side's secrets, or nothing if this is the other side's view."""
    if isinstance(board, World):
        return board.secrets[side]
    return board.secret if isinstance(board, View) and board.side == side else {}


def known_mines(board: Board, side: int) -> tuple[Point, ...]:
    return (*board.notes.get("mines", ()), *secret(board, side).get("mines", ()))


def built(board: Board) -> tuple[Feature, ...]:
    """The fieldworks and bridges made during the battle."""
    return cast(tuple[Feature, ...], board.notes.get("built", ()))


def tile_of(terrain: dict[str, Any], pieces: list[Feature]) -> Tile:
    if any(piece.kind == "bridge" for piece in pieces):
        pieces = [piece for piece in pieces if piece.kind != "river"]
    rows = [terrain.get(piece.kind, {}) for piece in pieces]
    covers = []
    for piece, row in zip(pieces, rows, strict=True):
        if "cover" in row:
            word = {"hill": "on", "fence": "behind"}.get(piece.kind, "in")
            words = f"{word} {piece.name}"
            covers.append(Cover(row["cover"], words, row.get("from", ""), piece.facing))
    stop, no_fire, barred, blocks = (
        any(row.get(key) for row in rows) for key in ("stop", "no_fire", "barred", "blocks")
    )
    return Tile(
        pieces[-1].name if pieces else "",
        tuple(piece.kind for piece in pieces),
        *(stop, no_fire, barred, blocks),
        min((row.get("fires", 0) for row in rows), default=0),
        max((row.get("ignores", 0) for row in rows), default=0),
        tuple(sorted(covers, key=lambda cover: -cover.dice)),
    )


def tiles(board: Board) -> dict[Point, Tile]:
    table, made = hexes(board), built(board)

    def lay() -> dict[Point, Tile]:
        terrain = board.rules.tables["terrain"]
        return {
            at: tile_of(terrain, [*(f for f in made if at in f.points), *table.features_at(at)])
            for at in table.cells()
        }

    return table.kept.get(("tiles", made), lay)


class Ground:
    """One moment's board. Build another after anything moves."""

    def __init__(self, board: Board) -> None:
        self.board, self.table, self.tiles = board, hexes(board), tiles(board)
        self.stacks: dict[Point, Stack] = {}
        # Those for whom a file or a correction left no room.
        self.crowded: list[Unit] = []
        for unit in board.on_table():
            if joined := self.stacks.get(unit.spot, NOBODY).joined(board, unit):
                self.stacks[unit.spot] = joined
            else:
                self.crowded.append(unit)

    def stack(self, unit: Unit) -> Stack:
        return self.stacks.get(unit.spot, NOBODY)

    def aboard(self, unit: Unit) -> bool:
        passenger = self.stack(unit).passenger
        return passenger is not None and passenger.id == unit.id

    def in_front(self, unit: Unit) -> bool:
        """Neither carried nor attached."""
        return self.stack(unit).front.id == unit.id

    def party(self, unit: Unit) -> list[Unit]:
        """A unit with all who go where it goes."""
        return self.stack(unit).members if self.in_front(unit) else [unit]

    def officer_with(self, unit: Unit) -> Unit | None:
        figure = self.stack(unit).figure
        return figure if figure and figure.type == "officer" else None

    def fronts(self, side: int) -> list[Unit]:
        return self._fronts[side]

    @cached_property
    def _fronts(self) -> list[list[Unit]]:
        units = [stack.front for stack in self.stacks.values()]
        return [[unit for unit in units if unit.side == side] for side in (0, 1)]

    def has_room(self, unit: Unit, at: Point) -> bool:
        """Whether a unit and its party may end a move in a hex."""
        if self.tiles[at].barred:
            return False
        stack = self.stacks.get(at)
        if stack is None:
            return True
        party = self.party(unit) if unit.at else [unit]
        return all(stack.joined(self.board, member, boarding=False) for member in party)

    def clear(self, a: Point, b: Point) -> bool:
        """Units and terrain block a line, but along an edge only if they are on both sides."""

        def blocks(at: Point) -> bool:
            return at in self.stacks or (at in self.tiles and self.tiles[at].blocks)

        cut, left, right = self.table.between(a, b)
        return not (any(map(blocks, cut)) or (any(map(blocks, left)) and any(map(blocks, right))))

    def sees(self, a: Unit, b: Unit) -> bool:
        ruled = self.board.ruling("sight", a, b)
        return self.clear(a.spot, b.spot) if ruled is None else bool(ruled)

    def cover(self, at: Point, side: int, source: Point | None) -> Cover | None:
        """The best cover that a side has in a hex. Off-board fire has no `source`."""
        ahead = forward(self.board, side)
        for cover in self.tiles[at].covers:
            if cover.only_from == "below" and source and "hill" in self.tiles[source].kinds:
                continue
            if cover.only_from == "front":
                way = self.table.bearing(at, source) if source else ahead
                if off_arc(ahead if cover.facing is None else cover.facing, way) >= 90:
                    continue
            return cover
        return None

    def behind(self, at: Point, side: int) -> list[Point]:
        """The hexes one row nearer to a side's edge."""
        row = at[1] + (1 if edge(self.board, side) == "north" else -1)
        return [near for near in self.table.neighbours(at) if near[1] == row]

    def nearest_room(self, unit: Unit, among: list[Point], to: Point) -> Point | None:
        free = [at for at in among if at not in self.stacks and not self.tiles[at].barred]
        mined = known_mines(self.board, unit.side)
        return min(free, key=lambda at: (at in mined, self.table.distance(at, to)), default=None)


def ground(board: Board) -> Ground:
    """A view or a world never changes, so it keeps its ground as it would a cached property."""
    if isinstance(board, Draft):
        return Ground(board)
    if "_ground" not in board.__dict__:
        board.__dict__["_ground"] = Ground(board)
    return cast(Ground, board.__dict__["_ground"])


def parse_hex(view: Board, text: str) -> Point:
    if square := hexes(view).parse_square(text.strip()):
        return square.points[0]
    raise Unreadable(f"'{text.strip()}' is not a hex. Name one by letter and row, such as D4.")
