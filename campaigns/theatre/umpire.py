"""The player's rulings between battles, on units and forces of either side.

A ruling is worded from the player's view alone, and no secret ever refuses one. So a force is
named by the id of one of their own, or by the label of a report, which may be stale or false.
"""

from itertools import count

from campaigns.engine import Agenda, Dice, Position, Step, Unit, counted, listed
from campaigns.records import Record
from campaigns.theatre.calendar import raise_force
from campaigns.theatre.campaign import Formation
from campaigns.theatre.casualties import titled
from campaigns.theatre.commanders import appoint
from campaigns.theatre.contact import Battle
from campaigns.theatre.fog import report_force, search
from campaigns.theatre.march import take
from campaigns.theatre.order_prompt import MapOrders
from campaigns.theatre.retreat import disband_empty
from campaigns.theatre.routes import supplied, within
from campaigns.theatre.upkeep import thinnest_group
from campaigns.theatre.war import PRESENT, RECOVERING, Force, Member, War, WarDraft, WarView

REMOVED = "removed"


class Ruling(Step, tag="theatre.Ruling"):
    """`side` is the player's."""

    side: int

    def words(self, view: WarView) -> str:
        raise NotImplementedError

    def carry_out(self, war: WarDraft) -> None:
        raise NotImplementedError

    def run(self, world: WarDraft, dice: Dice) -> Agenda:
        world.tell("umpire", f"Umpire: {self.words(world.view(self.side))}.")
        self.carry_out(world)
        disband_empty(world, secretly=True)
        # A battle that the ruling has called off leaves the place to whoever is still there.
        for force in world.forces.values():
            if not world.at(force.place, 1 - force.side):
                take(world, force.place, force.side)
        appoint(world)
        for side in () if world.campaign.plays("fog") else (0, 1):
            search(world, side, world.campaign.places)
        return ()

    def behind(self, war: War, force: str) -> Force | None:
        """The force that the player means: none, if their report of it is false."""
        reported = {seen.label: seen.force for seen in war.sightings[self.side]}
        return war.forces.get(reported.get(force, force))

    def host(self, war: War, force: str) -> Force | None:
        """The force that takes in units. For a false report, the nearest real one."""
        if real := self.behind(war, force):
            return real
        place = next(seen.place for seen in war.sightings[self.side] if seen.label == force)
        near = within(war.campaign, place, len(war.campaign.places))
        return min(war.army(1 - self.side), key=lambda f: near.index(f.place), default=None)

    def amend_report(self, war: WarDraft, label: str, **fields: object) -> None:
        """The player's report follows the ruling, true or not. With no fields it is dropped."""
        reports = tuple(
            seen.but(**fields) if seen.label == label else seen
            for seen in war.sightings[self.side]
            if fields or seen.label != label
        )
        war.set(sightings=tuple(reports if s == self.side else war.sightings[s] for s in (0, 1)))

    def new_force(self, war: WarDraft, side: int, start: Formation) -> Force:
        _hand_over(war, start.place, side)
        name = start.name or f"Detachment {war.raised[side] + 1}"
        return raise_force(war, side, start.but(name=name))


def ruled(position: Position[War], ruling: Ruling) -> Position[War]:
    """A waiting battle is staged afresh, and whoever swaps sides gets this turn's orders."""
    agenda = position.agenda
    if isinstance(ruling, SwapSides):
        agenda = (MapOrders(0), *agenda) if agenda[0] == MapOrders(1) else agenda
    elif isinstance(agenda[0], Battle):
        agenda = agenda[1:]
    return position.begin(position.world, (ruling, *agenda))


def force_title(view: WarView, force: str) -> str:
    if own := view.forces.get(force):
        return f"{own.name} ({view.name(own.side)})"
    seen, enemy = next(s for s in view.sightings if s.label == force), view.name(1 - view.side)
    who = f"{seen.name} ({enemy})," if seen.name else f"the {enemy} force"
    return f"{who} reported at {view.place_name(seen.place)}{',' * bool(seen.name)}"


def _units_are(view: WarView, units: tuple[str, ...]) -> str:
    return f"{listed(titled(view, key) for key in units)} {'are' if units[1:] else 'is'}"


def _serves(war: War, unit: str) -> bool:
    return war.members[unit].state in (PRESENT, RECOVERING)


def _resize(war: WarDraft, key: str, by: int) -> None:
    """So that replacements neither undo a ruling nor stop short because of it."""
    force = war.forces[key]
    war.change(force, size=max(force.size + by, len(war.serving(force)), 1))


def _strike_off(war: WarDraft, unit: str) -> None:
    if _serves(war, unit):
        force = war.members[unit].force
        war.amend(unit, "removed by the umpire", state=REMOVED, force="")
        _resize(war, force, -1)


