"""The keys of a campaign file."""

import datetime
import re
from contextlib import suppress
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, model_validator

from campaigns.files.countries import Lands
from campaigns.files.reading import Name, Number, Section, Text, Word
from campaigns.files.tables import TableEntry

Small = Annotated[int, Field(ge=0, le=100)]
Turn = Annotated[int, Field(ge=1, le=200)]
Command = Annotated[int, Field(ge=-1, le=1)]


def _iso(value: Any) -> str:
    """A date as text, so that a draft of the file is JSON too. 01/02/1943 could be either month."""
    text = value.isoformat()[:10] if isinstance(value, datetime.date) else str(value)
    text = re.sub(r"(?<=\d)(st|nd|rd|th)\b|[,.]", "", text).strip()
    for form in ("%Y-%m-%d", "%Y/%m/%d", "%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y"):
        with suppress(ValueError):
            if (day := datetime.datetime.strptime(text, form).date()).year < 9000:
                return day.isoformat()
    raise ValueError('should be a real date, written as 1943-02-19 or "19 February 1943"')


Date = Annotated[str, BeforeValidator(_iso)]


class WhenEntry(Section):
    """A bare number stands for `turn`, and a bare date for `date`."""

    turn: Turn | None = None
    date: Date | None = None
    falls: Name | None = None
    to: Word | None = None
    cut_off: Word | None = None
    battles: Turn | None = None
    delay: Small = 0
    known: bool = False

    @model_validator(mode="before")
    @classmethod
    def _bare(cls, value: Any) -> Any:
        if isinstance(value, dict):
            return value
        if re.fullmatch(r"\s*-?\d+(\.0*)?\s*", str(value)):
            return {"turn": value}
        with suppress(ValueError):
            return {"date": _iso(value)}
        raise ValueError('should be a turn, a date such as 1943-02-19, or { falls = "PLACE" }')


class TraitEntry(Section):
    """`attack` and `defence` change command, and `casualties` the casualty roll."""

    attack: Command = 0
    defence: Command = 0
    casualties: Annotated[int, Field(ge=-3, le=3)] = 0
    watchful: bool = False
    tireless: bool = False


class TroopEntry(Section):
    """`names` gives one unit for each name."""

    type: Word
    name: Name | None = None
    names: Annotated[list[Name], Field(max_length=200)] = []
    count: Annotated[int, Field(ge=1, le=200)] = 1
    traits: list[Word] = []
    group: Name | None = None


class ReplacementEntry(TroopEntry):
    arrives: WhenEntry | None = None
    withdrawn: WhenEntry | None = None


class LeaderEntry(Section):
    name: Name
    trait: Word | None = None
    personality: Word | None = None


class ForceEntry(Section):
    name: Name
    at: Name
    leader: LeaderEntry | None = None
    dug_in: bool = False
    motorised: bool = False
    fuel: Annotated[int, Field(ge=1, le=100)] | None = None
    arrives: WhenEntry | None = None
    withdrawn: WhenEntry | None = None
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
    replacements: Annotated[list[ReplacementEntry], Field(max_length=200)] = []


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
    """With `when` it is on the calendar, and not in the deck."""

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
    drains: Small = 0
    when: WhenEntry | None = None
    lasts: Turn = 1


class CampaignFile(Lands):
    name: Name
    rules: Word
    briefing: Text = ""
    turns: Turn | None = None
    starts: Date | None = None
    days_a_turn: Annotated[int, Field(ge=1, le=31)] = 1
    traits: Annotated[dict[Word, TraitEntry], Field(max_length=100)] = {}
    layers: dict[Word, bool] = {}
    numbers: dict[Word, Small] = {}
    road_kinds: dict[Word, GoingEntry] = {}
    places: Annotated[list[PlaceEntry], Field(min_length=2, max_length=500)]
    roads: Annotated[list[RoadEntry], Field(max_length=2000)]
    sides: tuple[FactionEntry, FactionEntry]
    events: Annotated[list[EventEntry], Field(max_length=100)] | None = None
