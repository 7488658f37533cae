"""What a battle did to one unit: its damage, or its casualty roll."""

import math
from typing import NamedTuple

from campaigns.engine import Dice, Faces, Throw, Unit, counted, listed
from campaigns.theatre.war import PRESENT, RECOVERING, Front, WarDraft

UNHURT, BACK, MISSES = "came through", "back at once", "misses a battle"


class Fate(NamedTuple):
    """`rolls` says what `faces` were thrown for. Nothing is told until the retreat is over."""

    words: str
    rolls: tuple[str, ...] = ()
    faces: Faces = ()


def titled(front: Front, key: str) -> str:
    unit = front.campaign.units[key]
    return f"{unit.name} ({front.name(unit.side)})"


def settle(war: WarDraft, dice: Dice, unit: Unit, winner: int | None) -> Fate:
    """Bring one unit's state back from the table."""
    campaign, member = war.campaign, war.members[unit.id]
    if unit.status == "lost" or unit.strength < 1:
        return _casualty(war, dice, unit, winner)
    marks = unit.marks.intersection(campaign.rules.lasting)
    strength, fate = min(unit.strength, campaign.units[unit.id].strength), Fate(UNHURT)
    if (men := member.strength - strength) > 0 and campaign.arms.get("wounded_return"):
        back, faces = _wounded(war, dice, unit, men, winner)
        strength += back
        fate = Fate(UNHURT, (f"{back} of {men} wounded back with it",), faces) if back else fate
    war.amend(unit.id, strength=strength, marks=marks)
    harm = sorted(marks - member.marks)
    if strength < member.strength:
        harm.insert(0, f"down to {strength} of {campaign.units[unit.id].strength}")
    return fate._replace(words=listed(harm) or UNHURT)


def _wounded(
    war: WarDraft, dice: Dice, unit: Unit, men: int, winner: int | None
) -> tuple[int, Faces]:
    """How many of the men whom a unit lost were only lightly wounded: a casualty roll for each."""
    number = war.campaign.number
    needs = number("back_on") - number("field_bonus") * (winner == unit.side)
    name, volley = titled(war, unit.id), f"casualties/{len(war.battles) + 1}"
    ask = f"Wounded of {name}: {counted(men, 'die', 'dice')}, each {needs} or more a man back."
    faces = dice.take(Throw(f"{volley}/{unit.id}", ask, unit.side, men, volley=volley))
    return sum(face >= needs for face in faces), faces


def _casualty(war: WarDraft, dice: Dice, unit: Unit, winner: int | None) -> Fate:
    campaign, member = war.campaign, war.members[unit.id]
    beaten = winner == 1 - unit.side and campaign.plays("salvage")
    vehicle = unit.type in campaign.arms["vehicles"] and campaign.plays("salvage")
    if vehicle and beaten:
        war.lose(unit.id)
        return Fate("gone for good, left on the field")
    force = war.forces[member.force]
    bonuses = {
        "holds the field": campaign.number("field_bonus") * (winner == unit.side),
        "recovered": int(vehicle and winner == unit.side),
        f"{force.leader and force.leader.trait} leader": war.leadership(force, "careful"),
    }
    volley, bonus = f"casualties/{len(war.battles) + 1}", sum(bonuses.values())
    ask = f"Casualty roll for {titled(war, unit.id)}: one D6{f' at {bonus:+d}' if bonus else ''}."
    faces = dice.take(Throw(f"{volley}/{unit.id}", ask, unit.side, volley=volley))
    total = faces[0] + bonus
    if total <= campaign.number("gone_on"):
        prisoner = beaten and total == campaign.number("gone_on")
        war.lose(unit.id, prisoner=prisoner)
        words = "taken prisoner, gone for good" if prisoner else "gone for good"
    else:
        back = total >= campaign.number("back_on")
        war.amend(unit.id, state=PRESENT if back else RECOVERING)
        words = (BACK if back else MISSES) + _recover(war, unit)
    thrown = "".join(f", {value:+d} {why}" for why, value in bonuses.items() if value)
    return Fate(words, (f"rolled {faces[0]}{thrown}",), faces)


def _recover(war: WarDraft, unit: Unit) -> str:
    """A casualty returns in the worst state that a survivor could be in, which this words."""
    campaign, full = war.campaign, war.campaign.units[unit.id].strength
    if not campaign.settles("casualties_return_weakest"):
        war.amend(unit.id, strength=min(war.members[unit.id].strength, math.ceil(full / 2)))
        return ""
    marks = campaign.rules.lasting_for(unit)
    war.amend(unit.id, strength=1, marks=frozenset(marks))
    harm = [f"down to 1 of {full}"] * (full > 1) + sorted(marks)
    return f", {listed(harm)}" if harm else ""
