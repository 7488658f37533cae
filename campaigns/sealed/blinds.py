"""Laying blinds, dummies among them, and lifting them."""

from collections.abc import Sequence
from random import Random

from campaigns.engine import HIDDEN, Board, Draft, Unit, View, rules_of
from campaigns.engine.deployment import zone_placer
from campaigns.sealed.groups import Group, groups_of, members, put_groups
from campaigns.table import Point
from campaigns.tactics import tactics_for


def _near(board: Board) -> float:
    return board.table.depth / 5


def _is_sheltered(view: View, unit: Unit, at: Point) -> bool:
    space = tactics_for(view).space
    return bool(space.shelter(unit)[space.cell(at)] > 0)


def can_hide(view: View, unit: Unit) -> bool:
    """Where the rules hide it, and by our house rule in any cover."""
    return rules_of(view).hides(view, unit) or _is_sheltered(view, unit, unit.spot)


def under_blinds(view: View, units: Sequence[Unit]) -> list[Group]:
    """Those who stand close together share a blind."""
    groups, rest = [], list(units)
    while rest:
        near = [[u for u in rest if view.distance(u, a) <= _near(view)] for a in rest]
        middle, most = max(zip(rest, near, strict=True), key=lambda pair: len(pair[1]))
        groups.append(Group("", middle.spot, tuple(u.id for u in most), "line", blind=True))
        rest = [unit for unit in rest if unit not in most]
    return groups


def dummies(view: View, groups: Sequence[Group], rng: Random) -> list[Group]:
    """One for every three real blinds or part of three, where a real one might have been."""
    real, found = [group for group in groups if group.blind], list[Group]()
    for model in real[::3]:
        unit, table = view.units[model.units[0]], view.table
        spots = [
            at
            for at in zone_placer(view, unit).spots()
            if all(table.distance(at, other.at) > _near(view) for other in (*real, *found))
        ]
        if spots := [at for at in spots if _is_sheltered(view, unit, at)] or spots:
            found.append(Group("", rng.choice(spots), role="dummy", blind=True))
    return found


def lift(world: Draft, side: int, group: Group, lead: str, then: str = "") -> Group:
    """Show what is under a blind. `lead` and `then` go round the words for a real one.

    Its units join any whole group that has the same orders, which keeps the groups few.
    """
    for unit in group.units:
        world.put(world.units[unit].unmark(HIDDEN))
    text = f"{lead} Replace blind {group.letter} with {members(world, group)}"
    shown, order = group.but(blind=False, left=float(bool(group.units))), group.intention
    whole = (g for g in groups_of(world) if g.left == 1 and g.role == group.role)
    hosts = (g for g in whole if order and g.intention and g.intention.text == order.text)
    if (host := next(hosts, None)) and world.table.distance(host.at, group.at) <= _near(world) * 2:
        put_groups(world, side, [host.but(units=host.units + group.units)])
        text, shown = f"{text}, joining group {host.letter}", shown.but(units=(), left=0.0)
    put_groups(world, side, [shown])
    text = f"{text}. {then}" if group.units else f"Blind {group.letter} is a dummy: take it off."
    world.tell("reveal", text.strip(), side, units=group.units)
    return shown
