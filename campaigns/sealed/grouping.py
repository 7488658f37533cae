"""Dividing a deployed force into groups that can each take one order."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from campaigns.engine import Unit, View
from campaigns.sealed.blinds import can_hide, dummies, under_blinds
from campaigns.sealed.groups import Group, letter
from campaigns.table import Point
from campaigns.tactics import tactics_for


class Detachment(NamedTuple):
    """Units, each on its spot, that have one `goal`: to keep it if they `defend`."""

    units: Sequence[Unit]
    goal: Point
    defend: bool


def form_groups(view: View, detachments: Sequence[Detachment], rng: Random) -> tuple[Group, ...]:
    """Blinds are lettered last and by their spots, so that a letter tells nothing."""
    largest = max(detachments, key=lambda detachment: len(detachment.units), default=None)
    groups = [group for d in detachments for group in _divided(view, d, d is largest)]
    groups += dummies(view, groups, rng)
    if guns := view.army(view.side, "support"):
        groups.append(Group("", (0.0, 0.0), tuple(unit.id for unit in guns), "guns"))
    groups.sort(key=lambda group: (group.blind, group.role == "guns", group.at))
    return tuple(group.but(letter=letter(index)) for index, group in enumerate(groups))


def _divided(view: View, detachment: Detachment, largest: bool) -> Iterator[Group]:
    """The largest gives up a third of its line as a reserve. In an attack, heavy weapons give
    cover. Only those who will stay where they are lie hidden."""
    tactics, table, (units, goal, defend) = tactics_for(view), view.table, detachment
    roles = {unit.id: tactics.profile(unit).role for unit in units}
    line = tactics.parties([unit for unit in units if roles[unit.id] == "line"])
    line.sort(key=lambda party: -table.distance(party[0].spot, goal))
    spares = largest and len(line) > 1 and not view.scenario.sides[view.side].exit_turn
    reserve = [unit for party in line[: max(len(line) // 3, 1) * spares] for unit in party]
    weapons = [unit for unit in units if roles[unit.id] == "support" and line and not defend]
    weapons = weapons if largest or len(weapons) > 1 else []
    rest = [unit for unit in units if unit not in reserve + weapons]
    # A group's first unit sets its pace, and says whether it can hold ground.
    rest.sort(key=lambda unit: (roles[unit.id] != "line", tactics.profile(unit).pace))
    near = (unit for unit in rest if table.distance(unit.spot, goal) <= table.depth / 3)
    hidden = [unit for unit in near if defend and can_hide(view, unit)]
    parts = {"reserve": reserve, "support": weapons, "line": [u for u in rest if u not in hidden]}
    for role, part in parts.items():
        if part:
            yield Group("", part[0].spot, tuple(u.id for u in part), role, role == "reserve")
    yield from under_blinds(view, hidden)
