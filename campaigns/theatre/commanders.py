"""Every force has a named commander, whose personality lasts the war."""

from random import Random

from campaigns.engine.units import plain
from campaigns.theatre.battle_setup import clash_at
from campaigns.theatre.campaign import Leader
from campaigns.theatre.war import War, WarDraft


def appoint(war: WarDraft) -> None:
    """Draws whatever the campaign's file left open. A war saved without the table has none."""
    if not (war.campaign.plays("leaders") and "commanders" in war.campaign.tables):
        return
    for force in list(war.forces.values()):
        if not (force.leader and force.leader.personality):
            lot = Random(f"{war.seed}/commander/{force.id}")
            personality = lot.choice(war.campaign.tables["commanders"]["personalities"])
            leader = force.leader or Leader(_new_name(war, force.side, lot))
            war.change(force, leader=leader.but(personality=personality))


def _new_name(war: War, side: int, lot: Random) -> str:
    """With a surname of his side's nation that nobody else in the war has, while there is one."""
    leaders = [one for force in war.forces.values() for one in (force.leader, *force.deputies)]
    leaders += [force.leader for side in war.campaign.sides for force in side.formations]
    leaders += [one.formation.leader for one in war.campaign.calendar if one.formation]
    names = [leader.name for leader in leaders if leader] + war.campaign.named(war.campaign.units)
    taken = {name.rpartition(" ")[2] for name in names}
    words = war.campaign.tables["commanders"]
    called = set(plain(war.campaign.sides[side].name).split())
    nations = (row for row in words["nations"].values() if called & set(row["sides"]))
    surnames = next(nations, words)["surnames"]
    free = [name for name in surnames if name not in taken] or surnames
    return f"{lot.choice(words['ranks'])} {lot.choice(free)}"


def in_command(war: War, place: str, side: int) -> Leader | None:
    """Who leads a side in the battle that is waiting at a place."""
    return next((f.leader for f in clash_at(war, place).forces[side] if f.leader), None)
