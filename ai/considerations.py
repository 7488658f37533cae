"""What is measured about a place. Each is a row of cells, unweighted, where more is better.

A consideration's name, with underscores, is also the name of its weight in a doctrine.
"""

from collections.abc import Collection
from functools import partial
from typing import NamedTuple

import numpy as np

from ai.context import Context
from ai.curves import ramp
from ai.routes import area
from ai.threat_map import HERE, Where
from campaigns.engine import Objective, Unit
from campaigns.table.lattice import Row
from campaigns.tactics import Cells


class Stand(NamedTuple):
    """A unit in some cells. It `fires` so much of an attack there, moves with those `together`
    (itself included), and counts on so many more friends as `company` under the same fire."""

    unit: Unit
    where: Where
    fires: Row | float = 0.0
    together: Collection[str] = ()
    company: float = 0.0
    ground: int | None = None

    @property
    def is_firing(self) -> bool:
        return bool(self.fires.any() if isinstance(self.fires, np.ndarray) else self.fires)


def cells_of(context: Context, stand: Stand) -> Cells | slice:
    return np.array([context.space.cell(stand.unit.spot)]) if stand.where is HERE else stand.where


def _best_by_lane(context: Context, shots: Row) -> Row:
    """A unit fires each weapon at one target."""
    lanes = context.threats.lanes
    if not lanes.any():
        return np.asarray(shots.max(axis=0, initial=0))
    return np.asarray(sum(shots[lanes == lane].max(axis=0) for lane in set(lanes.tolist())))


def _only_once(context: Context, unit: Unit, harm: Row) -> Row:
    """It can be lost only once, however many fire at it."""
    whole = context.prices.whole(unit) + 1e-9
    return np.asarray(-whole * np.expm1(-harm / whole))


def _sheltered(context: Context, stand: Stand) -> Row:
    unit, space = stand.unit, context.space
    row: Row = space.shelter(unit)[cells_of(context, stand)]
    if stand.where is HERE and space.points[space.cell(unit.spot)] != unit.at:
        near = space.shelter(unit)[space.distances(unit.spot) <= space.table.spacing * 1.5]
        return np.full(1, near.max(initial=0) * (space.level(unit) > 0))
    return row


def _seen(context: Context, stand: Stand, shots: Row | float) -> Row | float:
    """The share of the risk that it runs. Cover keeps it hidden, unless its fire shows it."""
    if not stand.unit.hidden:
        return 1.0
    hidden = (_sheltered(context, stand) > 0) | (stand.where is HERE)
    if context.profile(stand.unit).shows:
        hidden = hidden & (np.asarray(shots) <= context.weight["ambush"])
    return np.where(hidden, context.weight["hidden_risk"], 1.0)


# This turn.


def harm_dealt(context: Context, stand: Stand) -> Row:
    """The worth that its best attack should take, beyond what its friends' will."""
    shots = context.threats.outgoing(stand.unit, stand.where).now
    aimed = context.line.others(stand.unit, stand.together)[1]
    aimed = aimed + context.line.share(shots) * (len(stand.together) - 1) / 2
    return _best_by_lane(context, shots / (1 + context.weight["overkill"] * aimed)) * stand.fires


def harm_risked(context: Context, stand: Stand) -> Row:
    """The worth that it should lose before it next acts.

    An enemy fires at one target, so his fire is shared among all whom he could choose. Counting
    all of it against everyone would freeze an attack.
    """
    unit, weight, line = stand.unit, context.weight, context.line
    threats = context.threats.incoming(unit, stand.where, stand.ground).now
    drawn, aimed = line.others(unit, stand.together)
    rivals = weight["fire_shared"] * (drawn + stand.company * threats)
    harm, best = threats * threats / (threats + rivals + 1e-12), 0.0
    if stand.is_firing:
        shots = context.threats.outgoing(unit, stand.where).now * stand.fires
        best = shots.max(axis=0, initial=0)
        aimed = aimed + line.share(shots) * (shots == best)
    harm = (harm / (1 + weight["fires_first"] * aimed)).sum(axis=0)
    return -_only_once(context, unit, harm) * _seen(context, stand, best)


