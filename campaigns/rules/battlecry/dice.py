"""The symbol dice: how many a shot throws, and what they do."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from campaigns.engine import Dice, Faces, Odds, Throw, Unit, counted, enumerate_odds
from campaigns.rules.battlecry.ground import Cover
from campaigns.rules.battlecry.units import HexRules

Modifier = tuple[str, int]


class Shot(NamedTuple):
    """`fire` is "AT" or "HE"."""

    fire: str
    base: int
    modifiers: tuple[Modifier, ...] = ()

    @property
    def dice(self) -> int:
        return max(self.base + sum(value for _, value in self.modifiers), 0)

    def __str__(self) -> str:
        total = counted(self.dice, "die", "dice")
        if not self.modifiers:
            return f"{self.fire}: {total}"
        changes = ", ".join(f"{value:+d} {why}" for why, value in self.modifiers)
        return f"{self.fire} {self.base}, {changes}: {total}"


def modifiers(
    rules: HexRules, firer: Unit, target: Unit, cover: Cover | None, officer: bool
) -> Iterator[Modifier]:
    fire, armour = rules.tables["fire"], rules.kinds[target.type].armour
    if change := fire["armour"].get(armour):
        yield f"{armour} armour", change
    if officer and rules.kinds[firer.type].arm in ("infantry", "vehicle"):
        yield "officer", fire["officer"]
    if cover:
        yield cover.words, -cover.dice


def throw(rules: HexRules, key: str, text: str, side: int | None, count: int = 1) -> Throw:
    return Throw(key, text, side, count, symbols=rules.tables["die"]["faces"])


def symbols(rules: HexRules, faces: Faces) -> list[str]:
    return [rules.tables["die"]["faces"][face - 1] for face in faces]


def hit_by(rules: HexRules, arm: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys((rules.tables["die"]["hits"][arm], "sabres")))


def tally(rules: HexRules, arm: str, faces: Faces) -> tuple[int, int]:
    """The hits and the flags in a throw."""
    shown, hits = symbols(rules, faces), hit_by(rules, arm)
    return sum(symbol in hits for symbol in shown), shown.count("flag")


def tallies(rules: HexRules, arm: str, count: int) -> dict[tuple[int, int], Fraction]:
    """The odds of each number of hits and flags, built up one die at a time."""

    def one(dice: Dice) -> tuple[int, int]:
        return tally(rules, arm, dice.take(throw(rules, "", "", None)))

    def build() -> dict[tuple[int, int], Fraction]:
        if count <= 1:
            return enumerate_odds(one) if count else {(0, 0): Fraction(1)}
        odds: dict[tuple[int, int], Fraction] = {}
        for (hits, flags), p in tallies(rules, arm, count - 1).items():
            for (hit, flag), q in tallies(rules, arm, 1).items():
                key = (hits + hit, flags + flag)
                odds[key] = odds.get(key, Fraction(0)) + p * q
        return odds

    return rules.memo.get(("tallies", arm, count), build)


def loss_odds(rules: HexRules, target: Unit, count: int) -> Odds:
    """The figures that a target loses to hits, flags aside."""
    odds: Odds = {}
    for (hits, _), p in sorted(tallies(rules, rules.kinds[target.type].arm, count).items()):
        lost = str(min(hits, target.strength))
        odds[lost] = odds.get(lost, Fraction(0)) + p
    return odds
