"""Turns and whole battles in the veteran's fast model, for fitting it and checking it."""

from itertools import pairwise

import numpy as np

from ai.battles import positions
from ai.search import arrays
from ai.search.arrays import NO_ORDERS, State
from ai.search.compiled import compiled
from ai.search.model import Compiler, open_view
from ai.search.playout import open_phase, play_phase
from ai.search.rollouts import restart
from ai.search.units import rank_limits
from campaigns.files.scenarios import random_battle
from campaigns.tactics import SIDES


def compiled_from(world, phase=0):
    """Its compiler, model and state. The lines are the table's, which one battle can share."""
    compiler = Compiler(open_view(world))
    model = compiler.model()._replace(lines=compiler.terrain.all_lines)
    return compiler, model, compiler.state(phase)


def opening(rules, seed):
    """The model and the state of a generated battle, once `regular` has deployed both sides."""
    played = positions(random_battle(rules, seed), ("regular", "regular"), seed)
    return compiled_from(next(p for p in played if p.world.turn).world)[1:]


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
        other = units["other_stake"]
        army.other_margin *= other[own & keep].sum() / other[own].sum()
        rank_limits(state, side)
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
    for unit in state.units:
        unit.cell = unit.cell if unit.host < 0 else state.units[unit.host].cell


@compiled
def _play(m, start, s, orders, dice):
    restart(m, s, start, start.units)
    for throws in dice:
        if s.clock[0].winner == arrays.UNDECIDED:
            open_phase(m, s, throws)
            play_phase(m, s, orders, throws)


def played(model, start, lot, turns):
    """The state after so many turns."""
    phases = turns * (2 if model.tempo[0].sequence == SIDES else 1)
    dice = lot.random((phases, len(start.units) + 1, arrays.WHIM + 1), np.float32)
    _play(model, start, state := copied(start), NO_ORDERS, dice)
    return state


def one_turn(model, start, seed):
    return played(model, start, np.random.default_rng(seed), 1)


def battle(model, start, lot, side=0):
    """A side's score."""
    winner = played(model, start, lot, model.tempo[0].turns).clock[0].winner
    return 0.5 if winner == arrays.DRAWN else float(winner == side)


MEASURES = ("units lost", "suppressed", "objectives taken", "units moved")


def moved(before, after):
    """How many units have. None if a card has brought one in, since the rows then differ."""
    if len(before.units) != len(after.units):
        return None
    there = (before.units["status"] == arrays.ON_TABLE) & (after.units["status"] == arrays.ON_TABLE)
    return int((before.units["cell"] != after.units["cell"])[there].sum())


def _changes(before, after):
    def strength(state):
        return np.where(state.units["status"] == arrays.GONE, 0, state.units["left"]).sum()

    down = np.minimum(after.units["down"], 1)[after.units["status"] == arrays.ON_TABLE].sum()
    # A card may bring in a new unit, which is no negative loss.
    lost = strength(before) + len(after.units) - len(before.units) - strength(after)
    return lost, down, (after.holders != before.holders).sum(), moved(before, after) or 0


def real_turns(rules, seed):
    """The world as each turn of one of `regular`'s battles opens, and at its end."""
    worlds = {}
    for position in positions(random_battle(rules, seed), ("regular", "regular"), seed):
        # Before its first dice, or a side would have its points for the turn twice in the model.
        if position.world.turn and not position.world.over:
            worlds.setdefault(position.world.turn, position.world)
    return [*worlds.values(), position.world]


def turn_by_turn(worlds, tries=20):
    """From each world to the next: the `MEASURES` in the engine, and their means in the model."""
    compilers, found = [Compiler(open_view(world)) for world in worlds], []
    for compiler, following in pairwise(compilers):
        model, start = compiler.model(), compiler.state(0)
        played = [_changes(start, one_turn(model, start, seed)) for seed in range(tries)]
        found.append((_changes(start, following.state(0)), np.mean(played, axis=0)))
    return np.array(found)
