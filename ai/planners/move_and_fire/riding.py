"""When men are better off in a half-track, and when they should get out."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from ai.considerations import total
from ai.goals import may_leave
from ai.planners.bid import Bid
from ai.planners.move_and_fire.marching import gaps
from ai.planners.move_and_fire.prospects import Prospects
from campaigns.engine import Leg, Unit, stats
from campaigns.rules.combat.models import free_seats, has_moved, is_stuck, parties
from campaigns.rules.combat.passengers import step_down
from campaigns.rules.combat.riding import Load, Unload, boarders, riders


def load_bids(field: Prospects, carrier: Unit) -> Iterator[Bid]:
    """A squad rides when it has far to go. A rearguard takes its lamed with it."""
    view, weight = field.view, field.doctrine
    if is_stuck(carrier) or has_moved(view, carrier) or free_seats(view, carrier) <= 0:
        return
    goal, leaving = field.goals[carrier.id], field.goals[carrier.id].aim == "leave"
    if free_seats(view, carrier) < stats(view.rules, carrier)["seats"] and not leaving:
        return
    trip = field.left_to_go(carrier, goal)[field.here(carrier)] / field.rules.pace(carrier)
    for party in parties(view, view.friends):
        willing = [
            man
            for man in party
            if not view.ruled("barred", man)
            and (leaving if is_stuck(man) else (field.goals[man.id].aim == "leave") == leaving)
        ]
        men = boarders(view, willing, carrier)
        if not men or (len(men) < len(willing) and not leaving) or field.turns_left < 3:
            continue
        turns = [
            field.turns_left
            if is_stuck(man)
            else field.left_to_go(man, field.goals[man.id])[field.here(man)] / field.walk
            for man in men
        ]
        if (saved := float(np.mean(turns)) - max(weight["ride"], trip)) <= 0:
            continue
        terms = {"way ahead": weight["advance"] * (saved + 1) * len(men)}
        if view.enemies:
            here = np.array([field.here(carrier)])
            terms["harm dealt"] = -sum(
                float(field.exchange(man, np.array([field.here(man)]), field.now)[0][0])
                for man in men
            )
            share = field.exchange(carrier, here, field.later)[1][0] / field.stake(carrier)
            terms["harm risked"] = -float(share) * sum(map(field.worth, men)) / 4
        reason = f"rides to {goal.name}, out of reach of small arms"
        yield Bid(Load(tuple(man.id for man in men), carrier.id), terms, reason)


def unload_bid(field: Prospects, carrier: Unit) -> Bid | None:
    """Men get out near their goal, or once the half-track has stopped or is in danger."""
    view, weight = field.view, field.doctrine
    men, goal = riders(view, carrier), field.goals.get(carrier.id)
    if not men or goal is None:
        return None
    if goal.aim == "leave" and not is_stuck(carrier):
        return None
    here = field.here(carrier)
    close = field.left_to_go(men[0], goal)[here] <= field.walk * weight["ride"] / 2
    danger = 0.0
    if view.enemies:
        danger = field.exchange(carrier, np.array([here]), field.now)[1][0] / field.stake(carrier)
    if not (close or danger > 0.15 or not has_moved(view, carrier) or field.turns_left < 3):
        return None
    if may_leave(view):
        men = [man for man in men if not is_stuck(man)]
    spots = [unit.spot for unit in view.on_table()]
    legs, terms, spread = [], Counter[str](), view.rules.tables["fire"]["burst_spread"]
    for man in men:
        stride = step_down(view, man)
        cells = np.flatnonzero(stride.within() & stride.ground.open)
        rows = field.appraise(stride.unit, cells, [other.id for other in men])
        near = gaps(field, spots, cells)
        rows["spacing"] = -weight["crowding"] * (near <= spread)
        scores = np.full(len(field.lattice), -np.inf)
        scores[cells] = np.where(near < stride.base * 0.95, -np.inf, total(rows))
        if to := stride.best(scores):
            index = int(np.searchsorted(cells, field.lattice.nearest(to)))
            terms.update({name: float(row[index]) for name, row in rows.items()})
            legs.append(Leg(man.id, to))
            spots.append(to)
    reason = f"puts its men down to fight for {goal.name}"
    if danger > 0.15 and not close:
        reason = "gets its men out before it is hit"
    return Bid(Unload(tuple(legs)), dict(terms), reason) if legs else None
