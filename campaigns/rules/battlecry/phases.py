"""A phase of a card: a decision that is asked again after each order."""

from campaigns.engine import Agenda, Dice, Draft, Order, Phase, Step, View
from campaigns.rules.battlecry.parsing import Several


class CardPhase(Phase, tag="rules.battlecry.Phase"):
    def then(self, order: Order) -> Agenda:
        """Nothing: `Again` follows on the agenda, since an order's dice may end the phase."""
        return ()

    def accepts(self, view: View, order: Order) -> bool:
        parts = order.orders if isinstance(order, Several) else (order,)
        return bool(parts) and all(Phase.accepts(self, view, part) for part in parts)


class Again(Step, tag="rules.battlecry.Again"):
    """Asks a phase again, unless the last order ended it."""

    phase: CardPhase

    def run(self, world: Draft, dice: Dice) -> Agenda:
        going = world.notes["phase"] == type(self.phase).__name__
        return (self.phase, self) if going and self.phase.stands(world.finish()[0]) else ()


class Begin(Step, tag="rules.battlecry.Begin"):
    phase: CardPhase

    def run(self, world: Draft, dice: Dice) -> Agenda:
        world.notes["phase"] = type(self.phase).__name__
        return (Again(self.phase),)
