"""Fight Back: a unit that survives an attack in place may answer it, out of turn."""

from collections.abc import Sequence
from typing import ClassVar

from campaigns.engine import (
    Agenda,
    Board,
    Decision,
    Dice,
    Draft,
    ForUnit,
    Odds,
    Order,
    Step,
    View,
    World,
)
from campaigns.rules.battlecry.card_types import FIGHT_BACK
from campaigns.rules.battlecry.cards import Draw, hand, spend
from campaigns.rules.battlecry.dice import Shot, loss_odds
from campaigns.rules.battlecry.fire import aim, return_fire, shoot
from campaigns.rules.battlecry.ground import ground
from campaigns.rules.battlecry.units import book


class Provoke(Step, tag="rules.battlecry.Provoke"):
    """A unit that has survived an attack in place may fight back."""

    unit: str
    attacker: str

    def run(self, world: Draft, dice: Dice) -> Agenda:
        unit = world.units[self.unit]
        return () if unit.note("fled") else (Response(unit.side, self.unit, self.attacker),)


class FightBack(ForUnit, tag="rules.battlecry.FightBack"):
    attacker: str

    def aim(self) -> str:
        return self.attacker

    def say(self, view: View) -> str:
        return "play fight-back"

    def shot(self, board: Board) -> Shot:
        return aim(ground(board), board.units[self.unit], board.units[self.attacker])

    def label(self, view: View) -> str:
        return f"Play Fight Back ({self.shot(view)})"

    def odds(self, view: View) -> Odds:
        return loss_odds(book(view), view.units[self.attacker], self.shot(view).dice)

    def run(self, world: Draft, dice: Dice) -> Agenda:
        side = world.units[self.unit].side
        spend(world, side, FIGHT_BACK)
        world.tell("order", f"The {world.name(side)} side plays Fight Back.", side)
        return (ReturnFire(self.unit, self.attacker), Draw(side, f"/{self.attacker}"))


class ReturnFire(Step, tag="rules.battlecry.ReturnFire"):
    unit: str
    attacker: str

    def run(self, world: Draft, dice: Dice) -> Agenda:
        unit, attacker = world.units[self.unit], world.units[self.attacker]
        if shot := return_fire(world, unit, attacker):
            key = f"back/{attacker.id}/{attacker.note('fired')}"
            return shoot(world, dice, unit, attacker, shot, key)
        return ()


class Decline(Order, tag="rules.battlecry.Decline"):
    """Tells nothing, since even being asked shows that the card is held."""

    def say(self, view: View) -> str:
        return "done"

    def label(self, view: View) -> str:
        return "Do not fight back"

    def run(self, world: Draft, dice: Dice) -> Agenda:
        return ()


class Response(Decision, tag="rules.battlecry.Response"):
    unit: str
    attacker: str

    verbs: ClassVar[dict[str, str]] = {
        "play": "play fight-back | yes: the unit fires back, and you draw at once",
        "fire": "fire: the same",
        "done": "done | no: do not",
    }

    def stands(self, world: World) -> bool:
        unit, attacker = world.units[self.unit], world.units[self.attacker]
        return FIGHT_BACK in hand(world, self.side) and bool(return_fire(world, unit, attacker))

    def text(self, view: View) -> str:
        unit, attacker = view.units[self.unit], view.units[self.attacker]
        return f"{unit} stands its ground. Play Fight Back at {attacker}?"

    def options(self, view: View) -> Sequence[Order]:
        return [Decline(), FightBack(self.unit, self.attacker)]

    def default(self, view: View) -> Order | None:
        return Decline()

    def parse(self, view: View, text: str) -> Order:
        line = " ".join(text.casefold().replace("-", " ").split())
        if line in ("y", "yes", "fight", "fight back", "play fight back"):
            return self.options(view)[1]
        return Decline() if line in ("n", "no") else super().parse(view, text)

    def read(self, view: View, verb: str, rest: str) -> Order | None:
        return self.options(view)[1] if verb == "fire" else None
