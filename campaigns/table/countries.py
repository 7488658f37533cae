"""Countries, which say what a generated table holds, and regions, which name it."""

import tomllib
from collections.abc import Collection, Mapping
from functools import cache
from importlib.resources import files
from random import Random
from typing import Any

from campaigns.errors import Unreadable, suggest
from campaigns.records import Record, decode
from campaigns.table.pieces import KINDS

# Random battles and campaigns draw from these alone, so that a seed keeps its meaning.
TEMPERATE = ("farmland", "forest", "hills", "marsh", "river", "village")
LOOKS = ("grass", "desert", "steppe", "snow", "town", "bocage", "mountain", "jungle")
WORTH_HOLDING = ("building", "hill", "wood", "orchard")
USUAL_REGION = "england"
Words = dict[str, tuple[str, ...]]


class Sort(Record, tag="table.Sort"):
    """A sort of piece, such as a dune. It counts as the first of its `kinds` that the rules know.

    `look` is how it is drawn, if not as its kind is. `count` is how common it is in a country.
    """

    id: str
    kinds: tuple[str, ...]
    look: str
    shape: str
    size: tuple[float, float]
    words: tuple[str, ...]
    count: float = 1

    @property
    def kind(self) -> str:
        return self.kinds[0]

    def under(self, known: Collection[str]) -> "Sort | None":
        kinds = tuple(kind for kind in self.kinds if kind in known)
        return self.but(kinds=kinds) if kinds else None


class Region(Record, tag="table.Region"):
    """The first words of names, and last words that replace a sort's own."""

    names: tuple[str, ...]
    words: Words


class Country(Record, tag="table.Country"):
    """`house` is its usual building, and `staple` the id of a piece that every table has."""

    pieces: tuple[Sort, ...]
    house: Sort
    river: float
    side_roads: float
    staple: str
    look: str
    region: Region


@cache
def _read(name: str) -> dict[str, Any]:
    return dict(decode(tomllib.loads(files(__package__).joinpath(name).read_text("utf-8"))))


@cache
def sorts() -> Mapping[str, Sort]:
    return {
        name: Sort(
            *(name, row.get("kinds", (name,)), "" if name in KINDS else name),
            *(row.get("shape", "oval"), row["size"], row["words"]),
        )
        for name, row in _read("countries.toml")["pieces"].items()
    }


def usual_words() -> Words:
    """The last word of a name, by the id of a sort, or for a road, a river or a landmark."""
    others: Words = _read("countries.toml")["words"]
    return {name: sort.words for name, sort in sorts().items()} | others


@cache
def regions() -> Mapping[str, Region]:
    rows = _read("regions.toml").items()
    return {name: Region(row["names"], row.get("words", {})) for name, row in rows}


@cache
def countries() -> Mapping[str, Country]:
    return {
        name: Country(
            tuple(sorts()[piece].but(count=count) for piece, count in row["pieces"].items()),
            sorts()[row.get("house", "building")].but(count=row["buildings"]),
            *(row["river"], row.get("side_roads", 0.5), row.get("staple", ""), row.get("look", "")),
            regions()[row.get("region", USUAL_REGION)],
        )
        for name, row in _read("countries.toml")["countries"].items()
    }


def country_of(country: str | Country) -> Country:
    if not isinstance(country, str):
        return country
    if (name := country.strip().casefold()) not in countries():
        raise Unreadable(f"There is no country '{country}'. {suggest(name, countries())}")
    return countries()[name]


class Namer:
    """Names a table's pieces. No two share a first word, so that word alone is enough to type.

    It takes the same draws from `rng` in any region, so that a region changes only the names.
    """

    def __init__(self, rng: Random, region: Region) -> None:
        usual = regions()[USUAL_REGION].names
        self.rng, self.words, self.left = rng, region.words, rng.sample(usual, len(usual))
        self.local = Random(" ".join(self.left))
        if region.names != usual:
            self.left = self.local.sample(region.names, len(region.names))

    def __call__(self, what: Sort | str) -> str:
        key, usual = (what, usual_words()[what]) if isinstance(what, str) else (what.id, what.words)
        word = self.rng.choice(usual)
        return f"{self.left.pop()} {self.local.choice(self.words.get(key, (word,)))}"


def landmark(region: Region, seed: object, taken: Collection[str]) -> str:
    """A name for an objective on open ground, whose first word starts none of those `taken`."""
    rng, used = Random(f"landmark/{seed}"), {name.split()[0] for name in taken}
    free = [name for name in region.names if name not in used]
    word = rng.choice((usual_words() | region.words)["landmark"])
    return f"{rng.choice(free)} {word}" if free else f"{word} {len(taken)}"
