"""A side's decision in the move phase: each model may move once, until the side is done."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import ClassVar

from campaigns.engine import (
    Agenda,
    Dice,
    Done,
    Draft,
    Leg,
    Order,
    Phase,
    Stride,
    Unit,
    View,
    counted,
)
from campaigns.engine.moves import parse_legs
from campaigns.engine.names import find_unit, find_units
from campaigns.engine.tape import tape
from campaigns.engine.units import plain
from campaigns.errors import Illegal
from campaigns.rules.combat.models import ABOARD, free_seats, is_vehicle, parties, passengers
from campaigns.rules.combat.orders import Move, Movement, Withdraw, cannot_move, stride
from campaigns.rules.combat.passengers import places_beside, step_down
from campaigns.rules.combat.riding import Load, Unload, boarders, check_aboard, riders
from campaigns.table import EDGES, step


class Halt(Done, tag="rules.combat.Halt"):
    caption: ClassVar[str] = "Finish moving"

    def run(self, world: Draft, dice: Dice) -> Agenda:
        if not any(world.units[unit].side == self.side for unit in world.notes.get("moved", ())):
            world.tell(
                "note", f"The {world.name(self.side)} side stays where it is.", self.side, gist=""
            )
        return ()


def movers(view: View) -> list[Unit]:
    return [unit for unit in view.friends if not cannot_move(view, unit)]


class Moving(Phase, tag="rules.combat.Moving"):
    verbs: ClassVar[dict[str, str]] = {
        "move": "move able toward mill wood | move able n 5 | move r1 r2 to d4 | move t1 to 42,30 "
        "| move all n: a squad, or any models",
        "load": "load able into v1: men within a move of a half-track get in",
        "unload": 'unload v1 | unload r1 r2 to mill wood: passengers get out, within 3"',
        "withdraw": "withdraw able | withdraw r1 t1: leave by your own edge",
        "done": "done: finish moving",
    }

    takes: ClassVar[tuple[type[Order], ...]] = (Movement,)
    refusal: ClassVar[str] = "That is not a move for your models."

    def finish(self) -> Order:
        return Halt(self.side)

    def mover(self, view: View, unit: Unit) -> Stride:
        return stride(view, unit)

    def accepts(self, view: View, order: Order) -> bool:
        return super().accepts(view, order) and len(set(order.actors())) == len(order.actors())

    def text(self, view: View) -> str:
        lots = parties(view, movers(view))
        names = [
            lot[0].group if lot[0].group and len(lot) > 1 else " ".join(u.label for u in lot)
            for lot in lots
        ]
        names += [
            f"{counted(len(men), 'man', 'men')} in {carrier.label}"
            for carrier in view.friends
            if (men := riders(view, carrier))
        ]
        return f"Your move. Yet to move: {', '.join(names) or 'nobody'}. Enter when you are done."

    def forced(self, view: View) -> Order | None:
        return None if movers(view) or any(self._rides(view)) else Halt(self.side)

    def ideas(self, view: View) -> Iterator[Order]:
        return chain(self._marches(view), self._rides(view))

    def _marches(self, view: View) -> Iterator[Order]:
        """Each vehicle or squad, a full move in each of four directions."""
        for party in parties(view, movers(view)):
            strides = [tape(view).stride(view, unit) for unit in party]
            if is_vehicle(view.rules, party[0]):
                yield from (Move((Leg(party[0].id, to),)) for to in strides[0].candidates())
            else:
                ways = (_abreast(strides, degrees) for degrees in EDGES.values())
                yield from (Move(legs) for legs in ways if legs)
            if leaving := tuple(way.unit.id for way in strides if way.way_out()):
                yield Withdraw(leaving)

    def _rides(self, view: View) -> Iterator[Order]:
        for carrier in (unit for unit in view.friends if is_vehicle(view.rules, unit)):
            for party in parties(view, view.friends):
                if men := boarders(view, party, carrier):
                    yield Load(tuple(man.id for man in men), carrier.id)
            if men := riders(view, carrier):
                yield Unload(places_beside(view, men))

    def read_order(self, view: View, verb: str, rest: str) -> Order:
        if verb == "load":
            return self._read_load(view, rest)
        if verb == "unload":
            return self._read_unload(view, rest)
        able = movers(view)
        rest = re.sub(r"^all\b", " ".join(unit.label for unit in able) or "all", rest)
        squads = _thinned(view, able)
        if verb == "withdraw":
            return Withdraw(self.read_units(squads, rest))
        legs = self.read_legs(squads, rest)
        # Those of a squad who are there already just stay.
        return Move(tuple(leg for leg in legs if leg.to != view.units[leg.unit].at) or (legs[0],))

    def _read_load(self, view: View, rest: str) -> Order:
        who, *ride = re.split(r" (?:into|in|on|onto) ", rest, maxsplit=1)
        men = find_units(view, who, self.side)
        carriers = [find_unit(view, ride[0], self.side)] if ride else view.friends
        if not ride and not (carriers := [c for c in carriers if free_seats(view, c) > 0]):
            raise Illegal("You have no half-track with a free seat. The men must walk.")
        carrier = min(carriers, key=lambda c: view.distance(c, men[0]) if c.at and men[0].at else 0)
        if carrier.at and any(plain(man.group) == plain(who) for man in men):
            men = boarders(view, men, carrier) or men
        return Load(tuple(man.id for man in men), carrier.id)

    def _read_unload(self, view: View, rest: str) -> Order:
        aboard = view.army(self.side, ABOARD)
        if not aboard:
            raise Illegal("You have no passengers. 'load r1 into v1' puts a man in a half-track.")
        who, where = re.split(r"(?:^| )(?=(?:to|into|in|at) )|$", rest, maxsplit=1)
        men = [man for man in aboard if plain(who) in ("", "all", plain(man.group))]
        if not men:
            found = find_units(view, who, self.side)
            men = [man for unit in found for man in passengers(view, unit) or [unit]]

        def stepping(man: Unit) -> Stride:
            check_aboard(view, man)
            return step_down(view, man)

        if where:
            text = f"{' '.join(man.label for man in men)} {where}"
            return Unload(
                tuple(x.but(facings=()) for x in parse_legs(view, text, stepping, self.side))
            )
        for man in men:
            check_aboard(view, man)
        return Unload(places_beside(view, men))


def _abreast(strides: Sequence[Stride], degrees: float) -> tuple[Leg, ...]:
    ends = ((way, step(way.unit.spot, degrees, way.limit)) for way in strides)
    return tuple(Leg(way.unit.id, to) for way, to in ends if way.allows(to))


def _thinned(view: View, able: Sequence[Unit]) -> View:
    """The view in which a squad's name means only those who can move, if any can."""
    squads, ids = {unit.group for unit in able}, {unit.id for unit in able}
    left = (u for u in view.friends if u.group in squads and u.id not in ids)
    return view.but(units=view.units | {unit.id: unit.but(group="") for unit in left})
