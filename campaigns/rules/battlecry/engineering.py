"""Fieldworks, bridges and mines: the engineers' three tasks, and mines laid before the battle."""

from collections.abc import Sequence
from typing import ClassVar

from campaigns.engine import (
    Agenda,
    Board,
    Decision,
    Dice,
    Draft,
    ForUnit,
    Order,
    Unit,
    View,
    World,
    counted,
    listed,
    no_way,
)
from campaigns.errors import Illegal, Unreadable
from campaigns.rules.battlecry.cards import in_play, order
from campaigns.rules.battlecry.ground import built, edge, forward, ground, hexes, known_mines, tiles
from campaigns.rules.battlecry.losses import forget_mines
from campaigns.rules.battlecry.movement import UnitOrder, need_order
from campaigns.rules.battlecry.units import kind
from campaigns.table import Feature, Point


def parse_hex(view: Board, text: str) -> Point:
    if square := hexes(view).parse_square(text.strip()):
        return square.points[0]
    raise Unreadable(f"'{text.strip()}' is not a hex. Name one by letter and row, such as D4.")


class Task(UnitOrder, ForUnit):
    """Takes a unit's whole turn, in its own hex or the next."""

    at: Point

    verb: ClassVar[str]
    title: ClassVar[str]

    def say(self, view: View) -> str:
        name = hexes(view).square(self.at).lower()
        return f"{self.verb} {name} with {view.units[self.unit].label}"

    def label(self, view: View) -> str:
        return f"{self.title} {hexes(view).square(self.at)} with {view.units[self.unit]}"

    def check(self, view: Board) -> None:
        unit, card = view.units[self.unit], in_play(view)
        need_order(view, unit)
        if card.digs and isinstance(self, Dig):
            if kind(view, unit).calls or self.at != unit.at:
                raise Illegal(f"On {card.name} a unit digs in its own hex. Type 'dig r1'.")
        elif not kind(view, unit).builds:
            raise Illegal(f"Only engineers do that, and {unit} is not. Choose another order.")
        elif card.move == 0:
            raise Illegal(f"{card.name} leaves no time for that. Choose another order.")
        if ground(view).aboard(unit):
            raise Illegal(f"{unit} is aboard its transport. Unload it first.")
        if any(map(unit.note, ("moved", "busy", "declared"))) or view.notes.get("named"):
            raise Illegal(f"That takes the whole turn of {unit}, which has acted. Wait a turn.")
        if hexes(view).distance(unit.spot, self.at) > 1 or self.at in view.ruled("barred", unit):
            raise Illegal(f"{unit} works in its own hex or the next. Move it there first.")
        stack = ground(view).stacks.get(self.at)
        why = "holds the enemy" if stack and stack.front.side != unit.side else self.fault(view)
        if why:
            raise Illegal(f"{hexes(view).square(self.at)} {why}. Choose another hex.")

    def fault(self, view: Board) -> str:
        """What is wrong with the hex, or ""."""
        return ""

    def work(self, world: Draft, unit: Unit) -> str:
        raise NotImplementedError

    def build(self, world: Draft, kind: str, name: str, facing: float | None = None) -> None:
        world.notes["built"] = (*built(world), Feature(kind, name, "hexes", (self.at,), 0, facing))

    def run(self, world: Draft, dice: Dice) -> Agenda:
        unit = order(world, world.units[self.unit])
        world.put(unit.noted(busy=True, bridging=None))
        text = f"{unit} {self.work(world, unit)}."
        vetoes = (no_way(unit, self.at),)
        world.tell("order", text, unit.side, units=(unit.id,), wait=True, vetoes=vetoes)
        return ()


class Dig(Task):
    verb: ClassVar[str] = "dig"
    title: ClassVar[str] = "Dig a fieldwork in"

    def fault(self, view: Board) -> str:
        tile = tiles(view)[self.at]
        if "trench" in tile.kinds:
            return "has a fieldwork already"
        return "cannot be dug" if tile.barred or tile.fires or "bridge" in tile.kinds else ""

    def work(self, world: Draft, unit: Unit) -> str:
        self.build(world, "trench", "a fieldwork", forward(world, unit.side))
        name = hexes(world).square(self.at)
        return f"digs in. Put a fieldwork in {name}, facing {edge(world, 1 - unit.side)}"


class Bridge(Task):
    """Half a bridge. The same unit must finish it with its next order."""

    verb: ClassVar[str] = "bridge"
    title: ClassVar[str] = "Build half a bridge in"

    def fault(self, view: Board) -> str:
        return "" if "river" in tiles(view)[self.at].kinds else "has no river to bridge"

    def work(self, world: Draft, unit: Unit) -> str:
        name = hexes(world).square(self.at)
        if unit.note("bridging") == self.at:
            self.build(world, "bridge", "the new bridge")
            return f"finishes its work. Put a bridge in {name}"
        world.put(world.units[unit.id].noted(bridging=self.at))
        return f"builds half a bridge in {name}, to be finished by its next order"


class Mine(Task):
    verb: ClassVar[str] = "mine"
    title: ClassVar[str] = "Lay mines in"

    def fault(self, view: Board) -> str:
        if self.at in known_mines(view, view.units[self.unit].side):
            return "is mined already"
        taken = self.at in ground(view).stacks or tiles(view)[self.at].barred
        return "is not an empty hex that units can enter" if taken else ""

    def work(self, world: Draft, unit: Unit) -> str:
        world.notes["mines"] = (*world.notes.get("mines", ()), self.at)
        return f"lays mines. Mark {hexes(world).square(self.at)} as mined"


class Clear(Task):
    """Any hex may be swept, since hidden mines might be in it."""

    verb: ClassVar[str] = "clear"
    title: ClassVar[str] = "Clear the mines from"

    def work(self, world: Draft, unit: Unit) -> str:
        found = any(self.at in known_mines(world, side) for side in (0, 1))
        forget_mines(world, self.at)
        name = hexes(world).square(self.at)
        return f"clears the mines from {name}" if found else f"sweeps {name}, and finds no mines"


TASKS: dict[str, type[Task]] = {task.verb: task for task in (Dig, Bridge, Mine, Clear)}


class Sow(Order):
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
            rows = world.rules.tables["mines"]["rows"]
            text = f"The {world.name(side)} side has hidden mines in its first {rows} rows."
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


class Minefield(Decision):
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
        rows, most = view.rules.tables["mines"]["rows"], hexes(view).length(self.count(view))
        return f"Mine up to {most} in secret, in your first {rows} rows."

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
                name, rows = hexes(view).square(at), view.rules.tables["mines"]["rows"]
                raise Illegal(f"{name} is not an empty hex in your first {rows} rows. Change it.")
