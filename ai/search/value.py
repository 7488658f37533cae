"""Who is winning: features that mean the same in every rule set, and a small network on them."""

import math
from typing import NamedTuple

import numpy as np

from ai.search import arrays
from ai.search.arrays import CLOSING, DIRECT, LOST, ON_TABLE, Array, Item, Model, State
from ai.search.compiled import inline, inner
from ai.search.neurons import WIDTH, dot, neurons
from ai.search.playout import acting
from ai.search.policy import DOWN, is_silenced, is_target, line_of_fire, sign, survey
from ai.search.units import ROUTS

# What the network is told of each unit. A side's features begin with the sums of these, and of
# what the network's first layer makes of them, for an army of average size.
(
    STRENGTH,
    NUMBERS,
    WORTH,
    LEFT,
    STAKE,
    PINNED,
    ROUTING,
    UNSEEN,
    COVERED,
    STUCK,
    SHOTS,
    KILLS,
    SHOTS_AFTER_MOVING,
    FIREPOWER,
    REACH,
    EXPOSED,
    EXPOSED_AFTER_MOVING,
    IN_PERIL,
    FRIENDS,
    FOES,
    LEADERS,
    SHELTERED,
    GUNS,
    RESERVES,
    FORWARD,
    NEAR_GROUND,
    NEAR_GROUND_TO_TAKE,
    ON_GROUND,
    CAN_ESCAPE,
    MOBILE,
    ACTS_NEXT,
    LATE,
) = range(CUES := 32)
SUMS = CUES + WIDTH
MARGIN, BRINK, SAVED, REARGUARD, ESCAPED, MUST_HOLD, SLACK = range(SUMS, SIDE := SUMS + 7)
# For each of three objectives, the worst, the middling and the best for it: its holder, and then
# for each side who is on it, near it and in time for it, and how soon the first can be there.
_OBJECTIVE = 9
_CLOCK = 2 * SIDE + 3 * _OBJECTIVE
FEATURES = _CLOCK + 10


class Network(NamedTuple):
    """Layers of rectifiers. Each is by block, input and neuron, and its last input is the bias."""

    each: Array
    first: Array
    second: Array
    last: Array


def workspace(s: State) -> Array:
    """Rows for the features, two layers, each unit's cues and each objective."""
    return np.zeros((3 + len(s.units) + len(s.holders), FEATURES), np.float32)


@inline
def _layer(weights: Array, x: Array, out: Array) -> None:
    for block in range(len(weights)):
        neurons(weights[block, :-1], x, weights[block, -1], 0.0, out[block * WIDTH :])


@inline
def _firefight(m: Model, s: State, unit: Item, x: Array) -> None:
    """The fire that a unit can give and must take. Each aims where its friends have not."""
    able = 1.0 if m.tempo[0].holds_down else max(1 - unit.down, 0.0)
    chosen, margin = -1, max(s.sides[1 - unit.side].margin, 1e-3)
    best = kills = closing = power = reach = drawn = coming = peril = friends = foes = 0.0
    for row, other in enumerate(s.units):
        if other.status != ON_TABLE:
            continue
        line = m.lines[unit.cell, other.cell]
        near = other.worth * other.left * m.nearness[line]
        if other.side == unit.side:
            friends += near
            continue
        foes += near
        if not is_silenced(m, other):
            threat = m.harm[other.weapon, unit.body, unit.level, line]
            drawn, peril = drawn + threat[DIRECT], max(peril, threat[LOST])
            coming += threat[CLOSING] * (other.closes > 0)
        power += m.harm[unit.weapon, other.body, 0, 2, DIRECT] * other.worth
        line = line_of_fire(m, unit, unit.cell, other)
        shot = m.harm[unit.weapon, other.body, other.level, line]
        closing, reach = max(closing, shot[CLOSING] * other.worth), reach + (shot[DIRECT] > 0)
        merit = shot[DIRECT] * other.worth / (1 + 1.5 * other.aimed)
        if merit > best and is_target(other, unit.side):
            best, kills, chosen = merit, shot[LOST] / other.left * other.stake / margin, row
    if chosen >= 0:
        s.units[chosen].aimed += able * best / s.units[chosen].worth
    x[SHOTS], x[KILLS] = 3 * able * best, 6 * able * kills / (1 + kills)
    x[SHOTS_AFTER_MOVING] = 3 * able * closing * (1.0 if unit.closes else 0.4)
    x[FIREPOWER], x[REACH] = 3 * power / m.tempo[0].scale, reach / (2 + reach)
    if unit.status == ON_TABLE:
        worth, shows = 2 * x[WORTH], not unit.hidden and unit.host < 0
        x[EXPOSED] = worth * drawn / (1 + drawn) * shows
        x[EXPOSED_AFTER_MOVING] = worth * coming / (1 + coming)
        x[IN_PERIL] = worth * min(peril / unit.left, 1.0) * shows
        x[FRIENDS], x[FOES] = 2 * friends / (2 + friends), 2 * foes / (1 + foes)


