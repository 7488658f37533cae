"""Lists of units, as scenarios and campaigns both write them."""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import Field

from campaigns.engine import RuleSet, Unit
from campaigns.errors import Refusal, suggest
from campaigns.files.reading import Facing, Name, Number, Section, Word, key_path

MOST_UNITS = 200


class UnitEntry(Section):
    """`strength` and `state` are for a unit that starts hurt."""

    type: Word
    name: Name | None = None
    count: Annotated[int, Field(ge=1, le=200)] = 1
    traits: list[Word] = []
    group: Name | None = None
    at: tuple[Number, Number] | None = None
    facing: Facing | None = None
    arrives: Annotated[int, Field(ge=0, le=100)] = 0
    strength: Annotated[int, Field(ge=1)] | None = None
    state: list[Word] = []


def enlist(
    rules: RuleSet,
    side: int,
    side_id: str,
    entries: Sequence[UnitEntry],
    key: str,
    faults: list[str],
) -> list[Unit]:
    """One side's units, each with a label and an id. What is wrong is added to `faults`."""
    units: list[Unit] = []
    numbers: Counter[str] = Counter()
    for index, entry in enumerate(entries):
        here = f"{key}{key_path(index)}"
        try:
            kind = rules.type_named(entry.type)
        except Refusal as refusal:
            faults.append(f"{here}.type: {refusal}")
            continue
        for trait in entry.traits:
            if trait not in rules.traits:
                faults.append(f"{here}.traits: no trait '{trait}'. {suggest(trait, rules.traits)}")
        for word in (word for word in entry.state if word not in rules.states):
            faults.append(f"{here}.state: no state '{word}'. {suggest(word, rules.states)}")
        if (entry.strength or 0) > kind.strength:
            faults.append(f"{here}.strength: a {kind.name} has at most {kind.strength}. Lower it.")
        if entry.at and (entry.count > 1 or kind.support or entry.arrives):
            faults.append(
                f"{here}.at: only one unit that starts on the table has a place. Omit it."
            )
        for copy in range(1, entry.count + 1 if len(units) <= MOST_UNITS else 1):
            numbers[kind.letter] += 1
            label = f"{kind.letter}{numbers[kind.letter]}"
            name = f"{kind.name} {numbers[kind.letter]}"
            if entry.name:
                name = entry.name if entry.count == 1 else f"{entry.name} {copy}"
            status = "support" if kind.support else "reserve" if entry.arrives else "waiting"
            unit = Unit(f"{side_id}-{label}", side, kind.id, name, label, kind.strength, status)
            units.append(
                unit.but(
                    at=entry.at,
                    strength=entry.strength or kind.strength,
                    marks=frozenset(entry.state),
                    traits=frozenset(entry.traits),
                    group=entry.group or "",
                    arrives=entry.arrives,
                    facing=entry.facing,
                )
            )
    return [unit if unit.at else unit.but(facing=0.0) for unit in units]


def check_army(units: Sequence[Unit], key: str, faults: list[str]) -> None:
    if units and all(unit.status == "support" for unit in units):
        faults.append(f"{key}: nobody is on the table. Add a unit that is.")
    if len(units) > MOST_UNITS:
        faults.append(f"{key}: that is over the limit of {MOST_UNITS} units. Field fewer.")


def check_options(rules: RuleSet, options: dict[str, Any], key: str, faults: list[str]) -> None:
    known = rules.tables["options"]
    for name, value in options.items():
        if name not in known:
            faults.append(f"{key}.{name}: {rules.name} has no such option. {suggest(name, known)}")
        elif type(value) is not type(known[name]):
            faults.append(f"{key}.{name}: should be a value like {str(known[name]).lower()}.")
        elif name in (ranges := rules.tables.get("option_ranges", {})):
            low, high = ranges[name]
            if not low <= value <= high:
                faults.append(f"{key}.{name}: should be from {low} to {high}.")
