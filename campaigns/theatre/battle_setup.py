"""A battle from the map: the situation picks its mission, its edges, its units and its support."""

import math
from typing import NamedTuple

from campaigns.engine import Army, Scenario, Unit, counted, listed
from campaigns.table import Table, opposite
from campaigns.theatre.fog import knows_of
from campaigns.theatre.ground import across, edge_towards, objectives, scarred_table
from campaigns.theatre.routes import crossing
from campaigns.theatre.war import PRESENT, Force, Front, Site, War


class Clash(NamedTuple):
    """`forces` are each side's at the place, the leading one first; `helpers` are next door."""

    place: str
    mission: str
    attacker: int
    edge: str
    forces: tuple[list[Force], ...]
    helpers: tuple[list[Force], ...]

    def role(self, side: int) -> str:
        return "attacker" if side == self.attacker else "defender"

    def is_hasty(self, side: int) -> bool:
        """Whether a side marched into an enemy that it had not been ordered to attack."""
        unprepared = all(force.order != "attack" for force in self.forces[side])
        return self.mission == "attack" and side == self.attacker and unprepared

    def own_edge(self, side: int) -> str:
        return self.edge if side == self.attacker else opposite(self.edge)


def clash_at(war: War, place: str) -> Clash:
    forces = tuple(
        sorted(war.at(place, side), key=lambda f: (bool(f.came), -len(war.fighters(f))))
        for side in (0, 1)
    )
    holder = war.holders[place]
    attacker = max((0, 1), key=lambda s: (bool(forces[s][0].came), s != holder, (s + war.turn) % 2))
    edge = edge_towards(war.campaign, place, forces[attacker][0].came)
    mission = _mission(war, forces[attacker], forces[1 - attacker])
    # Nobody has time to answer a surprise, and nobody comes to a place that is being given up.
    deaf = (war.campaign.tables["missions"][mission].get("surprised"), mission == "rearguard")
    clash = Clash(place, mission, attacker, edge, forces, ())
    helpers = (
        [] if clash.role(s) == deaf[0] or deaf[1] else _helpers(war, place, s) for s in (0, 1)
    )
    return clash._replace(helpers=tuple(helpers))


def _mission(war: War, attackers: list[Force], defenders: list[Force]) -> str:
    campaign, lead = war.campaign, attackers[0]
    if all(force.came or force.caught == "crossing" for force in defenders):
        return "meeting"
    if not campaign.plays("missions"):
        return "attack"
    if all(force.caught == "leaving" for force in defenders):
        return "rearguard"
    prepared = any(force.order == "attack" for force in attackers)
    if prepared and campaign.going(lead.side, campaign.links[lead.place][lead.came])["covert"]:
        return "raid"
    if all(force.cut for force in attackers):
        return "breakout"
    if prepared:
        return "raid" if all(force.order == "rest" for force in defenders) else "attack"
    warned = any(war.has_trait(force, "watchful") for force in attackers)
    ready = any(force.order in ("hold", "dig", "scout") for force in defenders)
    unseen = not knows_of(war, lead.side, lead.place)
    return "ambush" if unseen and ready and not warned else "attack"


def _helpers(war: War, place: str, side: int) -> list[Force]:
    """Forces that hold next door with no battle of their own, and can be there within the turn."""
    if not war.campaign.plays("neighbours"):
        return []
    return [
        force
        for force in war.army(side)
        if force.order == "hold"
        and not (force.came or force.fought or force.delayed or war.at(force.place, 1 - side))
        and place in war.campaign.links[force.place]
        and crossing(war, side, war.is_heavy(force), force.place, place) == 1
    ]


def dug_site(war: War, clash: Clash) -> Site:
    """The place's scars, with the trenches of a defender who has dug in."""
    site, edge = war.sites.get(clash.place, Site()), opposite(clash.edge)
    if edge not in site.trenches and any(force.dug for force in clash.forces[1 - clash.attacker]):
        return site.but(trenches=(*site.trenches, edge))
    return site


