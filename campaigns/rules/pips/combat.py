"""Opposed throws: each side's score, and what the difference does."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from campaigns.engine import Board, Dice, Odds, RuleSet, Throw, Unit, enumerate_odds, stats
from campaigns.engine.tape import tape
from campaigns.rules.pips.figures import (
    DAMAGED,
    SUPPRESSED,
    WOUNDED,
    Weapon,
    did,
    halved,
    plays,
    troop,
    vehicle,
    weapons,
)
from campaigns.table import Point, bearing, off_arc

NONE = "none"
PUSHED_BACK = "pushed-back"
DESTROYED = "destroyed"
OUTCOMES = (NONE, PUSHED_BACK, SUPPRESSED, WOUNDED, DAMAGED, DESTROYED)


class Score(NamedTuple):
    """What is added to one side's D6, each part with its reason."""

    parts: tuple[tuple[str, int], ...]

    @property
    def total(self) -> int:
        return sum(value for _, value in self.parts)

    def words(self, face: int | None = None) -> str:
        added = "".join(f" {value:+d} {why}".rstrip() for why, value in self.parts)
        return f"D6{added}" if face is None else f"{face + self.total} (rolled {face}{added})"


def effect(rules: RuleSet, attack: int, defence: int, against_vehicle: bool) -> str:
    if attack <= defence:
        return NONE
    if attack >= 2 * defence:
        return DESTROYED
    needs: dict[str, int] = rules.tables["effects"]["vehicles" if against_vehicle else "men"]
    reached = [result for result, least in needs.items() if attack - defence >= least]
    return max(reached, key=needs.__getitem__, default=NONE)


def worsened(target: Unit, result: str) -> str:
    """A second wound kills, and a vehicle damaged again is destroyed."""
    return DESTROYED if result in (WOUNDED, DAMAGED) and result in target.marks else result


def chances(rules: RuleSet, attack: int, defence: int, target: Unit) -> Odds:
    """The exact odds of what a target suffers, given what each side adds to its die."""
    machine = bool(vehicle(rules, target))

    def throw(dice: Dice) -> str:
        mine, theirs = dice.take(Throw(count=2, ordered=True))
        return worsened(target, effect(rules, mine + attack, theirs + defence, machine))

    def count() -> Odds:
        odds = enumerate_odds(throw)
        return {outcome: odds[outcome] for outcome in OUTCOMES if outcome in odds}

    return rules.memo.get((attack, defence, machine, target.marks & {WOUNDED, DAMAGED}), count)


def outnumbered(rules: RuleSet, pairs: Sequence[tuple[int, int]], target: Unit) -> Odds:
    """What a man suffers when his one die meets a die from each enemy.

    `pairs` has what each enemy adds, and what the man adds against him.
    """
    sixth, total = Fraction(1, 6), dict.fromkeys(OUTCOMES, Fraction())
    for own in range(1, 7):
        odds = {NONE: sixth}
        for attack, defence in pairs:
            after = dict.fromkeys(OUTCOMES, Fraction())
            for (before, chance), face in product(odds.items(), range(1, 7)):
                result = worsened(target, effect(rules, face + attack, own + defence, False))
                twice = before == result == WOUNDED
                worst = DESTROYED if twice else max(before, result, key=OUTCOMES.index)
                after[worst] += chance * sixth
            odds = {outcome: chance for outcome, chance in after.items() if chance}
        for outcome, chance in odds.items():
            total[outcome] += chance
    return {outcome: chance for outcome, chance in total.items() if chance}


def _value(unit: Unit, why: str, value: int) -> tuple[str, int]:
    return (f"{why}, halved" if WOUNDED in unit.marks else why, halved(unit, value))


def _own_defence(rules: RuleSet, unit: Unit, why: str, value: int) -> tuple[str, int]:
    """A value under fire or in melee. By the author, a wound halves only moving and firing."""
    return (why, value) if plays(rules, "wounds_spare_defence") else _value(unit, why, value)


def _modifiers(rules: RuleSet, *names: str) -> Iterator[tuple[str, int]]:
    values = rules.tables["modifiers"]
    return ((name.replace("-", " "), values[name]) for name in names if name in values)


