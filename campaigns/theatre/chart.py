"""The war as plain data, for the terminal and the page to draw."""

from typing import NamedTuple

from campaigns.engine import counted, listed
from campaigns.table import Point
from campaigns.theatre.campaign import Card, Place, Road
from campaigns.theatre.fog import size_of
from campaigns.theatre.timetable import timetable
from campaigns.theatre.war import LOST, PRESENT, RECOVERING, Force, Front, Site, WarView


class ChartPlace(NamedTuple):
    id: str
    name: str
    at: Point
    holder: int | None
    value: int
    notes: tuple[str, ...]
    look: str = ""


class ChartForce(NamedTuple):
    """`age` is the turns since an enemy was seen: 0 for a fresh report, or one's own force."""

    id: str
    label: str
    name: str
    side: int
    place: str
    text: str
    order: str
    age: int


class Chart(NamedTuple):
    places: tuple[ChartPlace, ...]
    roads: tuple[Road, ...]
    forces: tuple[ChartForce, ...]


class RosterRow(NamedTuple):
    """`force` is the name of the unit's force, or "" once the unit is lost."""

    id: str
    side: int
    type: str
    name: str
    force: str
    strength: int
    state: tuple[str, ...]
    record: tuple[str, ...]


def chart_of(front: Front) -> Chart:
    places = tuple(
        ChartPlace(
            p.id,
            p.name,
            p.at,
            front.holders[p.id],
            p.value,
            _notes(front, p),
            front.campaign.look(p),
        )
        for p in front.campaign.places.values()
    )
    forces = [
        ChartForce(
            f.id, f.label, f.name, f.side, f.place, condition(front, f), errand(front, f), age=0
        )
        for f in front.forces.values()
    ]
    if isinstance(front, WarView):
        for seen in front.sightings:
            age, name = max(front.turn - 1 - seen.turn, 0), seen.name or "Enemy force"
            enemy, text = 1 - front.side, size_of(seen)
            text += f"; {seen.leader}" if seen.leader else ""
            forces.append(
                ChartForce(seen.label, seen.label, name, enemy, seen.place, text, "", age)
            )
    return Chart(places, front.campaign.roads, tuple(forces))


def own_kinds(chart: Chart) -> list[str]:
    """The kinds of road on a map that its file added, each of which is drawn in its own way."""
    return sorted({road.kind for road in chart.roads} - {"road", "track", "bog", "bridge"})


def _notes(front: Front, place: Place) -> tuple[str, ...]:
    campaign, site = front.campaign, front.sites.get(place.id, Site())
    notes = [f"{side.name} goal" for side in campaign.sides if place.id in side.goals]
    if place.source is not None and campaign.plays("supply"):
        notes.append(f"{front.name(place.source)} supply source")
    notes += ["fieldworks"] if site.trenches else []
    notes += [counted(len(site.wrecks), "wreck")] if site.wrecks else []
    return tuple(notes)


def points_of_force(front: Front, force: Force) -> int:
    return front.campaign.rules.points_of(map(front.unit, front.serving(force, PRESENT)))


def size_of_force(front: Front, force: Force) -> str:
    units, points = len(front.serving(force, PRESENT)), points_of_force(front, force)
    return f"{counted(units, 'unit')}, {counted(points, 'point')}"


def condition(front: Front, force: Force) -> str:
    """One line on a force's size and state."""
    present = front.serving(force, PRESENT)
    damaged, away = sum(map(front.is_damaged, present)), len(front.serving(force, RECOVERING))
    green = sum(map(front.is_green, present))
    worn = "worn out" if front.is_worn(force) else f"fatigue {force.fatigue}"
    words = {
        size_of_force(front, force): True,
        f"{damaged} damaged": damaged,
        f"{away} recovering": away,
        "heavy": front.is_heavy(force) and front.campaign.plays("road_kinds"),
        f"{green} green": green,
        "motorised": force.motorised,
        f"fuel {force.fuel} of {force.tank}": force.tank,
        "dug in": force.dug,
        worn: force.fatigue,
        f"cut off for {counted(force.cut, 'turn')}": force.cut,
        "delayed": force.delayed and not force.is_dry,
    }
    line = ", ".join(word for word, true in words.items() if true)
    if leader := force.leader:
        line += f"; {leader.name}" + (f" ({leader.trait})" if leader.trait else "")
    return line


