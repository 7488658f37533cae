"""Setting out squads: together, spread against bursts, and in cover or out of sight."""

from random import Random

import numpy as np

from ai.choice import Choice
from ai.planners.move_and_fire.prospects import Prospects
from campaigns.engine import Deploy, Leg, Objective, Unit, stats
from campaigns.engine.tape_moves import Placer
from campaigns.rules.combat.models import is_vehicle, parties
from campaigns.table import Point
from campaigns.table.lattice import Row
from campaigns.table.waypoints import distances, from_edge


def deploy(field: Prospects, rng: Random) -> Choice | None:
    """None when every model has its place already."""
    view, table, weight = field.view, field.table, field.doctrine
    waiting = view.army(view.side, "waiting")
    lots = sorted(parties(view, waiting), key=lambda lot: is_vehicle(view.rules, lot[0]))
    posts = list(view.scenario.objectives)
    posts = posts or [Objective("", (table.width / 2, table.depth / 2), table.grid)]
    rng.shuffle(posts)
    # A bare majority wins, so the squads make for the objectives that are nearest.
    edge = view.scenario.sides[view.side].edge
    posts.sort(key=lambda post: table.from_edge(post.at, edge) // (field.walk * 2))
    watched, squads, legs = _watched(field), list[tuple[Point, Objective]](), dict[str, Leg]()
    for number, lot in enumerate(lots):
        post, anchor = posts[number % len(posts)], None
        if "seats" in stats(view.rules, lot[0]) and squads:
            anchor, post = squads.pop()
        for unit in lot:
            taken = [leg.to for leg in legs.values()]
            scores = _scores(field, unit, post, watched, len(lot))
            for spot in taken:
                scores -= weight["crowding"] * 2 * (distances(table, spot) <= field.rules.base * 2)
            if anchor:
                strayed = np.maximum(distances(table, anchor) - field.walk / 2, 0)
                scores -= weight["support"] * 4 * field.worth(unit) * strayed
            zone = view.scenario.sides[view.side].zone
            base = field.rules.stride(view, unit).base
            placer = Placer(view, unit, field.rules.going(unit), base, zone)
            if (at := placer.best(scores, placer.free(taken)) or placer.best(scores)) is None:
                return None
            legs[unit.id], anchor = Leg(unit.id, at), anchor or at
        if anchor and not is_vehicle(view.rules, lot[0]):
            squads.append((anchor, post))
    order = Deploy(view.side, tuple(legs[unit.id] for unit in waiting))
    return Choice(order, "covers the objectives from cover or dead ground") if legs else None


def _watched(field: Prospects) -> Row:
    """How much of the ground where the enemy starts, or soon will be, sees each waypoint."""
    view, lattice = field.view, field.lattice
    army = view.scenario.sides[1 - view.side]
    depth = from_edge(field.table, army.edge)
    front = np.flatnonzero(abs(depth - army.zone[1] - lattice.pitch) <= field.walk)
    spots = [lattice.points[cell] for cell in front[:: max(1, len(front) // 30) | 1]]
    spots += [enemy.spot for enemy in view.enemies]
    row: Row = np.mean([field.sight.row(spot) for spot in spots or lattice.points[:1]], axis=0)
    return row


def _scores(field: Prospects, unit: Unit, post: Objective, watched: Row, lot: int) -> Row:
    weight, heft = field.doctrine, field.heft(unit)
    way = field.way(unit, post.at, post.radius)
    scores: Row = heft * (weight["objective_keep"] * (way == 0) - weight["advance"] * way / 2.5)
    walled = field.covers(unit)[1] == 1
    # To be seen is good from behind a wall, and bad anywhere else.
    scores += field.shelter(unit) * 3 + heft * weight["deploy_sight"] * watched * (walled * 2 - 1.5)
    if field.view.enemies:
        dealt, risked = field.exchange(unit, np.arange(len(field.lattice)), field.later, lot=lot)
        scores += (dealt - risked) / 2
    return scores
