"""Who may fire at whom, and who is under a burst."""

import math
from collections.abc import Iterator, Sequence

from campaigns.engine import Board, Overrule, Unit, see_anyway
from campaigns.engine.tape import tape
from campaigns.errors import Illegal, passes
from campaigns.rules.pips.figures import (
    SUPPRESSED,
    Weapon,
    arc_in_bases,
    can_harm,
    opponents,
    vehicle,
    weapons,
)
from campaigns.table import bearing, heading, off_arc
from campaigns.table.places import in_blast


def cannot_fire(board: Board, unit: Unit) -> str:
    """Why a figure may not fire this turn, or ""."""
    if SUPPRESSED in unit.marks:
        return "is suppressed"
    if not weapons(board.rules, unit):
        return "has no weapon that works"
    return "is in a melee" if opponents(board, unit) else ""


def in_arc(board: Board, firer: Unit, target: Unit) -> bool:
    """A vehicle's weapons turn all round. "I can see it" settles a doubtful arc as well."""
    off = off_arc(firer.facing, bearing(firer.spot, target.spot))
    if arc_in_bases(board.rules):
        half_width = (board.rules.tables["arc"]["bases"] + 0.5) * tape(board).base
        aside = math.dist(firer.spot, target.spot) * math.sin(math.radians(off))
        inside = off < 90 and aside <= half_width + 0.01
    else:
        inside = off <= board.rules.tables["fire"]["arc"] + 0.01
    return bool(inside or vehicle(board.rules, firer) or board.ruling("sight", firer, target))


def in_sight(board: Board, firer: Unit, weapon: Weapon, target: Unit) -> bool:
    """A mortar needs only a friend who can see the target."""
    if not weapon.indirect or board.ruling("sight", firer, target) is not None:
        return tape(board).sees(board, firer, target)
    return any(tape(board).sees(board, friend, target) for friend in board.army(firer.side))


def check_shot(board: Board, firer: Unit, weapon: Weapon, target: Unit) -> None:
    rules, length, pair = tape(board), board.table.length, (firer.id, target.id)
    if not can_harm(rules, weapon, target):
        raise Illegal(f"The {weapon.name} of {firer} cannot harm {target}. Choose another target.")
    distance = rules.range(board, firer, target, weapon.range)
    if distance > weapon.range or (
        distance < weapon.least and not board.ruled("range", firer, target)
    ):
        least = f"from {length(weapon.least)} to " if weapon.least else ""
        raise Illegal(
            f"The {weapon.name} of {firer} reaches {least}{length(weapon.range)}; {target} is "
            f"{board.table.beyond(distance, weapon.range)} away. Move, or choose another target.",
            Overrule("range", pair, (True, None)),
            close=weapon.range < distance <= weapon.range + board.table.slack,
        )
    if not in_arc(board, firer, target):
        way = heading(bearing(firer.spot, target.spot))
        way = f"to {target.tag(firer.side)}" if arc_in_bases(rules) else way
        raise Illegal(
            f"{firer} faces {heading(firer.facing)}, and {target} is outside its arc. "
            f"'turn {firer.label} {way}' first.",
            see_anyway(firer, target),
        )
    if not in_sight(board, firer, weapon, target):
        seen = see_anyway(firer, target)
        raise Illegal(f"{firer} cannot see {target}. Choose another target.", seen)
    if opponents(board, target):
        raise Illegal(f"{target} is in a melee with your own men. Choose another target.")


def can_shoot(board: Board, firer: Unit, weapon: Weapon, target: Unit) -> bool:
    return passes(check_shot, board, firer, weapon, target)


def targets(board: Board, firer: Unit, weapon: Weapon, slack: float = 0.0) -> Iterator[Unit]:
    """The spotted enemies that a weapon can fire at, nearest first."""
    rules, spot, reach = tape(board), firer.spot, weapon.range + slack
    enemies = [enemy for enemy in board.army(1 - firer.side) if not enemy.hidden]
    for enemy in sorted(enemies, key=lambda enemy: board.table.separation(spot, enemy.spot)):
        distance = rules.range(board, firer, enemy, weapon.range)
        if board.rulings and board.ruled("range", firer, enemy):
            near = distance <= weapon.range
        else:
            near = weapon.least <= distance <= reach
        if (
            near
            and can_harm(rules, weapon, enemy)
            and in_arc(board, firer, enemy)
            and in_sight(board, firer, weapon, enemy)
            and not opponents(board, enemy)
        ):
            yield enemy


def caught(board: Board, weapon: Weapon, target: Unit, others: Sequence[Unit]) -> list[Unit]:
    """Those of some figures that are in a weapon's burst area, centred on its target."""
    radius, spot = weapon.burst / 2 + 0.01, target.spot
    near = (
        [unit for unit in others if in_blast(board.table, unit.spot, spot, radius)]
        if weapon.burst
        else []
    )
    return [unit for unit in near if can_harm(board.rules, weapon, unit)]
