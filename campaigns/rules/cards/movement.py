"""Moving in straight lines."""

import math
from collections.abc import Sequence

from campaigns.engine import Board, Draft, Leg, RuleSet, Stride, Unit, go_anyway, tell_move
from campaigns.engine.tape import tape
from campaigns.errors import Illegal
from campaigns.rules.cards.bases import faced, front, pose
from campaigns.table import Point, step, wording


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


def arrived(board: Board, unit: Unit, leg: Leg) -> Unit:
    ways = leg.facings or (front(board, unit, leg.to),)
    return faced(board.rules, unit.but(at=leg.to), ways)


def travel(world: Draft, unit: Unit, leg: Leg, lead: str, gist: str | None = None) -> None:
    """Move a unit, and tell the player how. `lead` is followed by the distance and the place."""
    after = world.put(arrived(world, unit, leg).noted(came_from=(unit.spot, world.turn)))
    path = (unit.spot, leg.to)
    way = f" {wording.route_words(world.table, path)}" if leg.to != unit.at else " on the spot"
    tell_move(world, f"{lead}{way}{pose(world.rules, after)}.", [(unit, path)], [leg.to], gist=gist)
