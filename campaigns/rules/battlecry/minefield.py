"""The mines that a side hides before the battle."""

from collections.abc import Sequence
from typing import ClassVar

from campaigns.engine import (
    Agenda,
    Board,
    Decision,
    Dice,
    Draft,
    Order,
    View,
    World,
    counted,
    listed,
)
from campaigns.errors import Illegal, Unreadable
from campaigns.rules.battlecry.ground import edge, ground, hexes, parse_hex
from campaigns.table import Point


class Sow(Order, tag="rules.battlecry.Sow"):
    side: int
    cells: tuple[Point, ...]

    def say(self, view: View) -> str:
        names = " ".join(hexes(view).square(at).lower() for at in self.cells)
        return f"mine {names}" if names else "done"

    def label(self, view: View) -> str:
        return f"Mine {listed(map(hexes(view).square, self.cells))}" if self.cells else "Lay none"

    def run(self, world: Draft, dice: Dice) -> Agenda:
        side = self.side
        world.keep_secret(side, mines=tuple(sorted(self.cells)))
        world.notes[f"hidden{side}"] = len(self.cells)
        if self.cells:
            names = listed(map(hexes(world).square, self.cells))
            text = f"Your mines are in {names}. Leave them unmarked; they harm both sides."
            world.tell("note", text, side, seen_by=side)
            text = f"The {world.name(side)} side has hidden mines in its {_first_rows(world)}."
            world.tell("note", text, side, seen_by=1 - side)
        return ()


def minable(board: Board, side: int) -> list[Point]:
    here, rows = ground(board), board.rules.tables["mines"]["rows"]
    return [
        at
        for at, tile in here.tiles.items()
        if here.table.from_edge(at, edge(board, side)) < rows
        and not (tile.barred or at in here.stacks)
    ]


def lay_openly(world: Draft, side: int) -> None:
    """A side's mines in plain view: as far forward as they may go, and before its objectives."""
    table, home = hexes(world), edge(world, side)
    goals = [objective.at for objective in world.scenario.objectives]

    def drawbacks(at: Point) -> tuple[float, float]:
        return -table.from_edge(at, home), min((table.distance(at, g) for g in goals), default=0)

    free = sorted((at for at in minable(world, side) if at not in goals), key=drawbacks)
    if cells := free[: int(world.scenario.option(side, "mines"))]:
        world.notes["mines"] = (*world.notes.get("mines", ()), *cells)
        names = listed(map(table.square, cells))
        world.tell("note", f"Mark {names} as mined. The mines harm both sides.", side)


class Minefield(Decision, tag="rules.battlecry.Minefield"):
    """Before the battle, a side notes its mines in secret."""

    verbs: ClassVar[dict[str, str]] = {
        "mine": "mine d3 e3 h3: all your hidden mines, on one line",
        "done": "done: lay none",
    }

    def count(self, board: Board) -> int:
        return int(board.scenario.option(self.side, "mines"))

    def stands(self, world: World) -> bool:
        return self.count(world) > 0

    def text(self, view: View) -> str:
        most = hexes(view).length(self.count(view))
        return f"Mine up to {most} in secret, in your {_first_rows(view)}."

    def options(self, view: View) -> Sequence[Order]:
        table, home = hexes(view), edge(view, self.side)
        free = sorted(minable(view, self.side), key=lambda at: -table.from_edge(at, home))
        lots = (tuple(free[start::3][: self.count(view)]) for start in (1, 0, 2))
        return [Sow(self.side, lot) for lot in dict.fromkeys((*lots, ()))]

    def default(self, view: View) -> Order | None:
        return self.options(view)[0]

    def read(self, view: View, verb: str, rest: str) -> Order | None:
        words = [word for word in rest.replace(",", " ").split() if word != "and"]
        if verb == "mine" and not words:
            raise Unreadable(f"Name the hexes. {self.remedy(view)}")
        return Sow(self.side, tuple(dict.fromkeys(parse_hex(view, word) for word in words)))

    def check(self, view: View, order: Order) -> None:
        if not isinstance(order, Sow) or order.side != self.side:
            raise Illegal(f"Lay your mines first. {self.remedy(view)}")
        if len(order.cells) > self.count(view):
            raise Illegal(f"You have {counted(self.count(view), 'mine')}. Name fewer hexes.")
        for at in order.cells:
            if at not in minable(view, self.side):
                name, rows = hexes(view).square(at), _first_rows(view)
                raise Illegal(f"{name} is not an empty hex in your {rows}. Change it.")


def _first_rows(board: Board) -> str:
    rows = board.rules.tables["mines"]["rows"]
    return "first row" if rows == 1 else f"first {rows} rows"