def _troops(war: War, clash: Clash, side: int) -> list[Unit]:
    """Those who fight: as many as the rule set suits, those who are there first going first."""
    campaign, edge = war.campaign, clash.own_edge(side)
    lead, units = clash.forces[side][0], []
    for force in clash.forces[side] + clash.helpers[side]:
        origin = force.came or force.place
        own = edge if origin == clash.place else edge_towards(campaign, clash.place, origin)
        fit = sorted(map(war.unit, war.fighters(force)), key=lambda unit: not _leads(war, unit))
        if origin != clash.place:
            fit = fit[: len(fit) - stragglers(war, force)]
        arrives, abreast = 0, len(fit)
        if force.place != clash.place:
            arrives = campaign.number("neighbour_arrives")
        elif force.came and force.came != lead.came and (own != edge or not lead.came):
            arrives = campaign.number("column_arrives")
        elif force.came and side == clash.attacker:
            frontage = campaign.going(side, campaign.links[force.place][force.came])["frontage"]
            frontage = campaign.tables["missions"][clash.mission].get("frontage", frontage)
            abreast = math.ceil(len(fit) * frontage / 100)
        for number, unit in enumerate(fit):
            due = arrives if number < abreast else campaign.number("column_arrives")
            units.append(unit.but(status="reserve", arrives=due, edge=own) if due else unit)
    most = campaign.rules.tables["battle"]["most_units"]
    support = _support(war, clash, side)[: most // 4]
    chosen = sorted(units, key=lambda unit: unit.arrives)[: most - len(support)] + support
    order = list(campaign.units)
    return sorted(chosen, key=lambda unit: order.index(unit.id))


def stragglers(front: Front, force: Force) -> int:
    """How many of a worn-out force would drop out of a march to battle. Never all of it."""
    units = len(front.fighters(force))
    share = front.campaign.number("straggle_percent") * front.is_worn(force)
    return min(round(units * share / 100), units - 1)


def _leads(war: War, unit: Unit) -> bool:
    return not {unit.type, *unit.traits}.isdisjoint(war.campaign.arms["leaders"])


def _support(war: War, clash: Clash, side: int) -> list[Unit]:
    """Off-table guns and aircraft need a mission with time for them, and shells to fire."""
    campaign, forces = war.campaign, clash.forces[side]
    allowed = clash.role(side) in campaign.tables["missions"][clash.mission]["support"]
    if campaign.plays("missions") and (clash.is_hasty(side) or not allowed):
        return []
    grounded = campaign.arms["aircraft"] if war.weather and war.weather.grounds_aircraft else ()
    return [
        war.unit(unit)
        for force in forces + clash.helpers[side]
        for unit in war.serving(force, PRESENT)
        if not force.cut and campaign.is_support(unit) and campaign.units[unit].type not in grounded
    ]


def _command(war: War, clash: Clash, side: int) -> dict[str, int]:
    """What helps or hinders a side's command. The sum counts for one point at most."""
    lead, role = clash.forces[side][0], clash.role(side)
    trait = "bold" if role == "attacker" or clash.mission == "meeting" else "stubborn"
    led = max(clash.forces[side], key=lambda f: (war.has_trait(f, trait), f is lead))
    word = led.leader.trait if led.leader else ""
    causes = {
        "cut off": -(lead.cut > 0),
        "a hasty attack": -(clash.is_hasty(side) and war.campaign.plays("missions")),
        "worn out": -war.is_worn(lead),
        "surprised": -(war.campaign.tables["missions"][clash.mission].get("surprised") == role),
        f"a{'n' * word.startswith(tuple('aeiou'))} {word} leader": war.leadership(led, trait),
    }
    return {cause: change for cause, change in causes.items() if change}


def _zone(war: War, clash: Clash, side: int, table: Table) -> tuple[float, float]:
    span, usual = across(table, clash.edge), war.campaign.rules.tables["battle"]["zone"]
    shares = war.campaign.tables["missions"][clash.mission]["zones"][side != clash.attacker]
    # Along the table's length, the sides start no further apart than they would across it.
    far = max(shares[1] * span, usual + max(span - table.depth, 0) / 2)
    return float(round(shares[0] * span)), float(round(far))


def _must_stand(war: War, clash: Clash, side: int) -> bool:
    """Whether a side cannot give way: the war hangs on the place, or there is no way back."""
    campaign, place = war.campaign, clash.place
    vital = any(place in faction.goals for faction in campaign.sides)
    vital |= campaign.places[place].source == side or war.turn == campaign.turns
    penned = all(war.holders[near] == 1 - side for near in campaign.links[place])
    return vital or penned or clash.forces[side][0].cut > 0


def _army(
    war: War, clash: Clash, side: int, table: Table, troops: list[list[Unit]], turns: int
) -> Army:
    campaign, faction, units = war.campaign, war.campaign.sides[side], troops[side]
    lines = [campaign.tables["missions"][clash.mission]["orders"][side != clash.attacker]]
    causes = _command(war, clash, side)
    change = max(-1, min(1, sum(causes.values())))
    if causes:
        lines.append(f"Command {change:+d}: {listed(causes)}.")
    for due, edge in dict.fromkeys((unit.arrives, unit.edge) for unit in units if unit.arrives):
        late = [unit.name for unit in units if (unit.arrives, unit.edge) == (due, edge)]
        lines.append(f"On turn {due}, by the {edge} edge: {listed(late)}.")
    fielded = {unit.id for unit in units}
    if idle := [u for f in clash.forces[side] for u in war.fighters(f) if u not in fielded]:
        lines.append(f"Straggling, or in reserve for want of room: {counted(len(idle), 'unit')}.")
    low, high = campaign.rules.tables.get("option_ranges", {}).get("command", (-1, 1))
    command = max(low, min(high, faction.options.get("command", 0) + change))
    enemies = sum(unit.status != "support" for unit in troops[1 - side])
    scaled = {k: math.ceil(share * enemies) for k, share in campaign.arms["scaled_options"].items()}
    leaving = clash.mission == "rearguard" and side != clash.attacker
    return Army(
        faction.id,
        faction.name,
        clash.own_edge(side),
        _zone(war, clash, side, table),
        " ".join(lines),
        exit_turn=max(turns * 2 // 3, 1) if leaving else 0,
        options=scaled | faction.options | {"command": command},
        expendable=leaving or _must_stand(war, clash, side),
    )


def stage(war: War, clash: Clash) -> Scenario:
    campaign, place, attacker = war.campaign, clash.place, clash.attacker
    row, name = campaign.tables["missions"][clash.mission], war.place_name(place)
    table = scarred_table(campaign, place, dug_site(war, clash))
    turns = max(round(campaign.rules.tables["battle"]["turns"] * row["length"]), 1)
    troops = [_troops(war, clash, side) for side in (0, 1)]
    first, second = (_army(war, clash, side, table, troops, turns) for side in (0, 1))
    holder = None if clash.mission == "meeting" else 1 - attacker
    names = [listed(force.name for force in forces) for forces in clash.forces]
    briefing = (
        f"Turn {war.turn} of {campaign.name}{campaign.dated(war.turn)}. "
        f"{war.name(attacker)}: {names[attacker]}, from "
        f"{war.place_name(clash.forces[attacker][0].came)}. "
        f"{war.name(1 - attacker)}: {names[1 - attacker]}."
    )
    return Scenario(
        f"{campaign.id}-{len(war.battles) + 1}",
        f"{row['title']} at {name}",
        campaign.rules,
        table,
        (first, second),
        (*troops[0], *troops[1]),
        objectives(campaign, place, opposite(clash.edge), clash.mission, holder),
        turns,
        first=1 - attacker if clash.mission == "ambush" else attacker,
        mission=clash.mission,
        briefing=briefing,
        rostered=True,
        learned=war.learned,
    )
