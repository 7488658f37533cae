"""The umpire's rulings as players type them. They are read and checked against a view alone."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple, TypeVar

from campaigns.engine import Unit
from campaigns.engine.names import pick
from campaigns.engine.units import plain
from campaigns.errors import Illegal, Refusal, Unreadable
from campaigns.theatre import umpire
from campaigns.theatre.campaign import Fixture
from campaigns.theatre.contact import Battle
from campaigns.theatre.order_prompt import find_place
from campaigns.theatre.timetable import pending
from campaigns.theatre.umpire import Recruits, Ruling
from campaigns.theatre.war import PRESENT, RECOVERING, WarView

T = TypeVar("T")
RULINGS = {
    "rename": "rename f1 to Task Force Baum | rename r2 to Old Guard: a force or a unit",
    "add": "add 2 TYPE, TYPE to f1 | add TYPE to x1 called NAME | "
    "add [enemy] force NAME at PLACE with 3 TYPE: new units",
    "remove": "remove r2 xr1 | remove f2 | remove x1: out of the war, though not as losses",
    "place": "place f1 at PLACE | place r2 in f2 | place r2 at PLACE: at once, even a lost unit",
    "give": "give PLACE to me | to enemy | to nobody: change who holds it",
    "swap": "swap sides: command the enemy from now on, and see all its secrets",
}
_LONGEST_NAME, _MOST_ADDED = 80, 200


class _Named(NamedTuple):
    """One force, by its id or the label of its report, or else some units."""

    force: str = ""
    units: tuple[str, ...] = ()


def enemies_met(view: WarView, battle: Battle | None) -> list[Unit]:
    """The enemy's units that have been in a battle, or are in the one that is waiting."""
    met = {service.unit for record in view.battles for service in record.units}
    met |= {unit.id for unit in battle.scenario.units} if battle else set()
    return [u for u in view.campaign.units.values() if u.id in met and u.side != view.side]


def parse_ruling(view: WarView, battle: Battle | None, line: str) -> Ruling:
    """`line` starts with one of RULINGS, and keeps its capitals. `battle` is any that waits."""
    verb, _, rest = line.partition(" ")
    reader = _Reader(view, battle, verb.casefold())
    read: Callable[[str], Ruling] = getattr(reader, reader.verb)
    return read(rest)


def _cuts(text: str, words: str) -> Iterator[tuple[str, str]]:
    """Each way to part a text at a joining word, which may be in a name too."""
    for found in re.finditer(rf"(?:^| )(?:{words}) ", text, re.IGNORECASE):
        if not text.count('"', 0, found.start()) % 2:
            yield text[: found.start()], text[found.end() :]


def _name(text: str) -> str:
    name = re.sub(r'^"(.*)"$', r"\1", text.strip()).strip()
    if len(name) > _LONGEST_NAME or not any(letter.isalnum() for letter in name):
        raise Illegal(f"A name has a letter or a digit, and {_LONGEST_NAME} at most. Give another.")
    return name


