"""What `regular` does in real battles, as choices among the model's steps."""

from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from ai.battles import positions
from ai.search.arrays import ON_TABLE, SPOTS, WHIM
from ai.search.compiled import compiled
from ai.search.model import Compiler
from ai.search.moves import describe
from ai.search.policy import give_goals, share_menace, survey
from ai.search.units import put, refresh
from campaigns.engine import Decision
from campaigns.files.scenarios import random_battle
from campaigns.tactics import SIDES, TOGETHER, tactics_for
from tests.self_play import compiled_from, copied, moved, one_turn

# A real move counts for the steps that end within about this share of a full move from it.
_NEAR = 0.15


@compiled
def _set_out(m, s, dice):
    for row in range(len(s.units)):
        refresh(m, s, row)
    for side in range(2):
        give_goals(m, s, side, dice)


@compiled
def _look(m, s, row):
    unit = s.units[row]
    survey(m, s, unit.side)
    share_menace(m, s, unit.side)
    describe(m, s, unit)


@compiled
def _move(m, s, row, cell):
    s.units[row].moved, s.units[row].host = True, -1
    put(m, s, row, cell)
    refresh(m, s, row)


@dataclass
class Phase:
    """One side's part of a turn, or a whole turn if `side` is None. All is by the model's rows."""

    side: int | None
    compiler: Compiler
    model: tuple
    state: tuple
    moves: dict = field(default_factory=dict)
    ordered: set = field(default_factory=set)
    goals: dict = field(default_factory=dict)

    def note(self, choice, before, after):
        index, names = self.compiler.index, [o.name for o in before.scenario.objectives]
        for key in (key for key in choice.order.actors() if key in index):
            self.ordered.add(index[key])
            if before.units[key].at and (to := after.units[key].at) and to != before.units[key].at:
                self.moves[index[key]] = self.compiler.space.cell(to)
        for key, task in choice.mind.tasks.items():
            if key in index and task.name in names:
                self.goals[index[key]] = names.index(task.name)

    def _in_turn(self, after, lot):
        """Those who moved, and among them those who could have and did not."""
        units, tempo = self.state.units, self.model.tempo[0]
        sections = self.model.sections[units["cell"]] % 2**tempo.sections
        called = np.bitwise_or.reduce(sections[list(self.ordered)], initial=0)
        places = {row: float(place) for place, row in enumerate(self.moves)}
        for row, unit in enumerate(self.compiler.units):
            # One who fell before his turn came made no choice.
            acts = after.units[unit.id].at if self.side is None else unit.side == self.side
            if (
                acts
                and unit.at
                and units[row].host < 0
                and (sections[row] & called or not tempo.sections)
            ):
                places.setdefault(row, lot.random() * len(self.moves))
        first = units[next(iter(self.moves), 0)].side
        later = (units["side"] != first) & (tempo.sequence == TOGETHER)
        return sorted(places, key=lambda row: (later[row], places[row]))

    def lessons(self, after, lot):
        """For each unit: its cues, the number of its steps, and the share that each was taken."""
        model, state = self.model, copied(self.state)
        units = state.units
        _set_out(model, state, lot.random((len(units) + 1, WHIM + 1), np.float32))
        units["goal"][list(self.goals)] = list(self.goals.values())
        units["ready"] = (units["status"] == ON_TABLE) & (self.side is None)
        for row in (r for r in self._in_turn(after, lot) if units[r].status == ON_TABLE):
            units[row].ready, taken = False, np.zeros(SPOTS, np.float32)
            _look(model, state, row)
            if (offered := int(units[row].offered)) > 1:
                taken[:offered] = self._shares(model.xy[state.spots["cell"][:offered]], row)
                yield state.desks[0, :SPOTS].copy(), offered, taken
            if row in self.moves:
                _move(model, state, row, self.moves[row])

    def _shares(self, spots, row):
        if row not in self.moves:
            return np.arange(len(spots)) == 0
        pace = np.hypot(*(spots - spots[0]).T).max() + 1e-6
        misses = (np.hypot(*(spots[1:] - self.model.xy[self.moves[row]]).T) / _NEAR / pace) ** 2
        shares = np.exp((misses.min() - misses) / 2)
        return np.append(0, shares / shares.sum())


def _phases(scenario, seed):
    """Each phase of one of `regular`'s battles against itself, with the world after it
    and each turn so far, compiled as it opened."""
    choices, phase, asked, opened = [], None, None, {}
    for position in positions(scenario, ("regular", "regular"), seed, choices=choices):
        world, prompt = position.world, position.prompt
        if world.turn and world.turn not in opened and not world.over:
            opened[world.turn] = compiled_from(world)
        if not world.turn or not (world.over or isinstance(prompt, Decision)):
            continue
        if phase and asked and phase.side in (None, asked.prompt.side):
            phase.note(choices[-1], asked.world, world)
        asked, tactics = position, tactics_for(world.view(0))
        if not (world.over or isinstance(prompt, tactics.own_turn)):
            continue
        side = prompt.side if prompt and tactics.tempo().sequence == SIDES else None
        if phase and (world.over or (phase.state.clock[0].turn, phase.side) != (world.turn, side)):
            yield phase, world, opened
            phase = None
        if not (phase or world.over):
            second = side not in (None, scenario.first)
            start = opened[world.turn] if side is None else compiled_from(world, int(second))
            phase = Phase(side, *start)


def watched(rules, seed):
    """One battle's lessons, and its turns: each as a model, a state and the units that moved."""
    lot, lessons, opened = np.random.default_rng(seed), [], {}
    for phase, after, turns in _phases(random_battle(rules, seed), seed):
        lessons += phase.lessons(after, lot)
        opened = turns
    starts = [start[1:] for start in opened.values()]
    return lessons, [(model, s, moved(s, end)) for (model, s), (_, end) in pairwise(starts)]


def keenness(turns, players):
    """What makes the model's players move as many units as `regular` did on those turns.

    The lessons cannot say: a unit that stayed may only have been left without an order.
    """
    turns, keen = [turn for turn in turns if turn[2] is not None], 0.0
    for attempt in range(5):
        count = 0
        for number, (model, state, _) in enumerate(turns):
            model.policy["keen"] = keen
            end = one_turn(model._replace(players=players), state, [attempt, number])
            count += moved(state, end)
        keen += 2 * np.log(sum(real for *_, real in turns) / count)
    return np.float32(keen)
