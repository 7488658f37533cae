"""Who is winning: features that mean the same in every rule set, and a small network on them."""

import math
from typing import NamedTuple

import numpy as np

from ai.search import arrays
from ai.search.arrays import CLOSING, DIRECT, LOST, ON_TABLE, Array, Model, State
from ai.search.compiled import inner
from ai.search.playout import acting
from ai.search.policy import DOWN, is_target, line_of_fire, sign, survey
from ai.search.units import ROUTS

# For each side. Most are sums of worth, as shares of an average army.
(
    STRENGTH,
    NUMBERS,
    MARGIN,
    BRINK,
    PINNED,
    ROUTING,
    UNSEEN,
    COVERED,
    SHOTS,
    BEST_SHOTS,
    FIRERS,
    KILLS,
    SHOTS_AFTER_MOVING,
    FIREPOWER,
    EXPOSED,
    OUTNUMBERED,
    LEADERS,
    SAVED,
    GUNS,
    RESERVES,
    FORWARD,
    NEAR_GROUND,
    REARGUARD,
    ESCAPED,
    CAN_ESCAPE,
    MUST_HOLD,
) = range(_SIDE := 26)
# For each of three objectives, the worst, the middling and the best for it: its holder, and then
# for each side who is on it, near it and in time for it, and how soon the first can be there.
_OBJECTIVE = 9
_CLOCK = 2 * _SIDE + 3 * _OBJECTIVE
FEATURES = _CLOCK + 8


class Network(NamedTuple):
    """Two layers of rectifiers. Each matrix has a row for each input, and last a row of biases."""

    first: Array
    second: Array
    last: Array


def workspace(network: Network, objectives: int) -> Array:
    """Rows for the features, the two layers and each objective."""
    return np.zeros((3 + max(objectives, 1), max(FEATURES, network.first.shape[1])), np.float32)


@inner
def _army(m: Model, s: State, side: int, x: Array) -> None:
    tempo, army, count = m.tempo[0], s.sides[side], len(s.holders)
    left = tempo.turns - s.clock[0].turn + 1
    survey(m, s, side)
    for unit in s.units:
        if unit.side != side or unit.status == arrays.GONE:
            continue
        worth, able = unit.worth * (0.3 + 0.7 * unit.left), max(1 - unit.down, 0.0)
        if unit.status == arrays.SUPPORT:
            x[GUNS] += worth
        else:
            x[STRENGTH] += unit.worth * unit.left
            x[NUMBERS] += 1
            x[RESERVES] += worth * (unit.status == arrays.RESERVE)
        if unit.status not in (ON_TABLE, arrays.SUPPORT):
            continue
        best, kills, closing, chosen = 0.0, 0.0, 0.0, -1
        power, drawn, friends, foes = 0.0, 0.0, 0.0, 0.0
        for row, other in enumerate(s.units):
            if other.status != ON_TABLE:
                continue
            line = m.lines[unit.cell, other.cell]
            near = other.worth * other.left * m.nearness[line]
            if other.side == side:
                friends += near
                continue
            foes += near
            drawn += m.harm[other.weapon, unit.body, unit.level, line, DIRECT] * (other.down < DOWN)
            power += m.harm[unit.weapon, other.body, 0, 2, DIRECT] * other.worth
            shot = m.harm[
                unit.weapon, other.body, other.level, line_of_fire(m, unit, unit.cell, other)
            ]
            closing = max(closing, shot[CLOSING] * other.worth)
            merit = shot[DIRECT] * other.worth / (1 + 1.5 * other.aimed)
            if merit > best and is_target(other, side):
                best, kills, chosen = merit, shot[LOST] / other.left * other.stake, row
        if chosen >= 0:
            s.units[chosen].aimed += able * best / s.units[chosen].worth
        x[SHOTS] += 3 * able * best
        x[BEST_SHOTS] += 6 * able * best**2
        x[FIRERS] += able * (best > 0)
        x[KILLS] += able * kills / max(s.sides[1 - side].margin, 1e-3) * tempo.scale
        x[SHOTS_AFTER_MOVING] += 3 * able * closing
        x[FIREPOWER] += 3 * power / tempo.scale
        if unit.status == ON_TABLE:
            home, nearest = m.ways[unit.going, count + side, unit.cell], 50.0
            for goal in range(count):
                nearest = min(nearest, m.ways[unit.going, goal, unit.cell])
            x[PINNED] += 2 * worth * (1 - able)
            x[ROUTING] += 3 * worth * (unit.down >= ROUTS)
            x[UNSEEN] += worth * unit.hidden
            x[COVERED] += worth * m.shelter[unit.ground, unit.cell]
            x[EXPOSED] += 2 * worth * drawn / (1 + drawn) * (not unit.hidden and unit.host < 0)
            x[OUTNUMBERED] += 2 * worth * foes / (foes + friends + 1e-3)
            x[LEADERS] += 2 * unit.leads
            x[FORWARD] += (
                worth * home / (home + m.ways[unit.going, count + 1 - side, unit.cell] + 1e-3)
            )
            x[NEAR_GROUND] += worth / (1 + nearest / 2)
            away = min(max((left - 1.3 * home) / 3, 0.0), 1.0) * (army.exit_turn > 0)
            x[CAN_ESCAPE] += unit.points / army.points * away / (1 + home / 8) * tempo.scale
    for feature in range(_SIDE):
        x[feature] /= tempo.scale
    x[KILLS] = x[KILLS] / (1 + x[KILLS])
    x[MARGIN] = 2 * army.margin / army.stakes
    x[BRINK] = math.exp(-max(x[MARGIN], 0.0) * tempo.scale / 3)
    x[SAVED] = army.saved / (army.saved + 8)
    x[REARGUARD], x[ESCAPED] = army.exit_turn > 0, 2 * army.escaped / army.points
    x[MUST_HOLD] = min(max(army.exit_turn - s.clock[0].turn, 0) / 6, 1.0)


