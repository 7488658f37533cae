"""What a war starts from, and what never changes in it."""

import datetime
import tomllib
from collections.abc import Iterable
from dataclasses import field
from functools import cached_property
from importlib.resources import files
from typing import Any, ClassVar

from campaigns.engine import RuleSet, Unit
from campaigns.engine.tables import merged
from campaigns.memo import Memo
from campaigns.records import Record, decode
from campaigns.table import Country, Point, Table


def _read(package: str, *path: str) -> dict[str, Any]:
    file = files(package).joinpath(*path)
    return dict(decode(tomllib.loads(file.read_text("utf-8")))) if file.is_file() else {}


def default_tables() -> dict[str, Any]:
    tables, names = _read(__package__, "tables.toml"), _read(__package__, "names.toml")
    # A war keeps the names that it draws from, so that it replays the same in a later version.
    tables["commanders"] |= {key: names[key] for key in ("ranks", "surnames", "nations")}
    return tables


def arms_of(rules: RuleSet) -> dict[str, Any]:
    """What the map needs to know of a rule set: arms.toml, and its own campaign.toml over that."""
    arms = merged(
        _read(__package__, "arms.toml"), _read("campaigns.rules", rules.id, "campaign.toml")
    )
    # A unit type from a house-rule file goes with the one that it is like.
    for kind, row in rules.tables["units"].items():
        for arm in ("vehicles", "guns", "aircraft", "leaders"):
            arms[arm] += (kind,) * (row.get("like") in arms[arm] and kind not in arms[arm])
    return arms


class Place(Record, tag="theatre.Place"):
    """`source` is the side that draws supply here. Without a `table`, one is laid from `seed`."""

    id: str
    name: str
    at: Point
    value: int = 1
    holder: int | None = None
    source: int | None = None
    country: str = "forest"
    seed: int = 0
    table: Table | None = None


class Road(Record, tag="theatre.Road"):
    a: str
    b: str
    kind: str = "road"


class Leader(Record, tag="theatre.Leader"):
    """`personality` is how he fights when the AI has his side."""

    name: str
    trait: str = ""
    personality: str = ""


class Formation(Record, tag="theatre.Formation"):
    """A force as it enters the war. `fuel` is the roads that it goes on a fill, if it needs any."""

    name: str
    place: str
    units: tuple[str, ...]
    leader: Leader | None = None
    dug: bool = False
    motorised: bool = False
    fuel: int = 0


class Faction(Record, tag="theatre.Faction"):
    """One side. It wins by holding all its `goals`; `pool` has its replacements, by unit id."""

    id: str
    name: str
    briefing: str
    goals: tuple[str, ...]
    formations: tuple[Formation, ...]
    pool: tuple[str, ...]
    options: dict[str, Any]
    road_kinds: dict[str, Any]


class Card(Record, tag="theatre.Card"):
    """One card of the event deck."""

    name: str
    text: str = ""
    side: str = ""
    slows: tuple[str, ...] = ()
    blinds: bool = False
    grounds_aircraft: bool = False
    delays: bool = False
    replacements: int = 0
    reveals: bool = False
    drains: int = 0


class When(Record, tag="theatre.When"):
    """Conditions that must all hold at the start of a turn, and the turns of `delay` after that.

    `turn` is the earliest. The place `falls` must have changed hands, and be held by `to` if that
    is given. The side `cut_off` must have a force out of supply.
    """

    turn: int = 0
    falls: str = ""
    to: int | None = None
    cut_off: int | None = None
    battles: int = 0
    delay: int = 0


class Fixture(Record, tag="theatre.Fixture"):
    """One thing on the calendar. It is a secret of its `side`, or of neither, unless `known`.

    `kind` is the "arrival" of a `formation`, the "withdrawal" of its `units`, a "draft" of them
    for the pool, the "recall" of one, or an "event", whose `card` `lasts` some turns.
    """

    key: str
    kind: str
    when: When
    name: str
    side: int | None = None
    known: bool = False
    units: tuple[str, ...] = ()
    formation: Formation | None = None
    card: Card | None = None
    lasts: int = 1

    @property
    def leaves(self) -> bool:
        return self.kind in ("withdrawal", "recall")