def crowding(context: Context, stand: Stand) -> Row:
    """How many friends an attack on it would fall on as well."""
    space, unit, cells = context.space, stand.unit, cells_of(context, stand)
    if not context.kept("spills", lambda: space.spill(np.zeros(1)).any()):
        return np.zeros(1)
    middle = space.table.middle
    spots = context.line.middles(stand.together)
    there = np.array([middle(unit.spot)]) if stand.where is HERE else space.middles[cells]
    gaps = np.sqrt((there[:, 0] - spots[:, :1]) ** 2 + (there[:, 1] - spots[:, 1:]) ** 2)
    mates = (context.line.units.get(key) for key in stand.together if key != unit.id)
    within = [space.table.distance(unit.spot, mate.spot) for mate in mates if mate]
    row: Row = space.spill(gaps).sum(axis=0)
    return row + space.spill(np.array(within)).sum() if within else row


def claim(context: Context, stand: Stand) -> Row:
    """Being on an objective that turns on it: one unit is enough to take one, or to keep it."""
    view, space, unit = context.view, context.space, stand.unit
    row = np.zeros(1 if stand.where is HERE else len(space.xy[stand.where]))
    for objective, holder in zip(view.scenario.objectives, view.holders, strict=True):
        if stand.where is HERE:
            there = np.array([view.table.separation(unit.spot, objective.at) <= objective.radius])
        else:
            there = area(space, objective.at, objective.radius)[stand.where]
        if there.any() and view.rules.claims(unit):
            guards = len(_guards(context, objective).difference(stand.together))
            stake = context.kept(objective, partial(_at_stake, context, objective, holder))
            row += there * stake * 0.2**guards
    return row


def _guards(context: Context, objective: Objective) -> set[str]:
    view = context.view
    return context.line.kept(
        ("guards", objective.at),
        lambda: {
            key
            for key, spot in context.line.spots.items()
            if view.table.separation(spot, objective.at) <= objective.radius
            and view.rules.claims(view.units[key])
        },
    )


def _at_stake(context: Context, objective: Objective, holder: int | None) -> float:
    view, profile = context.view, context.profile
    if objective in context.mind.belief.safe(view):
        return 0.0
    enemies = (enemy for enemy in view.enemies if view.rules.claims(enemy))
    away = min(
        (
            max(view.table.separation(enemy.spot, objective.at) - objective.radius, 0)
            / (
                profile(enemy).pace * (profile(enemy).readiness > 0 or context.turns_left > 1)
                or 1e-3
            )
            for enemy in enemies
        ),
        default=9.0,
    )
    if holder == view.side:
        return max(ramp(away, min(3, context.turns_left + 0.1), 1), 0.3 if view.unseen else 0.1)
    return 0.3 if holder is not None and not away else 1.0


def nudge(context: Context, stand: Stand) -> Row:
    """A move too short to be worth making by hand."""
    gaps = context.space.distances(stand.unit.spot)[cells_of(context, stand)]
    return -1.0 * (gaps < context.space.nudge + context.space.margin / 5)


def second_thoughts(context: Context, stand: Stand) -> Row:
    """A move back to about where one of its last two began."""
    space, cells = context.space, cells_of(context, stand)
    gone, trail = space.distances(stand.unit.spot)[cells], context.mind.trails.get(stand.unit.id)
    back = [space.distances(spot)[cells] for spot in (trail.came_from if trail else ())]
    return np.where(np.min([gone, *back], axis=0) < gone * 0.55, -1.0, 0.0)


# Later turns.


def field_of_fire(context: Context, stand: Stand) -> Row:
    """The worth that its best attack should take in a later turn."""
    shots = context.threats.outgoing(stand.unit, stand.where).later
    return _best_by_lane(context, shots / (1 + context.weight["overkill"] * context.engaged() / 8))


