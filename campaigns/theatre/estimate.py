"""A fast estimate of a battle: what can hurt what, weighed by a few fitted terms."""

import math
import tomllib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np

from campaigns.engine import Scenario, Unit
from campaigns.theatre.firepower import Firepower, Grid

Terms = dict[str, Any]
# How much a unit counts that comes late, or that fires from off the table.
SHARES = {"reserve": 0.8, "support": 0.6}
# Even one who cannot hurt a unit is in its way: he counts as this much of the average shot.
_NUISANCE = 0.1


class Forecast(NamedTuple):
    """The attacker's `chance` (a draw counts half), and its power as a `ratio` of the enemy's."""

    chance: float
    ratio: float
    terms: Terms

    def loss(self, attacking: bool, won: bool) -> float:
        """The share of its worth that a side can expect to lose on the table."""
        odds = self.ratio if attacking else 1 / self.ratio
        return float(loss_share(self.terms, odds, won))


@cache
def terms_for(rules: str) -> Terms:
    """They are no rule of the game, so a saved war takes today's."""
    terms: Terms = tomllib.loads(files(__package__).joinpath("estimate.toml").read_text("utf-8"))
    return {**terms, "slope": 1.0, "attacking": 0.0, **terms["rules"].get(rules, {})}


def advantages(fire: Firepower, ours: Sequence[Unit], theirs: Sequence[Unit]) -> Grid:
    """Ours over theirs: in the time that each needs to destroy the other, as a logarithm, and in
    the share of its units that are line troops, who take and hold ground. Points do not count."""
    armies = (ours, theirs)
    targets = [[unit for unit in army if unit.status != "support"] for army in armies]
    grids = [fire.grid(armies[side], targets[1 - side]) for side in (0, 1)]
    least = _NUISANCE * (grids[0].mean() + grids[1].mean()) / 2 + 1e-3
    found = []
    for army, standing, enemies, grid in zip(armies, targets, targets[::-1], grids, strict=True):
        shares = np.array([SHARES.get(unit.status, 1.0) for unit in army])
        on_table = np.array([unit.status != "support" for unit in army])
        # A battery whose fire is all by special missions counts as one more of its side.
        grid[~on_table & ~grid.any(axis=1)] = grid[on_table].mean(axis=0)
        left = [unit.strength / fire.rules.types[unit.type].strength for unit in enemies]
        turns = (left / (shares @ grid + least * shares[on_table].sum())).sum()
        line = sum(fire.profile(unit).role == "line" for unit in standing) / len(standing)
        found.append(np.array([-math.log(turns), line]))
    return np.asarray(found[0] - found[1])


def ratio_of(terms: Terms, edges: Grid) -> Any:
    """Power as a ratio of the enemy's. Twice the troops shoot twice as much and take twice as
    long to shoot, so the root of that is taken."""
    return np.exp(edges @ [0.5, terms["line"]])


def log_odds(terms: Terms, mission: str, ratio: Any, dug: Any, command: int) -> Any:
    """The attacker's log-odds of winning. `ratio` and `dug` may be arrays, for many battles."""
    odds = terms["power"] * terms["slope"] * np.log(ratio) + terms["missions"][mission]
    odds = odds + terms["attacking"] * (mission != "meeting")
    return odds + terms["dug"] * dug + terms["command"] * command


def loss_share(terms: Terms, ratio: Any, won: bool) -> Any:
    """`ratio` is a side's power to its enemy's."""
    even = terms["winner_loses" if won else "loser_loses"]
    return np.minimum(even * ratio ** -terms["loss_slope"], 0.9)


def forecast(scenario: Scenario, attacker: int, dug: bool) -> Forecast:
    sides, terms = (attacker, 1 - attacker), terms_for(scenario.rules.id)
    attack, defence = ([unit for unit in scenario.units if unit.side == side] for side in sides)
    fire = Firepower(scenario.rules, scenario.learned)
    ratio = float(ratio_of(terms, advantages(fire, attack, defence)))
    command = scenario.option(sides[0], "command") - scenario.option(sides[1], "command")
    odds = log_odds(terms, scenario.mission, ratio, dug, command)
    return Forecast(1 / (1 + math.exp(-odds)), ratio, terms)
