"""Battles in the model, with all that the two networks learn from them."""

from typing import NamedTuple

import numpy as np

from ai.search.arrays import GONE, NO_ORDERS, SPOTS, UNDECIDED, WHIM, Array
from ai.search.compiled import compiled
from ai.search.futures import tempers
from ai.search.neurons import WIDTH
from ai.search.playout import open_phase, play_phase
from ai.search.rollouts import restart
from ai.search.value import CUES, FEATURES, winning, workspace
from tests.self_play import copied

# The most units that a side has in a generated battle, with some to spare.
ARMY = 16
# How far a later position's value stands in for the result, and how far the credit for a gain
# reaches back to earlier moves: TD(lambda), and generalised advantage estimation.
VALUE_LAMBDA, MOVE_LAMBDA = 0.75, 0.6
# The chance of winning that it pays for each figure moved.
EFFORT = 0.001
# Its own skill and its enemy's, each as likely.
SKILLS = ((0, 0), (0, 0), (0, 0), (1, 0), (1, 0), (1, 0), (0, 1), (1, 1))
_BATTLES, _LONGEST = 4, 80


class Positions(NamedTuple):
    armies: Array  # by side and unit: the cues, with the learner's first
    features: Array
    targets: Array


class Moves(NamedTuple):
    desks: Array
    offered: Array
    credit: Array  # by step: how much better than expected the one that was taken turned out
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
            moves.offered[at], moves.credit[at, unit.picked] = unit.offered, 1.0
            moves.temper[at, 0], moves.temper[at, 1] = m.policy[side].keen, m.policy[side].wobble
            at += 1
        unit.offered = 0
    return at


@compiled
def _battle(m, start, s, orders, dice, side, network, work, positions, moves, at, firsts):
    """Fills rows from `at`, which is a position's and a move's, and moves it on."""
    restart(m, s, start, start.units)
    phases, value = 0, winning(m, s, side, network, work)
    while s.clock[0].winner == UNDECIDED and phases < len(dice):
        _note_position(s, side, work, positions, at[0] + phases)
        positions.targets[at[0] + phases], firsts[phases] = value, at[1]
        open_phase(m, s, dice[phases])
        play_phase(m, s, orders, dice[phases])
        at[1] = _note_moves(m, s, side, moves, at[1])
        phases, value = phases + 1, winning(m, s, side, network, work)
    target, gain, firsts[phases] = value, 0.0, at[1]
    for phase in range(phases - 1, -1, -1):
        before = positions.targets[at[0] + phase]
        target, gain = VALUE_LAMBDA * target + (1 - VALUE_LAMBDA) * value, MOVE_LAMBDA * gain
        positions.targets[at[0] + phase], gain, value = target, gain + value - before, before
        for row in range(firsts[phase], firsts[phase + 1]):
            for spot in range(SPOTS):
                moves.credit[row, spot] *= gain - EFFORT * (spot > 0)
    at[0] += phases


def practise(starts, network, players, seed, count=1600):
    """About so many positions, and the practised player's moves in them.

    Each battle has players of its own temper, so that the value sees more than one way of playing.
    """
    lot, at, firsts = np.random.default_rng(seed), np.zeros(2, int), np.zeros(_LONGEST + 1, int)
    room = count + _BATTLES * _LONGEST
    shapes = ((room, 2, ARMY, CUES), (room, FEATURES), room)
    positions = Positions(*(np.zeros(shape, np.float32) for shape in shapes))
    shapes = ((2 * room, SPOTS, WIDTH), 2 * room, (2 * room, SPOTS), (2 * room, 2))
    moves = Moves(*(np.zeros(shape, np.float32) for shape in shapes))
    while at[0] < count:
        (model, start), side = starts[lot.integers(len(starts))], int(lot.integers(2))
        policy, skills = tempers(model.policy, lot, 1, 0.2)[0], SKILLS[lot.integers(len(SKILLS))]
        policy["skill"] = skills[::-1] if side else skills
        model, start = model._replace(policy=policy, players=players), copied(start)
        rows = np.arange(len(start.units))
        start.units["desk"] = (rows + 1) * (start.units["side"] == side) * skills[0]
        state = copied(start)._replace(desks=start.desks.repeat(len(rows) + 1, axis=0))
        phases = min(2 * (model.tempo[0].turns - start.clock[0].turn + 1), _LONGEST)
        for dice in lot.random((_BATTLES, phases, len(rows) + 1, WHIM + 1), np.float32):
            given = (side, network, workspace(state), positions, moves, at, firsts)
            _battle(model, start, state, NO_ORDERS, dice, *given)
    return Positions(*(a[: at[0]] for a in positions)), Moves(*(a[: at[1]] for a in moves))
