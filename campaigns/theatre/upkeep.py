"""The end of a turn for one side: supply, digging, rest and replacements."""

import math
from collections.abc import Sequence

from campaigns.engine import counted, listed
from campaigns.theatre.routes import supplied
from campaigns.theatre.war import LOST, PRESENT, RECOVERING, Force, Front, Member, WarDraft


def check_supply(war: WarDraft, side: int) -> None:
    campaign = war.campaign
    fed = supplied(campaign, war.holders, side)
    for force in war.army(side):
        if force.place in fed:
            if force.cut:
                war.confide("note", f"{force.name} is back in supply.", side)
            war.change(force, cut=0)
            continue
        force = war.change(force, cut=force.cut + 1)
        if (left := campaign.number("rations") - force.cut) < 0:
            _waste(war, force)
            continue
        text = (
            f"{force.name} is cut off at {war.place_name(force.place)}: weaker command, no "
            f"replacements, and it starts to waste away in {counted(left + 1, 'turn')}."
        )
        war.confide("note", text, side)


def _waste(war: WarDraft, force: Force) -> None:
    """The wounded go first, then what needs fuel and shells."""
    campaign = war.campaign
    units = sorted(
        war.serving(force),
        key=lambda u: (war.members[u].state == PRESENT, not campaign.is_heavy(u)),
    )
    if gone := units[: math.ceil(len(units) * campaign.number("waste_percent") / 100)]:
        for unit in gone:
            war.lose(unit, f"lost in the pocket at {war.place_name(force.place)}")
        text = f"{force.name} wastes away in its pocket, and loses {listed(campaign.named(gone))}."
        war.confide("loss", text, force.side)


def needs_rest(front: Front, force: Force) -> bool:
    hurt = any(map(front.is_damaged, front.serving(force))) or front.serving(force, RECOVERING)
    return bool(force.fatigue or hurt)


def tire(war: WarDraft, force: Force, beaten: bool = False) -> None:
    """A point of fatigue for any attack, and one for any battle but a successful stand."""
    if war.campaign.plays("fatigue"):
        battle = force.fought and (beaten or bool(force.came))
        marched = bool(force.came) and not war.has_trait(force, "tireless")
        war.change(force, fatigue=force.fatigue + battle + marched)


def work(war: WarDraft, side: int) -> None:
    """Forces that still have their orders dig, rest, or tire of attacking nobody."""
    for force in war.army(side):
        if force.order == "attack" and not force.fought:
            tire(war, force)
        elif force.order == "dig" and not force.dug:
            war.change(force, dug=True)
            war.confide("note", f"{force.name} is dug in at {war.place_name(force.place)}.", side)
        elif force.order == "rest" and not (force.cut or force.fought):
            _rest(war, force)
    draw_replacements(war, side, war.army(side), draws=1)


def _rest(war: WarDraft, force: Force) -> None:
    campaign = war.campaign
    back, present = war.serving(force, RECOVERING), war.serving(force, PRESENT)
    most = math.ceil(len(war.serving(force)) * campaign.number("mend_percent") / 100)
    damaged = sorted(filter(war.is_damaged, present), key=lambda u: war.members[u].strength)[:most]
    for unit in back:
        war.amend(unit, "back with its force after a rest", state=PRESENT)
    for unit in damaged:
        full = campaign.units[unit].strength
        strength = min(war.members[unit].strength + math.ceil(full / 2), full)
        war.amend(unit, "mended in a rest", strength=strength, marks=frozenset())
    war.change(force, fatigue=0)
    text = f"{force.name} rests."
    text += f" Back in the line: {listed(campaign.named(back))}." if back else ""
    text += f" Mended: {listed(campaign.named(damaged))}." if damaged else ""
    war.confide("note", text, force.side)
    draw_replacements(war, force.side, [force], draws=1)


def draw_replacements(
    war: WarDraft, side: int, forces: Sequence[Force], draws: int, why: str = "Replacements"
) -> int:
    """Fill the gaps of forces in supply, the emptiest first, and give the number of units sent.

    A draw is one unit, or two where a unit is one man.
    """
    campaign = war.campaign
    if not campaign.plays("replacements"):
        return 0
    fed, sent = supplied(campaign, war.holders, side), []
    for _ in range(draws * (1 + campaign.arms["men"])):
        wanted = [
            (len(war.serving(force)) / force.size, force.id, unit)
            for force in map(war.forces.__getitem__, (force.id for force in forces))
            if force.place in fed and len(war.serving(force)) < force.size
            for unit in _suitable(war, force)[:1]
        ]
        if not wanted:
            break
        _, key, unit = min(wanted)
        force = war.forces[key]
        group = thinnest_group(war, force)
        war.members[unit] = Member(key, campaign.units[unit].strength, group=group)
        war.amend(unit, f"joined {force.name} as a replacement")
        sent.append(f"{campaign.units[unit].name} joins {force.name}")
    if sent:
        war.confide("note", f"{why}: {listed(sent)}.", side)
    return len(sent)


def _suitable(war: WarDraft, force: Force) -> list[str]:
    """Like replaces like where it can, and nothing heavy is sent to slow a force on foot."""
    campaign = war.campaign
    lost = {campaign.units[unit].type for unit in war.serving(force, LOST)}
    pool = [u for u in war.pool(force.side) if war.is_heavy(force) or not campaign.is_heavy(u)]
    return sorted(pool, key=lambda unit: campaign.units[unit].type not in lost)


def thinnest_group(war: WarDraft, force: Force) -> str:
    groups = [group for unit in war.serving(force) if (group := war.unit(unit).group)]
    return min(groups, key=groups.count, default="")
