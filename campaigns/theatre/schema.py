"""The keys of a campaign file."""

from typing import Annotated

from pydantic import Field

from campaigns.files.countries import Lands
from campaigns.files.reading import Name, Number, Section, Text, Word
from campaigns.files.tables import TableEntry

Small = Annotated[int, Field(ge=0, le=100)]


class TroopEntry(Section):
    """`names` gives one unit for each name."""

    type: Word
    name: Name | None = None
    names: Annotated[list[Name], Field(max_length=200)] = []
    count: Annotated[int, Field(ge=1, le=200)] = 1
    traits: list[Word] = []
    group: Name | None = None


class LeaderEntry(Section):
    name: Name
    trait: Word | None = None
    personality: Word | None = None


class ForceEntry(Section):
    name: Name
    at: Name
    leader: LeaderEntry | None = None
    dug_in: bool = False
    units: Annotated[list[TroopEntry], Field(min_length=1, max_length=200)]


class GoingEntry(Section):
    foot: Annotated[int, Field(ge=0, le=9)] | None = None
    heavy: Annotated[int, Field(ge=0, le=9)] | None = None
    supply: bool | None = None
    frontage: Annotated[int, Field(ge=1, le=100)] | None = None
    covert: bool | None = None


class FactionEntry(Section):
    id: Word
    name: Name
    briefing: Text = ""
    goals: list[Name] = []
    options: dict[Word, bool | int | Name] = {}
    road_kinds: dict[Word, GoingEntry] = {}
    forces: Annotated[list[ForceEntry], Field(min_length=1, max_length=50)]
    replacements: Annotated[list[TroopEntry], Field(max_length=200)] = []


class PlaceEntry(Section):
    """Without a `table`, one is laid for its `country`."""

    name: Name
    at: tuple[Number, Number]
    value: Small = 1
    held_by: Word | None = None
    supplies: Word | None = None
    country: Word = "forest"
    table: TableEntry | None = None


class RoadEntry(Section):
    """A road through two or more places."""

    through: Annotated[list[Name], Field(min_length=2, max_length=500)]
    kind: Word = "road"


class EventEntry(Section):
    name: Name
    text: Text = ""
    copies: Annotated[int, Field(ge=1, le=20)] = 1
    side: Word | None = None
    slows: list[Word] = []
    blinds: bool = False
    grounds_aircraft: bool = False
    delays: bool = False
    replacements: Small = 0
    reveals: bool = False


class CampaignFile(Lands):
    name: Name
    rules: Word
    briefing: Text = ""
    turns: Annotated[int, Field(ge=1, le=200)] | None = None
    layers: dict[Word, bool] = {}
    numbers: dict[Word, Small] = {}
    road_kinds: dict[Word, GoingEntry] = {}
    places: Annotated[list[PlaceEntry], Field(min_length=2, max_length=500)]
    roads: Annotated[list[RoadEntry], Field(max_length=2000)]
    sides: tuple[FactionEntry, FactionEntry]
    events: Annotated[list[EventEntry], Field(max_length=100)] | None = None
