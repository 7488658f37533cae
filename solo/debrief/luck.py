"""What each side's dice did, against what the same throws do on average."""

import math
from collections.abc import Iterator
from itertools import groupby
from statistics import NormalDist, fmean, variance

from campaigns.engine import Throw, Unit, World
from campaigns.tactics import tactics_for
from solo.debrief.battle_log import BattleLog, Move

_AGAIN = 20
# The share of a unit's worth that each turn of suppression is counted as.
_SUPPRESSED = 0.2


def _harm(before: World, after: World, side: int) -> float:
    """The worth that a side took from its enemy."""
    profile = tactics_for(before.view(1 - side)).profile

    def standing(unit: Unit) -> float:
        down = profile(unit).suppressed if unit.marks and unit.at else 0.0
        return before.rules.worth(unit) * max(1 - _SUPPRESSED * down, 0)

    victims = (u for u in before.units.values() if u.side != side and u != after.units[u.id])
    return sum(max(standing(unit) - standing(after.units[unit.id]), 0) for unit in victims)


def _runs(log: BattleLog) -> Iterator[list[Move]]:
    """The throws from each order to the next decision, unless a correction broke in."""
    moves = (move for move in log.moves if move.entry.kind not in ("done", "setting"))
    for dice, group in groupby(moves, key=lambda move: move.entry.kind == "dice"):
        if dice and not (run := list(group))[-1].after.chance:
            yield run


def _command_dice(log: BattleLog, side: int) -> Iterator[str]:
    """Those that open a turn: for points, or for who moves last."""
    throws: list[tuple[int, int]] = []
    for run in _runs(log):
        opening = [m.before.chance for m in run if any(e.kind == "turn" for e in m.entry.events)]
        volleys = {chance.volley for chance in opening if chance and chance.volley}
        for move in run:
            chance = move.before.chance
            plain = isinstance(chance, Throw) and not chance.about and not chance.symbols
            if any(event.kind in ("shot", "loss") for event in move.entry.events) or not plain:
                continue
            assert isinstance(chance, Throw)
            if chance.side == side and (chance in opening or chance.volley in volleys):
                throws += [(face, chance.sides) for face in move.entry.answer]
    if throws:
        fair = fmean((sides + 1) / 2 for _, sides in throws)
        yield f"Command dice averaged {fmean(face for face, _ in throws):.1f}, against {fair:.1f}."


def told(log: BattleLog) -> list[str]:
    dealt, expected, spread = [0.0, 0.0], [0.0, 0.0], [0.0, 0.0]
    for number, run in enumerate(_runs(log)):
        if not any(event.kind == "shot" for move in run for event in move.entry.events):
            continue
        start = run[0].before
        others = [start.thrown(f"luck/{number}/{n}").world for n in range(_AGAIN)]
        for side in (0, 1):
            harms = [_harm(start.world, world, side) for world in others]
            dealt[side] += _harm(start.world, run[-1].after.world, side)
            expected[side] += fmean(harms)
            spread[side] += variance(harms)
    lines = []
    for side, whose in ((log.side, "Your"), (1 - log.side, "The enemy's")):
        line = f"{whose} fire left nothing to the dice."
        if spread[side]:
            rank = NormalDist(expected[side], math.sqrt(spread[side])).cdf(dealt[side])
            word = "lucky" if rank > 0.75 else "unlucky" if rank < 0.25 else "ordinary"
            rank = min(max(rank, 0.01), 0.99)
            line = (
                f"{whose} fire did {dealt[side]:.1f} points of harm, where the odds gave about "
                f"{expected[side]:.1f}: {word}, better than {rank:.0%} of tries."
            )
        lines.append(" ".join([line, *_command_dice(log, side)]))
    return lines
