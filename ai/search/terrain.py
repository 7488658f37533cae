"""The model's tables of the ground: sight, range, routes and the moves worth weighing."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ai.routes import area, way_off, way_to
from ai.search.arrays import DIRECTIONS, Array
from campaigns.engine import Scenario, Unit
from campaigns.memo import Memo
from campaigns.tactics import Space

# The rules' range bands are cut further into about so many, to show who is nearly in range.
_SLICES = 16


class Going(NamedTuple):
    """One way of getting about, with a unit that has it."""

    unit: Unit
    pace: float
    closes: float


class Terrain:
    """Made once for a battle. The slow tables wait until a search asks for them."""

    def __init__(self, space: Space, scenario: Scenario, finds_within: float) -> None:
        self.space, self.scenario, self.size = space, scenario, len(space.points)
        # The tables of fire are large, and are outdated when any unit's weapon changes.
        self.kept, self.kept_briefly = Memo(100).get, Memo(2).get
        self.across = float(space.distances(space.points[0]).max())
        slices = np.arange(1, _SLICES) * self.across / _SLICES
        slices = slices[np.abs(slices[:, None] - space.bands).min(axis=1) > self.across / 40]
        self.bands = np.unique([*space.bands, *slices, finds_within or np.inf, np.inf])
        near = np.minimum([0, *self.bands[:-1]], self.across)
        self.middles = (near + np.minimum(self.bands, self.across)) / 2
        nearness = np.maximum(1 - 2.5 * self.middles / self.across, 0) ** 2
        self.nearness = np.tile(nearness, 2).astype(np.float32)
        self.objective = np.full(self.size + 1, -1, np.int16)
        for number, objective in enumerate(scenario.objectives):
            self.objective[:-1][area(space, objective.at, objective.radius)] = number

    def lines(self, ranges: Array, seen: Array) -> Array:
        bands = np.searchsorted(self.bands, ranges - self.space.table.gap)
        return np.asarray(bands + len(self.bands) * ~seen, dtype=np.uint8)

    def no_lines(self) -> Array:
        """Every cell out of sight of every other, at the longest range."""
        return np.full((self.size + 1,) * 2, 2 * len(self.bands) - 1, np.uint8)

    @cached_property
    def _sight(self) -> Array:
        return self.space.all_sight(self.scenario.units[0])

    @cached_property
    def all_lines(self) -> Array:
        lines, ranges = self.no_lines(), np.array([*map(self.space.ranges, self.space.points)])
        lines[:-1, :-1] = self.lines(ranges, self._sight)
        return lines

    def ways(self, going: Going) -> Array:
        space, unit = self.space, going.unit
        ways = [way_to(space, unit, goal.at, goal.radius) for goal in self.scenario.objectives]
        ways += [way_off(space, unit, army.edge) for army in self.scenario.sides]
        turns = np.minimum(np.array(ways) / (going.pace or 1e-6), 50)
        return np.pad(turns, ((0, 0), (0, 1)), constant_values=50).astype(np.float32)

    def steps(self, going: Going, shelter: Array, push: float) -> tuple[Array, Array]:
        """From each cell: the best cover in each direction and the best way to each goal, within
        a short move and a full one; and where each side is pushed back to."""
        from scipy.sparse.csgraph import dijkstra

        size, ways = self.size, self.ways(going)[:, :-1]
        costs = dijkstra(self.space.routes(going.unit)[1].T, limit=going.pace)
        start, end = np.nonzero(np.isfinite(costs))
        cost, xy = costs[start, end], self.space.xy
        short = going.closes if 0 < going.closes < going.pace else going.pace / 2
        view = self._sight.mean(axis=1)
        liking = shelter * (0.6 + 0.6 * view / view.max()) + 0.3 * (self.objective[:-1] >= 0)

        def best(places: Array, keys: Array, slots: int) -> Array:
            """For each start and slot, the end with the highest key; -1 if there is none."""
            found = np.full(size * slots, -1, np.int32)
            np.maximum.at(found, places, keys)
            return np.where(found < 0, -1, found % size).reshape(size, slots)

        def keyed(merit: Array, cells: Array) -> Array:
            return np.asarray((merit * 256).astype(np.int32) * size + cells, np.int32)

        x, y = xy.astype(np.float32).T
        turn = np.arctan2(x[end] - x[start], y[end] - y[start]) * (DIRECTIONS / 2 / np.pi)
        way_out = start * DIRECTIONS + np.round(turn).astype(np.intp) % DIRECTIONS
        merit = np.where(cost > self.space.nudge, liking[end] + 0.4 * cost / (going.pace or 1), -1)
        columns = [best(way_out * 2 + (cost > short), keyed(merit, end), 2 * DIRECTIONS)]
        rings, cells, pushed = start * 2 + (cost > short), np.arange(size), cost <= push
        columns += [best(rings, keyed(60 - way + 0.15 * liking, cells)[end], 2) for way in ways]
        back = [best(start, keyed(60 - way, cells)[end] * pushed, 1)[:, 0] for way in ways[-2:]]
        steps = np.pad(np.hstack(columns), ((0, 1), (0, 0)), constant_values=-1)
        return steps.astype(np.int16), np.pad(back, ((0, 0), (0, 1)), "edge").astype(np.int16)


def ground_levels(space: Space, unit: Unit, enemies: Sequence[Unit]) -> Array:
    """A unit's level in each cell, against whichever enemy is nearest to it."""
    if not len(levels := space.ground_at(unit, enemies)):
        return np.zeros(len(space.points) + 1, np.int16)
    if len(levels) > 1:
        nearest = np.argmin([space.distances(enemy.spot) for enemy in enemies], axis=0)
        levels = np.take_along_axis(levels, nearest[None], axis=0)
    return np.append(levels[0], 0).astype(np.int16)
