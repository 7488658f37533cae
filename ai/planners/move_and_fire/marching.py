"""Moving a squad or a vehicle. A squad keeps formation unless a man gains by leaving it."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ai.considerations import Cells, Terms, total
from ai.planners.move_and_fire.prospects import Prospects
from campaigns.engine import Leg, Order, Stride, Unit
from campaigns.rules.combat.models import is_vehicle
from campaigns.rules.combat.orders import Move
from campaigns.table import Point
from campaigns.table.lattice import Row

# The waypoints' routes are close to exact, so the best few are put to the rules.
_TRIES = 6


class Bid(NamedTuple):
    order: Order
    terms: dict[str, float]
    reason: str

    @property
    def gain(self) -> float:
        return sum(self.terms.values())


class Options(NamedTuple):
    """The waypoints that a model can reach, and what each gains over staying put."""

    stride: Stride
    cells: Cells
    gains: Terms


def options(field: Prospects, stride: Stride, lot: int) -> Options:
    here = field.here(stride.unit)
    cells = np.flatnonzero(stride.within() & stride.ground.open)
    cells = cells[cells != here]
    terms = field.appraise(stride.unit, np.append(cells, here), lot)
    return Options(stride, cells, {name: row[:-1] - row[-1] for name, row in terms.items()})


def gaps(field: Prospects, spots: Sequence[Point], cells: Cells) -> Row:
    """How near each cell is to the nearest of some spots."""
    if not spots:
        return np.full(len(cells), np.inf)
    x, y = np.array(spots).T[:, :, None]
    row: Row = np.hypot(field.lattice.x[cells] - x, field.lattice.y[cells] - y).min(axis=0)
    return row


class March:
    """One party's move. Each `lead` is a way for the whole of it to go, as a step in waypoints."""

    def __init__(self, field: Prospects, party: Sequence[Unit]) -> None:
        self.field, view = field, field.view
        self.options = [options(field, field.rules.stride(view, u), len(party)) for u in party]
        self.men = {u.id for u in view.friends if not is_vehicle(field.rules, u)}

    def leads(self, most: int) -> list[int]:
        """The steps that gain most for those who would gain by them."""
        field, sums = self.field, dict[int, float]()
        for stride, cells, gains in self.options:
            scores = total(gains) - field.doctrine["effort"]
            steps = cells[scores > 0] - field.here(stride.unit)
            for step, score in zip(steps.tolist(), scores[scores > 0].tolist(), strict=True):
                sums[step] = sums.get(step, 0.0) + score
        return sorted(sums, key=lambda step: -sums[step])[:most]

    def bid(self, lead: int) -> Bid | None:
        """The foremost go first, so that those behind may step into their places."""
        field, weight = self.field, self.field.doctrine
        spots = {unit.id: unit.spot for unit in field.view.on_table()}
        steps, legs, terms = [lead], {}, Counter[str]()
        reasons: list[tuple[float, Unit, int, dict[str, float]]] = []
        middle = np.mean([option.stride.unit.spot for option in self.options], axis=0)
        for stride, cells, gains in sorted(
            self.options, key=lambda option: -field.here(option.stride.unit) * lead
        ):
            unit, here = stride.unit, field.here(stride.unit)
            del spots[unit.id]
            gains = gains | self._company(unit, np.append(cells, here), spots, middle)
            apart = ~np.isin(cells - here, steps)
            effort = weight["effort"] * field.heft(unit)
            gains["effort"] = -effort - weight["own_route"] * apart
            scores = total(gains)
            scores[gaps(field, list(spots.values()), cells) < stride.base * 0.95] = -np.inf
            spots[unit.id] = unit.spot
            for index in np.argsort(-scores)[:_TRIES]:
                to = field.lattice.points[cells[index]]
                if scores[index] > 0 and stride.allows(to):
                    won = {name: float(row[index]) for name, row in gains.items()}
                    spots[unit.id], legs[unit.id] = to, Leg(unit.id, to)
                    steps.append(int(cells[index] - here))
                    reasons.append((float(scores[index]), unit, int(cells[index]), won))
                    terms.update(won)
                    break
        if not legs:
            return None
        _, unit, cell, won = max(reasons, key=lambda reason: reason[0])
        order = Move(tuple(legs[unit] for unit in field.view.units if unit in legs))
        return Bid(order, dict(terms), field.reason(unit, cell, won))

    def _company(self, unit: Unit, cells: Cells, spots: dict[str, Point], middle: Row) -> Terms:
        """Gains over the last cell, where he stands: a burst's width apart, but not strung out."""
        if unit.id not in self.men:
            return {}
        field, weight = self.field, self.field.doctrine
        near = gaps(field, [spot for who, spot in spots.items() if who in self.men], cells)
        crowded = near <= field.rules.tables["fire"]["burst_spread"]
        strayed = gaps(field, [(middle[0], middle[1])], cells) - field.walk * 2
        terms = {
            "spacing": -weight["crowding"] * crowded,
            "support": -weight["support"] * np.maximum(strayed, 0),
        }
        return {name: row[:-1] - row[-1] for name, row in terms.items()}
