"""The orders of the move phase."""

from collections.abc import Sequence

from campaigns.engine import (
    Agenda,
    Board,
    Dice,
    Draft,
    ForLegs,
    ForUnits,
    Order,
    Unit,
    View,
    counted,
    go_anyway,
    listed,
    no_way,
    stats,
)
from campaigns.engine.moves import route_words, say_legs
from campaigns.engine.names import on_table
from campaigns.engine.tape import tape
from campaigns.errors import Illegal
from campaigns.rules.combat.models import (
    ABOARD,
    IMMOBILISED,
    LAMED,
    free_seats,
    has_moved,
    is_vehicle,
    named,
    passengers,
)
from campaigns.rules.combat.passengers import carrier_of, set_down, step_down
from campaigns.table import HAIR, Point


def cannot_move(board: Board, unit: Unit) -> str:
    """Why a model may not move now, with the remedy; or ""."""
    if unit.status == ABOARD:
        return f"is aboard {carrier_of(board, unit)}. Move that, or 'unload {unit.label}'."
    if unit.status != "table":
        return f"is not on the table ({unit.status}). Choose another model."
    if has_moved(board, unit):
        return "has moved this turn. Move another model, or 'undo'."
    if LAMED in unit.marks:
        return "is lamed. He can still fire, or be lifted into a half-track."
    return "is immobilised. It can only fire." if IMMOBILISED in unit.marks else ""


def can_move(board: Board, unit: Unit) -> None:
    if why := cannot_move(board, unit):
        raise Illegal(f"{unit} {why}")


def march_words(board: Board, moves: Sequence[tuple[Unit, Sequence[Point]]]) -> str:
    """One line for each lot that goes the same way and so keeps its shape."""
    lots: dict[str, list[tuple[Unit, Sequence[Point]]]] = {}
    for unit, path in moves:
        lots.setdefault(route_words(board.table, path).partition(", to ")[0], []).append(
            (unit, path)
        )
    lines = []
    for way, lot in lots.items():
        units = [unit for unit, _ in lot]
        if len(lot) == 1:
            lines.append(f"{units[0]} {route_words(board.table, lot[0][1])}")
        else:
            lines.append(f"{named(board, units)} {way}, keeping their spacing, {_ends(board, lot)}")
    if len(lines) == 1:
        return f"Move {lines[0]}."
    squads = {unit.group for unit, _ in moves}
    return "\n  ".join([f"Move {squads.pop() if len(squads) == 1 else ''}".strip() + ":", *lines])


def _ends(board: Board, lot: Sequence[tuple[Unit, Sequence[Point]]]) -> str:
    """Where a lot ends up. Who is in cover matters more than the last half inch, so it says."""
    table, ends = board.table, [path[-1] for _, path in lot]
    pieces = [table.feature_at(path[-1], tape(board).shelter(unit)) for unit, path in lot]
    names = listed(dict.fromkeys(piece.name for piece in pieces if piece))
    if all(pieces):
        return f"into {names} ({table.square(ends[len(ends) // 2])})"
    outside = [end for end, piece in zip(ends, pieces, strict=True) if not piece]
    within = listed(unit for (unit, _), piece in zip(lot, pieces, strict=True) if piece)
    where = f"to {table.where(outside[len(outside) // 2])}"
    return f"{where}, with {within} in {names}" if within else where


def _path(board: Board, unit: Unit, to: Point) -> tuple[Point, ...]:
    """Straight if the move allows it: a bend that only saves distance is one more measurement."""
    stride = tape(board).stride(board, unit)
    if stride.ground.straight(unit.spot, to) <= stride.limit + HAIR:
        return (unit.spot, to)
    return stride.route(to).points


class Movement(Order):
    """Uses up the move of its actors. The side then gives its next order."""

    def check(self, view: View) -> None:
        raise NotImplementedError

    def carry_out(self, world: Draft, units: list[Unit]) -> None:
        raise NotImplementedError

    def run(self, world: Draft, dice: Dice) -> Agenda:
        from campaigns.rules.combat.moving import Moving

        units = [world.units[unit] for unit in self.actors()]
        self.carry_out(world, units)
        world.notes["moved"] = (*world.notes.get("moved", ()), *self.actors())
        return (Moving(units[0].side),)


