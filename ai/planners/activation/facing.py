"""Setting a unit's bases so that their arcs cover the enemies that matter."""

import math
from itertools import combinations

import numpy as np

from ai.planners.activation.firefight import Firefight
from campaigns.engine import Unit
from campaigns.rules.cards.bases import arcs, front
from campaigns.table import Point, bearing, off_arc
from campaigns.table.lattice import off_arcs

_POINTS = [way * 45.0 for way in range(8)]
# Bases set side by side are given by their front alone; the rest are spread wider.
_APART = [(a, b) for a, b in combinations(range(8), 2) if off_arc(_POINTS[a], _POINTS[b]) > 90]


def best_facings(field: Firefight, unit: Unit, at: Point) -> tuple[float, ...]:
    """The compass points that watch the most: targets first, then whoever could come next."""
    rules, view = field.rules, field.view
    watch = []
    for enemy in view.enemies:
        gap = field.moves(enemy, max(math.dist(at, enemy.spot) - field.range, 0.0))
        stake = field.blow(unit, enemy) + field.blow(enemy, unit) / 2
        in_view = not gap and rules.clear(view, at, enemy.spot)
        watch.append((bearing(at, enemy.spot), stake * (1 if in_view else 0.3 / (1 + gap) ** 2)))
    if not watch:
        return (front(view, unit, at),)
    ways, stakes = np.array(watch).T
    off = off_arcs(np.array(_POINTS)[:, None], ways)
    half, bases = rules.tables["bases"]["arc"] / 2, arcs(rules, unit)
    choices: list[tuple[int, ...]] = [(way,) for way in range(8)]
    spare = half * bases - off
    if bases == 2:
        choices += _APART
        spare = np.vstack([spare, half - off[np.array(_APART)].min(axis=1)])
    # An enemy on the very edge of an arc may prove to be outside it on the table.
    covered = np.clip(spare / 10, 0, 1) + np.maximum(spare, 0) / 500
    return tuple(_POINTS[way] for way in choices[int((covered @ stakes).argmax())])
