"""Deploying: each objective gets the unit that its ground suits, with its arcs set."""

from random import Random

import numpy as np

from ai.choice import Choice
from ai.planners.activation.facing import best_facings
from ai.planners.activation.firefight import Firefight
from campaigns.engine import Deploy, Leg, Unit
from campaigns.table import EDGES, Point, inward
from campaigns.table.lattice import Row
from campaigns.table.waypoints import distances, from_edge


def line_up(field: Firefight, rng: Random) -> Choice | None:
    """None when every unit has its place already, or the zone has no room."""
    view, table = field.view, field.table
    waiting = view.army(view.side, "waiting")
    posts = [(objective.at, objective.radius) for objective in view.scenario.objectives]
    posts = rng.sample(posts, len(posts)) or [((table.width / 2, table.depth / 2), table.grid)]
    zone = view.scenario.sides[view.side].zone
    placers = {unit.id: field.rules.placer(view, unit, zone) for unit in waiting}
    rows = {unit.id: [_ground(field, unit, *post) for post in posts] for unit in waiting}
    tops = {u: [row[placers[u].reach].max(initial=-99) for row in rows[u]] for u in rows}
    legs: dict[str, Leg] = {}
    for number in range(len(waiting)):
        # Every objective gets one unit. The rest go to a bare majority of them.
        post = number if number < len(posts) else number % (len(posts) // 2 + 1)
        left = [unit for unit in waiting if unit.id not in legs]
        line = [unit for unit in left if unit.type not in field.doctrine.standoff] or left
        unit = max(line, key=lambda u: tops[u.id][post] - np.mean(tops[u.id]))
        placer, taken = placers[unit.id], [leg.to for leg in legs.values()]
        scores = rows[unit.id][post] - sum(0.03 * (distances(table, s) < 3) for s in taken)
        if (spot := placer.best(scores, placer.free(taken)) or placer.best(scores)) is None:
            return None
        legs[unit.id] = Leg(unit.id, spot, _facing(field, unit, spot))
    order = Deploy(view.side, tuple(legs[unit.id] for unit in waiting))
    return Choice(order, "covers the objectives") if legs else None


def _facing(field: Firefight, unit: Unit, spot: Point) -> tuple[float, ...]:
    """Straight ahead, which is quick to set out, unless an enemy is close already."""
    view = field.view
    if any(field.table.distance(spot, enemy.spot) <= field.range for enemy in view.enemies):
        return best_facings(field, unit, spot)
    return (inward(view.scenario.sides[view.side].edge),)


def _ground(field: Firefight, unit: Unit, at: Point, radius: float) -> Row:
    view, table, weight = field.view, field.table, field.doctrine
    standoff = weight.standoff.get(unit.type, 0)
    way = field.way(unit, at, radius)
    scores: Row = field.moves(unit, -weight["advance"] * 2 * abs(way - standoff))
    scores += weight["objective_keep"] * (way == 0) * (not standoff)
    scores += weight["deploy_cover"] * field.sheltered(unit)
    (x, y), (far_x, far_y) = at, table.on_edge(at, view.scenario.sides[1 - view.side].edge)
    for share in (0.25, 0.5):
        approach = table.nearest_spot((x + (far_x - x) * share, y + (far_y - y) * share))
        covered = field.sight.row(approach) & (distances(table, approach) <= field.range)
        scores += weight["deploy_sight"] * covered * (not standoff)
    for enemy in view.enemies:
        under_fire = field.sight.row(enemy.spot) & (distances(table, enemy.spot) <= field.range)
        scores -= weight["harm_risked"] * field.blow(enemy, unit) * under_fire / 2
    # Two bases do not fit on the very rim of the table.
    rim = np.min([from_edge(table, edge) for edge in EDGES], axis=0) < field.rules.base / 2
    scores -= rim
    return scores
