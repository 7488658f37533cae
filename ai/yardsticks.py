"""What `rush` and `hold` do on any tape-measured table. They are fixed: never weaken them."""

from typing import cast

import numpy as np

from campaigns.engine import Deploy, Leg, LineUp, Order, Stride, TapeRules, Unit, View
from campaigns.table import Point
from campaigns.table.waypoints import distances, inside


def rush_goal(view: View, unit: Unit) -> Point:
    """The nearest objective that its side lacks, else the nearest enemy, else the enemy's edge."""
    table = view.table
    lacking = zip(view.scenario.objectives, view.holders, strict=True)
    spots = [objective.at for objective, holder in lacking if holder != view.side]
    spots = spots or [enemy.spot for enemy in view.enemies]
    spots = spots or [table.on_edge(unit.spot, view.scenario.sides[1 - view.side].edge)]
    return min(spots, key=lambda spot: table.distance(unit.spot, spot))


def step_toward(stride: Stride, goal: Point) -> Point | None:
    """The move that gets nearest to a goal by the real route, if any gets nearer."""
    way = stride.costs_to(goal)
    here = way[stride.table.lattice.nearest(stride.unit.spot)]
    return stride.best(-way, way < here)


def step_to_cover(view: View, stride: Stride) -> Point | None:
    """The move to or towards the nearest free cover; None once it is in cover."""
    rules, unit = cast(TapeRules, view.rules), stride.unit
    cover = inside(view.table, tuple(rules.shelter(unit))) & stride.free()
    if rules.cover(view, unit) or not cover.any():
        return None
    way = stride.ground.costs(unit.spot)
    nearest = view.table.lattice.points[int(np.where(cover, way, np.inf).argmin())]
    return stride.best(-way, cover) or step_toward(stride, nearest)


def deploy_in_cover(view: View, decision: LineUp) -> Order:
    """`hold` starts in the cover nearest to an objective, as far as its zone has any."""
    rules, table = cast(TapeRules, view.rules), view.table
    posts = [objective.at for objective in view.scenario.objectives]
    posts = posts or [(table.width / 2, table.depth / 2)]
    legs: list[Leg] = []
    for number, unit in enumerate(view.army(view.side, "waiting")):
        placer = rules.placer(view, unit, view.scenario.sides[view.side].zone)
        far = distances(table, posts[number % len(posts)])
        scores = np.where(inside(table, tuple(rules.shelter(unit))), 1e4 - far, -far)
        if (spot := placer.best(scores, placer.free([leg.to for leg in legs]))) is None:
            return decision.options(view)[0]
        legs.append(Leg(unit.id, spot))
    return Deploy(view.side, tuple(legs)) if legs else decision.options(view)[0]
