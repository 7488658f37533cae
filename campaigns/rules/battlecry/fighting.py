"""A card's second phase: those who were ordered fight, one at a time."""

from collections.abc import Iterator
from typing import ClassVar

from campaigns.engine import (
    Agenda,
    Board,
    Dice,
    Done,
    Draft,
    Order,
    Unit,
    View,
    World,
    counted,
    listed,
)
from campaigns.rules.battlecry.actions import Action
from campaigns.rules.battlecry.attacks import attacks, best_attack
from campaigns.rules.battlecry.cards import leader_of
from campaigns.rules.battlecry.movement import Group, UnitOrder
from campaigns.rules.battlecry.parsing import COMBAT_VERBS, as_one, read_actions
from campaigns.rules.battlecry.phases import CardPhase
from campaigns.rules.battlecry.transports import transfers


class Hold(Group, tag="rules.battlecry.Hold"):
    verb: ClassVar[str] = "hold"

    def label(self, view: View) -> str:
        return f"Hold the fire of {listed(self.members(view))}"

    def check_one(self, board: Board, unit: Unit) -> Unit:
        return leader_of(board, Action(unit.id).actor(board, fires=False))

    def run(self, world: Draft, dice: Dice) -> Agenda:
        for unit in self.units:
            world.put(world.units[unit].noted(busy=True))
        return ()


class FireAtWill(Done, tag="rules.battlecry.FireAtWill"):
    """Each unit that still may takes its best shot, one at a time."""

    caption: ClassVar[str] = "All fire at their best targets"

    def run(self, world: Draft, dice: Dice) -> Agenda:
        world.notes["phase"] = ""
        now = world.finish()[0]
        attack = best_attack(now, now.army(self.side))
        return (attack, self) if attack else ()


class Fight(CardPhase, tag="rules.battlecry.Fight"):
    verbs: ClassVar[dict[str, str]] = {
        **COMBAT_VERBS,
        "hold": "hold r1: it does not fire",
        "done": "done: all who have not fought fire at their best targets",
    }

    takes: ClassVar[tuple[type[Order], ...]] = (Action, Hold)

    def finish(self) -> Order:
        return FireAtWill(self.side)

    def ideas(self, view: Board) -> Iterator[UnitOrder]:
        for unit in view.army(self.side):
            if leader_of(view, unit).note("ordered"):
                yield from (found := attacks(view, unit))
                yield from transfers(view, unit)
                if found:
                    yield Hold((unit.id,))

    def stands(self, world: World) -> bool:
        return next(self.ideas(world), None) is not None

    def text(self, view: View) -> str:
        ready = dict.fromkeys(view.units[idea.actors()[0]].label for idea in self.ideas(view))
        return f"{counted(len(ready), 'unit')} to fight: {', '.join(ready)}. Choose targets."

    def read_order(self, view: View, verb: str, rest: str) -> Order:
        if verb == "hold":
            return Hold(self.read_units(view, rest))
        return as_one(read_actions(view, verb, rest))
