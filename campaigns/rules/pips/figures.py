"""What a figure is, what it carries, and whom it touches."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from campaigns.engine import Board, RuleSet, Unit, listed, stats
from campaigns.table import Point, bearing, compass_point

SUPPRESSED = "suppressed"
WOUNDED = "wounded"
DAMAGED = "damaged"
ABANDONED = "weapon abandoned"
GRENADE = "grenade"


class Weapon(NamedTuple):
    id: str
    name: str
    range: float
    value: int
    least: float = 0.0
    burst: float = 0.0
    harms: tuple[str, ...] = ()
    indirect: bool = False


def plays(rules: RuleSet, rule: str) -> bool:
    """Whether one of the author's rules under `play` is in force. Older saves have none."""
    return bool(rules.tables.get("play", {}).get(rule))


def vehicle(rules: RuleSet, unit: Unit) -> str:
    """ "soft", "armoured", or "" for a man."""
    kind: str = rules.tables["units"][unit.type].get("vehicle", "")
    return kind


def troop(rules: RuleSet, unit: Unit) -> str:
    """Its row in the movement table."""
    kind: str = stats(rules, unit)["moves"]
    if kind == "crew" and ABANDONED in unit.marks:
        return "infantry"
    return "cavalry" if kind == "infantry" and "mounted" in unit.traits else kind


def weapon_named(rules: RuleSet, name: str) -> Weapon:
    return rules.memo.get(("weapon", name), lambda: Weapon(name, **rules.tables["weapons"][name]))


def weapons(rules: RuleSet, unit: Unit) -> list[Weapon]:
    """What it can fire, main armament first. A rifleman's one grenade is not among them."""
    names = stats(rules, unit)["weapons"]
    if vehicle(rules, unit):
        names = names[1:] if DAMAGED in unit.marks else names
    elif ABANDONED in unit.marks:
        names = (rules.tables["fire"]["sidearm"],)
    return [weapon_named(rules, name) for name in names]


def has_grenade(rules: RuleSet, unit: Unit) -> bool:
    return bool(stats(rules, unit).get("grenade")) and not unit.note("thrown")


def can_harm(rules: RuleSet, weapon: Weapon, target: Unit) -> bool:
    return not (kind := vehicle(rules, target)) or kind in weapon.harms


def arc_in_bases(rules: RuleSet) -> bool:
    """Whether the arc is the author's strip straight ahead, and not our angle."""
    return bool(rules.tables["fire"].get("arc_in_bases"))


def facing_for(rules: RuleSet, at: Point, target: Point) -> float:
    """The facing that brings a spot into the arc: a compass point, if that is near enough."""
    return round(bearing(at, target), 1) % 360 if arc_in_bases(rules) else compass_point(at, target)


def halved(unit: Unit, amount: int) -> int:
    return math.ceil(amount / 2) if WOUNDED in unit.marks else amount


def allowance(rules: RuleSet, unit: Unit, going: str) -> int:
    """Its move in "good" or "bad" going, or in an "assault"."""
    if DAMAGED in unit.marks:
        return 0
    return halved(unit, rules.tables["moves"][troop(rules, unit)].get(going, 0))


def did(board: Board, unit: Unit, deed: str) -> bool:
    """Whether it has done something this turn. A deed is noted with the number of its turn."""
    return unit.notes is not None and unit.notes.get(deed) == board.turn


def contact(rules: RuleSet) -> float:
    """The greatest distance between the centres of two bases that touch."""
    return float(rules.tables["battle"]["base"]) * 1.1


def groups(rules: RuleSet, units: Sequence[Unit]) -> list[list[Unit]]:
    """Figures sorted into those that touch, in the order given. A vehicle is always alone."""
    near = contact(rules)
    order = {unit.id: index for index, unit in enumerate(units)}
    left = [(unit, unit.spot, bool(vehicle(rules, unit))) for unit in units]
    found = []
    while left:
        lot = [left.pop(0)]
        for _, spot, alone in lot:
            joined = (
                [] if alone else [o for o in left if math.dist(spot, o[1]) <= near and not o[2]]
            )
            if joined:
                lot += joined
                left = [other for other in left if other not in joined]
        found.append(sorted((entry[0] for entry in lot), key=lambda unit: order[unit.id]))
    return found


def in_teams(men: list[Unit], most: int = 4) -> list[list[Unit]]:
    """Men cut evenly into teams, which are kept small since a group also suffers as one."""
    count = -(-len(men) // most)
    return [men[n * len(men) // count : (n + 1) * len(men) // count] for n in range(count)]


def group_of(board: Board, unit: Unit) -> list[Unit]:
    lots = groups(board.rules, board.army(unit.side))
    return next(lot for lot in lots if any(other.id == unit.id for other in lot))


def middle(lot: Sequence[Unit]) -> Unit:
    """The figure that a group's move is measured by."""
    if len(lot) == 1:
        return lot[0]
    return min(lot, key=lambda u: (round(sum(math.dist(u.spot, o.spot) for o in lot), 3), u.id))


def shifted(lot: Sequence[Unit], to: Point) -> list[Point]:
    """Where a group stands once its middle figure is on a spot."""
    x, y = middle(lot).spot
    return [(round(u.spot[0] - x + to[0], 2), round(u.spot[1] - y + to[1], 2)) for u in lot]


def opponents(board: Board, unit: Unit) -> list[Unit]:
    """The enemies that it is locked in melee with."""
    rules, spot, near = board.rules, unit.spot, contact(board.rules)
    return [
        other
        for other in board.units.values()
        if other.side != unit.side
        and other.at
        and math.dist(spot, other.at) <= near
        and not (vehicle(rules, other) or vehicle(rules, unit))
        and board.ruling("contact", unit, other) is not False
    ]


def named(lot: Sequence[Unit]) -> str:
    """A few figures by name. A larger group goes by its first."""
    return listed(lot) if len(lot) <= 4 else f"the {len(lot)} figures with {lot[0]}"


def weapon_against(rules: RuleSet, firer: Unit, target: Unit) -> Weapon | None:
    return next((w for w in weapons(rules, firer) if can_harm(rules, w, target)), None)
