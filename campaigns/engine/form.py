"""The result form, for a battle fought away from the program. It starts from "nothing changed"."""

import re
from collections.abc import Sequence
from typing import ClassVar

from campaigns.engine.correction_parsing import parse_state
from campaigns.engine.dice import Dice
from campaigns.engine.names import find_units, pick, split_at
from campaigns.engine.position import Agenda, Decision, Order, Position
from campaigns.engine.scenario import Scenario
from campaigns.engine.units import Unit
from campaigns.engine.victory import end_battle
from campaigns.engine.world import Board, Draft, Result, View, World
from campaigns.errors import Illegal, suggest


def result_form(scenario: Scenario, side: int) -> Position[World]:
    units = {unit.id: unit.but(at=None) for unit in scenario.units}
    scenario = scenario.but(units=tuple(units.values()))
    world = World(scenario, 0, units, {"winner": None}, (), (), None, ({}, {}))
    return Position.begin(world, (ResultForm(side),))


def _as_entered(board: Board, unit: str) -> Unit:
    return next(start for start in board.scenario.units if start.id == unit)


def _condition(board: Board, unit: Unit) -> str:
    if unit == _as_entered(board, unit.id):
        return "unchanged"
    if unit.status == "lost":
        return "a casualty"
    return ", ".join([f"strength {unit.strength}", *sorted(unit.marks)])


class Amend(Order, tag="engine.Amend"):
    """Puts units down as they ended. `said` is the line that does so."""

    side: int
    units: tuple[Unit, ...]
    said: str

    def say(self, view: View) -> str:
        return self.said

    def label(self, view: View) -> str:
        return "; ".join(f"{unit}: {_condition(view, unit)}" for unit in self.units)

    def actors(self) -> tuple[str, ...]:
        return tuple(unit.id for unit in self.units)

    def run(self, world: Draft, dice: Dice) -> Agenda:
        for unit in self.units:
            world.put(unit)
        world.tell("note", f"{self.label(world.view(self.side))}.", self.side, units=self.actors())
        return (ResultForm(self.side),)


class NameWinner(Order, tag="engine.NameWinner"):
    side: int
    winner: int | None

    def say(self, view: View) -> str:
        return f"winner {'draw' if self.winner is None else view.scenario.sides[self.winner].id}"

    def label(self, view: View) -> str:
        return "A draw" if self.winner is None else f"{view.name(self.winner)} victory"

    def run(self, world: Draft, dice: Dice) -> Agenda:
        world.notes["winner"] = self.winner
        return (ResultForm(self.side),)


class Submit(Order, tag="engine.Submit"):
    def say(self, view: View) -> str:
        return "done"

    def label(self, view: View) -> str:
        return "Enter this result"

    def run(self, world: Draft, dice: Dice) -> Agenda:
        end_battle(world, Result(world.notes["winner"], "as reported from the table"))
        return ()


class ResultForm(Decision, tag="engine.ResultForm"):
    verbs: ClassVar[dict[str, str]] = {
        "winner": "winner me | winner enemy | winner draw",
        "lost": "lost r1 r3 xh1: they are casualties",
        "set": "set t1 hits 5 | set r1 strength 2 | set t1 STATE: the damage that it ended with",
        "restore": "restore r1: nothing happened to it; 'set r1 not lost' keeps its damage",
        "done": "done: enter the result",
    }

    def text(self, view: View) -> str:
        changes = [
            f"{unit}: {condition}"
            for unit in view.units.values()
            if (condition := _condition(view, unit)) != "unchanged"
        ]
        winner = view.notes["winner"]
        verdict = "a draw" if winner is None else f"{view.name(winner)} victory"
        return f"The result so far: {verdict}; {'; '.join(changes) or 'nothing changed'}."

    def options(self, view: View) -> Sequence[Order]:
        winners = [w for w in (self.side, 1 - self.side, None) if w != view.notes["winner"]]
        toggles = [
            self._amend(view, "restore" if unit.status == "lost" else "lost", [unit])
            for unit in view.units.values()
            if unit.status != "support"
        ]
        return [Submit(), *(NameWinner(self.side, winner) for winner in winners), *toggles]

    def _amend(self, view: View, verb: str, units: list[Unit]) -> Amend:
        ended = (u.but(status="lost") if verb == "lost" else _as_entered(view, u.id) for u in units)
        tags = " ".join(unit.tag(view.side) for unit in units)
        return Amend(self.side, tuple(ended), f"{verb} {tags}")

    def read(self, view: View, verb: str, rest: str) -> Order | None:
        if verb == "winner":
            sides = view.scenario.sides
            names: dict[str, int | None] = {"me": self.side, "enemy": 1 - self.side, "draw": None}
            names |= {word: i for i, army in enumerate(sides) for word in (army.id, army.name)}
            return NameWinner(self.side, pick(rest, names, "winner"))
        if verb in ("lost", "restore"):
            return self._amend(view, verb, find_units(view, rest))
        if verb == "set":
            labels = re.match(
                r"((?:[a-z]+\d+(?:-[a-z]*\d+)?(?:,| and)? )+)(?:is |are |to )?(.*)", rest
            )
            who, state = labels.groups() if labels else split_at(rest, ["is", "to"])
            ended = []
            for now in find_units(view, who):
                change = parse_state(view, now, state, view.rules.lasting)
                if unfit := change.marks - now.marks - set(view.rules.lasting_for(now)):
                    choices = suggest("", [*view.rules.lasting_for(now), "ok", "lost"])
                    raise Illegal(f"{now} cannot be {min(unfit)}. {choices}")
                unit = _as_entered(view, now.id)
                unit = unit.but(marks=change.marks, strength=change.strength)
                # A casualty keeps its damage, for "not lost" to go back to.
                ended.append(unit if change.strength else now.but(status="lost"))
            tags = " ".join(unit.tag(view.side) for unit in ended)
            return Amend(self.side, tuple(ended), f"set {tags} {state}")
        return None

    def check(self, view: View, order: Order) -> None:
        if not isinstance(order, Amend | NameWinner | Submit):
            raise Illegal(f"That is not part of the result form. {self.remedy(view)}")
        for unit in order.units if isinstance(order, Amend) else ():
            entered = _as_entered(view, unit.id)
            if entered.status == "support":
                raise Illegal(f"{unit} was off the table and took no harm. Name another unit.")
            if unit.strength > entered.strength:
                raise Illegal(
                    f"{unit} entered the battle at strength {entered.strength}. Give that or less."
                )