def observation(context: Context, stand: Stand) -> Row:
    """The worth that guns should take from an enemy whom it would spot for them."""
    space, threats, unit, enemies = context.space, context.threats, stand.unit, context.view.enemies
    guns, spots = context.profile(unit).spots_for, tuple(enemy.spot for enemy in enemies)
    seen = space.sight(spots, unit)
    others = [u for u in context.view.friends if u.id != unit.id and context.profile(u).spots_for]
    eyes = seen[:, [space.cell(other.spot) for other in others]].sum(axis=1)
    shells = sum(context.profile(gun).rate * threats.charts_against(gun)[:, 0, 0] for gun in guns)
    worth = (shells * threats.prizes).sum(axis=1)[: len(enemies)]
    gains = (worth / (1.0 + 3 * eyes))[:, None] * seen[:, cells_of(context, stand)]
    return np.asarray(gains.max(axis=0))


def exposure(context: Context, stand: Stand) -> Row:
    """The worth that it should lose in a later turn, with the fire shared among those near."""
    threats = context.threats.incoming(stand.unit, stand.where, stand.ground).later
    others = context.engaged(context.profile(stand.unit).lane)
    rivals = context.weight["fire_shared"] * context.weight["company"] * others
    harm = _only_once(context, stand.unit, (threats / (1 + rivals)).sum(axis=0))
    return -harm * _seen(context, stand, 0.0)


def cover(context: Context, stand: Stand) -> Row:
    """Shelter from whatever it has not seen, by its worth."""
    shelter = _sheltered(context, stand) if stand.ground is None else np.ones(1)
    return shelter * context.prices.worth(stand.unit)


def ambush(context: Context, stand: Stand) -> Row:
    """Staying hidden, by its worth."""
    hidden = (_sheltered(context, stand) > 0) | (stand.where is HERE)
    return hidden * stand.unit.hidden * context.prices.worth(stand.unit)


def overwatch(context: Context, stand: Stand) -> Row:
    """Sight, within its range, of the way by which the enemy would come to its objective."""
    view, space, task = context.view, context.space, context.tasks[stand.unit.id]
    (x, y), reach = task.at, context.profile(stand.unit).reach

    def watch() -> Row:
        far_x, far_y = view.table.on_edge(task.at, view.scenario.sides[1 - view.side].edge)
        ways = ((x + (far_x - x) * share, y + (far_y - y) * share) for share in (0.0, 0.25, 0.5))
        spots = tuple(space.points[space.cell(way)] for way in ways)
        near = np.array([space.ranges(spot) <= reach for spot in spots])
        row: Row = (space.sight(spots, stand.unit) & near).mean(axis=0)
        return row * (task.aim in ("take", "keep"))

    key = ("overwatch", task, reach, space.alike or stand.unit.id)
    return context.kept(key, watch)[cells_of(context, stand)]


def advance(context: Context, stand: Stand) -> Row:
    """The turns of march left to its task, by the real route."""
    turns: Row = context.turns(stand.unit)[cells_of(context, stand)]
    if stand.where is HERE and is_posted(context, stand.unit):
        return np.zeros(1)
    return -turns


def is_posted(context: Context, unit: Unit) -> bool:
    """Whether it stands at its task."""
    task = context.tasks[unit.id]
    near = task.radius + context.standoff(unit)
    return task.aim != "leave" and context.view.table.separation(unit.spot, task.at) <= near


def leader_safety(context: Context, stand: Stand) -> Row:
    """A leader who is nearer to the enemy than the foremost of his men."""
    threats, space, cells = context.threats, context.space, cells_of(context, stand)
    men = [u.spot for u in context.view.friends if context.profile(u).role == "line"]
    placed = [row for row, enemy in enumerate(threats.enemies) if enemy.at]
    if not (men and placed):
        return np.zeros(len(space.xy[cells]))
    gaps = threats.far[placed].min(axis=0)
    front, grid = min(gaps[space.cell(spot)] for spot in men), context.view.table.grid
    near = np.clip(2 - gaps[cells] / (context.view.table.depth / 3), 0, 1)
    row: Row = -np.clip((front + space.nudge * 2 - gaps[cells]) / grid, 0, 2) * near
    return row
