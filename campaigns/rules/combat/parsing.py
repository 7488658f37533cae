"""Firers and targets as players type them."""

import re

from campaigns.engine import Unit, View
from campaigns.engine.names import find_units
from campaigns.engine.units import plain
from campaigns.errors import Illegal
from campaigns.rules.combat.models import is_vehicle
from campaigns.rules.combat.targets import Fireplan, Pair, Weapon, in_order, reach, weapons


def find_models(view: View, text: str, side: int) -> list[Unit]:
    """Models of either side by label or name, a squad, or "all"."""
    army = view.army(side)
    if text == "all":
        return army
    squad = [unit for unit in army if unit.group and plain(unit.group) == plain(text)]
    return squad or find_units(view, text, side)


def _clauses(text: str) -> list[tuple[str, str]]:
    """Firers and targets from "r1 and r2 at xr1, xr2 and t1 at xt1"."""
    clauses: list[tuple[str, str]] = []
    waiting: list[str] = []
    for part in filter(None, map(str.strip, re.split(r",|\band\b", text))):
        if not re.match(r"x[a-z]+\d", part) and (
            split := re.search(r"(?:^| )(?:at|on)(?: |$)| (?=x[a-z]+\d)", part)
        ):
            who, whom = part[: split.start()], part[split.end() :]
            clauses.append((", ".join(filter(None, [*waiting, who])), whom))
            waiting = []
        elif clauses and not waiting and re.match(r"x[a-z]+\d", part):
            clauses[-1] = (clauses[-1][0], f"{clauses[-1][1]}, {part}")
        else:
            waiting.append(part)
    return clauses + [(", ".join(waiting), "")] * bool(waiting)


def _pairs(view: View, who: str, whom: str) -> list[Pair]:
    """Several firers share out the targets named, and those with no shot are left out."""
    firers = find_models(view, who or "all", view.side)
    among = find_models(view, whom, 1 - view.side) if whom else []
    standing = (unit for unit in firers if unit.status == "table")
    if pairs := Fireplan(view).share(weapons(view, standing), among):
        return list(in_order(view, pairs))
    if not firers or not among:
        raise Illegal(f"'{who or 'all'}' has nothing to fire at. Name another firer.")
    # Nobody can: the likeliest shot is refused with its own cause.
    armour = is_vehicle(view.rules, among[0])
    firer = max(firers, key=lambda unit: reach(view, Weapon(unit, armour)))
    return [(firer.id, among[0].id)]


def read_shots(view: View, text: str) -> list[Pair]:
    return [pair for who, whom in _clauses(text) for pair in _pairs(view, who, whom)]
