"""The turn: roll for who moves first, both move, both fire, and losses are taken together."""

from campaigns.engine import Agenda, Dice, Draft, EndTurn, Step, Throw, bring_on_reserves
from campaigns.rules.combat.firing import Firing
from campaigns.rules.combat.moving import Moving
from campaigns.rules.combat.volley import TakeLosses


class Turn(Step, tag="rules.combat.Turn"):
    """The lower roll moves first, since whoever moves last picks the fight."""

    def run(self, world: Draft, dice: Dice) -> Agenda:
        turn, faces, totals, rolls = world.turn + 1, list[int](), [], []
        for side in (0, 1):
            ask = f"Turn {turn}: one die for the {world.name(side)} side. The lower moves first."
            faces += dice.take(Throw(f"{turn}/{side}/first", ask, side, volley=f"{turn}/first"))
            command = world.scenario.option(side, "command")
            totals.append(faces[-1] + command)
            change = f" {command:+d} command" if command else ""
            rolls.append(f"{world.name(side)} {faces[-1]}{change}")
        # A tie goes against the side that moved last before, which saves throwing again.
        first = 1 - world.notes.get("first", 1 - world.scenario.first)
        if totals[0] != totals[1]:
            first = totals.index(min(totals))
        tie = ", a tie" if totals[0] == totals[1] else ""
        world.notes.update(first=first, moved=(), wrecks=())
        text = (
            f"Turn {turn} of {world.scenario.turns}. Rolled {', '.join(rolls)}{tie}: "
            f"the {world.name(first)} side moves first."
        )
        world.set(turn=turn)
        gist = f"Turn {turn} of {world.scenario.turns}: {world.name(first)} first."
        world.tell("turn", text, first, faces=tuple(faces), gist=gist)
        bring_on_reserves(world)
        return (
            *(Moving(first), Moving(1 - first), Firing(first), Firing(1 - first)),
            *(TakeLosses(), EndTurn(), Turn()),
        )
