"""What each unit is worth, and so what any effect on it is worth."""

from collections.abc import Iterator

import numpy as np

from ai.doctrine import Doctrine
from campaigns.engine import Unit
from campaigns.table.lattice import Row
from campaigns.tactics import Effect, Effects, Profile, Situation, Tactics


def measures(effect: Effect) -> tuple[float, float, float, float]:
    """An effect as the four things that are priced: lost, destroyed, suppressed and pushed."""
    if effect.lost >= 1 - 1e-9:
        return (1.0, 1.0, 0.0, 0.0)
    return (effect.lost, 0.0, effect.suppressed, effect.pushed)


def expected(effects: Effects) -> Row:
    chances = [chance.numerator / chance.denominator for chance in effects.values()]
    row: Row = np.array(chances) @ np.array([*map(measures, effects)]).reshape(-1, 4)
    return row


def attacks(
    tactics: Tactics, firer: Unit, target: Unit, reach: float
) -> Iterator[tuple[int, int, Effects]]:
    """What one attack does at each ground level, in each range band that is within reach."""
    for column, band in enumerate((*tactics.space.bands, np.inf)):
        for level in range(tactics.space.levels if band <= reach else 0):
            yield level, column, tactics.attack(firer, target, Situation(band, level))


class Prices:
    """All in units of average worth: an average unit of the battle is 1."""

    def __init__(self, tactics: Tactics, doctrine: Doctrine) -> None:
        self.tactics, self.doctrine, self.rules = tactics, doctrine, tactics.view.rules
        self.victory = tactics.victory()
        fielded = [unit for unit in tactics.view.scenario.units if unit.status != "support"]
        self._points = float(np.mean([self.rules.types[u.type].points for u in fielded])) or 1.0
        self._stakes = {u.type: self.victory.stakes.get(u.id, 0.0) for u in fielded}
        self._stake = float(np.mean([self._stakes[unit.type] for unit in fielded])) or 1.0
        # By identity, with the unit kept so that its id is not used again.
        self._profiles: dict[int, tuple[Unit, Profile]] = {}
        self._prices: dict[int, Row] = {}

    def profile(self, unit: Unit) -> Profile:
        if id(unit) not in self._profiles:
            self._profiles[id(unit)] = (unit, self.tactics.profile(unit))
        return self._profiles[id(unit)][1]

    def plain_worth(self, unit: Unit) -> float:
        """By its points, and its part in breaking its side."""
        material = self.doctrine["material"]
        points = self.rules.types[unit.type].points / self._points
        stake = self._stakes.get(unit.type, self._stake) / self._stake
        return material * points + (1 - material) * stake

    def worth(self, unit: Unit) -> float:
        """A unit's worth at full strength, with half that of any who ride in it."""
        profile = self.profile(unit)
        worth = self.plain_worth(unit) * (1 + self.doctrine["leader"] * (profile.role == "leader"))
        return worth + sum(map(self.worth, profile.riders)) / 2

    def prices(self, unit: Unit) -> Row:
        """The price of each of `measures` on a unit as it is now."""
        if id(unit) not in self._prices:
            weight, down = self.doctrine, self.profile(unit).suppressed
            worth = self.worth(unit)
            left = self.rules.worth(unit) / (self.rules.types[unit.type].points or 1)
            # The rest goes with the share of what is left, so a weak unit is worth finishing.
            lost = 1 - weight["kill"] - weight["attrition"] * (1 - left)
            lost *= max(1 - weight["suppression"] * max(down - 1, 0), 0.3)
            stake = self._stakes.get(unit.type, 0.0)
            breaking = min(stake / max(self.victory.margins[unit.side], 1e-9), 1.0)
            kill = weight["kill"] + weight["decisive"] * breaking**2
            self._prices[id(unit)] = worth * np.array(
                [lost, kill, weight["suppression"], weight["push"]]
            )
        return self._prices[id(unit)]

    def whole(self, unit: Unit) -> float:
        """What destroying a unit is worth."""
        lost, kill, *_ = self.prices(unit).tolist()
        return float(lost + kill)

    def value(self, effects: Effects, unit: Unit) -> float:
        return float(expected(effects) @ self.prices(unit))
