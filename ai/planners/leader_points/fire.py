"""Bids about fire: targets, holding fire, bursts, artillery and air strikes."""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import combinations, product
from typing import cast

import numpy as np

from ai.planners.leader_points.appraisal import Bid, Forest
from campaigns.engine import Unit, listed, stats
from campaigns.rules.metsasota.bases import PINNED, cost_of
from campaigns.rules.metsasota.fire_orders import Burst, Call, Hold, Target, callers
from campaigns.rules.metsasota.missions import is_caught, is_spotted, scattered, spotters
from campaigns.rules.metsasota.volley import cannot_fire, shot_at, targets
from campaigns.table import Point

# The nearest targets that a base weighs (half as many in a crowd), and the likeliest aiming points.
_SEEN, _AIMS = 12, 24


class Gunnery:
    """Who would fire at whom as things stand, and what changing that is worth."""

    def __init__(self, field: Forest) -> None:
        self.field, view = field, field.view
        able = (unit for unit in view.friends if not cannot_fire(view, unit, pinned_too=False))
        most = _SEEN // 2 if len(view.enemies) > 3 * _SEEN else _SEEN
        self.seen = {unit.id: found for unit in able if (found := targets(view, unit, most=most))}
        self.aimed: dict[str, Unit] = {}
        for unit_id, seen in self.seen.items():
            unit = view.units[unit_id]
            if not cannot_fire(view, unit) and not unit.note("holds"):
                self.aimed[unit_id] = next(
                    (e for e in seen if e.id == unit.note("target")), seen[0]
                )
        self._crowd = Counter(target.id for target in self.aimed.values())

    def value(self, firer: Unit, target: Unit) -> float:
        others = self._crowd[target.id] - (self.aimed.get(firer.id) is target)
        return float(self.field.value(firer, target) * self.field.doctrine["overkill"] ** others)

    def bids(self, unit: Unit) -> Iterator[Bid]:
        field, view = self.field, self.field.view
        if unit.id not in self.seen or unit.note("aimed") or unit.note("holds"):
            return
        current = self.aimed.get(unit.id)
        now = self.value(unit, current) if current else 0.0
        # Pricing an order looks along every sight line, and all but the nearest cost the same.
        costs: dict[bool, int] = {}
        for target in self.seen[unit.id]:
            if target is not current and (gain := self.value(unit, target) - now) > 0:
                order = Target(unit.id, target.id)
                reason = f"{target} is the best target that it has"
                if PINNED in unit.marks:
                    reason = f"a shot at {target} is worth getting its heads up"
                if (nearest := target is self.seen[unit.id][0]) not in costs:
                    costs[nearest] = order.cost(view) * field.moves_a_point
                yield Bid(order, costs[nearest], {"harm dealt": gain}, reason)
        if current and unit.hidden and field.turns_left > 1:
            here = np.array([field.here(unit)])
            risk = field.risk(unit, here, 1.0)[0]
            terms = {
                "harm dealt": -now,
                "harm risked": float(risk) * field.doctrine["harm_risked"],
                "stays hidden": field.doctrine["hidden"] * field.worth(unit),
            }
            cost = cost_of(view, "hold") * field.moves_a_point
            yield Bid(Hold(unit.id), cost, terms, "stays hidden until it has a better shot")

    def burst(self, unit: Unit) -> Bid | None:
        """Two dice now against one now and one next turn, if the target is still there then."""
        field, view = self.field, self.field.view
        target = self.aimed.get(unit.id)
        if not target or unit.note("burst") or "burst" not in stats(view.rules, unit):
            return None
        if target not in targets(view, unit, burst=True):
            return None
        odds = shot_at(view, unit, target, view.distance(unit, target), True).odds(view.rules)
        single = field.value(unit, target)
        lingers = 0.9 if field.rules.cover(view, target) else 0.5
        terms = {
            "harm dealt": field.harm(odds, target) * field.worth(target) - single,
            "next turn's shot": -single * lingers * (field.turns_left > 1),
        }
        return Bid(Burst(unit.id), 0, terms, f"{target} may not be there next turn")


