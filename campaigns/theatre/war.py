"""A war's state: whole (War), being edited (WarDraft), or as one side knows it (WarView)."""

import math
from dataclasses import field
from typing import Any

from campaigns.engine import BattleRecord, Event, Result, Unit
from campaigns.records import Record
from campaigns.table import Point
from campaigns.theatre.campaign import Campaign, Card, Leader

PRESENT, RECOVERING, LOST = "present", "recovering", "lost"
WITHDRAWN = "withdrawn"
MARCHES = ("move", "attack")


class Member(Record, tag="theatre.Member"):
    """A unit on the roster. `log` has what befell it between battles, after how many of them."""

    force: str
    strength: int
    state: str = PRESENT
    marks: frozenset[str] = frozenset()
    experience: int = 0
    prisoner: bool = False
    group: str = ""
    log: tuple[tuple[int, str], ...] = ()


class Force(Record, tag="theatre.Force"):
    """Units that march together. `size` is how many replacements bring it back up to.

    `order` stands until it is done, and `ordered` says that it was given this turn. `progress`
    counts the turns spent on a slow road, and `cut` those out of supply. For this turn only:
    `came` is the place that it left, `caught` says how the enemy stopped its march ("crossing"
    or "leaving"), and the flags say that it `fought`, and that an event `delayed` it.
    `deputies` led forces that merged into this one. `fuel` is what is left of a full `tank`,
    which is 0 for a force that needs none.
    """

    id: str
    side: int
    label: str
    name: str
    place: str
    size: int
    leader: Leader | None = None
    order: str = "hold"
    target: str = ""
    ordered: bool = False
    progress: int = 0
    dug: bool = False
    fatigue: int = 0
    cut: int = 0
    came: str = ""
    caught: str = ""
    fought: bool = False
    delayed: bool = False
    deputies: tuple[Leader, ...] = ()
    motorised: bool = False
    tank: int = 0
    fuel: int = 0

    @property
    def is_dry(self) -> bool:
        return self.tank > 0 and not self.fuel

    @property
    def drives(self) -> bool:
        """Whether it has the wheels and the fuel for two roads in a turn."""
        return self.motorised and (not self.tank or self.fuel > 1)


class Site(Record, tag="theatre.Site"):
    """What the war has left at a place: a line of trenches for each edge defended, and wrecks."""

    trenches: tuple[str, ...] = ()
    wrecks: tuple[tuple[str, Point], ...] = ()


class Sighting(Record, tag="theatre.Sighting"):
    """A report of an enemy force. Only a `sure` one has its name, its leader and its true size.

    `force` is the force behind it, or "" for a false report; views leave it out.
    """

    label: str
    place: str
    turn: int
    units: int
    points: int
    dug: bool = False
    sure: bool = False
    name: str = ""
    force: str = ""
    leader: str = ""
    motorised: bool = False


class Front(Record, tag="theatre.Front"):
    """What the map's rules read. Who holds each place, the weather and past battles are public.

    `assaults` counts the battles that each side has marched into. By the keys of the calendar,
    `met` has the turn on which a fixture's conditions first held, and `passed` that on which it
    happened.
    """

    campaign: Campaign
    turn: int
    forces: dict[str, Force]
    members: dict[str, Member]
    holders: dict[str, int | None]
    sites: dict[str, Site]
    weather: Card | None
    battles: tuple[BattleRecord, ...]
    assaults: tuple[int, int]
    result: Result | None
    met: dict[str, int] = field(default_factory=dict, kw_only=True)
    passed: dict[str, int] = field(default_factory=dict, kw_only=True)

    @property
    def over(self) -> bool:
        return self.result is not None

    def name(self, side: int) -> str:
        return self.campaign.sides[side].name

    def place_name(self, place: str) -> str:
        return self.campaign.places[place].name

    def army(self, side: int) -> list[Force]:
        return [force for force in self.forces.values() if force.side == side]

    def at(self, place: str, side: int) -> list[Force]:
        return [f for f in self.forces.values() if f.place == place and f.side == side]

    def serving(self, force: Force, *states: str) -> list[str]:
        """The ids of a force's units in the given states, or of all that are not lost."""
        states = states or (PRESENT, RECOVERING)
        return [key for key, m in self.members.items() if m.force == force.id and m.state in states]

    def fighters(self, force: Force) -> list[str]:
        """Those of a force who could stand on a table today."""
        return [u for u in self.serving(force, PRESENT) if not self.campaign.is_support(u)]

    def unit(self, key: str) -> Unit:
        """A unit as it would enter a battle."""
        member, unit = self.members[key], self.campaign.units[key]
        traits = unit.traits | {"veteran"} if self.is_veteran(key) else unit.traits
        if "green" in traits and not self.is_green(key):
            traits -= {"green"}
        group = member.group or unit.group
        return unit.but(strength=member.strength, marks=member.marks, traits=traits, group=group)

    def is_veteran(self, key: str) -> bool:
        earned = self.members[key].experience >= self.campaign.number("veteran_at")
        return earned or "veteran" in self.campaign.units[key].traits

    def is_green(self, key: str) -> bool:
        seasoned = self.campaign.tables["numbers"].get("seasoned_at", math.inf)
        return (
            "green" in self.campaign.units[key].traits and self.members[key].experience < seasoned
        )

    def is_damaged(self, key: str) -> bool:
        member = self.members[key]
        return bool(member.marks) or member.strength < self.campaign.units[key].strength

    def is_heavy(self, force: Force) -> bool:
        return any(map(self.campaign.is_heavy, self.serving(force)))

    def is_worn(self, force: Force) -> bool:
        return force.fatigue >= self.campaign.number("worn_at")

    def has_trait(self, force: Force, trait: str) -> bool:
        return self.leadership(force, trait) > 0

    def leadership(self, force: Force, trait: str) -> int:
        """How much of a usual trait's effect a leader has. A file's own trait may mix several."""
        own = force.leader.trait if force.leader else ""
        return int(self.campaign.tables.get("own_traits", {}).get(own, {own: 1}).get(trait, 0))

    def pool(self, side: int) -> list[str]:
        """The replacements that a side has yet to draw."""
        done = [f for f in self.campaign.calendar if f.side == side and f.key in self.passed]
        drafted = [unit for fixture in done if fixture.kind == "draft" for unit in fixture.units]
        recalled = {unit for fixture in done if fixture.leaves for unit in fixture.units}
        units = (*self.campaign.sides[side].pool, *drafted)
        return [unit for unit in units if unit not in self.members and unit not in recalled]

    def score(self, side: int) -> int:
        places = self.campaign.places
        return sum(places[key].value for key, holder in self.holders.items() if holder == side)


