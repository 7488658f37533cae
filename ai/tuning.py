"""Tuning a doctrine by self-play on generated battles, with CMA-ES. Only battles won count."""

import math
import signal
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from multiprocessing import Pool
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from ai.battles import fight
from ai.doctrine import TRAITS
from ai.mind import Mind
from ai.personalities import LEAST, MOST
from ai.personality import Personality
from campaigns.errors import Refusal
from campaigns.files.scenarios import random_battle

# Far from the arena's battles, so that nothing is measured on what was tuned on.
_FIRST_BATTLE = 10**12
_STEP = 0.6
# Dice decide much of a generation's ranking, so the search follows it only part of the way.
_TRUST = 0.5


class Trial(NamedTuple):
    """One generated battle, to be fought from both sides."""

    rules: str
    battle: int
    challenger: Personality
    holder: Personality


Judge = Callable[[Sequence[Trial]], list[float]]


def score(trial: Trial) -> float:
    """The challenger's share of the two games."""
    scenario, total = random_battle(trial.rules, trial.battle), 0.0
    minds = (Mind(trial.challenger), Mind(trial.holder))
    for side in (0, 1):
        seated = minds[::-1] if side else minds
        result = fight(scenario, ("regular", "regular"), trial.battle, minds=seated).result
        assert result is not None
        total += 0.5 if result.winner is None else result.winner == side
    return total / 2


@contextmanager
def judges(jobs: int) -> Iterator[Judge]:
    if jobs == 1:
        yield lambda trials: list(map(score, trials))
        return
    # The workers ignore Ctrl-C, so that the parent alone decides what it means.
    with Pool(jobs, signal.signal, (signal.SIGINT, signal.SIG_IGN)) as pool:
        yield lambda trials: pool.map(score, trials, 1)


def _strategy(start: Sequence[float], population: int, seed: int) -> Any:
    try:
        with warnings.catch_warnings(action="ignore"):
            import cma
    except ImportError:
        raise Refusal("Tuning needs the cma package. Install it with: pip install cma") from None
    lot = np.random.default_rng(seed)
    options = {"popsize": population, "verbose": -9, "seed": math.nan, "CMA_cmean": _TRUST}
    options["CMA_mirrors"] = 0
    options["randn"] = lambda *shape: lot.standard_normal(shape)  # type: ignore[assignment]
    return cma.CMAEvolutionStrategy(list(start), _STEP, options)


class Tuner:
    """Searches the logarithms of the factors on those weights that traits govern."""

    def __init__(self, book: str, start: Personality, population: int, seed: int) -> None:
        self.book, self.start = book, start
        self.names = [name for names in TRAITS.values() for name in names]
        own = start.weights.get(book, {})
        self._duels = math.ceil(population / 2)
        logs = [math.log(own.get(name, 1)) for name in self.names]
        self._search, self._path = _strategy(logs, 2 * self._duels, seed), [np.array(logs)]
        self._battle = _FIRST_BATTLE + seed * 10**6
        self.generations = self.games = 0

    def _personality(self, logs: Iterable[float]) -> Personality:
        factors = (max(round(math.exp(x), 2), 0.01) for x in logs)
        own = self.start.weights.get(self.book, {}) | dict(zip(self.names, factors, strict=True))
        return self.start.but(weights=self.start.weights | {self.book: own})

    def _fresh(self, pairs: int) -> range:
        """Battles that have not been fought before."""
        self._battle += pairs
        return range(self._battle - pairs, self._battle)

    @property
    def best(self) -> Personality:
        """The middle of the search's later half: with dice, the best single score is luck."""
        middle = np.mean(self._path[len(self._path) // 2 :], axis=0)
        return self._personality(np.clip(middle, math.log(LEAST), math.log(MOST)))

    def step(self, judge: Judge, pairs: int) -> None:
        """One generation. Each candidate fights its mirror image in the middle of the search,
        which tells twice as much as fighting the middle itself, and scores both at once."""
        points = self._search.ask(self._duels)
        mirrors = [2 * self._search.mean - point for point in points]
        trials = [
            Trial(self.book, battle, self._personality(point), self._personality(mirror))
            for point, mirror in zip(points, mirrors, strict=True)
            for battle in self._fresh(pairs)
        ]
        scores = judge(trials)
        won = np.reshape(scores, (self._duels, pairs)).mean(axis=1)
        if (won != 0.5).any():
            # Tied candidates rank beside their mirrors, and so pull the search neither way.
            tie = np.arange(self._duels) * 1e-9
            self._search.tell(points + mirrors, [*(1 - won + tie), *(won + tie)])
        self._path.append(self._search.mean.copy())
        self.generations += 1
        self.games += 2 * len(scores)

    def check(self, judge: Judge, pairs: int) -> float:
        """The score of `best` against the start, on battles that the search never saw."""
        return fmean(
            judge([Trial(self.book, b, self.best, self.start) for b in self._fresh(pairs)])
        )
