"""The table wins disputes: steps by which the player overrules the program."""

from typing import Any

from campaigns.engine.battle_rules import presenter, rules_of
from campaigns.engine.dice import Dice
from campaigns.engine.events import spot_mention
from campaigns.engine.moves import Leg
from campaigns.engine.position import Agenda, Step
from campaigns.engine.units import Unit, listed
from campaigns.engine.world import Board, Draft
from campaigns.errors import Illegal
from campaigns.table import Point, wording

# What each kind of ruling says when it is true, and when it is false.
_RULINGS = {
    "sight": ("{0} can see {1}", "{0} cannot see {1}"),
    "range": ("{1} is in range of {0}", "{1} is out of range of {0}"),
    "cover": ("{0} is in cover", "{0} is not in cover"),
    "anyway": ("{0} may make that move", ""),
    "barred": ("{0} cannot go there", ""),
    "no exit": ("{0} cannot reach its edge", ""),
    "no rally": ("{0} cannot rally", ""),
    "contact": ("", "{0} is not in contact with {1}"),
}
_PASSING = ("anyway", "barred", "no exit", "no rally")


def _report(world: Draft, text: str, units: list[Unit], gist: str | None = None) -> Agenda:
    secret = next((unit.side for unit in units if unit.hidden), None)
    ids = tuple(unit.id for unit in units)
    world.tell("correction", f"Corrected: {text}.", seen_by=secret, units=ids, gist=gist)
    rules_of(world).settle(world)
    return ()


class Overrule(Step, tag="engine.Overrule"):
    """Makes a `Ruling`. A rule set may use kinds of its own, with a `text` to log."""

    kind: str
    units: tuple[str, ...]
    value: Any
    text: str = ""

    def run(self, world: Draft, dice: Dice) -> Agenda:
        units = [world.units[unit] for unit in self.units]
        world.rule(self.kind, self.value, *units, this_turn=self.kind in _PASSING)
        holds = self.value[0] if self.kind == "range" else self.value
        return _report(world, self.text or _RULINGS[self.kind][not holds].format(*units), units)


def no_sight(firer: Unit, target: Unit) -> Overrule:
    """What "can't" means for a shot."""
    return Overrule("sight", (firer.id, target.id), False)


def no_way(unit: Unit, to: Point) -> Overrule:
    """What "can't" means for a move."""
    return Overrule("barred", (unit.id,), to)


def no_exit(unit: Unit) -> Overrule:
    """What "can't" means for leaving the table."""
    return Overrule("no exit", (unit.id,), True)


def no_rally(unit: Unit) -> Overrule:
    """What "can't" means for a rally."""
    return Overrule("no rally", (unit.id,), True)


def check_may_rally(board: Board, unit: Unit) -> None:
    if board.ruling("no rally", unit):
        raise Illegal(f"The table does not let {unit} rally this turn. Give another order.")


def no_contact(unit: Unit, enemy: Unit) -> Overrule:
    """What "can't" means for a melee."""
    return Overrule("contact", (unit.id, enemy.id), False)


def see_anyway(firer: Unit, target: Unit) -> Overrule:
    """What "anyway" means for a shot that was refused for sight."""
    return Overrule("sight", (firer.id, target.id), True)


def go_anyway(unit: Unit) -> Overrule:
    """What "anyway" means for a move."""
    return Overrule("anyway", (unit.id,), True)


class Place(Step, tag="engine.Place"):
    """Stands units where they really are. One that was taken off comes back."""

    legs: tuple[Leg, ...]

    def run(self, world: Draft, dice: Dice) -> Agenda:
        placed = []
        for leg in self.legs:
            unit = world.units[leg.unit]
            unit = unit.but(status="table", at=leg.to, strength=max(1, unit.strength))
            placed.append(world.put(world.rules.faced(unit, leg.facings) if leg.facings else unit))
        words = listed(
            f"{unit} is moved to {wording.where(world.table, unit.spot)}" for unit in placed
        )
        gist = listed(f"{unit} is {spot_mention(unit.spot)}" for unit in placed)
        return _report(world, words, placed, f"Corrected: {gist}.")


class SetState(Step, tag="engine.SetState"):
    """Gives a unit these marks and this strength. At strength 0 it is lost."""

    unit: str
    marks: frozenset[str]
    strength: int

    def run(self, world: Draft, dice: Dice) -> Agenda:
        unit = world.put(world.units[self.unit].but(marks=self.marks, strength=self.strength))
        if not self.strength:
            unit = world.lose(unit)
        state = ", ".join(presenter(world).state(unit)) or "in good order"
        return _report(world, f"{unit} is now {state}", [unit])