def _support(rules: RuleSet, helpers: int) -> Iterator[tuple[str, int]]:
    if helpers := min(helpers, rules.tables["fire"]["supporters"]):
        yield "support", helpers * rules.tables["modifiers"]["support"]


def firing(rules: RuleSet, firer: Unit, weapon: Weapon, moved: bool = False) -> Score:
    return Score((_value(firer, weapon.name, weapon.value), *_modifiers(rules, "moved" * moved)))


def defending(rules: RuleSet, target: Unit, *factors: str, helpers: int = 0) -> Score:
    """A target adds its own weapon's value; a vehicle has a value of its own."""
    if vehicle(rules, target):
        own = (rules.types[target.type].name.lower(), stats(rules, target)["value"])
    else:
        weapon = weapons(rules, target)[0]
        own = _own_defence(rules, target, weapon.name, weapon.value)
        factors += (SUPPRESSED * (SUPPRESSED in target.marks),)
    return Score((own, *_modifiers(rules, *factors), *_support(rules, helpers)))


def ground_factors(board: Board, target: Unit, source: Point) -> tuple[str, str, str]:
    """Cover, height and facing against an attack from a spot: each a modifier's name, or ""."""
    table = board.table
    hill = table.feature_at(target.spot, ("hill",))
    uphill = hill is not None and table.feature_at(source, ("hill",)) is None
    rear = 180 - board.rules.tables["fire"]["arc"]
    behind = off_arc(target.facing, bearing(target.spot, source)) > rear
    return tape(board).cover(board, target), "uphill" * uphill, "behind" * behind


def under_fire(board: Board, target: Unit, firer: Unit, weapon: Weapon, helpers: int = 0) -> Score:
    factors = ground_factors(board, target, firer.spot)
    # A mortar bomb comes from above, whichever way the ground or the target faces.
    return defending(board.rules, target, *factors[: 1 if weapon.indirect else 3], helpers=helpers)


def fire_odds(board: Board, firer: Unit, weapon: Weapon, target: Unit) -> Odds:
    attack = firing(board.rules, firer, weapon, did(board, firer, "moved"))
    return chances(
        board.rules, attack.total, under_fire(board, target, firer, weapon).total, target
    )


def _experience(unit: Unit) -> list[str]:
    return sorted(unit.traits & {"green", "veteran"})


def _melee_row(board: Board, unit: Unit) -> str:
    if "militia" in unit.traits:
        return "militia"
    if stats(board.rules, unit)["moves"] == "crew":
        return "crew"
    if troop(board.rules, unit) == "cavalry":
        return "cavalry"
    best = "elite" in unit.traits or board.scenario.option(unit.side, "russian")
    return "elite" if best else "infantry"


def fighting(board: Board, unit: Unit, enemy: Point, helpers: int = 0) -> Score:
    """A score in melee. A figure that has just charged has no cover."""
    rules, row = board.rules, _melee_row(board, unit)
    cover, uphill, behind = ground_factors(board, unit, enemy)
    names = ("" if unit.note("charging") else cover, uphill, behind)
    names_too = (SUPPRESSED * (SUPPRESSED in unit.marks), *_experience(unit))
    own = _own_defence(rules, unit, row, rules.tables["melee"][row])
    return Score((own, *_modifiers(rules, *names, *names_too), *_support(rules, helpers)))


def searching(board: Board, spotter: Unit, helpers: int = 0) -> tuple[Score, Score]:
    """A spotter's score, and that of the rifleman assumed to be hiding, before his cover."""
    rules = board.rules
    assumed = rules.tables["weapons"][rules.tables["spotting"]["against"]]
    arms = weapons(rules, spotter)
    own = _value(spotter, arms[0].name, arms[0].value) if arms else ("crew", assumed["value"])
    names = ("moved" * did(board, spotter, "moved"), *_experience(spotter))
    hider = ((assumed["name"], assumed["value"]), *_support(rules, helpers))
    return Score((own, *_modifiers(rules, *names))), Score(hider)
