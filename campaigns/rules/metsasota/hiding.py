"""Troops in woods, buildings and hills are hidden unless they fire."""

from campaigns.engine import Board, Draft, RuleSet, Unit, hide, reveal
from campaigns.engine.tape import tape
from campaigns.rules.metsasota.bases import PANICKING
from campaigns.table import HAIR, Point


def hides_again(rules: RuleSet) -> bool:
    """Whether cover hides a base all through the battle, and not only at deployment."""
    return bool(rules.tables["fire"].get("hidden_unless_firing"))


def note_fire(world: Draft, firer: Unit) -> Unit:
    """A base that fires stays in view until its side's next turn ends."""
    return world.put(firer.noted(fired=True)) if hides_again(world.rules) else firer


def last_seen(board: Board, unit: Unit) -> tuple[Point, int] | None:
    """Where and on which turn a base last went out of view. Both sides know this."""
    seen: tuple[Point, int] | None = board.notes.get("last_seen", {}).get(unit.id)
    return seen


def spot_bases(world: Draft) -> None:
    """A base stays hidden until an enemy comes close, or sees it in the open."""
    rules = tape(world)
    for unit in world.on_table():
        if not unit.hidden:
            continue
        enemies = world.army(1 - unit.side)
        if _enemy_close(world, unit):
            reveal(world, unit, "is found at close range")
        elif not rules.cover(world, unit) and any(rules.sees(world, e, unit) for e in enemies):
            reveal(world, unit, "is seen in the open")


def _enemy_close(board: Board, unit: Unit) -> bool:
    near = board.rules.tables["fire"]["spotting"]
    return any(board.apart(unit, enemy) <= near for enemy in board.army(1 - unit.side))


def _disputes_objective(board: Board, unit: Unit) -> bool:
    """Taking or denying an objective would only bring it back into view."""
    for objective, holder in zip(board.scenario.objectives, board.holders, strict=True):
        there = [
            other
            for other in board.on_table()
            if not other.hidden
            and board.table.separation(other.spot, objective.at) <= objective.radius + HAIR
        ]
        if unit in there and {holder, *(other.side for other in there)} != {unit.side}:
            return True
    return False


def hide_bases(world: Draft, side: int) -> None:
    """At the end of a side's turn, its bases in cover that did not fire go out of view."""
    rules = tape(world)
    if not hides_again(rules):
        return
    quiet = [
        unit
        for unit in world.army(side)
        if not (unit.hidden or unit.note("fired") or rules.stuck(unit) or PANICKING in unit.marks)
        and rules.cover(world, unit)
        and not (_enemy_close(world, unit) or _disputes_objective(world, unit))
    ]
    if quiet:
        seen = {unit.id: (unit.spot, world.turn) for unit in quiet}
        world.notes["last_seen"] = world.notes.get("last_seen", {}) | seen
        hide(world, quiet, "In cover without firing", "In cover without firing")
