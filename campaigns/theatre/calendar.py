"""The calendar at work: forces and replacements come and go, and fixed events fall due."""

from campaigns.engine import counted, listed
from campaigns.theatre.campaign import Fixture, Formation, When
from campaigns.theatre.march import take
from campaigns.theatre.retreat import disband_empty
from campaigns.theatre.routes import supplied, within
from campaigns.theatre.war import WITHDRAWN, Force, Member, War, WarDraft


def raise_force(war: WarDraft, side: int, start: Formation) -> Force:
    """Put a formation on the map, under its side's next label."""
    campaign = war.campaign
    war.set(raised=tuple(n + (s == side) for s, n in enumerate(war.raised)))
    label = f"f{war.raised[side]}"
    key = f"{campaign.sides[side].id}:{label}"
    war.forces[key] = Force(key, side, label, start.name, start.place, len(start.units)).but(
        leader=start.leader if campaign.plays("leaders") else None,
        dug=start.dug and campaign.plays("fieldworks"),
        motorised=start.motorised,
        tank=start.fuel,
        fuel=start.fuel,
    )
    war.members.update({unit: Member(key, campaign.units[unit].strength) for unit in start.units})
    return war.forces[key]


def keep_calendar(war: WarDraft) -> list[Fixture]:
    """Do what is due at the start of a turn, and give the fixed events that are in force."""
    for fixture in war.campaign.calendar:
        if fixture.key not in war.met and _holds(war, fixture.when):
            war.set(met=war.met | {fixture.key: war.turn})
        due = war.turn >= war.met.get(fixture.key, war.turn + 1) + fixture.when.delay
        if due and fixture.key not in war.passed:
            _carry_out(war, fixture)
    return [
        fixture
        for fixture in war.campaign.calendar
        if fixture.card and war.turn < war.passed.get(fixture.key, -fixture.lasts) + fixture.lasts
    ]


def rush_in(war: WarDraft, side: int) -> None:
    """A side with no force left gets its next one at once, if only time is holding that back."""
    if war.army(side):
        return
    coming = [
        (max(fixture.when.turn, war.met.get(fixture.key, 0)) + fixture.when.delay, fixture)
        for fixture in war.campaign.calendar
        if fixture.side == side and fixture.formation and fixture.key not in war.passed
        if fixture.key in war.met or _holds(war, fixture.when.but(turn=0))
    ]
    for _, fixture in sorted(coming, key=lambda pair: pair[0]):
        if not war.army(side):
            _carry_out(war, fixture)


def _holds(war: WarDraft, when: When) -> bool:
    fallen = not when.falls or _has_fallen(war, when.falls, when.to)
    cut = when.cut_off is None or any(force.cut for force in war.army(when.cut_off))
    return fallen and cut and war.turn >= when.turn and len(war.battles) >= when.battles


def _has_fallen(war: WarDraft, place: str, to: int | None) -> bool:
    """A place falls to its first holder only by being won back."""
    if war.holders[place] not in (war.campaign.first_holders[place], None):
        war.set(fallen=war.fallen | {place})
    return place in war.fallen and to in (None, war.holders[place])


def _carry_out(war: WarDraft, fixture: Fixture) -> None:
    """What cannot be done yet is tried again each turn."""
    side, done = fixture.side, True
    if side is not None and fixture.formation:
        done = _arrive(war, side, fixture, fixture.formation)
    elif side is not None and fixture.kind == "withdrawal":
        done = _withdraw(war, side, fixture)
    elif side is not None:
        _change_pool(war, side, fixture)
    if done:
        war.set(passed=war.passed | {fixture.key: war.turn})


def _announce(war: WarDraft, side: int, fixture: Fixture, ours: str, theirs: str) -> None:
    war.confide("note", ours, side)
    if fixture.known:
        war.tell("note", theirs, side, seen_by=1 - side)


def _is_called_off(war: War, fixture: Fixture) -> bool:
    return any(
        other.leaves and other.key in war.passed and other.units == fixture.units
        for other in war.campaign.calendar
    )


def _arrive(war: WarDraft, side: int, fixture: Fixture, start: Formation) -> bool:
    if _is_called_off(war, fixture):
        return True
    if (place := _way_in(war, side, start.place)) is None:
        return False
    moved = place != start.place
    force = raise_force(war, side, start.but(place=place, dug=start.dug and not moved))
    for unit in start.units:
        war.amend(unit, f"arrived at {war.place_name(place)} with {force.name}")
    why = f", since the enemy holds {war.place_name(start.place)}" if moved else ""
    size = counted(len(start.units), "unit")
    ours = f"{force.name} ({force.label}) arrives at {war.place_name(place)}{why}: {size}."
    _announce(war, side, fixture, ours, f"The enemy's {force.name} has arrived.")
    take(war, place, side)
    return True


def _way_in(war: War, side: int, place: str) -> str | None:
    """The place itself, or if the enemy has it the nearest of the side's own, in supply first."""
    if war.holders[place] != 1 - side and not war.at(place, 1 - side):
        return place
    fed = supplied(war.campaign, war.holders, side)
    near = within(war.campaign, place, len(war.campaign.places))
    own = (p for p in near if war.holders[p] == side and not war.at(p, 1 - side))
    return min(own, key=lambda p: p not in fed, default=None)


def _withdraw(war: WarDraft, side: int, fixture: Fixture) -> bool:
    """Its own units go wherever they serve, and replacements who would be left on their own.

    Nobody leaves a pocket, and a side's last force stays.
    """
    pool, going = _replacements(war, side), dict[str, list[str]]()
    for force in war.army(side):
        if own := [unit for unit in war.serving(force) if unit in fixture.units]:
            alone = all(unit in own or unit in pool for unit in war.fighters(force))
            going[force.id] = war.serving(force) if alone else own
    staying = any(set(war.fighters(f)).difference(going.get(f.id, ())) for f in war.army(side))
    if not staying or any(war.forces[key].cut for key in going):
        why = "it is cut off" if staying else "no other force is left"
        war.confide("note", f"{fixture.name} is due to be withdrawn, but stays: {why}.", side)
        return False
    for key, units in going.items():
        for unit in units:
            war.amend(unit, "withdrawn from the campaign", state=WITHDRAWN, force="")
        force = war.change(war.forces[key], size=max(war.forces[key].size - len(units), 1))
        if not war.serving(force):
            del war.forces[key]
    disband_empty(war)
    if gone := [unit for units in going.values() for unit in units]:
        ours = f"{fixture.name} is withdrawn: {listed(war.campaign.named(gone))}."
        _announce(war, side, fixture, ours, f"The enemy's {fixture.name} has been withdrawn.")
    elif fixture.units[0] not in war.members:
        ours = f"{fixture.name} will not be coming."
        _announce(war, side, fixture, ours, f"The enemy's {ours}")
    return True


def _replacements(war: War, side: int) -> set[str]:
    drafts = (f for f in war.campaign.calendar if f.side == side and f.kind == "draft")
    return set(war.campaign.sides[side].pool).union(*(draft.units for draft in drafts))


def _change_pool(war: WarDraft, side: int, fixture: Fixture) -> None:
    """The pool follows from what has passed, so this only tells of it."""
    units = [unit for unit in fixture.units if unit not in war.members]
    if units and war.campaign.plays("replacements") and not _is_called_off(war, fixture):
        what = "are sent elsewhere" if fixture.leaves else "reach the pool"
        ours = f"Replacements {what}: {listed(war.campaign.named(units))}."
        _announce(war, side, fixture, ours, f"Enemy replacements {what}.")
