"""Whole battles in the veteran's fast model, from the openings of generated ones."""

import numpy as np
from numba import njit

from ai.battles import positions
from ai.search import arrays
from ai.search.arrays import Orders, State
from ai.search.rollouts import restart
from ai.search.model import Compiler, open_view
from ai.search.playout import open_phase, play_phase
from ai.search.value import FEATURES, features
from campaigns.files.scenarios import random_battle

NO_ORDERS = Orders(
    np.zeros(0, arrays.ORDER), np.zeros((0, 1), np.int16), np.zeros((0, 1, 1, 4), np.float32)
)


def opening(rules, seed):
    """The model and the state of a generated battle, once `regular` has deployed both sides."""
    played = positions(random_battle(rules, seed), ("regular", "regular"), seed)
    compiler = Compiler(open_view(next(p for p in played if p.world.turn).world))
    model = compiler.model()
    return model._replace(lines=compiler.terrain.all_lines), compiler.state(0)


def copied(state):
    return State(*(array.copy() for array in state))


def varied(model, state, lot):
    """Other odds, less time and other missions than a generated battle has."""
    model, state = model._replace(tempo=model.tempo.copy()), copied(state)
    units, tempo, weaker = state.units, model.tempo[0], lot.integers(2)
    mission = lot.choice(["meeting", "attack", "withdrawal"], p=[0.7, 0.18, 0.12])
    tempo.by_ground = mission != "meeting" or lot.random() > 0.05
    tempo.turns = round(tempo.turns * lot.choice([1, 1, 0.6, 0.8, 1.3]))
    state.clock["first"] = lot.integers(2)
    absent = np.where(units["side"] == weaker, 0.08 if mission == "meeting" else 0.3, 0.04)
    keep = (lot.random(len(units)) > absent) | units["leads"]
    keep[units["host"][units["host"] >= 0]] = True
    for side, army in enumerate(state.sides):
        own = (units["side"] == side) & (units["status"] != arrays.SUPPORT)
        keep |= own & ((keep & own).sum() < 3)
        share = units["stake"][own & keep].sum() / units["stake"][own].sum()
        army.margin, army.stakes = army.margin * share, army.stakes * share
        army.points = units["points"][own & keep].sum()
    units["status"][~keep], units["points"][~keep] = arrays.GONE, 0
    tempo.scale = (keep & (units["status"] != arrays.SUPPORT)).sum() / 2
    if mission != "meeting":
        _dig_in(model, state, weaker, lot)
        state.sides[weaker].exit_turn = (mission == "withdrawal") * (tempo.turns // 2 + 1)
    return model, state


def _dig_in(model, state, side, lot):
    state.holders[:] = side
    hides = model.tempo[0].finds_within > 0
    for row, unit in enumerate(state.units):
        if unit.side == side and unit.status == arrays.ON_TABLE and unit.host < 0:
            form = model.forms[row, arrays.FRESH]
            near = model.ways[form.going, lot.integers(len(state.holders))]
            cell = np.argmax(model.shelter[form.ground] - near + lot.random(len(near)) * 0.7)
            unit.cell, unit.on = cell, model.objective[cell]
            unit.level = model.levels[form.ground, cell]
            unit.hidden = hides and model.shelter[form.ground, cell] > 0
    for unit in state.units[state.units["host"] >= 0].view(np.ndarray):
        state.units["cell"][state.units["host"] == unit.host] = state.units[unit.host].cell


@njit(cache=True)
def _battles(m, start, s, orders, count, seed, seen):
    np.random.seed(seed)
    scores, lengths, rows = np.zeros(count), np.zeros(count, np.int64), 0
    work = np.zeros((3 + len(s.holders), FEATURES), np.float32)
    for game in range(count):
        restart(m, s, start, start.units)
        while s.clock[0].winner == arrays.UNDECIDED:
            if rows < len(seen):
                features(m, s, game % 2, work)
                seen[rows] = work[0]
                rows, lengths[game] = rows + 1, lengths[game] + 1
            dice = np.random.random((len(s.units) + 1, arrays.WHIM + 1)).astype(np.float32)
            open_phase(m, s, dice)
            play_phase(m, s, orders, dice)
        scores[game] = 0.5 if s.clock[0].winner == arrays.DRAWN else 1 - s.clock[0].winner
    return scores, lengths


@njit(cache=True)
def one_turn(m, start, s, orders, seed):
    np.random.seed(seed)
    restart(m, s, start, start.units)
    while s.clock[0].winner == arrays.UNDECIDED and s.clock[0].turn == start.clock[0].turn:
        dice = np.random.random((len(s.units) + 1, arrays.WHIM + 1)).astype(np.float32)
        open_phase(m, s, dice)
        play_phase(m, s, orders, dice)


def battles(model, state, count, seed, watch=False):
    """The first side's scores. With `watch`: each phase's features too, and each game's phases.

    The features are the first side's in even games, and the second's in odd ones.
    """
    seen = np.zeros((watch * count * 2 * (model.tempo[0].turns + 1), FEATURES), np.float32)
    scores, lengths = _battles(model, state, copied(state), NO_ORDERS, count, seed, seen)
    return (scores, seen[: lengths.sum()], lengths) if watch else scores
