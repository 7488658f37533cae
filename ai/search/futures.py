"""Playing plans out in the model, each with the same dice in the same guessed worlds."""

from collections.abc import Iterable, Set
from random import Random

import numpy as np

from ai.belief import Suspicion
from ai.search.arrays import WHIM, Array, Orders, State, Worlds
from ai.search.model import Compiler
from ai.search.rollouts import play_out
from ai.search.value import workspace
from ai.search.weights import network_for
from campaigns.engine import Decision, View
from campaigns.tactics import SIDES, Action, Attack, Offer

# How far it plays before it asks the network: the rest of this phase, and the enemy's reply.
import os
PHASES = int(os.environ.get("PHASES", 2))
_WORLDS, _BATCHES = 6, 48
# In each run of so many samples every die shows each face equally often, which takes out most luck.
BATCH = 12


def stratified_dice(lot: np.random.Generator, phases: int, units: int) -> Array:
    shape = (phases, units + 1, WHIM + 1)
    faces = lot.permuted(np.indices((_BATCHES, BATCH, *shape))[1], axis=1)
    within = (lot.random(shape) + np.arange(_BATCHES).reshape(-1, 1, 1, 1, 1) * 0.618034) % 0.999
    return np.asarray((faces + within) / BATCH, np.float32).reshape(-1, *shape)


class Futures:
    """One decision's model and guessed worlds. `count` is the futures that have been played."""

    def __init__(
        self, view: View, decision: Decision, suspicion: Suspicion, rng: Random, phases: int = PHASES
    ) -> None:
        self.compiler = compiler = Compiler(view)
        self.model, self.network = compiler.model(), network_for(view.rules.id)
        phase = int(compiler.tempo.sequence == SIDES and view.side != view.scenario.first)
        guesses = (suspicion.hidden(rng) for _ in range(_WORLDS if view.unseen else 1))
        states = [compiler.state(phase, guess) for guess in guesses]
        units = np.array([state.units for state in states], states[0].units.dtype)
        dice = stratified_dice(np.random.default_rng(rng.getrandbits(32)), phases, len(units[0]))
        self.worlds = Worlds(states[0], units, dice)
        self._state = State(*(array.copy() for array in states[0]))
        self._work = workspace(self.network, len(view.holders))
        self.count = self._next = 0
        for key, place in compiler.tactics.to_act(decision).items():
            self.set([key], rank=place, ready=True)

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
