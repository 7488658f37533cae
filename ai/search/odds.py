"""The model's tables of fire, from the rule set's own exact odds."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from ai.damage import attacks
from ai.search.arrays import CLOSING, DIRECT, LOST, Array
from ai.search.terrain import Terrain
from campaigns.engine import Unit
from campaigns.tactics import Effects, Tactics

OUTCOMES = 12
# What a loss, a turn down and a push are worth, as shares of a unit. The value was fitted to these.
_PRICES = np.array([1.0, 0.16, 0.04])
# The chance that a unit which sets out to find a sight line does.
_GLIMPSE = 0.4


def throw(effects: Effects, left: float) -> Array:
    """Outcomes from the worst down, so that one die gives alike results for alike attacks."""
    rows = [
        (chance.numerator / chance.denominator, effect.lost * left, *effect[1:])
        for effect, chance in sorted(effects.items(), reverse=True)
    ]
    found = np.zeros((OUTCOMES, 4), np.float32)
    if len(rows) > OUTCOMES:
        rest = np.array(rows[OUTCOMES - 1 :])
        mean = np.average(rest[:, 1:], axis=0, weights=rest[:, 0])
        rows[OUTCOMES - 1 :] = [(rest[:, 0].sum(), *mean)]
    found[: len(rows)] = np.reshape(rows, (-1, 4))
    found[:, 0] = found[:, 0].cumsum()
    return found


def _chart(tactics: Tactics, firer: Unit, target: Unit) -> Array:
    """A throw for each ground level and each of the rules' range bands."""
    space, left = tactics.space, tactics.left(target)
    # From off the table it fires as at its longest range.
    reach = tactics.profile(firer).reach or np.inf * (firer.status == "support")
    found = np.zeros((space.levels, len(space.bands) + 1, OUTCOMES, 4), np.float32)
    for level, column, effects in attacks(tactics, firer, target, reach):
        found[level, column] = throw(effects, left)
    return found


def fire_tables(
    tactics: Tactics,
    terrain: Terrain,
    firers: Sequence[tuple[Unit, float]],
    targets: Sequence[Unit],
) -> tuple[Array, Array, Array]:
    """`Model.harm`, `odds` and `throws`. Each firer comes with how far it moves to find a shot."""
    memo, profile = tactics.view.rules.memo, tactics.profile
    bodies = [(profile(target).body, tactics.left(target)) for target in targets]
    charts = np.array(
        [
            [
                memo.get(("throws", weapon, *body), partial(_chart, tactics, firer, target))
                for body, target in zip(bodies, targets, strict=True)
            ]
            for firer, _ in firers
            for weapon in [profile(firer).weapon]
        ]
    )
    means = np.einsum("...o,...om->...m", np.diff(charts[..., 0], prepend=0), charts[..., 1:])
    bands, count = tactics.space.bands, len(terrain.bands)
    band = np.searchsorted(bands, terrain.bands)
    harm = np.zeros((*charts.shape[:3], 2 * count, 3), np.float32)
    harm[..., :count, DIRECT] = (means @ _PRICES)[..., band]
    harm[..., :count, LOST] = means[..., band, 0]
    for row, (_, step) in enumerate(firers):
        nearer = (means[row] @ _PRICES)[..., np.searchsorted(bands, terrain.middles - step * 0.9)]
        harm[row, ..., CLOSING] = np.concatenate([nearer, nearer * _GLIMPSE], axis=-1)
    odds = np.arange(charts[..., 0, 0].size, dtype=np.int32).reshape(charts.shape[:4])[..., band]
    return harm, np.ascontiguousarray(odds), charts.reshape(-1, OUTCOMES, 4)
