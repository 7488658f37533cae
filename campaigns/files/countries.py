"""The `region`, [countries] and [regions] of a scenario or a campaign."""

from collections.abc import Collection, Mapping
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from campaigns.engine import RuleSet
from campaigns.engine.units import plain
from campaigns.errors import suggest
from campaigns.files.reading import Name, Section, Word, faulty
from campaigns.table.countries import (
    LOOKS,
    WORTH_HOLDING,
    Country,
    Region,
    Sort,
    countries,
    regions,
    sorts,
    usual_words,
)
from campaigns.table.generator import pieces_under

# Enough for a table's eight pieces, its roads and river, and three objectives on open ground.
FEWEST_NAMES = 14
Span = Annotated[float, Field(ge=5, le=30)]
Part = Annotated[Name, Field(max_length=30)]
LastWords = Annotated[list[Part], Field(min_length=1, max_length=20)]


def _counted(value: Any) -> Any:
    return value if isinstance(value, dict | SortEntry) else {"count": value}


class SortEntry(Section):
    """A bare number is its `count`."""

    count: Annotated[int, Field(ge=0, le=20)] = 1
    like: Word | None = None
    kind: Word | None = None
    size: tuple[Span, Span] | None = None
    words: LastWords | None = None


class CountryEntry(Section):
    """What is left out is as in the country that it is `like`."""

    like: Word = "farmland"
    look: Word | None = None
    region: Word | None = None
    pieces: (
        Annotated[dict[Word, Annotated[SortEntry, BeforeValidator(_counted)]], Field(max_length=20)]
        | None
    ) = None
    house: Word | None = None
    staple: Word | None = None
    buildings: Annotated[int, Field(ge=0, le=20)] | None = None
    river: Annotated[float, Field(ge=0, le=1)] | None = None
    side_roads: Annotated[float, Field(ge=0, le=2)] | None = None


class RegionEntry(Section):
    """Its `names` and `words` are added to those of any region that it is `like`."""

    like: Word | None = None
    names: Annotated[list[Part], Field(max_length=200)] = []
    words: dict[Word, LastWords] = {}


class Lands(Section):
    """The keys that scenarios and campaigns share."""

    region: Word | None = None
    countries: Annotated[dict[Word, CountryEntry], Field(max_length=30)] = {}
    regions: Annotated[dict[Word, RegionEntry], Field(max_length=30)] = {}


def build_countries(book: RuleSet, file: Lands, faults: list[str]) -> dict[str, Country]:
    """Every country that a file may name: the shipped ones, and its own."""
    return _Reader(book, file, faults).countries()


