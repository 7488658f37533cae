"""What each unit does to each other in a turn, from the attack odds that its rule set publishes."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from campaigns.engine import Army, RuleSet, Scenario, Unit, World
from campaigns.tactics import Profile, Situation, tactics_for

Grid = NDArray[np.float64]
# The shots of a usual battle: the range as a share of the table's depth, and the ground level.
_SHOTS = ((0.05, 1), (0.12, 0), (0.2, 1), (0.35, 0))
# The share of a unit that a turn of its suppression is worth.
_SUPPRESSION = 0.15


class Firepower:
    """Asks on an empty table. `learned` is what the player's reports have taught the rules."""

    def __init__(self, rules: RuleSet, learned: Mapping[str, Any] | None = None) -> None:
        table = rules.memo.get("empty table", lambda: rules.table(None))
        sides = (Army("a", "", "south", (0, 0)), Army("b", "", "north", (0, 0)))
        turns, learned = rules.tables["battle"]["turns"], dict(learned or {})
        scenario = Scenario("", "", rules, table, sides, (), (), turns, learned=learned)
        self.rules = rules
        self.tactics = tactics_for(World(scenario, 1, {}, {}, (), (), None, ({}, {})).view(0))
        self._shots = [Situation(max(round(far * table.depth), 1), on) for far, on in _SHOTS]
        self._profiles: dict[object, Profile] = {}

    def profile(self, unit: Unit) -> Profile:
        key = (unit.type, unit.strength, unit.traits, unit.marks, unit.status == "support")
        if key not in self._profiles:
            self._profiles[key] = self.tactics.profile(unit)
        return self._profiles[key]

    def grid(self, firers: Sequence[Unit], targets: Sequence[Unit]) -> Grid:
        """The share of each target, at full strength, that each firer takes in a turn."""
        whole = [unit.but(strength=self.rules.types[unit.type].strength) for unit in targets]
        bodies = [(self.profile(unit).body, unit) for unit in whole]
        known, rows = self.rules.memo.get, []
        for firer in firers:
            weapon = (self.profile(firer).weapon, firer.type)
            asks = ((("harm", weapon, body), partial(self._harm, firer, u)) for body, u in bodies)
            rows.append([known(*ask) for ask in asks])
        return np.array(rows, dtype=float).reshape(len(firers), len(targets))

    def _harm(self, firer: Unit, target: Unit) -> float:
        mine = self.profile(firer)
        shots = [shot for shot in self._shots if shot.range <= mine.reach]
        # Guns off the table reach everywhere, and the shortest weapon is of some use.
        if firer.status == "support":
            shots = [shot._replace(range=1) for shot in self._shots]
        elif mine.reach and not shots:
            shots = [Situation(mine.reach, 1)]
        total = sum(
            float(chance) * min(effect.lost + _SUPPRESSION * effect.suppressed, 1)
            for shot in shots
            for effect, chance in self.tactics.attack(firer, target, shot).items()
        )
        return total / len(self._shots)
