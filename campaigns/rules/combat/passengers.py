"""Where passengers stand when they get out, and what becomes of those in a wreck."""

from collections.abc import Sequence

import numpy as np

from campaigns.engine import Agenda, Board, Dice, Draft, Leg, Step, Stride, Throw, Unit, listed
from campaigns.engine.resiting import no_room
from campaigns.engine.tape import tape
from campaigns.rules.combat.models import ABOARD, FATAL, LAMED, is_vehicle, passengers
from campaigns.rules.combat.shots import Shot, hits_on, resolve
from campaigns.table import Point, wording
from campaigns.table.waypoints import distances, inside


def carrier_of(board: Board, man: Unit) -> Unit:
    return board.units[man.note("carrier")]


def ride_spot(board: Board, man: Unit) -> Point:
    """Where a passenger's half-track stands, or stood when it was lost."""
    carrier = carrier_of(board, man)
    spot: Point = carrier.at or carrier.note("fell")
    return spot


def step_down(board: Board, man: Unit) -> Stride:
    """A passenger's move, measured from his half-track."""
    rules, at = tape(board), ride_spot(board, man)
    # Rulings are tied to where a model stands, and this one stands nowhere yet.
    rulings = tuple(r.but(spots=(at,)) if r.units == (man.id,) else r for r in board.rulings)
    standing, limit = man.but(status="table", at=at), rules.tables["passengers"]["step_down"]
    board = board.but(rulings=rulings) if rulings else board
    return Stride(board, standing, rules.going(man), rules.base, limit, "from its half-track")


def places_beside(board: Board, men: Sequence[Unit]) -> tuple[Leg, ...]:
    """Where passengers get out when nobody says: in cover if there is any, else to the rear."""
    table, legs = board.table, list[Leg]()
    for man in men:
        stride, edge = step_down(board, man), board.scenario.sides[man.side].edge
        at = stride.unit.spot
        scores = 1e3 * inside(table, tuple(tape(board).shelter(man)), table.slack / 4)
        scores = scores - np.abs(distances(table, at) - 2) * 2
        scores -= distances(table, table.on_edge(at, edge))
        legs.append(Leg(man.id, stride.best(scores, stride.free([leg.to for leg in legs])) or at))
    return tuple(legs)


def set_down(world: Draft, legs: Sequence[Leg]) -> tuple[str, tuple[tuple[Point, ...], ...]]:
    """Stand passengers on the table. Returns a line for each, and their paths."""
    lines, paths = [], []
    for leg in legs:
        man = world.units[leg.unit]
        paths.append((ride_spot(world, man), leg.to))
        way = wording.route_words(world.table, paths[-1]) if leg.to != paths[-1][0] else "beside it"
        lines.append(f"  {man}: {way}")
        world.put(man.but(status="table", at=leg.to).noted(carrier=None))
    return "\n".join(lines), tuple(paths)


def _scramble(world: Draft, carrier: Unit) -> None:
    if men := passengers(world, carrier):
        lines, paths = set_down(world, places_beside(world, men))
        text = f"The men in {carrier} get out. Measure from where it stood:\n{lines}"
        ids = tuple(man.id for man in men)
        vetoes = no_room([world.units[key] for key in ids])
        world.tell("move", text, carrier.side, units=ids, paths=paths, wait=True, vetoes=vetoes)


class BailOut(Step, tag="rules.combat.BailOut"):
    """Passengers leave a lost half-track. If it was `destroyed`, each may be hit first."""

    carrier: str
    destroyed: bool

    def run(self, world: Draft, dice: Dice) -> Agenda:
        carrier = world.units[self.carrier]
        men = passengers(world, carrier)
        if carrier.status != "lost" or not men:
            return ()
        if self.destroyed:
            shot, text = Shot(world.rules.tables["passengers"]["hit_on"]), f"The wreck of {carrier}"
            key = f"{world.turn}/{carrier.id}/wreck"
            throw = Throw(key, f"{text} holds {listed(men)}.", 1 - carrier.side, volley=key)
            strikes = resolve(world.rules, dice, shot, [(man, "") for man in men], throw)
            lines = [f"{text}: a die for each passenger, which {hits_on(shot.needs)}."]
            for man, strike in zip(men, strikes, strict=True):
                result = f". Where: {strike.where}, {strike.words}" if strike.where else ", unhurt"
                lines.append(f"  {man}: {strike.faces[0]}{result}.")
                if strike.outcome in FATAL:
                    world.lose(man.but(at=ride_spot(world, man)).noted(wound=strike.outcome))
                elif strike.outcome == LAMED:
                    world.put(man.mark(LAMED))
            faces = tuple(face for s in strikes for face in (*s.faces, s.where) if face)
            ids = tuple(man.id for man in men if world.units[man.id].status == "lost")
            world.tell("loss", "\n".join(lines), carrier.side, units=ids, faces=faces)
        _scramble(world, carrier)
        return ()


def settle(world: Draft) -> None:
    """After a correction: nobody rides in a half-track that has gone, and the notes agree."""
    for unit in list(world.units.values()):
        if unit.status == "table" and (unit.note("carrier") or unit.note("wound")):
            world.put(unit.noted(carrier=None, wound=None))
        elif unit.status == "lost" and not unit.note("wound"):
            world.put(unit.noted(wound="destroyed" if is_vehicle(world.rules, unit) else "out"))
    for man in world.army(0, ABOARD) + world.army(1, ABOARD):
        carrier = carrier_of(world, man)
        # One lost to fire has its own step still to come, with dice for the passengers.
        if carrier.status == "lost" and carrier.id not in world.notes.get("wrecks", ()):
            _scramble(world, carrier)
