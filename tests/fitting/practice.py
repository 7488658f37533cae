"""Battles and trials in the model, with all that the two networks learn from them."""

from typing import NamedTuple

import numpy as np

from ai.search.arrays import GONE, NO_ORDERS, SPOTS, UNDECIDED, WHIM, Array
from ai.search.compiled import compiled
from ai.search.futures import tempers
from ai.search.neurons import WIDTH
from ai.search.playout import open_phase, play_phase
from ai.search.rollouts import restart
from ai.search.value import CUES, FEATURES, winning, workspace
from campaigns.tactics import SIDES
from tests.self_play import copied

# The most units that a side has in a generated battle, with some to spare.
ARMY = 16
# How far a later position's value stands in for the result: TD(lambda).
LAMBDA = 0.75
# The chance of winning that it pays for each figure moved.
EFFORT = 0.001
# Its own skill and its enemy's, each as likely.
SKILLS = ((0, 0), (0, 0), (1, 0), (1, 0), (1, 0), (1, 1), (1, 1), (0, 1))
_BATTLES, _LONGEST, _TRIES = 4, 80, 6


class Positions(NamedTuple):
    armies: Array  # by side and unit: the cues, with the learner's first
    features: Array
    targets: Array


class Moves(NamedTuple):
    desks: Array
    offered: Array
    picked: Array
    credit: Array  # how much better than expected it turned out
    temper: Array  # `keen` and `wobble`


@compiled
def _note_position(s, side, work, positions, at):
    for feature in range(FEATURES):
        positions.features[at, feature] = work[0, feature]
    for enemy in range(2):
        count = 0
        for row, unit in enumerate(s.units):
            if unit.side == side ^ enemy and unit.status != GONE and count < ARMY:
                for cue in range(CUES):
                    positions.armies[at, enemy, count, cue] = work[3 + row, cue]
                count += 1


@compiled
def _note_moves(m, s, side, moves, at):
    """Gives the next free row."""
    for unit in s.units:
        if unit.desk and unit.offered > 1 and at < len(moves.offered):
            for spot in range(unit.offered):
                for cue in range(WIDTH):
                    moves.desks[at, spot, cue] = s.desks[unit.desk, spot, cue]
            moves.offered[at], moves.picked[at] = unit.offered, unit.picked
            moves.temper[at, 0], moves.temper[at, 1] = m.policy[side].keen, m.policy[side].wobble
            at += 1
    return at


@compiled
def _battle(m, start, s, orders, dice, side, network, work, positions, at):
    """Fills rows from `at`, and gives the next free one."""
    restart(m, s, start, start.units)
    end, value = at, winning(m, s, side, network, work)
    while s.clock[0].winner == UNDECIDED and end - at < len(dice):
        _note_position(s, side, work, positions, end)
        positions.targets[end] = value
        open_phase(m, s, dice[end - at])
        play_phase(m, s, orders, dice[end - at])
        end, value = end + 1, winning(m, s, side, network, work)
    target = value
    for row in range(end - 1, at - 1, -1):
        target, value = LAMBDA * target + (1 - LAMBDA) * value, positions.targets[row]
        positions.targets[row] = target
    return end


@compiled
def _trial(m, start, s, orders, dice, whims, own, side, network, work, moves, at):
    """One side's moves in phase `own` are tried with each of some whims, and the same dice.
    Each try is credited with how much better than the others it turned out."""
    first, mean = at, 0.0
    for whim in whims:
        restart(m, s, start, start.units)
        begun = at
        for row, unit in enumerate(s.units):
            if unit.side == side:
                dice[own, row, WHIM] = whim[row]
        for phase, throws in enumerate(dice):
            if s.clock[0].winner == UNDECIDED:
                open_phase(m, s, throws)
                play_phase(m, s, orders, throws)
                if phase == own:
                    at = _note_moves(m, s, side, moves, at)
        value = winning(m, s, side, network, work)
        mean += value / len(whims)
        for row in range(begun, at):
            moves.credit[row] = value
    for row in range(first, at):
        moves.credit[row] -= mean + EFFORT * (moves.picked[row] > 0)
    return at


def _drawn(starts, players, skills, lot):
    """A start, and a side. Its players have their own temper, to show more than one way to play."""
    (model, start), side = starts[lot.integers(len(starts))], int(lot.integers(2))
    policy = tempers(model.policy, lot, 1, 0.2)[0]
    policy["skill"] = skills[::-1] if side else skills
    return model._replace(policy=policy, players=players), start, side


def positions_from(starts, network, players, lot, count=3000):
    """About so many, from whole battles."""
    room, at = count + _BATTLES * _LONGEST, 0
    shapes = ((room, 2, ARMY, CUES), (room, FEATURES), room)
    positions = Positions(*(np.zeros(shape, np.float32) for shape in shapes))
    while at < count:
        model, start, side = _drawn(starts, players, SKILLS[lot.integers(len(SKILLS))], lot)
        phases = min(2 * (model.tempo[0].turns - start.clock[0].turn + 1), _LONGEST)
        state, work = copied(start), workspace(start)
        for dice in lot.random((_BATTLES, phases, len(start.units) + 1, WHIM + 1), np.float32):
            at = _battle(model, start, state, NO_ORDERS, dice, side, network, work, positions, at)
    return Positions(*(column[:at] for column in positions))


def moves_from(starts, network, players, lot, count=1000):
    """About so many of the practised player's, each followed as far as a search would."""
    room, at = count + _TRIES * 2 * ARMY, 0
    shapes = ((room, SPOTS, WIDTH), room, room, room, (room, 2))
    moves = Moves(*(np.zeros(shape, np.float32) for shape in shapes))
    while at < count:
        model, start, side = _drawn(starts, players, (1, int(lot.random() < 0.3)), lot)
        start, rows = copied(start), np.arange(len(start.units))
        start.units["desk"] = (rows + 1) * (start.units["side"] == side)
        state = copied(start)._replace(desks=start.desks.repeat(len(rows) + 1, axis=0))
        by_sides = model.tempo[0].sequence == SIDES
        own = int(by_sides and side != start.clock[0].first)
        dice = lot.random((own + 1 + by_sides, len(rows) + 1, WHIM + 1), np.float32)
        given = (dice, lot.random((_TRIES, len(rows))), own, side, network, workspace(state))
        at = _trial(model, start, state, NO_ORDERS, *given, moves, at)
    return Moves(*(column[:at] for column in moves))