def mission_bids(field: Forest) -> list[list[Bid]]:
    """For each gun or aircraft that could be called, its best spot. Friends count against it."""
    view, groups = field.view, []
    called = [mission.at for mission in view.secret.get("missions", ())]
    for weapon, runs, price in (("gun", [None], "shell"), ("aircraft", [0, 45, 90, 135], "air")):
        able = [unit for unit in callers(view, weapon) if not unit.hidden]
        if not able or (weapon == "aircraft" and not view.scenario.option(view.side, "soviet")):
            continue
        firer = able[0]
        harms = {unit.id: _blast_value(field, firer, unit) for unit in view.on_table()}
        cost = cost_of(view, price) * field.moves_a_point
        bids = [
            _mission(field, Call(firer.id, at, False, run), harms, cost, at in called)
            for at, run in product(_aiming_points(field, harms), runs)
        ]
        bids.sort(key=lambda bid: -bid.gain)
        good = (
            b for b in bids if b.gain > 0 and is_spotted(view, view.side, cast(Call, b.order).at)
        )
        groups += [[best]] if (best := next(good, None)) else []
    return groups


def _aiming_points(field: Forest, harms: dict[str, float]) -> list[Point]:
    """Each enemy, and the middle of each close pair. Of too many, the thickest that are seen."""
    view, blast = field.view, field.rules.tables["missions"]["blast"]
    spots = [enemy.spot for enemy in view.enemies]
    pairs = (pair for pair in combinations(spots, 2) if math.dist(*pair) <= blast * 2)
    spots += [(round((a[0] + b[0]) / 2, 1), round((a[1] + b[1]) / 2, 1)) for a, b in pairs]
    if len(spots) <= _AIMS:
        return spots
    units, watch = view.on_table(), np.zeros(len(field.lattice), dtype=bool)
    for spotter in spotters(view, view.side):
        watch |= field.sight.row(spotter.spot)
    spots = [spot for spot in spots if watch[field.lattice.nearest(spot)]]
    aims, standing = np.array(spots).reshape(-1, 2), np.array([unit.spot for unit in units])
    gaps = np.hypot(aims[:, :1] - standing[:, 0], aims[:, 1:] - standing[:, 1])
    stakes = [harms[unit.id] * (-2 if unit.side == view.side else 1) for unit in units]
    thickness = np.maximum(1 - gaps / (blast * 2), 0) @ stakes
    return [spots[index] for index in np.argsort(-thickness, kind="stable")[:_AIMS]]


def _blast_value(field: Forest, firer: Unit, unit: Unit) -> float:
    cover = field.rules.cover(field.view, unit)

    def harm() -> float:
        odds = shot_at(field.view, firer, unit, math.inf, False).odds(field.rules)
        return field.harm(odds, unit)

    key = ("blast", field.doctrine.basis, firer.type, field.rules.profile(unit), cover)
    return field.rules.memo.get(key, harm) * field.worth(unit)


def _mission(field: Forest, call: Call, harms: dict[str, float], cost: int, again: bool) -> Bid:
    view, terms, under = field.view, {"harm dealt": 0.0, "friends in the blast": 0.0}, []
    for unit in field.around(call.at, 31):
        offset = (round(unit.spot[0] - call.at[0], 1), round(unit.spot[1] - call.at[1], 1))
        if abs(offset[0]) + abs(offset[1]) > 30 or not (
            odds := _caught(field, offset, call.run_in)
        ):
            continue
        if unit.side == view.side:
            # Worse than the same loss to the enemy: no player forgives it.
            terms["friends in the blast"] -= 2 * odds * max(harms[unit.id], 0.1)
        else:
            terms["harm dealt"] += odds * harms[unit.id] * (field.doctrine["overkill"] ** again)
            under += [unit] if odds > 0.2 else []
    return Bid(call, cost, terms, f"should catch {listed(under) or 'someone'}")


def _caught(field: Forest, offset: Point, run: float | None) -> float:
    """The chance that a base this far from the aiming point is under the scattered shot."""

    def count() -> float:
        falls = [scattered((0, 0), *faces) for faces in product(range(1, 7), repeat=2)]
        return sum(is_caught(field.view, offset, at, run) for at in falls) / len(falls)

    return field.rules.memo.get(("caught", offset, run), count)