def _move(war: WarDraft, force: Force, place: str) -> None:
    war.change(force, place=place, order="hold", target="", ordered=False, progress=0, dug=False)


def _hand_over(war: WarDraft, place: str, holder: int | None) -> None:
    """Any other side's forces there go to its nearest ground, and only it is told."""
    war.holders[place] = holder
    near = within(war.campaign, place, len(war.campaign.places))
    for force in [f for f in war.forces.values() if f.place == place and f.side != holder]:
        refuge = next(other for other in near if war.holders[other] == force.side)
        _move(war, force, refuge)
        war.confide("note", f"{force.name} makes way, to {war.place_name(refuge)}.", force.side)
    _resupply(war)


def _resupply(war: WarDraft) -> None:
    for side in (0, 1):
        fed = supplied(war.campaign, war.holders, side)
        for force in war.army(side):
            war.change(force, cut=force.cut * (force.place not in fed))


class RenameUnit(Ruling, tag="theatre.RenameUnit"):
    unit: str
    name: str

    def words(self, view: WarView) -> str:
        return f"{titled(view, self.unit)} is now called {self.name}"

    def carry_out(self, war: WarDraft) -> None:
        units = war.campaign.units
        war.amend(self.unit, f"renamed by the umpire, from {units[self.unit].name}")
        renamed = {self.unit: units[self.unit].but(name=self.name)}
        war.set(campaign=war.campaign.but(units=units | renamed))


class RenameForce(Ruling, tag="theatre.RenameForce"):
    force: str
    name: str

    def words(self, view: WarView) -> str:
        return f"{force_title(view, self.force)} is now called {self.name}"

    def carry_out(self, war: WarDraft) -> None:
        if force := self.behind(war, self.force):
            war.change(force, name=self.name)
        # Not the enemy's: a change in the calendar would show that the report is true.
        if force and force.side == self.side:
            calendar = tuple(
                one.but(name=self.name)
                if (one.kind, one.side, one.name) == ("withdrawal", force.side, force.name)
                else one
                for one in war.campaign.calendar
            )
            war.set(campaign=war.campaign.but(calendar=calendar))
        self.amend_report(war, self.force, name=self.name)


class Recruits(Record, tag="theatre.Recruits"):
    """Some new units of one type. Without a `name` they are numbered on through the roster."""

    type: str
    count: int = 1
    name: str = ""
    traits: frozenset[str] = frozenset()


def _recruits_words(view: WarView, recruits: tuple[Recruits, ...]) -> str:
    types = view.campaign.rules.types
    return listed(
        " ".join([f"{lot.count} x", *sorted(lot.traits), types[lot.type].name])
        + (f" ({lot.name})" if lot.name else "")
        for lot in recruits
    )


def _enlist(war: WarDraft, side: int, recruits: tuple[Recruits, ...]) -> tuple[str, ...]:
    campaign, units = war.campaign, dict(war.campaign.units)
    for lot in recruits:
        kind, prefix = campaign.rules.types[lot.type], f"{campaign.sides[side].id}-"
        for copy in range(1, lot.count + 1):
            number = next(n for n in count(1) if f"{prefix}{kind.letter}{n}" not in units)
            name = f"{lot.name} {copy}" if lot.count > 1 else lot.name
            name, label = name if lot.name else f"{kind.name} {number}", f"{kind.letter}{number}"
            status = "support" if kind.support else "waiting"
            unit = Unit(prefix + label, side, kind.id, name, label, kind.strength, status)
            units[unit.id] = unit.but(traits=lot.traits)
    war.set(campaign=campaign.but(units=units))
    return tuple(units)[len(campaign.units) :]


def _welcome(war: WarDraft, force: Force, units: tuple[str, ...]) -> None:
    for unit in units:
        war.amend(unit, f"added to {force.name} by the umpire")
    if units:
        named = listed(war.campaign.units[key].name for key in units)
        war.confide("note", f"New in {force.name} ({force.label}): {named}.", force.side)


class AddUnits(Ruling, tag="theatre.AddUnits"):
    force: str
    recruits: tuple[Recruits, ...]

    def words(self, view: WarView) -> str:
        return f"{force_title(view, self.force)} gains {_recruits_words(view, self.recruits)}"

    def carry_out(self, war: WarDraft) -> None:
        if force := self.host(war, self.force):
            units = _enlist(war, force.side, self.recruits)
            for unit in units:
                strength, group = war.campaign.units[unit].strength, thinnest_group(war, force)
                war.members[unit] = Member(force.id, strength, group=group)
            _resize(war, force.id, len(units))
            _welcome(war, force, units)
        types = war.campaign.rules.types
        for seen in (seen for seen in war.sightings[self.side] if seen.label == self.force):
            more = sum(lot.count for lot in self.recruits)
            points = sum(lot.count * types[lot.type].points for lot in self.recruits)
            self.amend_report(war, self.force, units=seen.units + more, points=seen.points + points)


