"""Hand to hand: each combatant throws, and the loser suffers."""

import math
from collections.abc import Sequence

from campaigns.engine import Agenda, Board, Dice, Draft, Step, Throw, Unit, listed
from campaigns.engine.corrections import no_contact
from campaigns.rules.pips.combat import NONE, Score, effect, fighting, worsened
from campaigns.rules.pips.figures import group_of, named, opponents, plays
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


def _bouts(board: Board, side: int) -> list[tuple[list[Unit], list[Unit]]]:
    """Who is compared with whom: man against man, or each side's best with the rest in support."""
    joined = fights(board, side)
    if not plays(board.rules, "each_combatant_throws"):
        return [(_best_first(board, a, b[0]), _best_first(board, b, a[0])) for a, b in joined]
    pairs = [(unit, theirs[0]) for mine, theirs in joined for unit in mine]
    pairs += [
        (min(mine, key=lambda unit: math.dist(unit.spot, enemy.spot)), enemy)
        for mine, theirs in joined
        for enemy in theirs[1:]
    ]
    return [([unit], [enemy]) for unit, enemy in pairs]


class Melee(Step, tag="rules.pips.Melee"):
    side: int

    def run(self, world: Draft, dice: Dice) -> Agenda:
        if not (bouts := _bouts(world, self.side)):
            return ()
        block, thrown = Block(world, self.side, "Melee:"), dict[str, int]()
        for number, lots in enumerate(bouts, 1):
            words, totals = [], []
            for lot, foes in (lots, lots[::-1]):
                score, lead = fighting(world, lot[0], foes[0].spot, len(foes) - 1), lot[0].id
                # A man who faces several enemies has one die against them all.
                if lead not in thrown:
                    thrown[lead] = self._throw(world, dice, lot, foes[0], score)
                totals.append(thrown[lead] + score.total)
                words.append(f"{named(lot)}, {score.words(thrown[lead])}")
            beaten = int(totals[0] > totals[1])
            loser, winner = lots[beaten][0], lots[1 - beaten][0]
            result = effect(world.rules, max(totals), min(totals), False)
            block.hit(group_of(world, loser), result, winner.spot, melee=True)
            suffered = f"{loser} is {worsened(loser, result).replace('-', ' ')}"
            end = "they fight on" if result == NONE else suffered
            block.say(f"  {number}. {words[0]}, against {words[1]}: {end}.")
        leads = tuple(dict.fromkeys(mine[0].id for mine, _ in bouts))
        target = fights(world, self.side)[0][1][0]
        gist = f"Melee: {listed(str(world.units[key]) for key in leads)} hand to hand."
        against = {mine[0].id: theirs[0] for mine, theirs in reversed(bouts)}
        vetoes = tuple(no_contact(world.units[key], against[key]) for key in leads)
        faces = tuple(thrown.values())
        block.close(units=leads, target=target.id, faces=faces, gist=gist, vetoes=vetoes)
        return ()

    def _throw(self, world: Draft, dice: Dice, lot: Sequence[Unit], foe: Unit, score: Score) -> int:
        volley = f"{world.turn}/{self.side}/melee"
        ask = f"{named(lot)} in melee with {foe}: {score.words()}."
        (face,) = dice.take(Throw(f"{volley}{lot[0].id}", ask, lot[0].side, volley=volley))
        return int(face)
