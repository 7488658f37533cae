"""The few moves that a unit weighs in the model, and the fire that it would meet after each."""

import numpy as np

from ai.search.arrays import (
    CLOSING,
    DIRECT,
    DIRECTIONS,
    NO_FIRE,
    ON_TABLE,
    Array,
    Item,
    Model,
    State,
)
from ai.search.compiled import inline
from ai.search.policy import DOWN
from campaigns.tactics import SIDES, UNITS

STAY = -1
# The chances that an enemy will be where he is a turn from now, and that he will not.
_STAYS, _MOVES = np.float32(0.7), np.float32(0.3)
# What is left of the menace of one who has acted, since he will act again.
_DONE = np.float32(0.4)


@inline
def list_spots(m: Model, s: State, unit: Item) -> int:
    """Where it stands, and then the steps open to it. Gives their number."""
    steps, count, slowed = m.steps[unit.going, unit.cell], 1, unit.shot_at and m.tempo[0].slowed
    s.spots[0].step, s.spots[0].cell, s.spots[0].level = STAY, unit.cell, unit.level
    able = unit.status == ON_TABLE and not unit.stuck and unit.down < DOWN
    for tried in range((2 * DIRECTIONS + 2) * able):
        step = tried + 2 * unit.goal * (tried >= 2 * DIRECTIONS)
        if steps[step] >= 0 and not (slowed and step % 2):
            spot, count = s.spots[count], count + 1
            spot.step, spot.cell = step, steps[step]
            spot.level = m.levels[unit.ground, spot.cell]
    return count


@inline
def exchange(m: Model, s: State, unit: Item, spots: Array) -> None:
    """The fire that it would give and take in each spot. Most of a search's time is spent here."""
    sequence, bands = m.tempo[0].sequence, np.uint8(m.tempo[0].bands)
    for spot in spots:
        spot.now, spot.later, spot.drawn = 0.0, 0.0, 0.0
    for enemy in s.units:
        if enemy.side == unit.side or enemy.status != ON_TABLE or enemy.host >= 0:
            continue
        lines, theirs = m.lines[enemy.cell], m.harm[enemy.weapon, unit.body]
        mine, menace = m.harm[unit.weapon, enemy.body, enemy.level], enemy.menace
        prize, seen = enemy.prize, enemy.prize * np.float32(not enemy.hidden)
        closes = m.policy[unit.side].enemy_closes
        if sequence != SIDES and not enemy.ready:
            # He has had his move for this turn, and perhaps his shot.
            closes *= _DONE
            menace *= _DONE if sequence == UNITS else np.float32(1)
        shells = unit.calls > 0 and (enemy.spotted or unit.flies)
        for spot in spots:
            line = lines[spot.cell]
            threat = theirs[spot.level, line]
            spot.drawn += menace * max(threat[DIRECT], closes * threat[CLOSING])
            shot = mine[np.uint8(line - bands)] if shells and line >= bands else mine[line]
            spot.now = max(spot.now, seen * shot[DIRECT])
            spot.later = max(spot.later, prize * (_STAYS * shot[DIRECT] + _MOVES * shot[CLOSING]))


@inline
def is_free(s: State, cell: int) -> bool:
    taken = False
    for other in s.units:
        taken |= other.cell == cell and other.status == ON_TABLE
    return not taken


@inline
def share_after(m: Model, unit: Item, step: int) -> float:
    """The share of its fire that a unit keeps after one of its steps."""
    cell, far = m.steps[unit.going, unit.cell, step], step % 2 and not unit.closes_far
    if not unit.closes or far or m.sections[cell] & NO_FIRE:
        return 0.0
    return float(unit.on_the_move)
