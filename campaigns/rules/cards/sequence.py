"""The turn: clear the smoke, deal, and play the cards from the highest down."""

from campaigns.engine import Agenda, Dice, Draft, EndTurn, Step, bring_on_reserves
from campaigns.rules.cards.activation import Activation
from campaigns.rules.cards.bases import EVADING
from campaigns.rules.cards.deck import DealCards, to_act


class Turn(Step, tag="rules.cards.Turn"):
    def run(self, world: Draft, dice: Dice) -> Agenda:
        world.set(turn=world.turn + 1)
        world.tell("turn", f"Turn {world.turn} of {world.scenario.turns}.")
        if world.notes.pop("smoke", None):
            world.tell("markers", "Take all the smoke screens off the table.")
        bring_on_reserves(world)
        return (DealCards(), NextCard())


class NextCard(Step, tag="rules.cards.NextCard"):
    def run(self, world: Draft, dice: Dice) -> Agenda:
        for unit in to_act(world)[:1]:
            return (Activation(unit.side, unit.id), self)
        world.notes["cards"] = {}
        for unit in world.on_table():
            if EVADING in unit.marks:
                world.put(unit.unmark(EVADING))
        return (EndTurn(), Turn())
