"""The events for a move, a withdrawal and a volley, each with what "can't" means for it."""

from collections.abc import Sequence
from typing import Any

from campaigns.engine.corrections import no_exit, no_sight, no_way
from campaigns.engine.units import Unit
from campaigns.engine.world import Draft
from campaigns.table import Point


def tell_move(
    world: Draft,
    text: str,
    moves: Sequence[tuple[Unit, Sequence[Point]]],
    bound_for: Sequence[Point] = (),
    **details: Any,
) -> None:
    """Announce units' paths, and wait for the player to move them.

    "Can't" bars the end of each path, or where the unit was `bound_for` if it was stopped short.
    """
    ends = bound_for or [path[-1] for _, path in moves]
    world.tell(
        "move",
        text,
        moves[0][0].side,
        units=tuple(unit.id for unit, _ in moves),
        paths=tuple(tuple(path) for _, path in moves),
        wait=True,
        vetoes=tuple(no_way(unit, end) for (unit, _), end in zip(moves, ends, strict=True)),
        **details,
    )


def withdraw(
    world: Draft, units: Sequence[Unit], lead: str, tail: str = "", **details: Any
) -> None:
    """Take units off by their own edge, and say so: `lead` "off the south edge" `tail`."""
    side, ids = units[0].side, tuple(unit.id for unit in units)
    text = f"{lead} off the {world.scenario.sides[side].edge} edge{tail}."
    vetoes = tuple(map(no_exit, units))
    world.tell("move", text, side, units=ids, vetoes=vetoes, **{"wait": True} | details)
    for unit in units:
        world.withdraw(unit)


def shot_details(pairs: Sequence[tuple[Unit, Unit]]) -> dict[str, Any]:
    """For the event of one shot or a volley: each firer, with its line of fire to its target."""
    return {
        "units": tuple(firer.id for firer, _ in pairs),
        "target": pairs[0][1].id,
        "paths": tuple((firer.at or target.spot, target.spot) for firer, target in pairs),
        "vetoes": tuple(no_sight(firer, target) for firer, target in pairs),
    }
