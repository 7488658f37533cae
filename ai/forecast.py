"""Where a player who is known to rush will be after his next move."""

import numpy as np

from ai.belief import Belief
from ai.habits import across, goals
from ai.routes import way_to
from campaigns.engine import Unit
from campaigns.table import Point
from campaigns.tactics import Space


def next_spot(space: Space, belief: Belief, enemy: Unit, move: float) -> Point:
    """A move along the way to his nearest goal, or to one on his favourite flank."""
    view, table, flank = space.view, space.table, belief.habits.flank
    if enemy.id in belief.halted or not (move and (spots := goals(view))):
        return enemy.spot
    pull = flank * table.width / 2
    goal = min(spots, key=lambda at: table.distance(enemy.spot, at) - pull * across(view, at))
    way, gaps = way_to(space, enemy, goal, 0.0), space.distances(enemy.spot)
    left = max(way[space.cell(enemy.spot)] - move, 0)
    # Many cells are that far from the goal, and the nearest of them is on his way.
    misses = np.where(gaps <= move * 1.05, np.abs(way - left) + gaps * 0.3, np.inf)
    return space.points[int(misses.argmin())] if np.isfinite(misses).any() else enemy.spot
