"""The turn: each side throws its points, spends them, fires, and fights hand to hand."""

from campaigns.engine import Agenda, Dice, Draft, EndTurn, Judge, Markers, Step, begin_turn
from campaigns.rules.pips.command import Command
from campaigns.rules.pips.figures import SUPPRESSED
from campaigns.rules.pips.spotting import lose_sight
from campaigns.rules.pips.squads import RollPoints


class Turn(Step, tag="rules.pips.Turn"):
    def run(self, world: Draft, dice: Dice) -> Agenda:
        begin_turn(world)
        first, second = world.scenario.first, 1 - world.scenario.first
        return (
            *(RollPoints(first), Hide(first), Command(first), Recover(first)),
            *(Markers(), Judge()),
            *(RollPoints(second), Hide(second), Command(second), Recover(second), EndTurn()),
            Turn(),
        )


class Hide(Step, tag="rules.pips.Hide"):
    side: int

    def run(self, world: Draft, dice: Dice) -> Agenda:
        lose_sight(world, self.side)
        return ()


class Recover(Step, tag="rules.pips.Recover"):
    """The side's spare points are lost. Enemies who have sat out a full turn get up."""

    side: int

    def run(self, world: Draft, dice: Dice) -> Agenda:
        world.notes.update({f"points{self.side}": {}, f"reorganising{self.side}": ()})
        # A platoon's close calls add up, and one about a spot that has been left is spent.
        live = (r for r in world.rulings if r.spots == tuple(world.units[u].at for u in r.units))
        world.set(rulings=tuple(live))
        for unit in world.on_table():
            if unit.side == self.side and (unit.note("charging") or unit.note("aim")):
                world.put(unit.noted(charging=None, aim=None))
            elif unit.side != self.side and unit.note("lost_turn"):
                world.put(unit.unmark(SUPPRESSED).noted(lost_turn=False))
        return ()