class _Reader:
    def __init__(self, book: RuleSet, file: Lands, faults: list[str]) -> None:
        self.book, self.file, self.faults = book, file, faults
        own = {name: self._region(entry, f"regions.{name}") for name, entry in file.regions.items()}
        self.regions = {**regions(), **own}

    def countries(self) -> dict[str, Country]:
        known = dict(countries())
        if region := self._named_region(self.file.region, "region"):
            known = {name: country.but(region=region) for name, country in known.items()}
        entries = self.file.countries.items()
        return known | {name: self._country(name, entry, known) for name, entry in entries}

    def _known(self, word: str | None, known: Collection[str], key: str, what: str) -> str:
        """The word if it is known, or else ""."""
        if word and word not in known:
            self.faults.append(f"{key}: there is no {what} '{word}'. {suggest(word, known)}")
        return word if word and word in known else ""

    def _named_region(self, word: str | None, key: str) -> Region | None:
        if faulty(self.faults, "regions", f"regions.{word}"):
            return None
        return self.regions.get(self._known(word, self.regions, key, "region"))

    def _region(self, entry: RegionEntry, key: str) -> Region:
        like = regions().get(self._known(entry.like, regions(), f"{key}.like", "region"))
        like = like or Region((), {})
        own = (piece for country in self.file.countries.values() for piece in country.pieces or ())
        named = [*usual_words(), *own]
        for piece in entry.words:
            self._known(piece, named, f"{key}.words.{piece}", "piece")
        names: dict[str, str] = {}
        for name in entry.names:
            if (first := plain(name.split()[0])) in names:
                self.faults.append(
                    f"{key}.names: {names[first]} and {name} start with the same word, which is "
                    "all that a player types. Change one."
                )
            names[first] = name
        names = {plain(name): name for name in like.names} | names
        if len(names) < FEWEST_NAMES and not faulty(self.faults, f"{key}.names", f"{key}.like"):
            self.faults.append(
                f"{key}.names: a table needs {FEWEST_NAMES} names. Add more, or a region that it "
                "is 'like'."
            )
        words = like.words | {piece: tuple(words) for piece, words in entry.words.items()}
        enough = len(names) >= FEWEST_NAMES
        return Region(tuple(names.values()) if enough else regions()["england"].names, words)

    def _country(self, name: str, entry: CountryEntry, known: Mapping[str, Country]) -> Country:
        key, before = f"countries.{name}", len(self.faults)
        # A shipped country that is defined again is changed, and not replaced.
        like = name if name in known and "like" not in entry.model_fields_set else entry.like
        base = known[self._known(like, known, f"{key}.like", "country") or "farmland"]
        pieces = base.pieces
        if entry.pieces is not None:
            made = (self._sort(n, piece, f"{key}.pieces.{n}") for n, piece in entry.pieces.items())
            pieces = tuple(sort for sort in made if sort and sort.count)
        houses = [sort.id for sort in sorts().values() if sort.kind == "building"]
        house = sorts()[
            self._known(entry.house, houses, f"{key}.house", "building") or base.house.id
        ]
        ids = [sort.id for sort in pieces] if entry.pieces is None else list(entry.pieces)
        if not faulty(self.faults, f"{key}.pieces", f"{key}.pieces.{entry.staple}"):
            self._known(entry.staple, ids, f"{key}.staple", "piece")
        country = base.but(
            pieces=pieces,
            house=house.but(count=base.house.count if entry.buildings is None else entry.buildings),
            staple=entry.staple or base.staple,
            look=self._known(entry.look, LOOKS, f"{key}.look", "look") or base.look or "grass",
            region=self._named_region(entry.region, f"{key}.region") or base.region,
            **entry.model_dump(include={"river", "side_roads"}, exclude_none=True),
        )
        usable = (*self._usable(pieces), country.house)
        if any(sort.count and sort.kind in WORTH_HOLDING for sort in usable):
            return country
        if len(self.faults) == before:
            self.faults.append(
                f"{key}: it has nothing to fight for. Raise 'buildings', or add a hill or a wood."
            )
        return base

    def _usable(self, pieces: tuple[Sort, ...]) -> list[Sort]:
        return pieces_under(pieces, self.book.terrain, self.book.table(None).hexes)

    def _sort(self, name: str, entry: SortEntry, key: str) -> Sort | None:
        if not entry.like and name not in sorts():
            if not faulty(self.faults, f"{key}.like"):
                self.faults.append(
                    f"{key}: there is no piece '{name}'. For one of your own, say which it is "
                    f"'like'. {suggest(name, sorts())}"
                )
            return None
        if not (like := self._known(entry.like or name, sorts(), f"{key}.like", "piece")):
            return None
        sort = sorts()[like]
        words = entry.words or (sort.words if name == like else [name.title()])
        sort = sort.but(id=name, count=entry.count, words=tuple(words))
        sort = sort.but(size=tuple(sorted(entry.size or sort.size)))
        kinds = [kind for kind in self.book.terrain if kind in sorts()]
        if self._known(entry.kind, kinds, f"{key}.kind", "kind of piece"):
            sort = sort.but(kinds=(entry.kind,), look=like)
        if entry.count and not entry.kind and not self._usable((sort,)):
            self.faults.append(
                f"{key}: {self.book.name} has no '{sort.kind}'. Leave it out, or give the 'kind' "
                f"that it counts as: {', '.join(kinds)}."
            )
        return sort
