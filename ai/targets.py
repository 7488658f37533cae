"""Sharing out targets: what one more attack adds to those that are already meant for them."""

import numpy as np

from ai.context import Context
from ai.damage import measures
from campaigns.engine import Unit
from campaigns.tactics import Attack, Effect

Odds = dict[Effect, float]


def _together(first: Odds, second: Odds) -> Odds:
    """Losses add up. Being suppressed or pushed back twice is no worse than once."""
    both: Odds = {}
    for a, p in first.items():
        for b, q in second.items():
            lost = min(round(a.lost + b.lost, 3), 1.0)
            effect = Effect(lost, max(a.suppressed, b.suppressed), max(a.pushed, b.pushed))
            effect = Effect(1.0) if lost > 0.99 else effect
            both[effect] = both.get(effect, 0.0) + p * q
    return both


class FirePlan:
    """The attacks that are meant so far: one for each weapon of each firer."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.attacks: dict[tuple[str, str], Attack] = {}
        self._odds: dict[tuple[Attack, str], Odds] = {}
        self._sums: dict[tuple[str, tuple[Attack, ...]], tuple[Odds, float]] = {}
        self._on: dict[str, list[Attack]] = {}

    def place(self, attack: Attack) -> None:
        self.lift(attack)
        self.attacks[attack.units[0].id, attack.weapon] = attack
        for unit, _ in attack.effects:
            self._on.setdefault(unit.id, []).append(attack)

    def lift(self, attack: Attack) -> None:
        """Take back whatever its weapon was meant for."""
        if old := self.attacks.pop((attack.units[0].id, attack.weapon), None):
            for unit, _ in old.effects:
                self._on[unit.id].remove(old)

    def adds(self, attack: Attack) -> float:
        """What an attack takes beyond those of every other weapon."""
        own, gain = self.attacks.get((attack.units[0].id, attack.weapon)), 0.0
        for unit, _ in attack.effects:
            others = tuple(other for other in self._on.get(unit.id, ()) if other is not own)
            gain += self._sum(unit, (*others, attack))[1] - self._sum(unit, others)[1]
        return gain

    def _sum(self, unit: Unit, attacks: tuple[Attack, ...]) -> tuple[Odds, float]:
        """The odds of what some attacks do to a unit between them, and what that is worth."""
        if not attacks:
            return {Effect(): 1.0}, 0.0
        if (key := (unit.id, attacks)) not in self._sums:
            odds = _together(self._sum(unit, attacks[:-1])[0], self._own(attacks[-1], unit))
            mean = np.array(list(odds.values())) @ np.array([*map(measures, odds)])
            context = self.context
            importance = context.importance[context.threats.index[unit.id]]
            self._sums[key] = odds, float(mean @ context.prices.prices(unit) * importance)
        return self._sums[key]

    def _own(self, attack: Attack, unit: Unit) -> Odds:
        if (key := (attack, unit.id)) not in self._odds:
            effects = next(effects for target, effects in attack.effects if target.id == unit.id)
            odds = {effect: p.numerator / p.denominator for effect, p in effects.items()}
            self._odds[key] = odds | {Effect(): 1 - sum(odds.values())}
        return self._odds[key]
