"""The orders to get into a half-track, and out of it."""

from collections.abc import Sequence
from typing import ClassVar

from campaigns.engine import (
    Board,
    Draft,
    ForLegs,
    ForUnits,
    Unit,
    View,
    counted,
    go_anyway,
    listed,
    stats,
    tell_move,
)
from campaigns.engine.names import on_table
from campaigns.engine.room import check_room
from campaigns.engine.tape import tape
from campaigns.errors import Illegal, passes
from campaigns.rules.combat.models import (
    ABOARD,
    LAMED,
    free_seats,
    has_moved,
    is_vehicle,
    named,
    passengers,
)
from campaigns.rules.combat.orders import Movement, can_move
from campaigns.rules.combat.passengers import carrier_of, set_down, step_down
from campaigns.table import HAIR


def check_boarding(view: View, man: Unit, carrier: Unit) -> None:
    """A man walks to the half-track. A lamed one is lifted in if it stands beside him."""
    rules = tape(view)
    if is_vehicle(rules, man):
        raise Illegal(f"{man} is a vehicle, and only men ride. Name men or a squad.")
    can_move(view, man.unmark(LAMED))
    if view.ruling("anyway", man):
        return
    lifted = rules.tables["passengers"]["lifted"]
    limit = lifted if LAMED in man.marks else rules.pace(man)
    distance = view.distance(man, carrier)
    if distance <= limit + HAIR:
        distance = rules.stride(view, man).route(carrier.spot).cost
    if distance > limit + HAIR:
        raise Illegal(
            f"{man} is more than {view.table.length(limit)} from {carrier}. Drive it nearer first.",
            go_anyway(man),
            close=distance <= limit + view.table.slack,
        )


class Load(Movement, ForUnits, tag="rules.combat.Load"):
    """Getting in is the men's move. The half-track may make its own before or after."""

    carrier: str

    verb: ClassVar[str] = "load"

    def say(self, view: View) -> str:
        return f"{super().say(view)} into {view.units[self.carrier].label}"

    def label(self, view: View) -> str:
        men = named(view, self.members(view))
        return f"Load {men} into {view.units[self.carrier]}"

    def check(self, view: View) -> None:
        carrier = view.units.get(self.carrier)
        if not carrier or carrier.side != view.side or "seats" not in stats(view.rules, carrier):
            raise Illegal("Only your own half-tracks carry men. Name one: 'load r1 into v1'.")
        if len(self.units) > (seats := free_seats(view, on_table(carrier))):
            raise Illegal(f"{carrier} has {counted(seats, 'free seat')}. Load fewer men.")
        for unit in self.units:
            check_boarding(view, view.units[unit], carrier)

    def carry_out(self, world: Draft, units: list[Unit]) -> None:
        carrier = world.units[self.carrier]
        moves = [(unit, (unit.spot, carrier.spot)) for unit in units]
        tell_move(world, f"Load {named(world, units)} into {carrier}.", moves)
        for unit in units:
            world.put(unit.but(status=ABOARD, at=None).noted(carrier=carrier.id))


def check_aboard(board: Board, man: Unit) -> None:
    if man.status != ABOARD:
        raise Illegal(f"{man} is not a passenger. Name a half-track, or men who are in one.")
    if has_moved(board, man):
        raise Illegal(f"{man} got in this turn. He can get out next turn.")


class Unload(Movement, ForLegs, tag="rules.combat.Unload"):
    """Getting out is the men's move, and they may fire."""

    verb: ClassVar[str] = "unload"

    def label(self, view: View) -> str:
        carrier = carrier_of(view, view.units[self.legs[0].unit])
        return f"Unload {counted(len(self.legs), 'man', 'men')} from {carrier}"

    def check(self, view: View) -> None:
        for leg in self.legs:
            check_aboard(view, man := view.units[leg.unit])
            step_down(view, man).check(leg.to)
        check_room(view, {leg.unit: leg.to for leg in self.legs})

    def carry_out(self, world: Draft, units: list[Unit]) -> None:
        carriers = listed(dict.fromkeys(str(carrier_of(world, man)) for man in units))
        lines, paths = set_down(world, self.legs)
        text = f"Unload {carriers}, measuring from the vehicle:\n{lines}"
        tell_move(world, text, list(zip(units, paths, strict=True)))


def riders(view: View, carrier: Unit) -> list[Unit]:
    """The passengers who may get out now."""
    return [man for man in passengers(view, carrier) if not has_moved(view, man)]


def boarders(view: View, men: Sequence[Unit], carrier: Unit) -> list[Unit]:
    """Those of some men who can get into a half-track now, as far as its seats go."""
    if (seats := free_seats(view, carrier)) <= 0:
        return []
    return [man for man in men if passes(check_boarding, view, man, carrier)][:seats]
