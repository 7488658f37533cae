"""Who can see whom, what smoke hides, and who can claim cover."""

import math
from typing import Any

from campaigns.engine import Agenda, Board, Dice, Draft, RuleSet, Step, Unit, stats
from campaigns.engine.tape import tape
from campaigns.rules.cards.bases import EVADING, class_of, in_arc, is_observer
from campaigns.table import HAIR, Point

Screen = tuple[Point, Point]


def sight_range(board: Board) -> float:
    return float(board.rules.tables["fire"]["observation"])


def smoke(board: Board) -> tuple[Screen, ...]:
    screens: tuple[Screen, ...] = board.notes.get("smoke", ())
    return screens


def wrecks(board: Board) -> tuple[Point, ...]:
    spots: tuple[Point, ...] = board.notes.get("wrecks", ())
    return spots


def crosses(screen: Screen, a: Point, b: Point) -> bool:
    def turn(p: Point, q: Point, r: Point) -> float:
        return (q[0] - p[0]) * (r[1] - p[1]) - (q[1] - p[1]) * (r[0] - p[0])

    c, d = screen
    return turn(c, d, a) * turn(c, d, b) < 0 and turn(a, b, c) * turn(a, b, d) <= 0


def faces(board: Board, unit: Unit, other: Unit) -> bool:
    """Whether one unit has another in its arc. The player's word comes first."""
    return in_arc(board.rules, unit, other.spot) or unit.id in board.ruled("arc", unit, other)


def blind(board: Board, unit: Unit, other: Unit) -> str:
    """Why one unit cannot observe another: "range", "sight" or "arc". "" if it can."""
    rules, limit = tape(board), sight_range(board)
    if rules.range(board, unit, other, limit) > limit:
        return "range"
    if not rules.sees(board, unit, other):
        return "sight"
    return "" if faces(board, unit, other) else "arc"


def spotters(board: Board, firer: Unit) -> list[Unit]:
    """Who could direct a unit's fire: itself, then for indirect fire its side's observers."""
    own = [firer] if firer.status == "table" else []
    if "indirect" not in stats(board.rules, firer):
        return own
    return own + board.kept(
        ("observers", firer.side),
        lambda: [unit for unit in board.army(firer.side) if is_observer(board.rules, unit)],
    )


def spotter_of_spot(board: Board, firer: Unit, at: Point) -> Unit | None:
    """The nearest unit that can direct fire on a spot."""
    able = [
        unit
        for unit in spotters(board, firer)
        if board.table.separation(unit.spot, at) <= sight_range(board) + board.table.slack / 2
        and in_arc(board.rules, unit, at)
        and tape(board).clear(board, unit.spot, at)
    ]
    return min(able, key=lambda unit: math.dist(unit.spot, at), default=None)


def is_behind(
    rules: RuleSet, screen: tuple[Any, Any], target: tuple[Any, Any], firer: tuple[Any, Any]
) -> Any:
    """Whether a vehicle or a wreck shields a target. Each may be arrays of x and y."""
    fire = rules.tables["fire"]
    dx, dy = firer[0] - target[0], firer[1] - target[1]
    sx, sy = screen[0] - target[0], screen[1] - target[1]
    length = (dx * dx + dy * dy) ** 0.5 + 1e-9
    along, across = (sx * dx + sy * dy) / length, abs(sx * dy - sy * dx) / length
    between = (along >= fire["screen"] / 2) & (along < length - fire["screen"] / 2)
    return between & (along <= fire["behind"]) & (across <= fire["screen"])


def screens(board: Board, unit: Unit) -> list[tuple[Point, str]]:
    """What a unit could shelter behind: any wreck, and for infantry its own armour."""

    def armour() -> list[tuple[Point, str]]:
        army = board.army(unit.side)
        return [(u.spot, str(u)) for u in army if class_of(board.rules, u) == "armoured"]

    found = [(spot, "a wreck") for spot in wrecks(board)]
    on_foot = class_of(board.rules, unit) == "infantry"
    return found + board.kept(("armour", unit.side), armour) if on_foot else found


def protection(board: Board, target: Unit, fired_from: Point | None) -> str:
    """Why hits on a target are halved, or "". Only direct fire has a place that it comes from."""
    rules, ruled = tape(board), board.ruling("cover", target)
    if ruled is not False:
        if piece := board.table.feature_at(target.spot, rules.shelter(target)):
            return f"{'hull-down on' if piece.kind == 'hill' else 'in'} {piece.name}"
        if ruled:
            return "in cover"
        for spot, name in screens(board, target) if fired_from else ():
            if fired_from and is_behind(rules, spot, target.spot, fired_from):
                return f"behind {name}"
    return EVADING if EVADING in target.marks else ""


def is_roofed(board: Board, aircraft: Unit, target: Unit) -> bool:
    """In woods or buildings, and so safe from the air. The player's word comes first."""
    if (seen := board.ruling("sight", aircraft, target)) is not None:
        return not seen
    return bool(board.table.feature_at(target.spot, board.rules.tables["fire"]["no_air"]))


def has_flak(board: Board, target: Unit) -> bool:
    near = board.rules.tables["fire"]["aa_range"]
    return any(board.distance(gun, target) <= near + HAIR for gun in flak(board, target.side))


def flak(board: Board, side: int) -> list[Unit]:
    return board.kept(
        ("flak", side), lambda: [u for u in board.army(side) if "anti_air" in stats(board.rules, u)]
    )


class ClearWreck(Step, tag="rules.cards.ClearWreck"):
    """A correction: the vehicle that burnt on a spot is back in the battle."""

    at: Point

    def run(self, world: Draft, dice: Dice) -> Agenda:
        world.notes["wrecks"] = tuple(spot for spot in wrecks(world) if spot != self.at)
        world.tell("correction", "Corrected: take its wreck away.")
        return ()
