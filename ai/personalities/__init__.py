"""Doctrine files: the shipped personalities, and reading one that a player has written."""

from functools import cache
from pathlib import Path
from random import Random
from typing import Annotated, Any

from pydantic import Field

from ai.doctrine import TRAITS, doctrine_for, former_names
from ai.personality import Personality
from campaigns.errors import BadFile, Unreadable, suggest
from campaigns.files.reading import Name, Section, Text, Word, read_toml, validated
from campaigns.files.scenarios import rule_set_ids

FOLDER = Path(__file__).parent
LEAST, MOST = 0.25, 4.0

Factor = Annotated[float, Field(ge=LEAST, le=MOST, strict=True)]


class DoctrineFile(Section):
    personality: Name
    about: Text = ""
    flanks: bool = False
    traits: dict[Word, Factor] = {}
    weights: dict[Word, dict[Word, Factor]] = {}


def is_doctrine(data: dict[str, Any]) -> bool:
    """Whether a file's contents are meant as a doctrine, sound or not."""
    return any(key in data for key in ("personality", "traits", "weights"))


def build_personality(data: dict[str, Any], path: Path) -> Personality:
    """Raises BadFile with every fault."""
    entry = validated(DoctrineFile, data, str(path))
    faults = [
        f"traits.{trait}: unknown trait. {suggest(trait, TRAITS)}"
        for trait in entry.traits
        if trait not in TRAITS
    ]
    for book, factors in entry.weights.items():
        if book not in rule_set_ids():
            faults.append(f"weights.{book}: unknown rule set. {suggest(book, rule_set_ids())}")
            continue
        known = doctrine_for(book)
        faults += [
            f"weights.{book}.{name}: unknown weight. {suggest(name, known)}"
            for name in factors
            if name not in known and name not in former_names(book)
        ]
    if faults:
        raise BadFile(str(path), faults)
    return Personality(entry.personality, entry.about, entry.traits, entry.weights, entry.flanks)


def paths() -> dict[str, Path]:
    return {path.stem: path for path in sorted(FOLDER.glob("*.toml"))}


@cache
def shipped() -> dict[str, Personality]:
    return {name: build_personality(read_toml(path), path) for name, path in paths().items()}


def load_personality(name: str) -> Personality:
    """A shipped personality's name, or a doctrine file's path."""
    if found := shipped().get(name.strip().casefold()):
        return found
    path = Path(name)
    if not path.suffix and len(path.parts) < 2:
        remedy = suggest(name, shipped())
        raise Unreadable(f"There is no personality '{name}'. {remedy} Or give a .toml file's path.")
    return build_personality(read_toml(path), path)


def draw_personality(rng: Random) -> Personality:
    return rng.choice(list(shipped().values()))
