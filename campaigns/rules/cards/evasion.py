"""The card response: a target may give up its card to halve the hits."""

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np

from campaigns.engine import (
    Agenda,
    Board,
    Decision,
    Dice,
    Draft,
    ForUnit,
    Leg,
    Order,
    Unit,
    View,
    World,
    counted,
    go_anyway,
)
from campaigns.engine.moves import parse_legs, say_legs
from campaigns.errors import Illegal
from campaigns.rules.cards.bases import class_of
from campaigns.rules.cards.deck import cards, shown
from campaigns.rules.cards.hits import mean, reach
from campaigns.rules.cards.movement import Straight
from campaigns.rules.cards.observation import blind
from campaigns.rules.cards.parsing import with_unit
from campaigns.rules.cards.shooting import Attack, attack_on
from campaigns.table import Point
from campaigns.table.lattice import Mask
from campaigns.table.places import ranges
from campaigns.table.waypoints import from_edge


def may_evade(board: Board, attack: Attack) -> bool:
    firer, target, _ = attack
    if target.id not in cards(board) or firer.at is None:
        return False
    return not attack.cover(board) and not blind(board, target, firer)


def goes_to_ground(board: Board, unit: Unit) -> bool:
    return class_of(board.rules, unit) == "infantry"


class Retreat(Straight):
    """A move out of a firer's range or, where there is none, as far from it as can be."""

    def __init__(self, board: Board, unit: Unit, firer: Unit) -> None:
        super().__init__(board, unit)
        self.firer, self.range = firer, reach(board.rules, firer)
        self._gaps = ranges(self.table, firer.spot)
        open_to_it = super().within() & self.free()
        farthest = self._gaps[open_to_it].max(initial=board.distance(unit, firer))
        self._escapes = bool(farthest > self.range + self.table.slack)
        self._least = self.range + 0.03 if self._escapes else farthest - self.table.slack

    def within(self) -> Mask:
        # Clear of the limit by more than a tape's error, so that nobody need measure it again.
        return super().within() & (
            self._gaps > self._least + self.table.slack * self._escapes - 0.03
        )

    def check(self, to: Point) -> None:
        super().check(to)
        gap = self.table.separation(to, self.firer.spot)
        if gap < self._least and not self.board.ruling("anyway", self.unit):
            far = f"over {self.table.length(self.range)}" if self._escapes else "as far as it can"
            raise Illegal(
                f"{self.unit} must retire {far} from {self.firer}; that is "
                f"{self.table.length(gap)}. Go farther, or just type 'evade'.",
                go_anyway(self.unit),
            )

    def shortest(self) -> Point:
        """The least move that will do, leaning towards its own edge."""
        home = from_edge(self.table, self.board.scenario.sides[self.unit.side].edge)
        scores = -np.minimum(self.effort(), 1e6) - home / 4 if self._escapes else self._gaps
        return self.best(scores) or self.unit.spot


class Evade(Order, tag="rules.cards.Evade"):
    """Infantry goes to ground where it is. Anything else retires once the hits are marked."""

    leg: Leg

    def actors(self) -> tuple[str, ...]:
        return (self.leg.unit,)

    def say(self, view: View) -> str:
        stays = self.leg.to == view.units[self.leg.unit].at
        return "evade" if stays else f"evade {say_legs(view, [self.leg])}"

    def label(self, view: View) -> str:
        unit = view.units[self.leg.unit]
        if self.leg.to == unit.at:
            return "Evade: go to ground"
        return f"Evade: retire {view.viewpoint.move(unit.spot, self.leg.to)}"

    def run(self, world: Draft, dice: Dice) -> Agenda:
        unit = world.units[self.leg.unit]
        world.notes["evasion"] = self.leg
        how = "goes to ground" if goes_to_ground(world, unit) else "evades"
        text = f"{unit} gives up its {shown(cards(world)[unit.id])} and {how}."
        world.tell("order", text, unit.side, units=(unit.id,), gist=f"{unit} {how}.")
        return ()


class KeepCard(ForUnit, tag="rules.cards.KeepCard"):
    def say(self, view: View) -> str:
        return "keep"

    def label(self, view: View) -> str:
        return f"Keep the {shown(cards(view)[self.unit])} and take the shot"

    def run(self, world: Draft, dice: Dice) -> Agenda:
        unit = world.units[self.unit]
        world.tell("order", f"{unit} keeps its card.", unit.side, units=(unit.id,), gist="")
        return ()


class Response(Decision, tag="rules.cards.Response"):
    firer: str
    target: str

    verbs: ClassVar[dict[str, str]] = {
        "evade": "evade | evade s 8 | evade to d2: give up the card to halve hits for this turn",
        "move": "move s 8: evade, by that move",
        "keep": "keep: take the shot in full, and act when the card comes up",
        "done": "done: the same as keep",
    }

    def attack(self, board: Board) -> Attack:
        return attack_on(board, board.units[self.firer], board.units[self.target]) or Attack(
            board.units[self.firer], board.units[self.target], None
        )

    def stands(self, world: World) -> bool:
        attack = attack_on(world, world.units[self.firer], world.units[self.target])
        return attack is not None and may_evade(world, attack)

    def retreat(self, board: Board) -> Retreat | None:
        target = board.units[self.target]
        if goes_to_ground(board, target):
            return None
        return Retreat(board, target, board.units[self.firer])

    def text(self, view: View) -> str:
        attack = self.attack(view)
        full, halved = (
            mean(attack.shot(view, evades).odds(view.rules)) for evades in (False, True)
        )
        how = "go to ground" if goes_to_ground(view, attack.target) else "retire"
        return (
            f"{attack.target}, {counted(attack.target.strength, 'hit')} left, expects "
            f"{full:.1f} from {attack.firer}. Keep its {shown(cards(view)[self.target])}, or evade "
            f"({how}) for {halved:.1f}?"
        )

    def evasion(self, view: View) -> Evade:
        retreat = self.retreat(view)
        return Evade(
            Leg(self.target, retreat.shortest() if retreat else view.units[self.target].spot)
        )

    def options(self, view: View) -> Sequence[Order]:
        return [KeepCard(self.target), self.evasion(view)]

    def default(self, view: View) -> Order | None:
        return KeepCard(self.target)

    def forced(self, view: View) -> Order | None:
        return None

    def reach(self, view: View) -> dict[str, Any]:
        return {self.target: retreat} if (retreat := self.retreat(view)) else {}

    def check(self, view: View, order: Order) -> None:
        if order in (KeepCard(self.target), self.evasion(view)):
            return
        target = view.units[self.target]
        if not isinstance(order, Evade) or order.leg.unit != self.target:
            raise Illegal(f"{target} is being shot at. First type 'keep' or 'evade'.")
        if (retreat := self.retreat(view)) is None:
            raise Illegal(f"{target} evades by going to ground where it is. Just type 'evade'.")
        retreat.check(order.leg.to)

    def read(self, view: View, verb: str, rest: str) -> Order | None:
        target = view.units[self.target]
        if verb in ("keep", "done"):
            return KeepCard(self.target)
        if verb == "evade" and rest in ("", target.label):
            return self.evasion(view)

        def mover(unit: Unit) -> Straight:
            if unit.id != self.target:
                raise Illegal(f"{target} is being shot at. First type 'keep' or 'evade'.")
            return self.retreat(view) or Straight(view, unit)

        return Evade(parse_legs(view, with_unit(target, rest), mover, self.side)[0])