class AddForce(Ruling, tag="theatre.AddForce"):
    owner: int
    name: str
    place: str
    recruits: tuple[Recruits, ...]

    def words(self, view: WarView) -> str:
        size = counted(sum(lot.count for lot in self.recruits), "unit")
        return (
            f"the {view.name(self.owner)} side gains {self.name or 'a force'} at "
            f"{view.place_name(self.place)}, of {size}: {_recruits_words(view, self.recruits)}"
        )

    def carry_out(self, war: WarDraft) -> None:
        units = _enlist(war, self.owner, self.recruits)
        force = self.new_force(war, self.owner, Formation(self.name, self.place, units))
        _welcome(war, force, units)
        if self.owner != self.side:
            report_force(war, self.side, force)
            # The number in a name of our making would say how many forces the enemy has had.
            self.amend_report(war, war.sightings[self.side][-1].label, name=self.name)


class RemoveUnits(Ruling, tag="theatre.RemoveUnits"):
    units: tuple[str, ...]

    def words(self, view: WarView) -> str:
        return f"{_units_are(view, self.units)} removed"

    def carry_out(self, war: WarDraft) -> None:
        for unit in self.units:
            _strike_off(war, unit)


class RemoveForce(Ruling, tag="theatre.RemoveForce"):
    force: str

    def words(self, view: WarView) -> str:
        return f"{force_title(view, self.force)} is removed"

    def carry_out(self, war: WarDraft) -> None:
        if force := self.behind(war, self.force):
            for unit in war.serving(force):
                _strike_off(war, unit)
            del war.forces[force.id]
        self.amend_report(war, self.force)


class PlaceUnits(Ruling, tag="theatre.PlaceUnits"):
    """Units of one side join a `force`, or whichever is at a `place`, or form one there.

    One that was out of the war comes back whole.
    """

    units: tuple[str, ...]
    force: str = ""
    place: str = ""

    def words(self, view: WarView) -> str:
        where = force_title(view, self.force) if self.force else view.place_name(self.place)
        return f"{_units_are(view, self.units)} placed {'in' if self.force else 'at'} {where}"

    def carry_out(self, war: WarDraft) -> None:
        side = war.campaign.units[self.units[0]].side
        if self.force:
            force = self.host(war, self.force)
        else:
            there = war.at(self.place, side)
            force = there[0] if there else self.new_force(war, side, Formation("", self.place, ()))
        if force:
            for unit in self.units:
                self._transfer(war, unit, force)

    def _transfer(self, war: WarDraft, unit: str, force: Force) -> None:
        old, serves = war.members[unit].force, _serves(war, unit)
        if not serves:
            full = war.campaign.units[unit].strength
            war.amend(unit, state=PRESENT, strength=full, marks=frozenset(), prisoner=False)
        how = "placed in" if serves else "brought back into"
        war.amend(unit, f"{how} {force.name} by the umpire", force=force.id)
        if serves and old != force.id:
            _resize(war, old, -1)
        _resize(war, force.id, old != force.id)


class PlaceForce(Ruling, tag="theatre.PlaceForce"):
    force: str
    place: str

    def words(self, view: WarView) -> str:
        return f"{force_title(view, self.force)} is placed at {view.place_name(self.place)}"

    def carry_out(self, war: WarDraft) -> None:
        if force := self.behind(war, self.force):
            _move(war, force, self.place)
        # The place changes hands for a false report too, or the map would give it away.
        _hand_over(war, self.place, force.side if force else 1 - self.side)
        self.amend_report(war, self.force, place=self.place, dug=False)


class GivePlace(Ruling, tag="theatre.GivePlace"):
    place: str
    holder: int | None

    def words(self, view: WarView) -> str:
        whom = "nobody" if self.holder is None else f"the {view.name(self.holder)} side"
        return f"{view.place_name(self.place)} is now held by {whom}"

    def carry_out(self, war: WarDraft) -> None:
        _hand_over(war, self.place, self.holder)


class SwapSides(Ruling, tag="theatre.SwapSides"):
    """Which side the player has is no part of the war, so the game loop changes that."""

    def words(self, view: WarView) -> str:
        return (
            f"the player leaves the {view.name(self.side)} side for the {view.name(1 - self.side)}"
        )

    def carry_out(self, war: WarDraft) -> None:
        pass
