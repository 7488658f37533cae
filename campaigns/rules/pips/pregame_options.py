"""What the choice of an edge or a stance is worth to the AI."""

import numpy as np

from campaigns.engine import Order, View
from campaigns.rules.pips import pregame
from campaigns.table import EDGES, opposite
from campaigns.tactics import (
    Action,
    Option,
    Space,
)


def pregame_option(view: View, space: Space, order: Order) -> Action:
    """Hiding is worth more than extra points only where there is cover to hide in."""
    zone, sheltered = (
        view.scenario.sides[view.side].zone[1],
        space.shelter(view.scenario.units[0]),
    )

    def cover(edge: str) -> float:
        depth = space.from_edge(edge)
        return float((sheltered[(depth >= zone / 2) & (depth <= zone * 1.5)] > 0).mean())

    def lead(edge: str) -> float:
        gaps = [view.table.from_edge(o.at, edge) for o in view.scenario.objectives]
        return cover(edge) - sum(gaps) / (len(gaps) or 1) / view.table.depth

    if isinstance(order, pregame.Favour):
        merit = {f"the ground by the {e} edge": lead(e) - lead(opposite(e)) for e in order.edges}
        return Option(kind="favour", order=order, merit=merit)
    assert isinstance(order, pregame.TakeStance)
    sign = {"defend": 1, "attack": -1, "meet": 0}[order.stance]
    hiding = 0.9 * float(np.mean([cover(edge) for edge in EDGES]))
    merit = {"cover to hide in": sign * hiding, "the attacker's extra points": -sign * 0.1}
    return Option(kind=order.stance, order=order, merit=merit)
