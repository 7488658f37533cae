"""Setting a unit's bases so that their arcs cover the enemies that matter."""

import math
from itertools import combinations

from ai.planners.activation.firefight import Firefight
from campaigns.engine import Unit
from campaigns.rules.cards.bases import arcs, front
from campaigns.table import Point, bearing, off_arc

_POINTS = [way * 45.0 for way in range(8)]
# Bases set side by side are given by their front alone; the rest are spread wider.
_APART = [pair for pair in combinations(_POINTS, 2) if off_arc(*pair) > 90]


def best_facings(field: Firefight, unit: Unit, at: Point) -> tuple[float, ...]:
    """The compass points that watch the most: targets first, then whoever could come next."""
    rules, view = field.rules, field.view
    watch = []
    for enemy in view.enemies:
        gap = max(math.dist(at, enemy.spot) - field.range, 0) / rules.pace(enemy)
        stake = field.blow(unit, enemy) + field.blow(enemy, unit) / 2
        in_view = not gap and rules.clear(view, at, enemy.spot)
        watch.append((bearing(at, enemy.spot), stake * (1 if in_view else 0.3 / (1 + gap) ** 2)))
    if not watch:
        return (front(view, unit, at),)
    half = rules.tables["bases"]["arc"] / 2

    def covered(ways: tuple[float, ...]) -> float:
        wide = half * (arcs(rules, unit) if len(ways) == 1 else 1)
        room = ((wide - min(off_arc(way, at) for way in ways), stake) for at, stake in watch)
        # An enemy on the very edge of an arc may prove to be outside it on the table.
        return sum(stake * (min(spare / 10, 1) + spare / 500) for spare, stake in room if spare > 0)

    spread = _APART if arcs(rules, unit) == 2 else []
    return max([*((way,) for way in _POINTS), *spread], key=covered)