class _Reader:
    def __init__(self, view: WarView, battle: Battle | None, verb: str) -> None:
        self.view, self.battle, self.verb, self.side = view, battle, verb, view.side
        self.units = [*map(view.campaign.units.__getitem__, view.members)]
        self.units += enemies_met(view, battle)

    def rename(self, text: str) -> Ruling:
        named, name = self._parted(text, "to|as", lambda who, name: (self._named(who), _name(name)))
        if named.units[1:]:
            raise Illegal("Units are renamed one at a time. Name one.")
        if named.units:
            return umpire.RenameUnit(self.side, named.units[0], name)
        if named.force in self.view.forces:
            self._check_unused(name, named.force)
        return umpire.RenameForce(self.side, named.force, name)

    def add(self, text: str) -> Ruling:
        if found := re.fullmatch(r"(?:an? )?(enemy |my )?force\b ?(.*)", text, re.IGNORECASE):
            owner = 1 - self.side if plain(found[1] or "") == "enemy" else self.side
            return self._parted(found[2], "at", lambda name, rest: self._force(owner, name, rest))
        text, name = next(_cuts(text, "called|named"), (text, None))
        recruits, named = self._parted(
            text, "to", lambda what, who: (self._recruits(what), self._named(who))
        )
        if not named.force:
            raise Illegal("New units join a force. Name one, such as f1 or x1.")
        if name is not None and recruits[1:]:
            raise Illegal("A name is for units of one type. Add each type on its own.")
        recruits = recruits if name is None else (recruits[0].but(name=_name(name)),)
        return umpire.AddUnits(self.side, named.force, recruits)

    def _force(self, owner: int, name: str, text: str) -> Ruling:
        place, recruits = self._parted(
            text, "with", lambda where, what: (self._place(where), self._recruits(what))
        )
        if all(self.view.campaign.rules.types[lot.type].support for lot in recruits):
            raise Illegal("Nobody in that force could stand on a table. Add a unit that can.")
        name = name and _name(name)
        if owner == self.side:
            self._check_unused(name)
        self._check_ground(place, owner)
        return umpire.AddForce(self.side, owner, name, place, recruits)

    def remove(self, text: str) -> Ruling:
        view, named = self.view, self._named(text)
        for unit in named.units:
            if unit in view.members and view.members[unit].state not in (PRESENT, RECOVERING):
                name, state = view.campaign.units[unit].name, view.members[unit].state
                raise Illegal(f"{name} is {state} already. Name a unit that is serving.")
        own = view.forces.get(named.force)
        going = view.serving(own) if own else named.units
        if all(unit in going for force in view.forces.values() for unit in view.fighters(force)):
            raise Illegal("That would leave you nobody fit to fight. Add a unit or a force first.")
        if named.force:
            return umpire.RemoveForce(self.side, named.force)
        return umpire.RemoveUnits(self.side, named.units)

    def place(self, text: str) -> Ruling:
        named, where = self._parted(text, "at|in|into|to|with", lambda a, b: (self._named(a), b))
        sides = {self.view.campaign.units[unit].side for unit in named.units}
        if named.force:
            self._check_ground(place := self._place(where), self._side_of(named.force))
            return umpire.PlaceForce(self.side, named.force, place)
        if len(sides) > 1:
            raise Illegal("Those units are of both sides. Place each side's on their own.")
        force, place = self._destination(where)
        if force and {self._side_of(force)} != sides:
            raise Illegal("A unit stays on its own side. Name one of that side's forces.")
        if place:
            if all(map(self.view.campaign.is_support, named.units)):
                raise Illegal("Off-table support cannot hold a place. Place it in a force.")
            self._check_ground(place, *sides)
        return umpire.PlaceUnits(self.side, named.units, force, place)

    def give(self, text: str) -> Ruling:
        holders = {"me": self.side, "enemy": 1 - self.side, "nobody": None}
        for side, faction in enumerate(self.view.campaign.sides):
            holders |= {faction.id: side, faction.name: side}
        place, holder = self._parted(
            text, "to", lambda where, whom: (self._place(where), pick(whom, holders, "holder"))
        )
        if self.view.holders[place] == holder:
            raise Illegal(f"{self.view.place_name(place)} is held so already. Name another holder.")
        self._check_ground(place, holder)
        return umpire.GivePlace(self.side, place, holder)

    def swap(self, text: str) -> Ruling:
        if text.casefold() != "sides":
            raise Unreadable("Swapping shows you all the enemy's secrets. To do so, 'swap sides'.")
        return umpire.SwapSides(self.side)

    def _parted(self, text: str, words: str, read: Callable[[str, str], T]) -> T:
        refusals: list[Refusal] = []
        for before, after in _cuts(text, words):
            try:
                return read(before, after)
            except Refusal as refusal:
                refusals.append(refusal)
        usage = RULINGS[self.verb].rpartition(": ")[0]
        raise refusals[0] if refusals else Unreadable(f"That ruling lacks a part. Type: {usage}")

    def _forces(self) -> list[tuple[str, str, str]]:
        """The key, the label and the name of each force that the player knows of."""
        own = [(force.id, force.label, force.name) for force in self.view.forces.values()]
        return own + [(seen.label, seen.label, seen.name) for seen in self.view.sightings]

    def _named(self, text: str) -> _Named:
        """A label is a force's before it is a unit's, unless "unit" comes first."""
        text, only_units = re.subn(r"^units? ", "", text.strip().strip('"'), flags=re.IGNORECASE)
        forces = [] if only_units else self._forces()
        keys = {u.tag(self.side): _Named(units=(u.id,)) for u in self.units}
        keys |= {plain(u.id): _Named(units=(u.id,)) for u in self.units}
        keys |= {plain(word): _Named(key) for key, label, _ in forces for word in (key, label)}
        names = [(name, _Named(key)) for key, _, name in forces if name]
        names += [(unit.name, _Named(units=(unit.id,))) for unit in self.units]
        if plain(text) in keys:
            return keys[plain(text)]
        self._check_arrived(text, names)
        words = [word for word in re.split(r"[ ,]+", text.casefold()) if word not in ("", "and")]
        labels = bool(words) and all(re.fullmatch(r"[a-z]{1,4}\d+", word) for word in words)
        if not labels or any(plain(name) == plain(text) for name, _ in names):
            # Both sides may have a Rifle 1, and the player's own is the likelier.
            own = [n for name, n in names if plain(name) == plain(text) and self._is_own(n)]
            return own[0] if len(own) == 1 else pick(text, names, "unit or force")
        if unknown := [word for word in words if word not in keys]:
            raise Unreadable(
                f"You know of no unit or force '{unknown[0]}'. 'roster' and 'map' have the labels; "
                "an enemy unit can be named once it has been in a battle."
            )
        if any(keys[word].force for word in words):
            raise Illegal("A ruling is on one force, or on some units. Give the rest after a ';'.")
        return _Named(units=tuple(dict.fromkeys(keys[word].units[0] for word in words)))

    def _is_own(self, named: _Named) -> bool:
        return named.force in self.view.forces or any(u in self.view.members for u in named.units)

    def _side_of(self, force: str) -> int:
        return self.side if force in self.view.forces else 1 - self.side

    def _place(self, text: str) -> str:
        return find_place(self.view, text.strip().casefold())

    def _destination(self, text: str) -> tuple[str, str]:
        """A force, or else a place."""
        forces, places = self._forces(), self.view.campaign.places.values()
        with suppress(StopIteration):
            return next(k for k, label, _ in forces if plain(text) in (plain(k), label)), ""
        names = [(name, (key, "")) for key, _, name in forces if name]
        names += [(word, ("", place.id)) for place in places for word in (place.name, place.id)]
        self._check_arrived(text, names)
        return pick(text, names, "force or place")

    def _recruits(self, text: str) -> tuple[Recruits, ...]:
        """From "2 rifles, a veteran tank". A type's own name may have a number or "and" in it."""
        with suppress(Unreadable):
            return (self._lot(text),)
        lots = tuple(map(self._lot, re.split(r",(?: and )?| and ", text)))
        if sum(lot.count for lot in lots) > _MOST_ADDED:
            raise Illegal(f"A ruling adds 1 to {_MOST_ADDED} units. Add fewer.")
        return lots

    def _lot(self, text: str) -> Recruits:
        rules = self.view.campaign.rules
        with suppress(Unreadable):
            return Recruits(rules.type_named(text).id)
        found = re.fullmatch(r"(?:(\d{1,9})(?: ?x)? |an? )?(.*)", text.strip().casefold())
        assert found is not None
        if not 1 <= (number := int(found[1] or 1)) <= _MOST_ADDED:
            raise Illegal(f"A ruling adds 1 to {_MOST_ADDED} units. Give such a number.")
        with suppress(Unreadable):
            return Recruits(rules.type_named(found[2]).id, number)
        words, traits = found[2].split(), set[str]()
        while words[1:] and words[0] in rules.traits:
            traits.add(words.pop(0))
        return Recruits(rules.type_named(" ".join(words)).id, number, traits=frozenset(traits))

    def _coming(self, name: str) -> list[Fixture]:
        return [f for f in pending(self.view) if f.formation and plain(f.name) == plain(name)]

    def _check_arrived(self, text: str, names: Sequence[tuple[str, object]]) -> None:
        """Or its name would be taken for the start of another's."""
        if (due := self._coming(text)) and all(plain(name) != plain(text) for name, _ in names):
            raise Illegal(f"{due[0].name} has yet to arrive. Rule on it once it is on the map.")

    def _check_unused(self, name: str, force: str = "") -> None:
        if any(plain(f.name) == plain(name) and f.id != force for f in self.view.forces.values()):
            raise Illegal(f"You have a force called {name} already. Give another name.")
        if any(fixture.side == self.side for fixture in self._coming(name)):
            raise Illegal(f"You have a force called {name} on its way. Give another name.")

    def _check_ground(self, place: str, holder: int | None) -> None:
        """Whoever is driven out needs somewhere to go. Who holds each place is no secret."""
        view, loser = self.view, self.view.holders[place]
        if self.battle:
            raise Illegal(
                f"The map is fixed until the battle at {self.battle.place} is over. "
                "Fight it first, or 'undo' back to your orders."
            )
        if loser is not None and loser != holder and [*view.holders.values()].count(loser) == 1:
            raise Illegal(
                f"{view.place_name(place)} is the {view.name(loser)} side's last place. "
                "Give it another first."
            )