class Campaign(Record, tag="theatre.Campaign"):
    """`units` has every unit that may ever serve. `turns` is None for a war without a limit.

    `starts` is the first turn's date in ISO form, or "", and a turn lasts `days`. What is on the
    `calendar` to arrive is in neither side's `formations` or `pool`.
    """

    id: str
    name: str
    briefing: str
    rules: RuleSet
    sides: tuple[Faction, Faction]
    places: dict[str, Place]
    roads: tuple[Road, ...]
    units: dict[str, Unit]
    turns: int | None
    deck: tuple[Card, ...]
    tables: dict[str, Any]
    arms: dict[str, Any]
    # The places' countries as the war began with them. A war of save format 1 has none.
    countries: dict[str, Country] = field(default_factory=dict)
    starts: str = ""
    days: int = 1
    calendar: tuple[Fixture, ...] = ()

    bulky: ClassVar[bool] = True

    def plays(self, layer: str) -> bool:
        return bool(self.tables["layers"][layer])

    def settles(self, rule: str) -> bool:
        """Whether a rule under `aftermath` is in force. Older saves have none."""
        return bool(self.tables.get("aftermath", {}).get(rule))

    def number(self, name: str) -> int:
        return int(self.tables["numbers"][name])

    def date(self, turn: int) -> str:
        """The day on which a turn begins, as "19 February 1943", or "" in a war without dates."""
        if not self.starts:
            return ""
        day = datetime.date.fromisoformat(self.starts) + datetime.timedelta((turn - 1) * self.days)
        return f"{day.day} {day:%B} {day.year}"

    def dated(self, turn: int) -> str:
        """A turn's date, to follow its number."""
        return f", {self.date(turn)}" if self.starts else ""

    def going(self, side: int, kind: str) -> dict[str, Any]:
        """What a kind of road means to one side."""
        row: dict[str, Any] = self.sides[side].road_kinds[
            kind if self.plays("road_kinds") else "road"
        ]
        return row

    def look(self, place: Place) -> str:
        """How the ground at a place is drawn."""
        country = self.countries.get(place.country)
        return (place.table and place.table.look) or (country.look if country else "")

    def is_heavy(self, unit: str) -> bool:
        return self.units[unit].type in self.arms["vehicles"] + self.arms["guns"]

    def is_support(self, unit: str) -> bool:
        return self.rules.types[self.units[unit].type].support

    def named(self, units: Iterable[str]) -> list[str]:
        return [self.units[unit].name for unit in units]

    @cached_property
    def links(self) -> dict[str, dict[str, str]]:
        """For each place, the kind of road to each of its neighbours."""
        links: dict[str, dict[str, str]] = {place: {} for place in self.places}
        for road in self.roads:
            links[road.a][road.b] = links[road.b][road.a] = road.kind
        return links

    @cached_property
    def first_holders(self) -> dict[str, int | None]:
        holders = {place.id: place.holder for place in self.places.values()}
        return holders | {f.place: side for side in (0, 1) for f in self.sides[side].formations}

    @cached_property
    def as_known(self) -> tuple["Campaign", ...]:
        """For each side, the campaign without what its calendar keeps from that side."""
        copies = []
        for side in (0, 1):
            known = tuple(one for one in self.calendar if one.known or one.side == side)
            copies.append(self if known == self.calendar else self.but(calendar=known))
            copies[-1].__dict__["memo"] = self.memo
        return tuple(copies)

    @cached_property
    def memo(self) -> Memo:
        """Graphs, distances and tables, which depend only on the campaign."""
        return Memo(4_000)
