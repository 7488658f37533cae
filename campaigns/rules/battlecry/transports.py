"""Getting on and off a truck or a half-track, which takes the combat action."""

from collections.abc import Iterator

from campaigns.engine import Agenda, Board, Dice, Draft, Unit, View, listed, tell_move
from campaigns.errors import Illegal
from campaigns.rules.battlecry.actions import Action
from campaigns.rules.battlecry.ground import ground, hexes
from campaigns.rules.battlecry.hits import enter
from campaigns.rules.battlecry.units import kind
from campaigns.table import Point, wording


class Load(Action, tag="rules.battlecry.Load"):
    transport: str

    def say(self, view: View) -> str:
        return f"load {view.units[self.unit].label} on {view.units[self.transport].label}"

    def label(self, view: View) -> str:
        return f"Load {view.units[self.unit]} on {view.units[self.transport]}"

    def check(self, view: Board) -> None:
        unit, transport, here = self.actor(view, False), view.units[self.transport], ground(view)
        if not (kind(view, unit).rides and kind(view, transport).carries):
            raise Illegal("Only infantry loads, on a truck or a half-track. Type 'load r1 on v1'.")
        near = transport.at and view.distance(unit, transport) == 1 and not here.aboard(unit)
        if not near or transport.side != unit.side or transport.at in view.ruled("barred", unit):
            raise Illegal(f"{unit} is not on foot next to {transport}. Bring them together first.")
        if not all(here.stack(transport).joined(view, member) for member in here.party(unit)):
            raise Illegal(f"{transport} has no room. Unload it first.")

    def act(self, world: Draft, dice: Dice, unit: Unit) -> Agenda:
        transport = world.units[self.transport]
        unit = world.put(unit.noted(busy=True))
        party = ground(world).party(unit)
        for member in party:
            world.put(member.but(at=transport.at))
        text = f"Load {listed(party)} on {transport} in {hexes(world).square(transport.spot)}."
        tell_move(world, text, [(unit, (unit.spot, transport.spot))])
        return ()


class Unload(Action, tag="rules.battlecry.Unload"):
    to: Point

    def say(self, view: View) -> str:
        return f"unload {view.units[self.unit].label} to {hexes(view).square(self.to).lower()}"

    def label(self, view: View) -> str:
        return f"Unload {view.units[self.unit]} {view.viewpoint.move(None, self.to)}"

    def check(self, view: Board) -> None:
        unit = self.actor(view, False)
        if not ground(view).aboard(unit):
            raise Illegal(f"{unit} is not aboard a transport. Use 'move'.")
        if self.to not in exits(view, unit):
            raise Illegal(f"{unit} unloads into a free hex next to its transport. Choose one.")

    def act(self, world: Draft, dice: Dice, unit: Unit) -> Agenda:
        _, mines = enter(world, world.put(unit.noted(busy=True)), (self.to,))
        text = f"Unload {unit} to {wording.where(hexes(world), self.to)}."
        tell_move(world, text, [(unit, (unit.spot, self.to))])
        return mines


def exits(board: Board, unit: Unit) -> list[Point]:
    here, barred = ground(board), board.ruled("barred", unit)
    around = here.table.neighbours(unit.spot)
    return [at for at in around if here.has_room(unit, at) and at not in barred]


def transfers(board: Board, unit: Unit) -> Iterator[Load | Unload]:
    here = ground(board)
    ideas: list[Load | Unload] = []
    if here.aboard(unit):
        ideas += [Unload(unit.id, to) for to in exits(board, unit)]
    elif kind(board, unit).rides:
        ideas += [Load(unit.id, u.id) for u in here.fronts(unit.side) if kind(board, u).carries]
    return (idea for idea in ideas if idea.allowed(board))
