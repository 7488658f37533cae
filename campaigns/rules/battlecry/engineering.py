"""The engineers' tasks: fieldworks, bridges, and laying or clearing mines."""

from typing import ClassVar

from campaigns.engine import Agenda, Board, Dice, Draft, ForUnit, Unit, View, no_way
from campaigns.errors import Illegal
from campaigns.rules.battlecry.cards import in_play, order
from campaigns.rules.battlecry.ground import built, edge, forward, ground, hexes, known_mines, tiles
from campaigns.rules.battlecry.hits import forget_mines
from campaigns.rules.battlecry.movement import UnitOrder, need_order
from campaigns.rules.battlecry.units import kind
from campaigns.table import Feature, Point


class Task(UnitOrder, ForUnit, tag="rules.battlecry.Task"):
    """Takes a unit's whole turn, in its own hex or the next."""

    at: Point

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
        text = f"{unit} {(work := self.work(world, unit))}."
        # What it leaves on the table is told with the table's other changes.
        gist = f"{unit} {work.partition('. ')[0]}."
        vetoes = (no_way(unit, self.at),)
        world.tell("order", text, unit.side, units=(unit.id,), wait=True, vetoes=vetoes, gist=gist)
        return ()


class Dig(Task, tag="rules.battlecry.Dig"):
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


class Bridge(Task, tag="rules.battlecry.Bridge"):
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


class Mine(Task, tag="rules.battlecry.Mine"):
    verb: ClassVar[str] = "mine"
    title: ClassVar[str] = "Lay mines in"

    def fault(self, view: Board) -> str:
        if self.at in known_mines(view, view.units[self.unit].side):
            return "is mined already"
        if tiles(view)[self.at].barred:
            return "is not a hex that units can enter"
        shared = view.rules.tables["mines"].get("under_friends")
        return "is not an empty hex" if self.at in ground(view).stacks and not shared else ""

    def work(self, world: Draft, unit: Unit) -> str:
        world.notes["mines"] = (*world.notes.get("mines", ()), self.at)
        return f"lays mines. Mark {hexes(world).square(self.at)} as mined"


class Clear(Task, tag="rules.battlecry.Clear"):
    """Any hex may be swept, since hidden mines might be in it."""

    verb: ClassVar[str] = "clear"
    title: ClassVar[str] = "Clear the mines from"

    def work(self, world: Draft, unit: Unit) -> str:
        found = any(self.at in known_mines(world, side) for side in (0, 1))
        forget_mines(world, self.at)
        name = hexes(world).square(self.at)
        return f"clears the mines from {name}" if found else f"sweeps {name}, and finds no mines"


TASKS: dict[str, type[Task]] = {task.verb: task for task in (Dig, Bridge, Mine, Clear)}
