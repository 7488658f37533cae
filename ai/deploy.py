"""Deploying on a tape-measured table."""

from random import Random

import numpy as np

from ai.choice import Choice
from ai.considerations import Appraisal
from campaigns.engine import Deploy, Leg, Unit
from campaigns.table import Point
from campaigns.table.lattice import Row
from campaigns.table.waypoints import distances


def deploy(field: Appraisal, rng: Random) -> Choice | None:
    """Shares the units among the objectives: in cover, spread out, and overlooking the approach.

    None when every unit has its place already.
    """
    view, weight = field.view, field.doctrine
    waiting = view.army(view.side, "waiting")
    line = [unit for unit in waiting if unit.type not in weight.standoff]
    posts = _posts(field, rng)
    taken: list[Point] = []
    legs = {}
    for number, unit in enumerate(line + [unit for unit in waiting if unit not in line]):
        at, radius = posts[number % len(posts)]
        scores = _scores(field, unit, at, radius, taken)
        placer = field.rules.placer(view, unit, view.scenario.sides[view.side].zone)
        spot = placer.best(scores, placer.free(taken)) or placer.best(scores)
        if spot is None:
            return None
        taken.append(spot)
        legs[unit.id] = Leg(unit.id, spot)
    order = Deploy(view.side, tuple(legs[unit.id] for unit in waiting))
    return Choice(order, "covers the objectives") if legs else None


def _posts(field: Appraisal, rng: Random) -> list[tuple[Point, float]]:
    """Where units are sent, in turn. One objective, drawn by lot, gets the main effort."""
    view, table = field.view, field.table
    posts = [(objective.at, objective.radius) for objective in view.scenario.objectives]
    if not posts:
        return [((table.width / 2, table.depth / 2), table.grid)]
    rng.shuffle(posts)
    return posts + posts[: len(posts) // 2 + 1]


def _scores(field: Appraisal, unit: Unit, at: Point, radius: float, taken: list[Point]) -> Row:
    view, table, weight = field.view, field.table, field.doctrine
    way = np.maximum(field.way(unit, at, radius) - weight.standoff.get(unit.type, 0), 0)
    scores: Row = -weight["advance"] * 2 * way / (field.rules.pace(unit) or table.grid)
    scores += weight["objective_keep"] * (way == 0)
    # What is dearest gets into cover even if that leaves it further back.
    cheapest = min(field.worth(other) for other in view.army(view.side, "waiting")) or 1.0
    dear = min(field.worth(unit) / cheapest, 3.0)
    scores += weight["deploy_cover"] * dear * field.sheltered(unit)
    enemy_edge = view.scenario.sides[1 - view.side].edge
    (x, y), (far_x, far_y) = at, table.on_edge(at, enemy_edge)
    for share in (0.25, 0.5):
        approach = table.nearest_spot((x + (far_x - x) * share, y + (far_y - y) * share))
        scores += weight["deploy_sight"] * field.sight.row(approach)
    if view.enemies:
        risk = field.all_threats(unit).sum(axis=0) * ~field.sheltered(unit)
        scores -= weight["harm_risked"] * field.worth(unit) * np.minimum(risk, 1) / 2
    for spot in taken:
        scores -= (
            weight["support"]
            * weight["crowding"]
            * (distances(table, spot) < field.rules.base * 1.9)
        )
    return scores
