"""One weapon's fire: the die to hit, the die for where, and what cover and armour make of it."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from campaigns.engine import Dice, Odds, RuleSet, Throw, Unit, counted, enumerate_odds, stats
from campaigns.records import Record
from campaigns.rules.combat.models import DISARMED, GREEN, LAMED, SPENT, VETERAN, body, is_vehicle

_PLATES = ("turret", "upper hull", "lower hull")


class Shot(NamedTuple):
    """A die of `needs` or less hits. A miss of `rethrows`, or a hit of `doubts`, is rethrown."""

    needs: int
    pierces: float = 0.0
    rethrows: int = 0
    doubts: int = 0


class Strike(Record, tag="rules.combat.Strike"):
    """What one shot did. `faces` are the dice to hit, and `where` the location die."""

    target: str
    faces: tuple[int, ...]
    outcome: str = "miss"
    where: int = 0
    words: str = ""


def weapon_for(rules: RuleSet, firer: Unit, armour: bool) -> str:
    """What a model fires at vehicles, or at men; "" if it has nothing for them."""
    row = stats(rules, firer)
    if DISARMED in firer.marks:
        return ""
    if SPENT in firer.marks and "once_spent" in row:
        return "" if armour else str(row["once_spent"])
    return str(row.get("gun" if armour else "small_arm", ""))


def chart(rules: RuleSet, weapon: str) -> Mapping[str, Any]:
    row: Mapping[str, Any] = rules.tables["weapons"][weapon]
    return row


def bands(rules: RuleSet, weapon: str) -> tuple[float, ...]:
    """A weapon's range columns in inches."""

    def convert() -> tuple[float, ...]:
        scale = rules.tables["fire"]["yards_an_inch"]
        return tuple(yards / scale for yards in chart(rules, weapon)["yards"]) if weapon else ()

    return rules.memo.get(("bands", weapon), convert)


def shot_at(rules: RuleSet, firer: Unit, target: Unit, distance: float) -> Shot | None:
    """From the first column that is not less than the range; None if there is no such shot."""
    weapon = weapon_for(rules, firer, is_vehicle(rules, target))
    for column, limit in enumerate(bands(rules, weapon)):
        if distance <= limit:
            row = chart(rules, weapon)
            rethrows = rules.tables["fire"]["veteran_rethrows"] if VETERAN in firer.traits else 0
            pierces = row["pierces"][column] if "pierces" in row else 0.0
            doubts = rules.tables["fire"].get("green_rethrows", 0) * (GREEN in firer.traits)
            return Shot(row["hits"][column], pierces, rethrows, 0 if rethrows else doubts)
    return None


def wound(rules: RuleSet, target: Unit, cover: str, face: int, pierces: float) -> tuple[str, str]:
    """The outcome of a hit with this location die, and the words for it."""
    part = rules.tables["locations"][body(rules, target)][face - 1]
    outcome = rules.tables["effects"][part]
    if cover and part in rules.tables["protects"][cover]:
        return "saved", f"{part}, saved ({cover.replace('-cover', ' cover')})"
    if part in _PLATES:
        plate = stats(rules, target)["armour"][_PLATES.index(part)]
        outcome = outcome if pierces >= plate else "bounced"
        against = f'{pierces:g}" against {plate:g}"' if plate else "open top"
        return outcome, f"{part}, {against}, {outcome}"
    if outcome == LAMED and LAMED in target.marks:
        return "out", f"{part}, a second wound, out"
    return outcome, f"{part}, {outcome}"


def resolve(
    rules: RuleSet, dice: Dice, shot: Shot, marks: Sequence[tuple[Unit, str]], throw: Throw
) -> list[Strike]:
    """One shot at each of `marks`, which are targets with their cover."""

    def ask(purpose: str, text: str, count: int) -> tuple[int, ...]:
        wanted = throw.but(key=f"{throw.key}/{purpose}", count=count, ordered=True)
        return dice.take(wanted.but(text=f"{throw.text} {text}")) if count else ()

    first = ask("hit", f"{counted(len(marks), 'die', 'dice')}: {hits_on(shot.needs)}.", len(marks))
    again = [face == (shot.rethrows if face > shot.needs else shot.doubts) for face in first]
    who = (
        f"Green troops throw a {shot.doubts}"
        if shot.doubts
        else f"A veteran throws a {shot.rethrows}"
    )
    second = iter(ask("again", f"{who} again.", sum(again)))
    thrown = [(a, next(second)) if more else (a,) for a, more in zip(first, again, strict=True)]
    hits = sum(faces[-1] <= shot.needs for faces in thrown)
    places = iter(ask("where", f"{counted(hits, 'hit')}: throw for where.", hits))
    strikes = []
    for (target, cover), faces in zip(marks, thrown, strict=True):
        if faces[-1] <= shot.needs:
            outcome, words = wound(rules, target, cover, where := next(places), shot.pierces)
            strikes.append(Strike(target.id, faces, outcome, where, words))
        else:
            strikes.append(Strike(target.id, faces))
    return strikes


def odds(rules: RuleSet, shot: Shot, target: Unit, cover: str) -> Odds:
    def one_shot(dice: Dice) -> str:
        return resolve(rules, dice, shot, [(target, cover)], Throw())[0].outcome

    key = ("odds", shot, target.type, LAMED in target.marks, cover)
    return rules.memo.get(key, lambda: enumerate_odds(one_shot))


def hits_on(needs: int) -> str:
    return f"hits on 1-{needs}" if needs > 1 else "hits on 1"
