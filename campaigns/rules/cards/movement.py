"""Moving in straight lines, and marches that last several cards."""

import math
from collections.abc import Sequence

import numpy as np

from campaigns.engine import Board, Draft, Leg, RuleSet, Stride, Unit, View, go_anyway, tell_move
from campaigns.engine.tape import tape
from campaigns.errors import Illegal
from campaigns.rules.cards.bases import faced, front, pose
from campaigns.table import Feature, Point, step, wording
from campaigns.table.waypoints import distances


def cover_kinds(rules: RuleSet) -> tuple[str, ...]:
    """The terrain that shelters infantry, and shortens any unit's move into it."""
    move = rules.tables["move"]
    return (*rules.tables["fire"]["prepared"], *move["cover"], *move["like_fields"])


class Straight(Stride):
    """One card's move."""

    def __init__(self, board: Board, unit: Unit) -> None:
        rules = tape(board)
        cap = (cover_kinds(rules), float(rules.tables["move"]["into_cover"]))
        super().__init__(
            board, unit, rules.going(unit), rules.base, rules.pace(unit), "", True, cap
        )

    def check(self, to: Point) -> None:
        super().check(to)
        gap = self.board.rules.tables["move"]["keep_off"]
        for enemy in self.board.army(1 - self.unit.side):
            if math.dist(enemy.spot, to) < gap and not self.board.ruling("anyway", self.unit):
                raise Illegal(
                    f"{enemy} stands there. Stop {self.table.length(gap)} short of it.",
                    go_anyway(self.unit),
                )

    def by(self, degrees: float, distance: float | None, taken: Sequence[Point]) -> Point:
        if distance is not None:
            return super().by(degrees, distance, taken)
        halves = range(int(self.limit * 2) or 1, 0, -1)
        spots = [step(self.unit.spot, degrees, half / 2) for half in halves]
        return next((spot for spot in spots if self.allows(spot)), spots[-1])

    def nearer(self, goal: Point) -> Point | None:
        """The move that gets nearest to a goal, round whatever is in the way; None if none does."""
        if self.allows(goal) and self.free()[self.table.lattice.nearest(goal)]:
            return None if goal == self.unit.at else goal
        if self.table.exact_routes:
            return self.onward(goal)
        way = self.costs_to(goal)
        return self.best(-way, way < way[self.table.lattice.nearest(self.unit.spot)])


class Marching(Straight):
    """Reads "toward" as the end of the whole march, and not of this card's move."""

    marches = False

    def toward(self, place: Feature | Point, taken: Sequence[Point]) -> Point:
        self.marches = True
        free = self.free(taken)
        if isinstance(place, tuple) and free[self.table.lattice.nearest(place)]:
            return place
        if self.allows(near := self.into(place, taken, None)):
            return near
        centre = place.centre if isinstance(place, Feature) else place
        gaps = np.where(free, distances(self.table, centre), np.inf)
        return self.table.lattice.points[int(gaps.argmin())]

    def into(self, place: Feature | Point, taken: Sequence[Point], side: float | None) -> Point:
        spot = super().into(place, taken, side)
        if self.effort()[self.table.lattice.nearest(spot)] < math.inf or isinstance(place, tuple):
            return spot
        # With no straight line to any of it, a march still needs a spot to make for.
        area = self.table.lattice.inside(place.area) & self.free(taken)
        gaps = np.where(area, distances(self.table, place.centre), np.inf)
        return self.table.lattice.points[int(gaps.argmin())] if area.any() else spot


def marches(view: View) -> dict[str, tuple[Leg, int]]:
    """Where each of a side's units is bound, and the turn on which it was told."""
    bound: dict[str, tuple[Leg, int]] = view.secret.get("marches", {})
    return bound


def halt(world: Draft, unit: Unit) -> None:
    if unit.id in (bound := world.secrets[unit.side].get("marches", {})):
        world.keep_secret(unit.side, marches={key: bound[key] for key in bound if key != unit.id})


def arrived(board: Board, unit: Unit, leg: Leg) -> Unit:
    ways = leg.facings or (front(board, unit, leg.to),)
    return faced(board.rules, unit.but(at=leg.to), ways)


def travel(world: Draft, unit: Unit, leg: Leg, lead: str) -> None:
    """Move a unit, and tell the player how. `lead` is followed by the distance and the place."""
    after = world.put(arrived(world, unit, leg).noted(came_from=(unit.spot, world.turn)))
    path = (unit.spot, leg.to)
    way = f" {wording.route_words(world.table, path)}" if leg.to != unit.at else " on the spot"
    tell_move(world, f"{lead}{way}{pose(world.rules, after)}.", [(unit, path)], [leg.to])
