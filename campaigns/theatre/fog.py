"""What each side learns of the other's forces, and what it only thinks that it has learned."""

from collections.abc import Collection, Iterable
from itertools import count
from random import Random

from campaigns.engine import counted
from campaigns.theatre.routes import within
from campaigns.theatre.war import PRESENT, Force, Sighting, War, WarDraft


def size_of(sighting: Sighting) -> str:
    size = f"{counted(sighting.units, 'unit')}, {counted(sighting.points, 'point')}"
    size += ", motorised" * sighting.motorised
    return f"{'' if sighting.sure else 'about '}{size}{', dug in' if sighting.dug else ''}"


def _sighting(war: War, force: Force, sure: bool) -> Sighting:
    units = [war.unit(unit) for unit in war.serving(force, PRESENT)]
    error = 1.0 if sure else Random(f"{war.seed}/size/{war.turn}/{force.id}").uniform(0.7, 1.3)
    points = sum(map(war.campaign.rules.worth, units))
    size = (max(round(len(units) * error), 1), max(round(points * error), 1))
    name = force.name if sure else ""
    leader = force.leader if sure and "commanders" in war.campaign.tables else None
    seen = Sighting("", force.place, war.turn, *size, force.dug, sure, name, force.id)
    return seen.but(motorised=force.motorised, leader=leader.name if leader else "")


def _file(war: WarDraft, side: int, fresh: Iterable[Sighting], searched: Collection[str]) -> None:
    """New reports replace those of the same forces, and those of places that were searched."""
    # By place, so that neither their order nor their labels tell the false from the true.
    new = sorted(fresh, key=lambda s: (s.place, s.points))
    about = {sighting.force for sighting in new if sighting.force}
    oldest = war.turn - war.campaign.number("forget_after")
    kept = [
        old
        for old in war.sightings[side]
        if old.force not in about and old.place not in searched and old.turn >= oldest
    ]
    taken = {sighting.label for sighting in kept}
    labels = (label for number in count(1) if (label := f"x{number}") not in taken)
    reports = (*kept, *(sighting.but(label=next(labels)) for sighting in new))
    war.set(sightings=tuple(reports if s == side else war.sightings[s] for s in (0, 1)))


def search(war: WarDraft, side: int, places: Collection[str]) -> None:
    """A side learns the whole truth of some places."""
    found = [force for force in war.army(1 - side) if force.place in places]
    _file(war, side, (_sighting(war, force, sure=True) for force in found), places)


def report_force(war: WarDraft, side: int, force: Force) -> None:
    """A side learns the truth of one force, as if from last night's patrols."""
    _file(war, side, [_sighting(war, force, sure=True).but(turn=war.turn - 1)], ())


def first_reports(war: WarDraft, side: int) -> None:
    sure = not war.campaign.plays("fog")
    _file(war, side, (_sighting(war, force, sure) for force in war.army(1 - side)), ())


def knows_of(war: War, side: int, place: str) -> bool:
    """Whether a side has any report, true or false, of an enemy at a place."""
    return any(sighting.place == place for sighting in war.sightings[side])


def patrol(war: WarDraft, side: int, lost: Collection[str]) -> None:
    """The turn's reports. `lost` are the places that the enemy has just taken."""
    campaign = war.campaign
    if not campaign.plays("fog"):
        search(war, side, campaign.places)
        return
    scouted, watched = _watch(war, side)
    fresh = [
        _sighting(war, force, sure)
        for force in war.army(1 - side)
        for sure in [force.place in scouted or force.fought]
        if sure or force.place in watched or force.place in lost
    ]
    searched = {*scouted, *watched, *(force.place for force in war.army(side))}
    fresh += _rumours(war, side, {*scouted, *(sighting.place for sighting in fresh)})
    _file(war, side, fresh, searched)
    news = [s for s in war.sightings[side] if s.turn == war.turn]
    if news:
        lines = (f"  {s.name or 'Enemy'} at {war.place_name(s.place)}: {size_of(s)}" for s in news)
        war.confide("note", "\n".join(["Reports:", *lines]), side)


def _watch(war: War, side: int) -> tuple[set[str], set[str]]:
    """The places that a side's scouts have searched, and those that its patrols have seen."""
    campaign, rng = war.campaign, Random(f"{war.seed}/patrol/{war.turn}/{side}")
    blind = war.weather is not None and war.weather.blinds
    scouted: set[str] = set()
    watched: set[str] = set()
    for force in war.army(side):
        if force.order == "scout" and not force.fought:
            scouted.update(within(campaign, force.place, campaign.number("scout_reach") - blind))
        for place, kind in campaign.links[force.place].items():
            noticed = rng.randint(1, 6) >= campaign.number("notice_on")
            hidden = blind or campaign.going(side, kind)["covert"]
            if war.has_trait(force, "watchful") or (noticed and not hidden):
                watched.add(place)
    return scouted, watched


def _rumours(war: War, side: int, known: Collection[str]) -> list[Sighting]:
    """Perhaps one false report, of a likely size at a likely place."""
    campaign, rng = war.campaign, Random(f"{war.seed}/rumour/{war.turn}/{side}")
    likely = [
        place
        for force in war.army(side)
        for place in campaign.links[force.place]
        if war.holders[place] == 1 - side and place not in known and not knows_of(war, side, place)
    ]
    enemies = war.army(1 - side)
    if not likely or not enemies or rng.randint(1, 6) < campaign.number("rumour_on"):
        return []
    return [_sighting(war, rng.choice(enemies), sure=False).but(place=rng.choice(likely), force="")]
