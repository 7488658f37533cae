"""A rulebook's markers. A unit's mark is a plain marker's id, or "pin 2" for a counted one."""

from collections.abc import Iterator
from typing import Any

from campaigns.engine import RuleSet, Unit


def states(rules: RuleSet) -> Iterator[str]:
    """Every mark that a unit may have: markers, and the orders that last."""
    for key, row in rules.tables["markers"].items():
        yield from (f"{key} {n + 1}" for n in range(row["most"])) if row["counted"] else [key]
    yield from stances(rules)


def stances(rules: RuleSet) -> list[str]:
    """The orders that stay beside a unit until its next one."""
    return [key for key, row in rules.tables["orders"].items() if row["cover"] or row["ambush"]]


def has_stance(rules: RuleSet, unit: Unit, kind: str) -> bool:
    """`kind` is "cover" or "ambush"."""
    orders = rules.tables["orders"]
    return any(orders[mark][kind] for mark in unit.marks if mark in orders)


def count(unit: Unit, marker: str) -> int:
    found = (mark.partition(" ") for mark in unit.marks)
    return max((int(number or 1) for key, _, number in found if key == marker), default=0)


def with_count(rules: RuleSet, unit: Unit, marker: str, number: int) -> Unit:
    row = rules.tables["markers"][marker]
    unit = unit.unmark(*(mark for mark in unit.marks if mark.partition(" ")[0] == marker))
    if number <= 0:
        return unit
    return unit.mark(f"{marker} {min(number, row['most'])}" if row["counted"] else marker)


def borne(rules: RuleSet, unit: Unit) -> list[tuple[str, dict[str, Any], int]]:
    """Each marker that a unit has, with its row and its count."""
    rows = rules.tables["markers"].items() if unit.marks else ()
    return [(key, row, number) for key, row in rows if (number := count(unit, key))]


def stopped_by(rules: RuleSet, unit: Unit, deed: str) -> str:
    """The marker that keeps a unit from a "move", "fire" or "assault"; "" if none does."""
    found = (k for k, row, n in borne(rules, unit) if deed in row["stops"] and n >= row["stops_at"])
    return next(found, "")


def rallied(rules: RuleSet, unit: Unit, most: int = 99) -> Unit:
    """Without the markers that a rally removes, or at `most` so many of each."""
    for key, row, number in borne(rules, unit):
        if row["ends"] == "rally":
            unit = with_count(rules, unit, key, number - most)
    return unit


def failure(rules: RuleSet, unit: Unit) -> float:
    """The stand-in's chance that a unit fails an order."""
    tested = sum(number for _, row, number in borne(rules, unit) if row["test"])
    return float(min(tested * rules.tables["combat"]["fails"], 0.8))


def hindrance(rules: RuleSet, unit: Unit) -> float:
    """The turns of action that a unit's markers cost it."""
    return min(sum(number * burden(rules, row) for _, row, number in borne(rules, unit)), 1.5)


def burden(rules: RuleSet, row: dict[str, Any]) -> float:
    """About how many turns of action one such marker costs, until a rally takes it off."""
    combat = rules.tables["combat"]
    stops = 0.4 * ("move" in row["stops"]) + 0.6 * ("fire" in row["stops"])
    return float((stops / row["stops_at"] + 2 * row["test"] * combat["fails"]) / combat["rallies"])