class Move(Movement, ForLegs):
    def say(self, view: View) -> str:
        return f"move {say_legs(view, self.legs)}"

    def label(self, view: View) -> str:
        units = [view.units[leg.unit] for leg in self.legs]
        middle = len(units) // 2
        way = route_words(view.table, (units[middle].spot, self.legs[middle].to))
        return f"Move {named(view, units)} {'about ' if middle else ''}{way}"

    def check(self, view: View) -> None:
        for leg in self.legs:
            can_move(view, unit := view.units[leg.unit])
            if leg.to == unit.at:
                raise Illegal(f"{unit} is there already. Name somewhere else.")
            tape(view).stride(view, unit).check(leg.to)

    def carry_out(self, world: Draft, units: list[Unit]) -> None:
        moves = [(u, _path(world, u, leg.to)) for u, leg in zip(units, self.legs, strict=True)]
        world.tell(
            "move",
            march_words(world, moves),
            units[0].side,
            units=self.actors(),
            paths=tuple(path for _, path in moves),
            wait=True,
            vetoes=tuple(no_way(unit, path[-1]) for unit, path in moves),
        )
        for unit, path in moves:
            world.put(unit.but(at=path[-1]))


class Withdraw(Movement, ForUnits):
    def say(self, view: View) -> str:
        return f"withdraw {self.labels(view)}"

    def label(self, view: View) -> str:
        return f"Withdraw {named(view, self.members(view))}"

    def check(self, view: View) -> None:
        for unit in self.members(view):
            can_move(view, unit)
            tape(view).stride(view, unit).check_way_out()

    def carry_out(self, world: Draft, units: list[Unit]) -> None:
        side = units[0].side
        edge = world.scenario.sides[side].edge
        riders = [man for unit in units for man in passengers(world, unit)]
        aboard = f", with {counted(len(riders), 'man', 'men')} aboard" if riders else ""
        text = f"Withdraw {named(world, units)} off the {edge} edge{aboard}."
        vetoes = tuple(no_way(unit, world.table.on_edge(unit.spot, edge)) for unit in units)
        world.tell("move", text, side, units=self.units, wait=True, vetoes=vetoes)
        for unit in units + riders:
            world.withdraw(unit)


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


class Load(Movement, ForUnits):
    """Getting in is the men's move. The half-track may make its own before or after."""

    carrier: str

    def say(self, view: View) -> str:
        return f"load {self.labels(view)} into {view.units[self.carrier].label}"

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
        world.tell(
            "move",
            f"Load {named(world, units)} into {carrier}.",
            carrier.side,
            units=self.units,
            paths=tuple((unit.spot, carrier.spot) for unit in units),
            wait=True,
            vetoes=tuple(no_way(unit, carrier.spot) for unit in units),
        )
        for unit in units:
            world.put(unit.but(status=ABOARD, at=None).noted(carrier=carrier.id))


def check_aboard(board: Board, man: Unit) -> None:
    if man.status != ABOARD:
        raise Illegal(f"{man} is not a passenger. Name a half-track, or men who are in one.")
    if has_moved(board, man):
        raise Illegal(f"{man} got in this turn. He can get out next turn.")


class Unload(Movement, ForLegs):
    """Getting out is the men's move, and they may fire."""

    def say(self, view: View) -> str:
        return f"unload {say_legs(view, self.legs)}"

    def label(self, view: View) -> str:
        carrier = carrier_of(view, view.units[self.legs[0].unit])
        return f"Unload {counted(len(self.legs), 'man', 'men')} from {carrier}"

    def check(self, view: View) -> None:
        for leg in self.legs:
            check_aboard(view, man := view.units[leg.unit])
            step_down(view, man).check(leg.to)

    def carry_out(self, world: Draft, units: list[Unit]) -> None:
        carriers = listed(dict.fromkeys(str(carrier_of(world, man)) for man in units))
        lines, paths = set_down(world, self.legs)
        world.tell(
            "move",
            f"Unload {carriers}, measuring from the vehicle:\n{lines}",
            units[0].side,
            units=self.actors(),
            paths=paths,
            wait=True,
            vetoes=tuple(no_way(man, leg.to) for man, leg in zip(units, self.legs, strict=True)),
        )
