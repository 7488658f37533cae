"""Which objective each of the model's units goes for. It is `regular`'s way, in brief."""

import math

from ai.search.arrays import ON_TABLE, WHIM, Array, Model, State
from ai.search.compiled import inline, inner
from ai.search.policy import LOTS, lot, sign

# The columns of `State.loads`: a side's chance of ending with an objective, the enemy's worth
# near it, the worth that it calls for, and the worth that has been sent.
_CHANCE, _GUARDS, _NEED, _SENT = range(4)
# In turns of march.
_WOBBLE, _NEAR = 1.0, 1.5
# A unit with such loyalty keeps its goal, whatever another would save.
SWORN = 99.0


@inline
def _appraise(m: Model, s: State, side: int, goal: int, whim: float) -> None:
    left = m.tempo[0].turns - s.clock[0].turn + 1
    pull = lead = guards = going = 0.0
    for unit in s.units:
        if unit.status == ON_TABLE:
            turns, worth = m.ways[unit.going, goal, unit.cell], unit.worth * unit.left
            near = worth * math.exp(-turns / (0.6 + 0.15 * left)) * (turns <= left)
            pull, lead = pull + near, lead + near * sign(unit.side, side)
            guards += worth * (unit.side != side and turns <= _NEAR and not unit.hidden)
            going += unit.side == side and unit.goal == goal
    odds = 3.7 * lead / (pull + 0.5) + (1 + 4 / (1 + left)) * sign(s.holders[goal], side)
    loyalty = 0.15 * min(4 * going / m.tempo[0].scale, 1.0) + 0.1 * lot(whim, goal) / LOTS
    s.loads[goal, _CHANCE], s.loads[goal, _GUARDS] = 1 / (1 + math.exp(-odds)) + loyalty, guards


@inline
def _plan(m: Model, s: State, side: int, whim: float) -> None:
    """It means to win with a bare majority, and leaves the rest to the enemy if he wants them."""
    count = len(s.holders)
    needed = count if s.sides[1 - side].exit_turn else count // 2 + 1
    for goal in range(count):
        _appraise(m, s, side, goal, whim)
    for goal, load in enumerate(s.loads):
        better, holder = 0, s.holders[goal]
        for other in s.loads:
            better += other[_CHANCE] > load[_CHANCE]
        his = holder == 1 - side or (holder != side and load[_GUARDS] > 0)
        share = 1 + 0.3 * (better == needed - 1) if better < needed else m.policy[side].focus
        load[_NEED], load[_SENT] = (1 + load[_GUARDS]) * share, 0.0
        if his and better >= needed:
            load[_NEED] = 0.0


@inner
def give_goals(m: Model, s: State, side: int, dice: Array) -> None:
    """Each goes for a near objective that is short of men. A rearguard sets off in time."""
    w, clock, count = m.policy[side], s.clock[0], len(s.holders)
    left, exit_turn = m.tempo[0].turns - clock.turn + 1, s.sides[side].exit_turn
    _plan(m, s, side, dice[-1, WHIM])
    for row, unit in enumerate(s.units):
        if unit.side != side or unit.status != ON_TABLE:
            continue
        had, home = unit.goal, m.ways[unit.going, count + side, unit.cell]
        unit.goal, least, worth = count + 1 - side, 1e9, unit.worth * unit.left
        if exit_turn and (clock.turn + min(home, 2) >= exit_turn or home * 1.2 + 1 >= left):
            unit.goal = count + side
        elif not 0 < s.sides[1 - side].exit_turn <= clock.turn:
            for goal, load in enumerate(s.loads):
                turns = m.ways[unit.going, goal, unit.cell]
                crowding = w.spread * 4 * (load[_SENT] + worth * (unit.on != goal))
                cost = turns + 5 * (turns > left) - w.loyalty * (had == goal)
                cost += crowding / load[_NEED] if load[_NEED] else 20.0
                cost += _WOBBLE * lot(dice[row, WHIM], 100 + goal) / LOTS
                if cost < least:
                    unit.goal, least = goal, cost
            if count:
                s.loads[unit.goal, _SENT] += worth
