"""A unit's combat action, the commonest of which is to fire, and declaring it in advance."""

from typing import ClassVar

from campaigns.engine import Agenda, AtUnit, Board, Dice, Draft, ForUnit, Odds, Unit, View
from campaigns.errors import Illegal
from campaigns.rules.battlecry.card_types import Card
from campaigns.rules.battlecry.cards import in_play, leader_of, order
from campaigns.rules.battlecry.dice import Shot, loss_odds
from campaigns.rules.battlecry.fight_back import Provoke
from campaigns.rules.battlecry.fire import aim, shoot
from campaigns.rules.battlecry.ground import ground
from campaigns.rules.battlecry.movement import UnitOrder, need_order
from campaigns.rules.battlecry.units import book, kind
from campaigns.table import Point


def spent(card: Card, unit: Unit) -> str:
    """Why a unit has no combat action left, or ""."""
    if not card.shots:
        return f"may not fight on {card.name}"
    return "has acted already" if unit.note("busy") or unit.note("fired", 0) >= card.shots else ""


def cannot_fire(board: Board, card: Card, unit: Unit) -> str:
    if ground(board).aboard(unit):
        return "is aboard its transport"
    if unit.note("entered"):
        return f"has just entered {unit.note('entered')}"
    if unit.note("moved") and kind(board, unit).moves_or_fires:
        return "may move or fire, and has moved"
    return spent(card, unit)


class Action(UnitOrder, ForUnit, tag="rules.battlecry.Action"):
    def actor(self, board: Board, fires: bool) -> Unit:
        """The unit, if it has an order and its combat action."""
        unit, card = board.units[self.unit], in_play(board)
        need_order(board, leader_of(board, unit))
        if why := cannot_fire(board, card, unit) if fires else spent(card, unit):
            raise Illegal(f"{unit} {why}. Choose another unit, or type 'done'.")
        return unit

    def run(self, world: Draft, dice: Dice) -> Agenda:
        # A correction made while the dice were awaited, or an earlier shot, may have ruled it out.
        if not self.allowed(world):
            return ()
        return self.act(world, dice, world.put(world.units[self.unit].noted(bridging=None)))

    def act(self, world: Draft, dice: Dice, unit: Unit) -> Agenda:
        raise NotImplementedError


class Fire(AtUnit, Action, tag="rules.battlecry.Fire"):
    verb: ClassVar[str] = "fire"

    def label(self, view: View) -> str:
        return f"Fire {view.units[self.unit]} at {view.units[self.target]} ({self.shot(view)})"

    def shot(self, board: Board) -> Shot:
        return aim(ground(board), board.units[self.unit], board.units[self.target], in_play(board))

    def odds(self, view: View) -> Odds:
        return loss_odds(book(view), view.units[self.target], self.shot(view).dice)

    def check(self, view: Board) -> None:
        self.actor(view, fires=True)
        self.shot(view)

    def act(self, world: Draft, dice: Dice, unit: Unit) -> Agenda:
        shot, count = self.shot(world), unit.note("fired", 0) + 1
        if any(why == "officer" for why, _ in shot.modifiers):
            # Leading the unit's fire is his combat action.
            officer = ground(world).officer_with(unit)
            assert officer is not None
            world.put(officer.noted(busy=True))
        unit = world.put(unit.noted(fired=count))
        follows = shoot(world, dice, unit, world.units[self.target], shot, f"fire{count}")
        return (*follows, Provoke(self.target, self.unit))


class Declare(UnitOrder, tag="rules.battlecry.Declare"):
    """Orders a unit, and names the combat action that it is to take once all have moved."""

    action: Action

    def actors(self) -> tuple[str, ...]:
        return self.action.actors()

    def aim(self) -> str | Point | None:
        return self.action.aim()

    def say(self, view: View) -> str:
        return self.action.say(view)

    def label(self, view: View) -> str:
        return self.action.label(view)

    def odds(self, view: View) -> Odds:
        return self.action.odds(view)

    def check(self, view: Board) -> None:
        self.action.check(view)
        unit = view.units[self.action.unit]
        if unit.note("declared", 0) >= in_play(view).shots:
            raise Illegal(f"{unit} has its order already. Type 'done' to carry it out.")

    def run(self, world: Draft, dice: Dice) -> Agenda:
        order(world, leader_of(world, world.units[self.action.unit]))
        unit = world.units[self.action.unit]
        world.put(unit.noted(declared=unit.note("declared", 0) + 1))
        world.notes["plans"] = (*world.notes.get("plans", ()), self.action)
        text = f"{unit} is ordered, and acts once all have moved."
        world.tell("order", text, unit.side, units=(unit.id,), gist="")
        return ()