class WarView(Front, tag="theatre.WarView"):
    """One side's knowledge: its own forces and units, and its reports of the enemy's."""

    side: int
    sightings: tuple[Sighting, ...]


class War(Front, tag="theatre.War"):
    """Everything. `seed` settles what nobody may see thrown: the fog and the order of the deck.

    `raised` counts the forces that each side has ever had, so that no label is used twice.
    """

    seed: str
    sightings: tuple[tuple[Sighting, ...], tuple[Sighting, ...]]
    raised: tuple[int, int]
    # What the battles so far have taught the rules: see `Board.learned`.
    learned: dict[str, Any] = field(default_factory=dict)
    # Of the places that the calendar waits on, those that have changed hands.
    fallen: frozenset[str] = frozenset()

    def draft(self) -> "WarDraft":
        draft = object.__new__(WarDraft)
        draft.__dict__.update({name: self.__dict__[name] for name in War._fields}, _told=[])
        for name in ("forces", "members", "holders", "sites"):
            draft.__dict__[name] = dict(self.__dict__[name])
        return draft

    def view(self, side: int) -> WarView:
        public = {name: self.__dict__[name] for name in Front._fields}
        units = self.campaign.units
        public["forces"] = {force.id: force for force in self.army(side)}
        public["members"] = {key: m for key, m in self.members.items() if units[key].side == side}
        public["campaign"] = self.campaign.as_known[side]
        known = {fixture.key for fixture in public["campaign"].calendar}
        for name in ("met", "passed"):
            public[name] = {key: turn for key, turn in public[name].items() if key in known}
        # A reported force that has since marched into one of this side's is there for it to see.
        met = {f.id: f.place for f in self.army(1 - side) if self.at(f.place, side)}
        reports = tuple(
            seen.but(force="", place=met[seen.force], turn=self.turn)
            if seen.force in met
            else seen.but(force="")
            for seen in self.sightings[side]
        )
        return WarView(**public, side=side, sightings=reports)


class WarDraft(War, tag="theatre.WarDraft"):
    """A war that one step is editing."""

    def set(self, **fields: Any) -> None:
        self.__dict__.update(fields)

    def change(self, force: Force, **fields: Any) -> Force:
        changed = self.forces[force.id] = self.forces[force.id].but(**fields)
        return changed

    def amend(self, unit: str, note: str = "", **fields: Any) -> None:
        """Change a unit, with a line for its service record."""
        member = self.members[unit]
        if note:
            fields["log"] = (*member.log, (len(self.battles), f"Turn {self.turn}: {note}."))
        self.members[unit] = member.but(**fields)

    def lose(self, unit: str, note: str = "", prisoner: bool = False) -> None:
        self.amend(unit, note, state=LOST, strength=0, marks=frozenset(), prisoner=prisoner)

    def tell(self, kind: str, text: str, side: int | None = None, **details: Any) -> None:
        self.__dict__["_told"].append(Event(kind, text, side, turn=self.turn, **details))

    def confide(self, kind: str, text: str, side: int) -> None:
        self.tell(kind, text, side, seen_by=side)

    def finish(self) -> tuple[War, list[Event]]:
        war = object.__new__(War)
        war.__dict__.update({name: self.__dict__[name] for name in War._fields})
        return war, self.__dict__["_told"]
