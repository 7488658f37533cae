"""Rulebook files, and finding the rules that a flag or a file names."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal, cast

from pydantic import BeforeValidator, Field

from campaigns import rules
from campaigns.engine import BattleRules, RuleSet
from campaigns.errors import ABSENT, BadFile, Refusal, suggest
from campaigns.files.reading import Name, Section, Word, faulty, read_toml, validated
from campaigns.rules.own.roles import guess_role
from campaigns.rules.own.rulebook import slug
from campaigns.rules.own.rules import Own

_SPELLINGS = {"inch": "in", "inches": "in", "side-by-side": "sides", "dice-bag": "bag"}
_SPELLINGS |= {"command-points": "points", "the-table-says": "table", "inexperienced": "green"}
# Words that the game reads before any marker's or order's name.
_TAKEN = {"nothing", "destroyed", "failed", "hidden", "roll", "undo", "done", "ok", "lost", "seen"}
_TAKEN |= {"men", "man", "set", "place", "remove", "strength", "hits", "figures"}


def _spelt(value: Any) -> Any:
    return _SPELLINGS.get(slug(value), slug(value) or value) if isinstance(value, str) else value


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


Spelt = BeforeValidator(_spelt)
Length = Annotated[float, Field(ge=0, le=1000)]
Pace = Annotated[float, Field(ge=1, le=1000)]
Side = Annotated[float, Field(ge=24, le=1000)]
Speed = Annotated[float, Field(ge=0, le=1)]
Count = Annotated[int, Field(ge=1, le=12)]
Men = Annotated[int, Field(ge=1, le=100)]
Points = Annotated[int, Field(ge=1, le=100_000)]
Deed = Annotated[Literal["move", "fire", "assault"], Spelt]


class OrderEntry(Section):
    name: Name
    move: Annotated[float, Field(ge=0, le=4)] | None = None
    fire: Annotated[float, Field(ge=0, le=4)] | None = None
    assault: bool | None = None
    rally: bool | None = None
    cover: bool | None = None
    ambush: bool | None = None


class MarkerEntry(Section):
    name: Name
    counted: bool | None = None
    most: Count | None = None
    stops: Annotated[list[Deed], Field(max_length=3), BeforeValidator(_listed)] | None = None
    stops_at: Count | None = None
    test: bool | None = None
    with_losses: bool | None = None
    vehicles: bool | None = None
    ends: Annotated[Literal["rally", "turn", "never"], Spelt] | None = None


class TypeEntry(Section):
    name: Name
    role: Word | None = None
    men: Men | None = None
    points: Points | None = None
    quality: Annotated[Literal["green", "regular", "veteran"], Spelt] | None = None
    move: Length | None = None
    range: Length | None = None
    vs_men: Annotated[float, Field(ge=0, le=10)] | None = None
    vs_armour: Annotated[float, Field(ge=0, le=10)] | None = None
    armour: Annotated[float, Field(ge=0, le=10)] | None = None
    indirect: bool | None = None
    spots: bool | None = None


class TerrainEntry(Section):
    foot: Speed | None = None
    vehicles: Speed | None = None
    sight: Annotated[float, Field(ge=-1, le=10_000)] | None = None
    cover: Annotated[Literal["none", "soft", "hard"], Spelt] | None = None


class RulebookFile(Section):
    """What is left out takes its value from campaigns/rules/own/tables.toml."""

    name: Name
    activation: (
        Annotated[Literal["sides", "alternating", "bag", "points", "table"], Spelt] | None
    ) = None
    command_die: Annotated[int, Field(ge=2, le=20)] | None = None
    command_bonus: Annotated[int, Field(ge=-5, le=20)] | None = None
    unit: Annotated[Literal["in", "cm"], Spelt] | None = None
    foot_move: Pace | None = None
    rifle_range: Pace | None = None
    table: tuple[Side, Side] | None = None
    zone: Pace | None = None
    turns: Annotated[int, Field(ge=1, le=100)] | None = None
    victory: Annotated[Literal["objectives", "losses"], Spelt] | None = None
    breaks_at: Annotated[int, Field(ge=1, le=100)] | None = None
    hidden: bool | None = None
    spotting: Length | None = None
    orders: Annotated[list[OrderEntry], Field(min_length=1, max_length=20)] | None = None
    markers: Annotated[list[MarkerEntry], Field(max_length=10)] | None = None
    units: Annotated[list[TypeEntry], Field(max_length=100)] | None = None
    terrain: dict[Word, TerrainEntry] | None = None


def is_rulebook(data: dict[str, Any]) -> bool:
    telling = set(RulebookFile.model_fields) - {"name", "table", "terrain", "turns"}
    return bool(data.keys() & telling) and not data.keys() & {"rules", "sides", "places"}


def build_rulebook(data: dict[str, Any], name: str) -> Own:
    faults: list[str] = []
    file = validated(RulebookFile, data, name, faults)
    faults += [*_names(file), *_deeds(file, faults)]
    for number, unit in enumerate(file.units or (), 1):
        key, words = f"units[{number}].role", unit.role or unit.name
        unit.role = guess_role(words)
        if slug(unit.name) in Own.roles and unit.role not in ("", slug(unit.name)):
            faults.append(f"{key}: its name is that of another role. Rename it.")
        if not unit.role and not faulty(faults, key):
            faults.append(f"{key}: '{words}' names no role. {suggest(words, Own.roles)}")
    for kind in (kind for kind in file.terrain or () if kind not in Own.terrain):
        faults.append(f"terrain.{kind}: there is no such terrain. {suggest(kind, Own.terrain)}")
    if faults:
        raise BadFile(name, faults)
    book = Own.of(file.model_dump(mode="json", exclude_none=True))
    table, zone = book.table(None), book.tables["battle"]["zone"]
    if not table.spacing <= zone <= table.depth / 2:
        fault = f"zone: should be from {table.spacing:.1f} to {table.depth / 2:g} on this table."
        raise BadFile(name, [fault])
    return book


def _names(file: RulebookFile) -> Iterator[str]:
    """Orders and markers are both typed, so their names must differ."""
    taken: set[str] = set()
    for section in ("orders", "markers", "units"):
        taken = set() if section == "units" else taken
        for number, entry in enumerate(getattr(file, section) or (), 1):
            key, word = f"{section}[{number}].name", slug(entry.name)
            if entry.name == ABSENT:
                continue
            if word in taken:
                yield f"{key}: another is called {entry.name}. Rename one."
            elif not word or (section != "units" and (word in _TAKEN or not word[0].isalpha())):
                yield f"{key}: '{entry.name}' would be read as something else in play. Rename it."
            taken.add(word)


def _deeds(file: RulebookFile, faults: list[str]) -> Iterator[str]:
    for deed in ("move", "fire"):
        lacking = file.orders and not any(getattr(order, deed) for order in file.orders)
        if lacking and not faulty(faults, f"orders[*].{deed}"):
            yield f"orders: none lets a unit {deed}. Give one {deed} = 1."
    for number, order in enumerate(file.orders or (), 1):
        if order.assault and not (order.move or faulty(faults, f"orders[{number}].move")):
            yield f"orders[{number}].move: an assault needs a move. Give it move = 1."
    for number, marker in enumerate(file.markers or (), 1):
        key, most = f"markers[{number}]", (marker.most or 6) if marker.counted else 1
        if max(marker.stops_at or 1, marker.most or 1) > most and not faulty(
            faults, f"{key}.counted"
        ):
            remedy = "Raise 'most'" if marker.counted else "Add counted = true"
            yield f"{key}: a unit can have only {most} of it. {remedy}."


def file_stem(name: str) -> str:
    return slug(name)[:40] or "rulebook"


def written_rules(data: dict[str, Any], word: str) -> str:
    """A file's `rules`, read as `word`. A path keeps its capitals."""
    return str(data["rules"]) if word.endswith(".toml") else word


def rules_named(name: str, house: RuleSet | None = None, beside: Path | None = None) -> BattleRules:
    """A rule set or a starter by its id, or a rulebook file by its path.

    A path in a file is taken from the folder of that file, `beside`. A draft has no folder.
    """
    path, shipped = Path(name.strip()), name.strip().casefold() in (*rules.ids(), *rules.starters())
    is_path = path.suffix or len(path.parts) > 1 or os.path.isfile(path)
    if beside:
        is_path, path = beside.suffix == path.suffix == ".toml", beside.parent / path
    if shipped or not is_path or "\0" in name:
        return cast(BattleRules, rules.changed(name, house))
    if house and not (beside and isinstance(house, Own)):
        raise Refusal("A rulebook file takes no house rules. Change the file itself.")
    return house if isinstance(house, Own) else build_rulebook(read_toml(path), str(path))
