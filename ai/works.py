"""Where a bridge, or laying or clearing mines, is worth most."""

import numpy as np

from ai.context import Context
from ai.routes import way_to
from ai.scoring import Terms
from campaigns.table.lattice import Row
from campaigns.tactics import Work


def terms(context: Context, action: Work) -> Terms:
    """A delay is worth what it costs the enemy, less what it costs its own side."""
    side = context.view.side
    both = context.kept("traffic", lambda: (_traffic(context, side), _traffic(context, 1 - side)))
    mine, theirs = (row[action.cells] for row in both)
    gain = context.weight["works"] * action.delay
    return {
        "hinders the enemy": gain * theirs * (action.delay > 0),
        "its own way": -gain * mine,
        "effort": np.full(1, -context.weight["effort"] * bool(action.units)),
    }


def _traffic(context: Context, side: int) -> Row:
    """The worth that is likely to pass through each cell, on its way to an objective."""
    view, space = context.view, context.space
    row = np.zeros(len(space.points))
    goals = [(o.at, o.radius) for o in view.scenario.objectives]
    goals = goals or [(unit.spot, 0.0) for unit in view.friends[:3]]
    for unit in (unit for unit in view.army(side) if context.profile(unit).pace):
        task, here = context.tasks.get(unit.id), space.cell(unit.spot)
        ends = [(task.at, task.radius)] if task and task.aim != "leave" else goals
        there = way_to(space, unit, unit.spot, 0.0)
        for way in (way_to(space, unit, *end) for end in ends):
            detour = np.abs(there + way - way[here]) / context.profile(unit).pace
            row += context.prices.worth(unit) * np.exp(-2 * detour) * (there > 0) / len(ends)
    return row
