"""What dice are worth against a unit: its figures, its flag, and whether it can retreat."""

from collections.abc import Container
from typing import NamedTuple

import numpy as np

from ai.doctrine import Doctrine
from ai.planners.command_cards.survey import Array
from campaigns.engine import Unit, View
from campaigns.rules.battlecry.dice import tallies
from campaigns.rules.battlecry.ground import ground
from campaigns.rules.battlecry.hits import ignored_flags
from campaigns.rules.battlecry.losses import flags_needed, flags_won
from campaigns.rules.battlecry.units import book, kind
from campaigns.table import Point

# More dice than this on one unit in one turn are counted as wasted.
MOST_DICE = 14


class Room(NamedTuple):
    """The hexes that a unit can retreat, and whether the next flag takes it off the board."""

    steps: int
    off: bool = False


SHUT, AMPLE = Room(0), Room(3)


class Stakes:
    def __init__(self, view: View, doctrine: Doctrine) -> None:
        self.view, self.doctrine, self.ground = view, doctrine, ground(view)
        self.objectives = {objective.at for objective in view.scenario.objectives}
        self._short = [flags_needed(view, side) - flags_won(view, side) for side in (0, 1)]

    def whole(self, unit: Unit) -> float:
        """A fresh unit's flag, with its fighting worth."""
        return 1 + self.doctrine["material"] * self.doctrine.worth.get(unit.type, 1.0)

    def figure(self, unit: Unit) -> float:
        full = self.view.rules.types[unit.type].strength
        return self.whole(unit) * self.doctrine["worn_down"] / full

    def left(self, unit: Unit) -> float:
        """What destroying a unit gains now."""
        lost = self.view.rules.types[unit.type].strength - unit.strength
        gain = self.whole(unit) - self.figure(unit) * lost
        if (rider := self.ground.stack(unit).passenger) and self.ground.in_front(unit):
            gain += self.whole(rider)
        return gain * (self.doctrine["last_flag"] if self._short[1 - unit.side] <= 1 else 1)

    def room(self, at: Point, side: int, empty: Container[Point] = (), most: int = 3) -> Room:
        """The best way back from a hex, with the hexes in `empty` taken to be free."""
        here = self.ground
        if not most:
            return Room(0)
        if not (behind := here.behind(at, side)):
            return Room(0, True)
        best = SHUT
        for to in behind:
            if (to in empty or to not in here.stacks) and not here.tiles[to].barred:
                steps, off = self.room(to, side, empty, most - 1)
                if steps + 1 == most:
                    return Room(most)
                best = max(best, Room(steps + 1, off))
        return best

    def harm(self, unit: Unit, at: Point, room: Room, left: float | None = None) -> Array:
        """What 0, 1, 2 and more dice take from a unit in a hex, on average."""
        rules, weight = book(self.view), self.doctrine
        ignores = sum(count for _, count in ignored_flags(self.view, unit, at))
        prized = bool(self.ground.tiles[at].covers) or at in self.objectives
        left = self.left(unit) if left is None else left

        def work_out() -> Array:
            row, figure = np.zeros(MOST_DICE + 1), self.figure(unit)
            for count in range(1, MOST_DICE + 1):
                for hits, flags, p in _throws(self.view, kind(self.view, unit).arm, count):
                    flags = max(flags - ignores, 0)
                    over = max(flags - room.steps, 0) if room != AMPLE else 0
                    if hits + over >= unit.strength or (over and room.off):
                        row[count] += p * left
                        continue
                    fled = min(flags - over, 3)
                    gain = weight["push"] * fled + weight["dislodge"] * (fled and prized)
                    row[count] += p * (figure * (hits + over) + gain)
            return row

        key = (weight.basis, unit.type, unit.strength, room, ignores, prized, left)
        return rules.memo.get(key, work_out)

    def harm_now(self, unit: Unit) -> Array:
        return self.harm(unit, unit.spot, self.room(unit.spot, unit.side))


def _throws(view: View, arm: str, count: int) -> list[tuple[int, int, float]]:
    def convert() -> list[tuple[int, int, float]]:
        return [(*tally, float(p)) for tally, p in tallies(book(view), arm, count).items()]

    return view.rules.memo.get(("throws", arm, count), convert)
