"""What a shot is expected to do: the rulebook's ratings, corrected by the results reported.

Harm is a rating times a factor for the weapon against that kind of target, times one for the cover.
A battle keeps only the sums that the factors are fitted to: see `Board.learned`.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping
from fractions import Fraction
from math import ceil, comb
from typing import NamedTuple

from campaigns.engine import Odds, RuleSet, Unit, stats
from campaigns.rules.own.results import FAILED, Harm

# By "MEASURE/ROLE/TARGET/COVER": what the ratings gave for the open, and what was reported.
Learned = Mapping[str, tuple[float, float]]
ASSAULT = "assault"
_DICE, _PARTS = 8, 10_000
# The rating given to a weapon that was thought harmless, once it has done harm.
_LEAST = 0.03


class Factors(NamedTuple):
    """By "MEASURE/ROLE/TARGET" and by "MEASURE/COVER". The measures are "men" and "marker"."""

    weapons: dict[str, float]
    covers: dict[str, float]


def factors(rules: RuleSet, learned: Learned) -> Factors:
    return rules.memo.get(("factors", *learned.items()), lambda: _fitted(rules, learned))


def _fitted(rules: RuleSet, learned: Learned) -> Factors:
    """Each factor in turn is the reported harm over the expected, drawn towards its rating."""
    combat, trust = rules.tables["combat"], rules.tables["combat"]["trust"]
    rated = {f"men/{cover}": float(combat[cover]) for cover in ("soft", "hard", ASSAULT)}
    rated |= {f"marker/{cover}": (1 + combat[cover]) / 2 for cover in ("soft", "hard", ASSAULT)}
    rows = [
        (weapon, f"{key.partition('/')[0]}/{cover}", *sums)
        for key, sums in learned.items()
        for weapon, _, cover in [key.rpartition("/")]
    ]
    weapons, covers = dict[str, float](), rated
    for _ in range(8):
        seen, due = (defaultdict[str, float](lambda: trust) for _ in range(2))
        for weapon, cover, expected, reported in rows:
            seen[weapon] += reported
            due[weapon] += expected * covers.get(cover, 1.0)
        weapons = {key: seen[key] / due[key] for key in list(seen)}
        for weapon, cover, expected, reported in (row for row in rows if row[1] in rated):
            seen[cover] += reported
            due[cover] += expected * weapons[weapon] * rated[cover]
        covers = {key: rated[key] * seen[key] / due[key] for key in rated}
    # Coarse, so that the AI's cached odds outlast most reports.
    return Factors(
        *({k: round(v * 20) / 20 or 0.05 for k, v in f.items()} for f in (weapons, covers))
    )


def quality(rules: RuleSet, unit: Unit) -> int:
    """-1 for green troops, 0 for regulars and 1 for veterans."""
    words = {stats(rules, unit)["quality"], *unit.traits}
    return ("veteran" in words) - ("green" in words)


def manning(rules: RuleSet, unit: Unit) -> float:
    """The share of its fire that it has left, in thirds. A crew keeps its weapon firing."""
    share = ceil(3 * unit.strength / stats(rules, unit)["strength"]) / 3
    return float(share if stats(rules, unit)["like"] == "infantry" else (1 + share) / 2)


class Shot(NamedTuple):
    """`cover` is "", "soft", "hard" or ASSAULT, and `share` the order's share of its usual fire."""

    rules: RuleSet
    learned: Learned
    firer: Unit
    target: Unit
    distance: float
    cover: str
    share: float = 1.0

    @property
    def _pairing(self) -> str:
        against = "armour" if stats(self.rules, self.target)["armour"] else "men"
        return f"{stats(self.rules, self.firer)['like']}/{against}"

    def _rated(self, least: float) -> dict[str, float]:
        """Each measure against a target in the open, by the ratings alone."""
        rules, combat = self.rules, self.rules.tables["combat"]
        row, armour = stats(rules, self.firer), stats(rules, self.target)["armour"]
        punch = max(row["vs_armour" if armour else "vs_men"], least) * (2 / armour if armour else 1)
        punch *= combat["quality"] ** (quality(rules, self.firer) - quality(rules, self.target))
        punch *= self.share * manning(rules, self.firer)
        if self.cover != ASSAULT and self.distance > row["range"] / 2:
            punch *= combat["long_range"]
        marks = bool(rules.tables["markers"])
        return {"men": punch, "marker": marks * combat["marker"] * min(punch, 1.0)}

    def means(self) -> tuple[float, float]:
        """The men that it takes, were there enough, and its chance of leaving only a marker."""
        weapons, covers = factors(self.rules, self.learned)
        proven = weapons.get(f"men/{self._pairing}", 1.0) > 1
        men, marker = (
            rated
            * weapons.get(f"{key}/{self._pairing}", 1.0)
            * covers.get(f"{key}/{self.cover}", 1)
            for key, rated in self._rated(_LEAST * proven).items()
        )
        return round(min(men, _DICE * 0.9), 2), round(min(marker, 0.95), 2)

    def odds(self, fails: float = 0.0) -> Odds:
        """The stand-in combat. Empty if the shot can do nothing."""
        key = (*self.means(), self.target.strength, fails)
        return self.rules.memo.get(("odds", *key), lambda: _odds(self.rules, *key))

    def taught(self, harm: Harm, only_hits: bool) -> dict[str, tuple[float, float]]:
        """What is known once this shot's result has been reported.

        With `only_hits`, shots that do nothing go unreported, so each that is reported stands for
        as many as it takes to get one.
        """
        learned, left = dict(self.learned), self.target.strength
        if harm.failed or (only_hits and not (harm.men or harm.markers)):
            return learned
        men, marker = self.means()
        chances, rated = _losses(men or _LEAST, left), self._rated(_LEAST)
        shots = 1 / (1 - chances[0] * (1 - marker)) if only_hits else 1.0
        # A unit cannot lose more men than it has, so a small one shows only part of a weapon.
        shown = sum(lost * chance for lost, chance in enumerate(chances)) / (men or _LEAST)
        bloodless = shots - bool(harm.men)
        evidence = {
            "men": (rated["men"] * shown * shots, harm.men),
            "marker": (rated["marker"] * bloodless, bool(harm.markers) and not harm.men),
        }
        for measure, (expected, reported) in evidence.items():
            due, seen = learned.get(key := f"{measure}/{self._pairing}/{self.cover}", (0.0, 0.0))
            learned[key] = (round(due + expected, 3), seen + reported)
        return learned


def _losses(mean: float, left: int) -> list[float]:
    """The chance of each loss from none to all, as if each of some dice might take a man."""
    p, chances = mean / _DICE, [0.0] * (min(left, _DICE) + 1)
    for hits in range(_DICE + 1):
        chances[min(hits, left)] += comb(_DICE, hits) * p**hits * (1 - p) ** (_DICE - hits)
    return chances


def _odds(rules: RuleSet, men: float, marker: float, left: int, fails: float) -> Odds:
    if not men:
        return {}
    first = [(key, row["with_losses"]) for key, row in rules.tables["markers"].items()][:1]
    parts = Counter({FAILED: int(fails * _PARTS)})
    for lost, chance in enumerate(_losses(men, left)):
        marked = 0.0 if lost == left or not first else 1.0 if lost and first[0][1] else marker
        for markers, share in (((), 1 - marked), (tuple((k, 1) for k, _ in first), marked)):
            parts[Harm(lost, markers)] += int(chance * share * (1 - fails) * _PARTS)
    parts[Harm()] += _PARTS - sum(parts.values())
    return {harm.say(left): Fraction(part, _PARTS) for harm, part in parts.items() if part}
