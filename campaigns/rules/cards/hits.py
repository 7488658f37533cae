"""One die, and the hits that it scores."""

import math
from fractions import Fraction
from typing import NamedTuple

from campaigns.engine import Odds, RuleSet, Throw, Unit, enumerate_odds, stats
from campaigns.rules.cards.bases import CLASSES, class_of

_AGAINST = {"infantry": "infantry", "gun": "a gun", "armoured": "armour"}


class Shot(NamedTuple):
    """`changes` are per cents with their reasons, each rounded up in turn."""

    changes: tuple[tuple[int, str], ...]
    least: int = 1
    most: int = 6

    def hits(self, face: int) -> int:
        hits = min(max(face, self.least), self.most)
        for change, _ in self.changes:
            hits = math.ceil(hits * (100 + change) / 100)
        return hits

    def odds(self, rules: RuleSet) -> Odds:
        def count() -> dict[str, Fraction]:
            return enumerate_odds(lambda dice: str(self.hits(*dice.take(Throw()))))

        key = ("odds", self.least, self.most, *(change for change, _ in self.changes))
        return dict(rules.memo.get(key, count))

    def needs(self) -> str:
        parts = [f"{change:+d}% {why}" for change, why in self.changes]
        parts += [f"veterans score at least {self.least}"] * (self.least > 1)
        parts += [f"green troops score at most {self.most}"] * (self.most < 6)
        return f"One die for hits{': ' if parts else ''}{', '.join(parts)}."


def aim(rules: RuleSet, firer: Unit, target: Unit, cover: str = "", flak: bool = False) -> Shot:
    """Cover, hull-down and evading halve once between them. An AA gun halves again."""
    against = class_of(rules, target)
    change = stats(rules, firer)["fire"][CLASSES.index(against)]
    changes = [(change, f"against {_AGAINST[against]}")] if change else []
    changes += [(-50, cover)] if cover else []
    changes += [(-50, "for AA fire")] if flak else []
    fire = rules.tables["fire"]
    least = fire["veteran"] if "veteran" in firer.traits else 1
    return Shot(tuple(changes), least, fire.get("green", 6) if "green" in firer.traits else 6)


def reach(rules: RuleSet, firer: Unit) -> float:
    return float(stats(rules, firer).get("range", math.inf))


def mean(odds: Odds) -> float:
    return sum(int(hits) * float(chance) for hits, chance in odds.items())
