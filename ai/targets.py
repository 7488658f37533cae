"""Sharing out targets: what one more attack adds to those that are already meant for them."""

from collections.abc import Sequence
from operator import mul

from ai.context import Context
from ai.damage import measures
from campaigns.engine import Unit
from campaigns.tactics import Attack, Effect, Effects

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
        self._values: dict[tuple[str, tuple[Attack, ...]], float] = {}
        # By identity, with the throws kept so that their ids are not used again.
        self._sums: dict[tuple[int, ...], tuple[Sequence[Effects], Odds]] = {}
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
            gain += self._value(unit, (*others, attack)) - self._value(unit, others)
        return gain

    def _value(self, unit: Unit, attacks: tuple[Attack, ...]) -> float:
        """What some attacks take from a unit between them."""
        if (key := (unit.id, attacks)) not in self._values:
            context = self.context
            odds = self._sum(context.tactics.throws(attacks, unit))
            prices = context.prices.prices(unit).tolist()
            mean = sum(p * sum(map(mul, measures(effect), prices)) for effect, p in odds.items())
            importance = context.importance[context.threats.index[unit.id]]
            self._values[key] = float(mean * importance)
        return self._values[key]

    def _sum(self, throws: Sequence[Effects]) -> Odds:
        if not throws:
            return {Effect(): 1.0}
        if (key := tuple(map(id, throws))) not in self._sums:
            last = {effect: p.numerator / p.denominator for effect, p in throws[-1].items()}
            last[Effect()] = 1 - sum(last.values())
            self._sums[key] = throws, _together(self._sum(throws[:-1]), last)
        return self._sums[key][1]