@inline
def _standing(m: Model, s: State, unit: Item, x: Array) -> None:
    """The state of a unit on the table, and its place there."""
    army, count, worth = s.sides[unit.side], len(s.holders), x[WORTH]
    ways, left = m.ways[unit.going], m.tempo[0].turns - s.clock[0].turn + 1
    home, away = ways[count + unit.side, unit.cell], ways[count + 1 - unit.side, unit.cell]
    for goal in range(count):
        near = worth / (1 + ways[goal, unit.cell] / 2)
        x[NEAR_GROUND] = max(x[NEAR_GROUND], near)
        x[NEAR_GROUND_TO_TAKE] = max(x[NEAR_GROUND_TO_TAKE], near * (s.holders[goal] != unit.side))
    x[PINNED], x[ROUTING] = 2 * worth * min(unit.down, 1.0), 3 * worth * (unit.down >= ROUTS)
    x[UNSEEN], x[COVERED] = worth * unit.hidden, worth * m.shelter[unit.ground, unit.cell]
    x[STUCK], x[LEADERS], x[SHELTERED] = worth * unit.stuck, 2 * unit.leads, unit.host >= 0
    x[FORWARD], x[MOBILE] = worth * home / (home + away + 1e-3), 6 / (3 + home + away)
    x[ON_GROUND] = unit.on >= 0 and unit.claims
    escapes = min(max((left - 1.3 * home) / 3, 0.0), 1.0) * (army.exit_turn > 0)
    x[CAN_ESCAPE] = unit.points / army.points * escapes / (1 + home / 8) * m.tempo[0].scale


@inner
def _army(m: Model, s: State, side: int, network: Network, work: Array, sums: Array) -> None:
    tempo, army = m.tempo[0], s.sides[side]
    survey(m, s, side)
    for row, unit in enumerate(s.units):
        if unit.side != side:
            continue
        x = work[3 + row]
        for cue in range(CUES):
            x[cue] = 0.0
        if unit.status == arrays.GONE:
            continue
        x[WORTH], x[NUMBERS], x[LEFT] = unit.worth * (0.3 + 0.7 * unit.left), 1.0, unit.left
        x[STRENGTH] = unit.worth * unit.left * (unit.status != arrays.SUPPORT)
        x[STAKE] = 2 * min(unit.stake / max(army.margin, 1e-3), 1.0)
        x[GUNS] = x[WORTH] * (unit.status == arrays.SUPPORT)
        x[RESERVES] = x[WORTH] * (unit.status == arrays.RESERVE)
        x[ACTS_NEXT], x[LATE] = sign(acting(m, s), side), 2 / (2 + tempo.turns - s.clock[0].turn)
        if unit.status in (ON_TABLE, arrays.SUPPORT):
            _firefight(m, s, unit, x)
        if unit.status == ON_TABLE:
            _standing(m, s, unit, x)
        _layer(network.each, x, x[CUES:])
        for feature in range(SUMS):
            sums[feature] += x[feature]
    for feature in range(SUMS):
        sums[feature] /= tempo.scale
    sums[MARGIN] = 2 * army.margin / army.stakes
    sums[SLACK] = 2 * (army.margin - max(army.other_margin, 0)) / army.stakes
    sums[BRINK] = math.exp(-max(sums[MARGIN], 0.0) * tempo.scale / 3)
    sums[SAVED] = army.saved / (army.saved + 8)
    sums[REARGUARD], sums[ESCAPED] = army.exit_turn > 0, 2 * army.escaped / army.points
    sums[MUST_HOLD] = min(max(army.exit_turn - s.clock[0].turn, 0) / 6, 1.0)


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
def features(m: Model, s: State, side: int, network: Network, work: Array) -> None:
    """Into the first row of a workspace, as one side has them, before a phase opens."""
    x, clock, tempo = work[0], s.clock[0], m.tempo[0]
    count, goals = len(s.holders) * tempo.by_ground, work[3 + len(s.units) :]
    for feature in range(FEATURES):
        x[feature] = 0.0
    _army(m, s, side, network, work, x)
    _army(m, s, 1 - side, network, work, x[SIDE:])
    for goal in range(count):
        for feature in range(_OBJECTIVE):
            goals[goal, feature] = 0.0
        _objective(m, s, side, goal, goals[goal])
        x[_CLOCK] += goals[goal, 0] / count
    for goal in range(count):
        rank, mine = 0, goals[goal, _OBJECTIVE]
        for other in range(count):
            theirs = goals[other, _OBJECTIVE]
            rank += theirs < mine or (theirs == mine and other < goal)
        for slot in range(3):
            # However many there are, they are averaged into three.
            share = min((rank + 1) * 3 / count, slot + 1) - max(rank * 3 / count, slot)
            for feature in range(_OBJECTIVE if share > 0 else 0):
                x[2 * SIDE + slot * _OBJECTIVE + feature] += share * goals[goal, feature]
    left, next_up = tempo.turns - clock.turn + 1 - clock.phase / 2, acting(m, s)
    x[_CLOCK + 1], x[_CLOCK + 2], x[_CLOCK + 3] = 1 / (0.5 + left), min(left / 12, 2), clock.phase
    x[_CLOCK + 4] = sign(next_up, side)
    x[_CLOCK + 5], x[_CLOCK + 9] = m.policy[side].skill, m.policy[1 - side].skill
    x[_CLOCK + 6], x[_CLOCK + 7] = count > 0, s.sides[side].budgets > 0
    x[_CLOCK + 8] = min(6 / tempo.scale, 1.5)


@inner
def winning(m: Model, s: State, side: int, network: Network, work: Array) -> float:
    """A side's chance of winning."""
    winner = s.clock[0].winner
    if winner != arrays.UNDECIDED:
        return 0.5 if winner == arrays.DRAWN else 1.0 * (winner == side)
    features(m, s, side, network, work)
    _layer(network.first, work[0], work[1])
    _layer(network.second, work[1], work[2])
    lead = dot(work[2], network.last) + network.last[WIDTH]
    return 1 / (1 + math.exp(-min(max(lead, -20.0), 20.0)))
