"""Taking figures off, and the flags that destroyed units win."""

from campaigns.engine import Board, Draft, Unit, counted, listed
from campaigns.rules.battlecry.ground import ground


def flags_won(board: Board, side: int) -> int:
    return len(board.army(1 - side, "lost"))


def flags_needed(board: Board, side: int) -> int:
    enemies = sum(u.side != side and u.status != "support" for u in board.units.values())
    return min(int(board.scenario.option(side, "flags")), enemies)


def remove_figures(world: Draft, unit: Unit, count: int) -> str:
    """Take figures off a unit, and say so."""
    if count < unit.strength:
        world.put(unit.but(strength=unit.strength - count))
        return f"Remove {counted(count, 'figure')} from {unit}, leaving {unit.strength - count}."
    stack = ground(world).stack(unit)
    gone = [unit, stack.passenger] if stack.passenger and stack.front.id == unit.id else [unit]
    for casualty in gone:
        world.lose(casualty.but(strength=0))
    victor = 1 - unit.side
    score = f"{flags_won(world, victor)} of {flags_needed(world, victor)}"
    return f"Remove {listed(gone)}: destroyed. {world.name(victor)} flags: {score}."
