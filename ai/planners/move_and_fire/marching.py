"""Moving a squad or a vehicle. A squad keeps formation unless a man gains by leaving it."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ai.considerations import Cells, Terms, total
from ai.planners.bid import Bid
from ai.planners.move_and_fire.prospects import Prospects
from campaigns.engine import Leg, Stride, Unit
from campaigns.rules.combat.models import is_vehicle
from campaigns.rules.combat.orders import Move
from campaigns.table import Point
from campaigns.table.lattice import Mask, Row

# The waypoints' routes are close to exact, so the best few are put to the rules.
_TRIES = 6


class Step(NamedTuple):
    cell: int
    gains: dict[str, float]


class Options(NamedTuple):
    """The waypoints that a model can reach, and what each gains over staying put."""

    stride: Stride
    cells: Cells
    gains: Terms


def options(field: Prospects, stride: Stride, lot: Sequence[str]) -> Options:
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
        lot = [unit.id for unit in party]
        self.options = [options(field, field.rules.stride(view, unit), lot) for unit in party]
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
        """A squad plans twice: first as if all would share the enemy's fire, then each man by
        where the others really go, so that nobody steps out alone."""
        field = self.field
        steps = self._plan(lead, None)
        if steps and len(self.options) > 1 and field.view.enemies:
            steps = self._plan(lead, {unit: step.cell for unit, step in steps.items()})
        if not steps:
            return None
        terms = Counter[str]()
        for step in steps.values():
            terms.update(step.gains)
        legs = (Leg(u, field.lattice.points[steps[u].cell]) for u in field.view.units if u in steps)
        best = max(steps, key=lambda unit: sum(steps[unit].gains.values()))
        reason = field.reason(field.view.units[best], *steps[best])
        return Bid(Move(tuple(legs)), dict(terms), reason)

    def _plan(self, lead: int, meant: dict[str, int] | None) -> dict[str, Step]:
        """The foremost go first, so that those behind may step into their places."""
        field = self.field
        spots = {unit.id: unit.spot for unit in field.view.on_table()}
        ways, steps = [lead], dict[str, Step]()
        middle = np.mean([option.stride.unit.spot for option in self.options], axis=0)
        ranked = sorted(self.options, key=lambda option: -field.here(option.stride.unit) * lead)
        for stride, cells, gains in ranked:
            unit, here = stride.unit, field.here(stride.unit)
            del spots[unit.id]
            both = np.append(cells, here)
            gains = gains | self._company(unit, both, spots, middle)
            if meant is not None:
                dealt, risked = field.exchange(
                    unit, both, field.now, field.backing([unit.id], meant)
                )
                gains["harm dealt"] = dealt[:-1] - dealt[-1]
                gains["harm risked"] = risked[-1] - risked[:-1]
            gains["effort"] = -self._effort(stride, cells, ~np.isin(cells - here, ways))
            scores = total(gains)
            scores[gaps(field, list(spots.values()), cells) < stride.base * 0.95] = -np.inf
            spots[unit.id], cell = unit.spot, here
            for index in np.argsort(-scores)[:_TRIES]:
                if scores[index] > 0 and stride.allows(to := field.lattice.points[cells[index]]):
                    spots[unit.id], cell = to, int(cells[index])
                    steps[unit.id] = Step(
                        cell, {name: float(row[index]) for name, row in gains.items()}
                    )
                    ways.append(cell - here)
                    break
            if meant is not None:
                meant[unit.id] = cell
        return steps

    def _effort(self, stride: Stride, cells: Cells, apart: Mask) -> Row:
        """What a move costs the player's hands: more out of formation, or with bends in it."""
        field, weight, unit = self.field, self.field.doctrine, stride.unit
        if unit.id in self.men:
            return weight["effort"] + weight["own_route"] * apart
        bends = ~np.isfinite(stride.ground.straight_costs(unit.spot)[cells])
        return field.heft(unit) * (weight["driving"] + weight["own_route"] * bends / 2)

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
