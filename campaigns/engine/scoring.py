"""Points fielded and lost, and the result that they and the objectives give."""

from collections.abc import Callable

from campaigns.engine.units import Unit, counted
from campaigns.engine.world import Board, Result

_PRESENT = ("table", "waiting", "reserve")


def points(board: Board, units: list[Unit]) -> int:
    types = board.rules.types
    return sum(types[unit.type].points for unit in units if not types[unit.type].support)


def fielded(board: Board, side: int) -> int:
    return points(board, [unit for unit in board.scenario.units if unit.side == side])


def losses(board: Board, side: int) -> float:
    """The share of its starting worth that a side has lost, damage included."""
    start = [u for u in board.scenario.units if u.side == side and u.status != "support"]
    before = sum(map(board.rules.worth, start))
    after = sum(board.rules.worth(board.units.get(unit.id, unit)) for unit in start)
    return 1 - after / before if before else 1.0


def escaped(board: Board, side: int) -> int:
    """The points that a rearguard has taken off the table since it was allowed to."""
    turn = board.scenario.sides[side].exit_turn
    return points(board, [u for u in board.army(side, "withdrawn") if turn and u.left >= turn])


def judge(world: Board, at_limit: bool, fights_on: Callable[[int], bool]) -> Result | None:
    """The usual result: half its points lost beats a side, unless it `fights_on`."""
    broken = [s for s in (0, 1) if 2 * points(world, world.army(s, "lost")) >= fielded(world, s)]
    broken = [side for side in broken if not fights_on(side)]
    if len(broken) == 1:
        return Result(1 - broken[0], f"the {world.name(broken[0])} side has lost half its points")
    if broken:
        return by_losses(world, "both sides have lost half their points")
    return by_ground(world, at_limit)


def by_ground(world: Board, at_limit: bool) -> Result | None:
    """The result that a rearguard, an empty table or the turn limit gives."""
    for side, army in enumerate(world.scenario.sides):
        if army.exit_turn and 2 * escaped(world, side) >= fielded(world, side):
            return Result(side, f"the {army.name} rearguard has got half its points away")
        if not any(u.side == side and u.status in _PRESENT for u in world.units.values()):
            return Result(1 - side, f"the {army.name} side has left the table")
        if world.turn < army.exit_turn and set(world.holders) == {1 - side}:
            return Result(1 - side, f"the {army.name} rearguard was overrun too soon")
        if army.exit_turn and at_limit:
            return Result(1 - side, f"the {army.name} rearguard did not get away")
    if not at_limit:
        return None
    held = [world.holders.count(side) for side in (0, 1)]
    if held[0] == held[1]:
        return by_losses(world, "time is up with the objectives even")
    winner = int(held[1] > held[0])
    most = counted(held[winner], "objective")
    return Result(winner, f"time is up, with {most} to {held[1 - winner]}")


def by_losses(world: Board, because: str) -> Result:
    lost = [round(losses(world, side), 6) for side in (0, 1)]
    if lost[0] == lost[1]:
        return Result(None, f"{because}, and the losses are equal")
    winner = int(lost[1] < lost[0])
    return Result(winner, f"{because}, and the {world.name(winner)} side has lost less")
