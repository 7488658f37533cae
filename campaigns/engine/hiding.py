"""Taking units out of view, and bringing them back."""

from collections.abc import Sequence

from campaigns.engine.battle_rules import presenter
from campaigns.engine.units import HIDDEN, Unit, listed
from campaigns.engine.world import Draft
from campaigns.table import wording


def reveal(world: Draft, unit: Unit, why: str) -> Unit:
    """Bring a hidden unit into view, and tell the other side where it is."""
    if not unit.hidden:
        return unit
    unit = world.put(unit.unmark(HIDDEN))
    spot = f"{wording.from_edges(world.table, unit.spot)}{presenter(world).pose(unit)}"
    place = f"{unit} {why}. Place it {spot}: {wording.where(world.table, unit.spot)}."
    world.tell("reveal", place, unit.side, seen_by=1 - unit.side, units=(unit.id,), wait=True)
    told = f"{unit} {why}, and is no longer hidden."
    world.tell("reveal", told, unit.side, seen_by=unit.side, units=(unit.id,))
    return unit


def hide(world: Draft, units: Sequence[Unit], to_enemy: str, to_owner: str) -> None:
    """Take units of one side out of view, and tell each side why."""
    if not units:
        return
    side, ids, who = units[0].side, tuple(unit.id for unit in units), listed(units)
    for unit in units:
        world.put(unit.mark(HIDDEN))
    text = f"{to_enemy}, and now hidden. Take off the table: {who}."
    world.tell("reveal", text, side, seen_by=1 - side, units=ids, wait=True)
    world.tell("reveal", f"{to_owner}, and now hidden: {who}.", side, seen_by=side, units=ids)
