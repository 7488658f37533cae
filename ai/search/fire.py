"""Fire in the model: choosing a target, throwing the die, and what the target suffers."""

import math

from ai.search import arrays
from ai.search.arrays import ON_TABLE, SUPPORT, Array, Item, Model, Orders, State
from ai.search.compiled import inline, inner
from ai.search.policy import DOWN, LOTS, is_target, line_of_fire, lot, survey
from ai.search.units import look, put, settle, watched
from campaigns.tactics import TOGETHER

# Where fire goes at the nearest enemy, the share of it that is ordered at a better target.
_NAMES = 0.2


@inner
def _suffer(m: Model, s: State, row: int, throw: Array, die: float) -> None:
    unit = s.units[row]
    if unit.status != ON_TABLE:
        return
    unit.shot_at = True
    for outcome in throw:
        if die < outcome[0]:
            unit.left, unit.hidden = min(unit.left - outcome[1], 1.0), False
            more = outcome[2]
            unit.pending = max(unit.pending, more) if more >= DOWN else unit.pending + more
            for _ in range(math.ceil(outcome[3])):
                put(m, s, row, int(m.back[unit.going, unit.side, unit.cell]))
            if m.tempo[0].sequence != TOGETHER:
                settle(m, s, row)
            return


@inline
def _target(m: Model, s: State, unit: Item, lane: int, whim: float) -> int:
    """Whom it fires at, or -1. It may prefer any target that is nearly the best."""
    w, best, chosen = m.policy[unit.side], 0.0, -1
    nearest = m.tempo[0].nearest and unit.status == ON_TABLE and lot(whim, -2) > _NAMES * LOTS
    for row, enemy in enumerate(s.units):
        if is_target(enemy, unit.side) and enemy.lane == lane:
            line = line_of_fire(m, unit, unit.cell, enemy)
            harm = m.harm[unit.weapon, enemy.body, enemy.level, line, arrays.DIRECT]
            merit = harm * enemy.prize / (1 + w.overkill * 3 * enemy.aimed)
            merit *= 1 + lot(whim, 200 + row) / LOTS
            if harm > 0 and nearest:
                here, there = m.xy[unit.cell], m.xy[enemy.cell]
                merit = 1 / (1 + (here[0] - there[0]) ** 2 + (here[1] - there[1]) ** 2)
            if harm > 0 and row == unit.named and not unit.moved:
                return row
            if merit > best:
                best, chosen = merit, row
    return chosen


@inner
def _shoot(m: Model, s: State, unit: Item, row: int, die: float) -> None:
    """A share of an attack is the same attack with less chance."""
    tempo, enemy, together = m.tempo[0], s.units[row], m.tempo[0].sequence == TOGETHER
    line, at = line_of_fire(m, unit, unit.cell, enemy), m.xy[enemy.cell]
    die /= unit.fires * (unit.calls if line != m.lines[unit.cell, enemy.cell] else 1.0)
    enemy.aimed += m.harm[unit.weapon, enemy.body, enemy.level, line, arrays.DIRECT] * together
    spills = tempo.spill_far >= 0
    for number in range(0 if spills else row, len(s.units) if spills else row + 1):
        other, share = s.units[number], 1.0 * (number == row)
        if number != row and is_target(other, unit.side):
            gap = math.sqrt((m.xy[other.cell, 0] - at[0]) ** 2 + (m.xy[other.cell, 1] - at[1]) ** 2)
            share = 1.0 if gap <= tempo.spill_near else tempo.spill_share * (gap <= tempo.spill_far)
        if share > 0:
            throw = m.throws[m.odds[unit.weapon, other.body, other.level, line]]
            _suffer(m, s, number, throw, die / share)


@inline
def is_firing(unit: Item) -> bool:
    return bool(unit.fires > 0 or unit.aim >= 0 or unit.second_aim >= 0)


@inner
def fire(m: Model, s: State, row: int, orders: Orders, dice: Array) -> None:
    unit, tempo = s.units[row], m.tempo[0]
    if unit.status != ON_TABLE and unit.status != SUPPORT:
        return
    for lane in range(tempo.lanes):
        strike, die = unit.second_aim if lane else unit.aim, dice[row, lane]
        if strike >= 0:
            for number in range(orders.targets.shape[1]):
                if orders.targets[strike, number] >= 0:
                    _suffer(
                        m,
                        s,
                        int(orders.targets[strike, number]),
                        orders.throws[strike, number],
                        die,
                    )
                    unit.fired = True
        elif unit.fires > 0:
            target = _target(m, s, unit, lane, dice[row, arrays.WHIM])
            if target >= 0:
                _shoot(m, s, unit, target, die)
                unit.fired = True
    unit.hidden &= not (unit.fired and unit.shows)
    unit.fires, unit.aim, unit.second_aim, unit.named = 0.0, -1, -1, -1


@inner
def volley(m: Model, s: State, side: int, orders: Orders, dice: Array) -> None:
    look(m, s)
    survey(m, s, side)
    for last in range(1 + m.tempo[0].nearest):
        for row, unit in enumerate(s.units):
            if unit.side == side and is_firing(unit):
                waits = m.tempo[0].nearest and watched(m, s, unit)[0] < m.tempo[0].finds_within
                if last or not waits:
                    fire(m, s, row, orders, dice)
