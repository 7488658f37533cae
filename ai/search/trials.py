"""Choices that take some turns to tell, such as where a unit sets out and what it goes for.

Turns are mostly luck, so trying one unit at a time would take too long. Each future changes
several at once instead, and least squares tells what each change was worth.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ai.search import compiled
from ai.search.arrays import NO_ORDERS, WHIM, Array
from ai.search.futures import Futures, horizon
from campaigns.engine import View

# The turns in a future, and how many futures have the same dice.
_TURNS, _ALIKE = 2, 8
# The share of the futures in which a party does something else.
_VARIED = 0.33
# The standard errors that are taken off a gain.
_DOUBT = 1.3
# In smaller battles the network is not to be trusted, and in larger the futures are too few.
_FEWEST, _USUAL, _MOST = 12, 24, 40


def can_try(view: View) -> bool:
    fits = _FEWEST <= len(view.scenario.units) <= _MOST
    return fits and len(view.holders) > 1 and not compiled.FAULT


class Alternatives(NamedTuple):
    """For some of the model's units: values for their fields, by alternative and unit. The first
    alternative is the present one."""

    rows: list[int]
    fields: dict[str, Array]

    @property
    def others(self) -> int:
        return len(next(iter(self.fields.values()))) - 1


class Trials:
    """`budget` is what is left for the phase in hand. Each trial has so many `samples`."""

    def __init__(self, futures: Futures, budget: int, samples: int) -> None:
        self.futures, self._plan = futures, np.array([[budget, -1]], np.int32)
        self._throws = round(samples * min(_USUAL / len(futures.compiler.units), 1) / _ALIKE)

    def gains(self, choices: Sequence[Alternatives], doubt: float = 0.0) -> list[Array]:
        """What each of the others adds to its chance, less `doubt` standard errors."""
        futures, worlds, lot = self.futures, self.futures.worlds, self.futures.lot
        throws = np.arange(self._throws)
        units, tried = worlds.units[np.tile(throws % len(worlds.units), _ALIKE)], []
        for choice in choices:
            varied = lot.random(len(units)) < max(_VARIED, 0.6 / len(choices))
            picks = varied * np.ceil(lot.random(len(units)) * choice.others).astype(int)
            for name, values in choice.fields.items():
                units[name][:, choice.rows] = values[picks]
            tried.append(picks[:, None] == np.arange(1, choice.others + 1))
        phases = _TURNS * horizon(futures.compiler.tempo)
        dice = lot.random((len(throws), phases, units.shape[1] + 1, WHIM + 1), np.float32)
        policies = worlds.policies[throws % len(worlds.policies)]
        worlds = worlds._replace(units=units, policies=policies, dice=dice)
        chances = futures.play(NO_ORDERS, self._plan, (0, len(units)), worlds=worlds)
        found, errors = effects(np.hstack(tried), chances[0])
        return np.split(found - doubt * errors, np.cumsum([c.others for c in choices])[:-1])

    def best(self, choices: Sequence[Alternatives], least: float) -> list[tuple[int, int]]:
        """The changes that surely gain so much, each as a choice and its alternative.

        Only the best few, since each was tried with most of the rest as they were.
        """
        gains = self.gains(choices, _DOUBT)
        ranked = sorted((-each.max(), n) for n, each in enumerate(gains) if (each > least).any())
        return [(n, 1 + int(gains[n].argmax())) for _, n in ranked[: -(-len(choices) // 4)]]


def effects(tried: Array, chances: Array) -> tuple[Array, Array]:
    """Each column's effect and its standard error, among futures that had the same dice."""
    table = np.column_stack([tried, chances]).reshape(_ALIKE, len(chances) // _ALIKE, -1)
    table = (table - table.mean(axis=0)).reshape(len(chances), -1)
    x, y = table[:, :-1], table[:, -1]
    inverse = np.linalg.inv(x.T @ x + np.eye(x.shape[1]))
    found = inverse @ (x.T @ y)
    return found, np.sqrt(inverse.diagonal()) * (y - x @ found).std()
