"""Playing plans out in the model, each with the same dice in the same guessed worlds."""

from collections.abc import Iterable, Mapping, Set
from random import Random

import numpy as np

from ai.belief import Suspicion
from ai.search import compiled, weights
from ai.search.arrays import NO_ORDERS, WHIM, Array, Orders, State, Worlds
from ai.search.model import Compiler
from ai.search.rollouts import play_out
from ai.search.terrain import Terrain
from ai.search.value import workspace
from ai.tasks import Task
from campaigns.engine import Decision, View
from campaigns.table import Table
from campaigns.tactics import SIDES, Action, Attack, Offer, Option, Tempo

_WORLDS, _TEMPERS, _BATCHES = 11, 61, 48
# In each run of so many samples every die shows each face equally often, which takes out most luck.
# Without numba a future takes a thousand times as long.
BATCH = 2 if compiled.FAULT else 12


def horizon(tempo: Tempo) -> int:
    """The phases that it plays before it asks the network: this one, and any reply to it."""
    return 2 if tempo.sequence == SIDES and not compiled.FAULT else 1


def tempers(policy: Array, lot: np.random.Generator, count: int, spread: float = 0.25) -> Array:
    """Both sides' weights, each shifted by lot: nobody knows just how the enemy will think."""
    found = np.tile(policy, (count, 1))
    values = found.view(np.float32)
    values *= lot.lognormal(0, spread, values.shape)
    return found


def stratified_dice(lot: np.random.Generator, phases: int, units: int) -> Array:
    shape = (phases, units + 1, WHIM + 1)
    faces = lot.permuted(np.indices((_BATCHES, BATCH, *shape))[1], axis=1)
    within = (lot.random(shape) + np.arange(_BATCHES).reshape(-1, 1, 1, 1, 1) * 0.618034) % 0.999
    return np.asarray((faces + within) / BATCH, np.float32).reshape(-1, *shape)


class Futures:
    """One decision's model and guessed worlds. `count` is the futures that have been played."""

    def __init__(
        self, view: View, decision: Decision, suspicion: Suspicion, rng: Random, phases: int = 0
    ) -> None:
        self.compiler = compiler = Compiler(view)
        self.model, self.network = compiler.model(), weights.network()
        phase = int(compiler.tempo.sequence == SIDES and view.side != view.scenario.first)
        guesses = (suspicion.hidden(rng) for _ in range(_WORLDS if view.unseen else 1))
        states = [compiler.state(phase, guess) for guess in guesses]
        units = np.array([state.units for state in states], states[0].units.dtype)
        phases = phases or horizon(compiler.tempo)
        lot = np.random.default_rng(rng.getrandbits(32))
        dice = stratified_dice(lot, phases, len(units[0]))
        self.worlds = Worlds(states[0], units, tempers(self.model.policy, lot, _TEMPERS), dice)
        self._state = State(*(array.copy() for array in states[0]))
        self._work = workspace(self._state)
        self.count = self._next = 0
        self.play_for(view.side)
        for key, place in compiler.tactics.to_act(decision).items():
            self.set([key], rank=place, ready=True)
        enemies = (*view.enemies, *view.unseen)
        self.set([e.id for e in enemies if suspicion.belief.is_rooted(view, e)], stuck=True)

    def play_for(self, side: int) -> None:
        """That side plays on as a practised player, and half the time so does its enemy."""
        skills = self.worlds.policies["skill"]
        skills[:, side], skills[:, 1 - side] = 1, np.arange(_TEMPERS) % 2

    def assign(self, tasks: Mapping[str, Task]) -> None:
        """Its own units set out for the objectives that they really have."""
        for goal, objective in enumerate(self.compiler.view.scenario.objectives):
            going = (key for key, task in tasks.items() if task.name == objective.name)
            self.set(filter(self.compiler.index.__contains__, going), goal=goal)

    def set(self, units: Iterable[str], **fields: float) -> None:
        """In every world."""
        rows = [self.compiler.index[key] for key in units]
        for name, value in fields.items():
            self.worlds.units[name][:, rows] = value

    def await_orders(self, offer: Offer, idle: Set[str]) -> None:
        """Those whom an offer is about do only what a plan says, or what comes of itself."""
        self.set({unit.id for action in offer.actions for unit in action.units} | idle, ready=False)
        attacks = [action for action in offer.actions if isinstance(action, Attack)]
        self.set({attack.units[0].id for attack in attacks}, fires=0)
        self.expect(attacks)

    def play_on(self, offers: Iterable[Offer]) -> int:
        """With no plan: the model's players give the orders that are left. Gives their budget."""
        unspent = 0
        for offer in offers:
            cards = [a.unlocks() for a in offer.actions if isinstance(a, Option) and a.unlocks]
            offer = max(cards, key=lambda each: len(each.actions), default=offer)
            unspent = max(unspent, *(sum(pools.values()) for pools in offer.budget.pools))
            waiting = (a for a in offer.actions if a.cost or not isinstance(a, Attack))
            self.set({unit.id for action in waiting for unit in action.units}, ready=True)
            self.expect(offer.actions)
        self.worlds.units["ready"] &= self.worlds.units["host"] < 0
        return unspent

    def expect(self, actions: Iterable[Action]) -> None:
        for attack in (a for a in actions if isinstance(a, Attack) and a.default and a.effects):
            target = self.compiler.index[attack.effects[0][0].id]
            self.set([attack.units[0].id], fires=1, named=target)

    def fresh(self, samples: int) -> tuple[int, int]:
        """A range of samples that the last plans were not chosen on."""
        self._next += samples
        return self._next - samples, self._next

    def play(
        self, orders: Orders, plans: Array, samples: tuple[int, int], lines: Array | None = None
    ) -> Array:
        """Each plan's chances of winning, summed over some samples."""
        model = self.model if lines is None else self.model._replace(lines=lines)
        totals, side = np.zeros(len(plans)), self.compiler.view.side
        given = (self.worlds, orders, plans, samples, side, self.network, self._work)
        play_out(model, self._state, *given, totals)
        self.count += len(plans) * (samples[1] - samples[0])
        return totals


def warm_up(copy: View, table: Table, loads: bool) -> None:
    """Builds a battle's tables from a copy, leaves them with the real table, and loads the code."""
    compiler = Compiler(copy)

    def build() -> Terrain:
        model, state, network = compiler.model(), compiler.state(0), weights.network()
        if loads:
            worlds = Worlds(state, state.units[None], model.policy[None], np.zeros((1,) * 4, "f4"))
            nothing = (NO_ORDERS, np.zeros((0, 2), np.int32), (0, 0), 0)
            play_out(model, state, worlds, *nothing, network, workspace(state), np.zeros(0))
        return compiler.terrain

    table.kept.get(compiler.terrain_key, build)