def errand(front: Front, force: Force) -> str:
    """A force's order, in words."""
    if force.target:
        verb = "move to" if force.order == "move" else force.order
        return f"{verb} {front.place_name(force.target)}"
    return "dig in" if force.order == "dig" else force.order


def roster_of(front: Front) -> list[RosterRow]:
    records: dict[str, list[tuple[int, int, str]]] = {key: [] for key in front.members}
    for battle in front.battles:
        for service in battle.units:
            if service.unit in records:
                won = {None: "a draw", service.side: "a victory"}.get(battle.winner, "a defeat")
                line = f"Battle {battle.number}, {battle.place}, {won}: {service.fate}."
                records[service.unit].append((battle.number, 0, line))
    rows = []
    for key, member in front.members.items():
        unit, force = front.campaign.units[key], front.forces.get(member.force)
        serving = member.state != LOST
        words = {
            member.state: True,
            "prisoner": member.prisoner,
            "damaged": serving and member.strength < unit.strength,
            **dict.fromkeys(sorted(member.marks), True),
            "green": front.is_green(key),
            "veteran": front.is_veteran(key),
        }
        lines = records[key] + [(battles, 1, line) for battles, line in member.log]
        if member.state == LOST and member.log and member.log[-1][0] < len(front.battles):
            # Older saves date a loss in a retreat before the battle that led to it.
            last = max(lines, key=lambda entry: entry[:2])
            if last[2].endswith("lost in the retreat."):
                lines[-1] = (last[0], 1, lines[-1][2])
        record = tuple(line for *_, line in sorted(lines, key=lambda entry: entry[:2]))
        state = tuple(word for word, true in words.items() if true)
        posting = force.name if force and serving else ""
        rows.append(
            RosterRow(key, unit.side, unit.type, unit.name, posting, member.strength, state, record)
        )
    return rows


def effects(card: Card) -> str:
    """What a card's weather does, as sentences that each start with a space."""
    said = {
        f" Each {' or '.join(card.slows)} takes a turn longer.": card.slows,
        " Only scouts see anything, and not as far.": card.blinds,
        " Aircraft are grounded.": card.grounds_aircraft,
    }
    return "".join(sentence for sentence, true in said.items() if true)


def summary_of(view: WarView) -> list[str]:
    campaign, side = view.campaign, view.side
    limit = f" of {campaign.turns}" if campaign.turns else ""
    lines = [f"Turn {view.turn}{limit}{campaign.dated(view.turn)}."]
    fed = ", in supply" if campaign.plays("supply") else ""
    for whose, who in ((side, "You win"), (1 - side, "The enemy wins")):
        if goals := campaign.sides[whose].goals:
            lines.append(f"{who} by holding {listed(map(view.place_name, goals))}{fed}.")
    if campaign.turns:
        lines.append(
            f"After turn {campaign.turns} the places' values decide: "
            f"you hold {view.score(side)}, the enemy {view.score(1 - side)}."
        )
    if view.weather:
        lines.append(f"Weather: {view.weather.name}.{effects(view.weather)}")
    if campaign.plays("replacements"):
        lines.append(f"Replacements left: {counted(len(view.pool(side)), 'unit')}.")
    for force in view.army(side):
        if force.leader and force.leader.trait:
            effect = campaign.tables["traits"][force.leader.trait]
            lines.append(f"{force.leader.name} ({force.label}) is {force.leader.trait}: {effect}.")
    return lines + timetable(view)
