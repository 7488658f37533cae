"""Which objectives are most easily had from a player who is known to wait."""

import numpy as np

from ai.belief import Belief, Suspicion
from campaigns.engine import Objective, View
from campaigns.tactics import tactics_for


def weak_points(view: View, belief: Belief) -> list[float]:
    """Each objective's merit: less for guards on it or near, seen or suspected, and for the march.
    One that it has taken is the best of all. Empty if he may move."""
    if not belief.habits.waits(view):
        return []
    space, worth, table = tactics_for(view).space, view.rules.worth, view.table
    army, rows = [*view.friends, *view.army(view.side, "waiting")], Suspicion(view, belief).rows
    guards = sum((worth(unit) * rows[unit.id] for unit in view.unseen), np.zeros(len(space.points)))
    for enemy in view.enemies:
        guards[space.cell(enemy.spot)] += worth(enemy)

    def merit(objective: Objective) -> float:
        gaps = np.maximum(space.ranges(objective.at) - objective.radius, 0)
        near = np.where(gaps > 0, 0.5 * np.exp(-gaps / table.grid), 1.0)
        home = table.from_edge(objective.at, view.scenario.sides[view.side].edge)
        march = sum(worth(unit) * (gaps[space.cell(unit.at)] if unit.at else home) for unit in army)
        return -float(2 * guards @ near + march / table.width) / (sum(map(worth, army)) or 1.0)

    safe = belief.safe(view)
    return [1.0 if each in safe else merit(each) for each in view.scenario.objectives]