@inner
def _objective(m: Model, s: State, side: int, goal: int, x: Array) -> None:
    """The figure after its features says how well it stands for a side."""
    left, scale = m.tempo[0].turns - s.clock[0].turn + 1, m.tempo[0].scale
    x[0] = sign(s.holders[goal], side)
    for unit in s.units:
        if unit.status == ON_TABLE and (unit.claims or unit.down >= DOWN):
            at, on = 1 if unit.side == side else 5, unit.on == goal
            turns = 0.0 if on else m.ways[unit.going, goal, unit.cell] + unit.down + 50 * unit.stuck
            worth = unit.worth * (0.3 + 0.7 * unit.left)
            to_go = left - (s.clock[0].phase and unit.side == s.clock[0].first)
            x[at] = 1 - (1 - x[at]) * (1 - 0.6 * (on and unit.claims) * (0.5 + 0.5 * unit.left))
            x[at + 1] += 3 * worth / scale / (1 + turns) ** 2
            x[at + 2] += 2 * worth / scale * max(1 - turns / (min(to_go, 6) + 0.3), 0.0)
            x[at + 3] = max(x[at + 3], (turns <= to_go) / (1 + math.ceil(turns) / 2))
    x[_OBJECTIVE] = 0.5 * x[0] + x[1] - x[5] + x[2] - x[6] + x[3] - x[7]


@inner
def features(m: Model, s: State, side: int, work: Array) -> None:
    """Into the first row of a workspace, as one side has them, before a phase opens."""
    x, clock, tempo = work[0], s.clock[0], m.tempo[0]
    count = len(s.holders) * tempo.by_ground
    for feature in range(FEATURES):
        x[feature] = 0.0
    _army(m, s, side, x)
    _army(m, s, 1 - side, x[_SIDE:])
    for goal in range(count):
        for feature in range(_OBJECTIVE):
            work[3 + goal, feature] = 0.0
        _objective(m, s, side, goal, work[3 + goal])
        x[_CLOCK] += work[3 + goal, 0] / count
    for goal in range(count):
        rank, mine = 0, work[3 + goal, _OBJECTIVE]
        for other in range(count):
            theirs = work[3 + other, _OBJECTIVE]
            rank += theirs < mine or (theirs == mine and other < goal)
        for slot in range(3):
            # However many there are, they are averaged into three.
            share = min((rank + 1) * 3 / count, slot + 1) - max(rank * 3 / count, slot)
            for feature in range(_OBJECTIVE if share > 0 else 0):
                x[2 * _SIDE + slot * _OBJECTIVE + feature] += share * work[3 + goal, feature]
    left, next_up = tempo.turns - clock.turn + 1 - clock.phase / 2, acting(m, s)
    x[_CLOCK + 1], x[_CLOCK + 2], x[_CLOCK + 3] = 1 / (0.5 + left), min(left / 12, 2), clock.phase
    x[_CLOCK + 4] = sign(next_up, side)
    x[_CLOCK + 5] = x[_CLOCK + 4] * (2 * clock.phase - 1)
    x[_CLOCK + 6], x[_CLOCK + 7] = count > 0, s.sides[side].budgets > 0


@inner
def _layer(weights: Array, x: Array, out: Array) -> None:
    inputs, width = weights.shape[0] - 1, weights.shape[1]
    for unit in range(width):
        out[unit] = weights[inputs, unit]
    for row in range(inputs):
        given = x[row]
        if given != 0:
            for unit in range(width):
                out[unit] += given * weights[row, unit]


@inner
def winning(m: Model, s: State, side: int, network: Network, work: Array) -> float:
    """A side's chance of winning."""
    winner = s.clock[0].winner
    if winner != arrays.UNDECIDED:
        return 0.5 if winner == arrays.DRAWN else 1.0 * (winner == side)
    features(m, s, side, work)
    _layer(network.first, work[0], work[1])
    for unit in range(network.first.shape[1]):
        work[1, unit] = max(work[1, unit], 0.0)
    _layer(network.second, work[1], work[2])
    lead = network.last[-1, 0]
    for unit in range(network.second.shape[1]):
        lead += max(work[2, unit], 0.0) * network.last[unit, 0]
    return 1 / (1 + math.exp(-min(max(lead, -20.0), 20.0)))
