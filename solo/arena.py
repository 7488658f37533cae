"""Matches two players over pairs of games with the sides swapped."""

import math
import os
import signal
import statistics
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from multiprocessing import Pool
from typing import Any, NamedTuple

from ai.battles import fight
from ai.strategy.wars import wage
from campaigns.engine import Scenario
from campaigns.files.rulebooks import rules_named
from campaigns.files.scenarios import load_scenario, random_scenario
from campaigns.theatre import Campaign, load_campaign

ESTIMATE = "estimate"


class Bout(NamedTuple):
    """One game: A's score in it, and the seconds that each of A and B thought in each turn."""

    score: float
    thinking: tuple[list[float], list[float]]


class Match(NamedTuple):
    """`kind` is "scenario", "random" or "campaign", and `name` that file or the rule set.

    In a campaign, `tactics` is one player to fight every battle for both sides, so that only the
    play on the map differs. ESTIMATE there draws each result from the fast estimate instead.
    """

    kind: str
    name: str
    players: tuple[str, str]
    games: int = 20
    seed: int = 0
    tactics: str = ""
    country: str = ""

    def setting(self, pair: int) -> Scenario | Campaign:
        if self.kind == "campaign":
            return load_campaign(self.name)
        if self.kind == "scenario":
            return load_scenario(self.name)
        seed = self.seed * 100_000 + pair
        return random_scenario(rules_named(self.name), seed, country=self.country)


def play_pair(match: Match, pair: int) -> list[Bout]:
    setting, bouts = match.setting(pair), []
    for a_side in range(min(2, match.games - pair * 2)):
        levels = match.players[::-1] if a_side else match.players
        clocks: list[defaultdict[int, float]] = [defaultdict(float), defaultdict(float)]
        seed = f"{match.seed}/{pair}/{a_side}"
        if isinstance(setting, Campaign):
            tactics = (match.tactics,) * 2 if match.tactics else levels
            fought = None if match.tactics == ESTIMATE else tactics
            result = wage(setting, levels, seed, fought, clocks).result
        else:
            result = fight(setting, levels, seed, clocks).result
        assert result is not None
        score = 0.5 if result.winner is None else float(result.winner == a_side)
        a, b = (list(clocks[side].values()) for side in (a_side, 1 - a_side))
        bouts.append(Bout(score, (a, b)))
    return bouts


def _pairs(match: Match, jobs: int) -> Iterator[list[Bout]]:
    play, pairs = partial(play_pair, match), range(math.ceil(match.games / 2))
    if min(jobs, len(pairs)) == 1:
        yield from map(play, pairs)
        return
    # The workers ignore Ctrl-C, so that the parent alone stops and reports.
    with Pool(min(jobs, len(pairs)), signal.signal, (signal.SIGINT, signal.SIG_IGN)) as pool:
        yield from pool.imap(play, pairs)


def run(
    match: Match, jobs: int | None = None, progress: Callable[[int], None] = lambda games: None
) -> dict[str, Any]:
    """The figures of `solo arena --json`. Interrupted, it gives those of the games so far."""
    match.setting(0)  # A bad name or file is refused once, here, and not in each worker.
    started, bouts = time.perf_counter(), []
    with suppress(KeyboardInterrupt):
        for pair in _pairs(match, jobs or os.cpu_count() or 1):
            bouts += pair
            progress(len(bouts))
    return summary(bouts) | {"seconds": round(time.perf_counter() - started, 2)}


def summary(bouts: list[Bout]) -> dict[str, Any]:
    scores = [bout.score for bout in bouts]
    score = statistics.fmean(scores) if scores else 0.5
    return {
        "games": len(scores),
        "wins": [scores.count(1), scores.count(0)],
        "draws": scores.count(0.5),
        "score": round(score, 4),
        "interval": wilson(score, len(scores)),
        "turn_seconds": [_spread([t for b in bouts for t in b.thinking[side]]) for side in (0, 1)],
    }


def wilson(score: float, games: int) -> list[float]:
    """The 95% Wilson interval, which stays honest near 0 and 1."""
    if not games:
        return [0.0, 1.0]
    z2 = 1.96**2
    middle = (score * games + z2 / 2) / (games + z2)
    half = math.sqrt(z2 * (score * (1 - score) * games + z2 / 4)) / (games + z2)
    return [round(max(middle - half, 0), 4), round(min(middle + half, 1), 4)]


def _spread(seconds: list[float]) -> dict[str, float]:
    ranked = sorted(seconds) or [0.0]
    p95 = ranked[math.ceil(len(ranked) * 0.95) - 1]
    return {"median": round(statistics.median(ranked), 4), "p95": round(p95, 4)}
