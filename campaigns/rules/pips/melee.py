"""Hand to hand: both sides throw, and the loser suffers."""

import math
from collections.abc import Sequence

from campaigns.engine import Agenda, Board, Dice, Draft, Step, Throw, Unit
from campaigns.rules.pips.combat import NONE, effect, fighting, worsened
from campaigns.rules.pips.figures import group_of, named, opponents
from campaigns.rules.pips.results import Block


def fights(board: Board, side: int) -> list[tuple[list[Unit], list[Unit]]]:
    """Each melee as (the side's figures, the enemy's). Every figure in contact is in just one."""
    pairs: dict[str, tuple[list[Unit], list[Unit]]] = {}

    def nearest(unit: Unit) -> Unit | None:
        return min(opponents(board, unit), key=lambda e: math.dist(unit.spot, e.spot), default=None)

    for unit in board.army(side):
        if enemy := nearest(unit):
            pairs.setdefault(enemy.id, ([], [enemy]))[0].append(unit)
    for enemy in board.army(1 - side) if pairs else ():
        if enemy.id not in pairs and (mine := nearest(enemy)):
            next(pair for pair in pairs.values() if mine in pair[0])[1].append(enemy)
    return list(pairs.values())


def _best_first(board: Board, lot: Sequence[Unit], enemy: Unit) -> list[Unit]:
    return sorted(lot, key=lambda unit: -fighting(board, unit, enemy.spot).total)


class Melee(Step, tag="rules.pips.Melee"):
    side: int

    def run(self, world: Draft, dice: Dice) -> Agenda:
        if not (joined := fights(world, self.side)):
            return ()
        block, thrown, leads = Block(world, self.side, "Melee:"), [], []
        for number, (mine, theirs) in enumerate(joined, 1):
            lots = (_best_first(world, mine, theirs[0]), _best_first(world, theirs, mine[0]))
            words, totals = [], []
            for lot, foes in (lots, lots[::-1]):
                score = fighting(world, lot[0], foes[0].spot, len(foes) - 1)
                key, volley = (f"{world.turn}/{self.side}/melee{end}" for end in (lot[0].id, ""))
                ask = f"{named(lot)} in melee with {foes[0]}: {score.words()}."
                (face,) = dice.take(Throw(key, ask, lot[0].side, volley=volley))
                thrown.append(face)
                totals.append(face + score.total)
                words.append(f"{named(lot)}, {score.words(face)}")
            beaten = int(totals[0] > totals[1])
            loser, winner = lots[beaten][0], lots[1 - beaten][0]
            result = effect(world.rules, max(totals), min(totals), False)
            block.hit(group_of(world, loser), result, winner.spot, melee=True)
            suffered = f"{loser} is {worsened(loser, result).replace('-', ' ')}"
            end = "they fight on" if result == NONE else suffered
            block.say(f"  {number}. {words[0]}, against {words[1]}: {end}.")
            leads.append(lots[0][0].id)
        block.close(units=tuple(leads), target=joined[0][1][0].id, faces=tuple(thrown))
        return ()
