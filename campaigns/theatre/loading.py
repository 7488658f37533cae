"""A campaign from its file, with every fault named by its key."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from itertools import pairwise
from pathlib import Path
from typing import Any
from zlib import crc32

import networkx as nx

from campaigns.engine import RuleSet, Unit
from campaigns.engine.units import plain
from campaigns.errors import BadFile, Refusal, suggest
from campaigns.files.countries import build_countries
from campaigns.files.forces import UnitEntry, check_options, enlist
from campaigns.files.reading import faulty, validated
from campaigns.files.rulebooks import rules_named, written_rules
from campaigns.files.tables import build_table
from campaigns.records import decode
from campaigns.theatre.calendar_file import CalendarReader, own_trait
from campaigns.theatre.campaign import (
    Campaign,
    Card,
    Faction,
    Formation,
    Leader,
    Place,
    Road,
    arms_of,
    default_tables,
)
from campaigns.theatre.routes import march_graph, supplied
from campaigns.theatre.schema import CampaignFile, EventEntry, GoingEntry, TroopEntry

MOST_UNITS = 2000
_AT_LEAST_ONE = (
    "worn_at",
    "seasoned_at",
    "veteran_at",
    "scout_reach",
    "column_arrives",
    "neighbour_arrives",
)
_DEFINED_BY = {
    "side": "sides[*].id",
    "place": "places[*].name",
    "kind of road": "road_kinds",
    "trait": "traits",
}


def build_campaign(data: dict[str, Any], path: Path, book: RuleSet | None = None) -> Campaign:
    """`book` stands in for the rule set that the file names."""
    unknown: list[str] = []
    file = validated(CampaignFile, data, str(path), unknown)
    for number, side in enumerate(file.sides, 1):
        entries = [*side.replacements, *(unit for force in side.forces for unit in force.units)]
        if sum(len(entry.names) or entry.count for entry in entries) > MOST_UNITS:
            fault = f"sides[{number}]: that is over the limit of {MOST_UNITS} units. Raise fewer."
            raise BadFile(str(path), [*unknown, fault])
    try:
        reader = _Reader(file, rules_named(written_rules(data, file.rules), book, path), unknown)
    except Refusal as refusal:
        raise BadFile(str(path), [*unknown, f"rules: {refusal}"]) from None
    campaign = reader.campaign(path.stem)
    if reader.faults:
        raise BadFile(str(path), reader.faults)
    return campaign


def place_id(name: str) -> str:
    return re.sub(r"\W+", "-", plain(name)).strip("-") or name


class _Reader:
    def __init__(self, file: CampaignFile, book: RuleSet, faults: list[str]) -> None:
        self.file, self.book, self.tables = file, book, default_tables()
        self.faults, self.countries = faults, build_countries(book, file, faults)
        self.unsure = {what for what, key in _DEFINED_BY.items() if faulty(faults, key)}
        self.ids = [side.id for side in file.sides]
        self.places: dict[str, Place] = {}
        self.units: dict[str, Unit] = {}
        self.letters: Counter[tuple[int, str]] = Counter()
        self.names: Counter[tuple[int, str]] = Counter()
        self.calendar = CalendarReader(file, faults, self._place, self._side_of)

    def campaign(self, name: str) -> Campaign:
        file, tables = self.file, self.tables
        if self.ids[0] == self.ids[1]:
            self.faults.append("sides: the two need different ids. Change one.")
        self._settings()
        self._places()
        roads, sides, deck = self._roads(), (self._side(0), self._side(1)), self._deck()
        del tables["events"]
        campaign = Campaign(
            *(name, file.name, file.briefing, self.book, sides, self.places, roads),
            *(self.units, file.turns, deck, tables, arms_of(self.book)),
            starts=file.starts or "",
            days=file.days_a_turn,
            calendar=tuple(self.calendar.fixtures),
        )
        used = {place.country for place in self.places.values()}
        campaign = campaign.but(countries={k: c for k, c in self.countries.items() if k in used})
        self._check_map(campaign)
        self._check_ending(campaign)
        return campaign

    def _known(self, word: str, known: Collection[str], key: str, what: str) -> bool:
        if word not in known and what not in self.unsure:
            self.faults.append(f"{key}: there is no {what} '{word}'. {suggest(word, known)}")
        return word in known

    def _side_of(self, word: str | None, key: str) -> int | None:
        return self.ids.index(word) if word and self._known(word, self.ids, key, "side") else None

    def _place(self, name: str, key: str) -> str:
        """A place's id, or "" for an unknown one."""
        if place_id(name) in self.places:
            return place_id(name)
        self._known(name, [place.name for place in self.places.values()], key, "place")
        return ""

    def _settings(self) -> None:
        file, tables = self.file, self.tables
        for section, given in (("layers", file.layers), ("numbers", file.numbers)):
            for name, value in given.items():
                if self._known(name, tables[section], f"{section}.{name}", section[:-1]):
                    tables[section][name] = value
        for name in _AT_LEAST_ONE:
            if tables["numbers"][name] < 1:
                self.faults.append(f"numbers.{name}: should be 1 or more.")
        tables["road_kinds"] = self._goings(file.road_kinds, "road_kinds")
        usual = dict(tables["traits"])
        for name, entry in file.traits.items():
            tables["traits"][name], mix = own_trait(entry, usual)
            tables.setdefault("own_traits", {})[name] = mix

    def _goings(self, given: Mapping[str, GoingEntry], key: str) -> dict[str, Any]:
        """The kinds of road with some changed. A new kind starts as a road."""
        kinds = dict(self.tables["road_kinds"])
        for kind, entry in given.items():
            if key == "road_kinds" or self._known(kind, kinds, f"{key}.{kind}", "kind of road"):
                kinds[kind] = kinds.get(kind, kinds["road"]) | entry.model_dump(exclude_none=True)
                if kinds[kind]["heavy"] and not kinds[kind]["foot"]:
                    self.faults.append(f"{key}.{kind}: men can go where vehicles do. Raise 'foot'.")
        return kinds

    def _places(self) -> None:
        for number, entry in enumerate(self.file.places, 1):
            key, name = f"places[{number}]", place_id(entry.name)
            if name in self.places:
                self.faults.append(f"{key}.name: two places are called {entry.name}. Rename one.")
                continue
            if any(place.at == entry.at for place in self.places.values()):
                self.faults.append(f"{key}.at: another place is at {list(entry.at)}. Move one.")
            if not faulty(self.faults, "countries", f"countries.{entry.country}"):
                self._known(entry.country, self.countries, f"{key}.country", "country")
            source = self._side_of(entry.supplies, f"{key}.supplies")
            holder = self._side_of(entry.held_by, f"{key}.held_by") if entry.held_by else source
            table = None
            if entry.table:
                table = build_table(
                    self.book, entry.table, f"{key}.table", self.faults, self.countries
                )
            country = (entry.table and entry.table.country) or entry.country
            seed = crc32(f"{self.file.name}/{name}".encode())
            self.places[name] = Place(
                name, entry.name, entry.at, entry.value, holder, source, country, seed, table
            )

    def _roads(self) -> tuple[Road, ...]:
        roads: dict[frozenset[str], Road] = {}
        for number, entry in enumerate(self.file.roads, 1):
            key = f"roads[{number}]"
            known = self._known(
                entry.kind, self.tables["road_kinds"], f"{key}.kind", "kind of road"
            )
            for a, b in pairwise(self._place(name, f"{key}.through") for name in entry.through):
                if not (a and b):
                    continue
                if a == b or frozenset((a, b)) in roads:
                    ends = f"{self.places[a].name} to {self.places[b].name}"
                    self.faults.append(f"{key}.through: {ends} is a repeat. Leave it out.")
                else:
                    roads[frozenset((a, b))] = Road(a, b, entry.kind if known else "road")
        return tuple(roads.values())

    def _side(self, side: int) -> Faction:
        entry, key = self.file.sides[side], f"sides[{side + 1}]"
        check_options(self.book, entry.options, f"{key}.options", self.faults)
        formations: list[Formation] = []
        for number, force in enumerate(entry.forces, 1):
            here, leader = f"{key}.forces[{number}]", None
            units = self._enlist(side, force.units, f"{here}.units")
            if units and all(self.units[unit].status == "support" for unit in units):
                self.faults.append(
                    f"{here}.units: nobody can stand on a table. Add a unit that can."
                )
            if any(plain(other.name) == plain(force.name) for other in formations):
                self.faults.append(f"{here}.name: two forces are called {force.name}. Rename one.")
            if force.leader:
                leader = Leader(**force.leader.model_dump(exclude_none=True))
                if leader.personality:
                    known = self.tables["commanders"]["personalities"]
                    self._known(
                        leader.personality, known, f"{here}.leader.personality", "personality"
                    )
                if leader.trait:
                    self._known(
                        leader.trait, self.tables["traits"], f"{here}.leader.trait", "trait"
                    )
            place = self._place(force.at, f"{here}.at")
            start = Formation(force.name, place, units, leader, force.dug_in, force.motorised)
            formations.append(start.but(fuel=force.fuel or 0))
            self.calendar.force(side, force, formations[-1], here)
        if all(force.arrives for force in entry.forces):
            self.faults.append(f"{key}.forces: none starts on the map. Leave out an 'arrives'.")
        pool: list[str] = []
        for number, draft in enumerate(entry.replacements, 1):
            units = self._enlist(side, [draft], f"{key}.replacements", number)
            self.calendar.replacements(side, draft, units, f"{key}.replacements[{number}]")
            pool += () if draft.arrives else units
        goals = [self._place(name, f"{key}.goals") for name in entry.goals]
        return Faction(
            *(entry.id, entry.name, entry.briefing, tuple(dict.fromkeys(filter(None, goals)))),
            formations=tuple(
                f for f, e in zip(formations, entry.forces, strict=True) if not e.arrives
            ),
            pool=tuple(pool),
            options=dict(entry.options),
            road_kinds=self._goings(entry.road_kinds, f"{key}.road_kinds"),
        )

    def _enlist(
        self, side: int, entries: list[TroopEntry], key: str, first: int = 1
    ) -> tuple[str, ...]:
        """Units whose labels, and numbered names, run on through the side's whole roster."""
        ids = []
        for number, entry in enumerate(entries, first):
            if entry.names and (entry.name or entry.count > 1):
                self.faults.append(
                    f"{key}[{number}]: give 'names', or 'name' and 'count'. Not both."
                )
            size, faults = len(entry.names) or entry.count, list[str]()
            plan = UnitEntry(type=entry.type, count=size, traits=entry.traits, group=entry.group)
            units = enlist(self.book, side, self.ids[side], [plan], "", faults)
            self.faults += [f"{key}[{number}]{fault.removeprefix('[1]')}" for fault in faults]
            for index, unit in enumerate(units):
                kind = self.book.types[unit.type]
                self.letters[side, kind.letter] += 1
                label = f"{kind.letter}{self.letters[side, kind.letter]}"
                name = entry.names[index] if entry.names else entry.name or kind.name
                self.names[side, name] += 1
                if not entry.names and (size > 1 or not entry.name or self.names[side, name] > 1):
                    name = f"{name} {self.names[side, name]}"
                ids.append(f"{self.ids[side]}-{label}")
                self.units[ids[-1]] = unit.but(id=ids[-1], label=label, name=name)
        return tuple(ids)

    def _deck(self) -> tuple[Card, ...]:
        """A file whose events are all on the calendar keeps the usual deck."""
        entries = self.file.events
        if entries is None or (entries and all(entry.when for entry in entries)):
            entries = [*(entries or ()), *map(EventEntry.model_validate, self.tables["events"])]
        deck: list[Card] = []
        for number, entry in enumerate(entries, 1):
            key = f"events[{number}]"
            if entry.side:
                self._known(entry.side, [*self.ids, "either", "behind"], f"{key}.side", "side")
            for kind in entry.slows:
                self._known(kind, self.tables["road_kinds"], f"{key}.slows", "kind of road")
            fields = entry.model_dump(exclude={"copies", "when", "lasts"}, exclude_none=True)
            self.calendar.event(entry, card := Card(**decode(fields)), key)
            deck += [] if entry.when else [card] * entry.copies
        return tuple(deck)

    def _check_map(self, campaign: Campaign) -> None:
        graph = nx.compose(*(march_graph(campaign, side, heavy=False) for side in (0, 1)))
        misnamed = faulty(self.faults, "places[*].name", "roads[*].through")
        mainland = max(nx.connected_components(graph), key=len)
        for number, entry in enumerate(self.file.places, 1):
            if place_id(entry.name) not in mainland and not misnamed:
                self.faults.append(
                    f"places[{number}]: {entry.name} cannot be reached. Add a road to it."
                )
        taken = {start.place for start in campaign.sides[0].formations}
        for number, force in enumerate(self.file.sides[1].forces, 1):
            if place_id(force.at) in taken and not force.arrives:
                self.faults.append(
                    f"sides[2].forces[{number}].at: the enemy starts there too. Move one of them."
                )
        unsure = faulty(self.faults, "places[*].supplies", "sides[*].id", "layers.supply")
        unheld = dict.fromkeys(self.places)
        for side, faction in enumerate(campaign.sides):
            if not (supplied(campaign, unheld, side) or unsure):
                self.faults.append(
                    f'places: none supplies the {faction.name} side. Give one supplies = "'
                    f'{faction.id}", or set layers.supply = false.'
                )

    def _check_ending(self, campaign: Campaign) -> None:
        if faulty(self.faults, "turns", "sides[*].goals", "places[*].name", "roads[*].through"):
            return
        if not campaign.turns and not any(side.goals for side in self.file.sides):
            self.faults.append(
                "turns: the war has no way to end. Set 'turns', or a side's 'goals'."
            )
        holders = campaign.first_holders
        for side, faction in enumerate(campaign.sides):
            key, fed = f"sides[{side + 1}].goals", supplied(campaign, dict.fromkeys(holders), side)
            if faction.goals and all(holders[goal] == side for goal in faction.goals):
                self.faults.append(
                    f"{key}: it holds them all from the start. Name a place to take."
                )
            for goal in faction.goals:
                if fed and goal not in fed:
                    self.faults.append(
                        f"{key}: its supply can never reach {self.places[goal].name}. Add a road "
                        "that carries supply, or name another place."
                    )
