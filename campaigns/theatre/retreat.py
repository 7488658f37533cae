"""A beaten force falls back, breaks out or surrenders; an empty one is disbanded."""

from campaigns.engine import Dice, Throw
from campaigns.theatre.march import take
from campaigns.theatre.routes import crossing, next_stop, supplied, turns_to, within
from campaigns.theatre.war import PRESENT, Force, War, WarDraft

# How many roads men can cover through enemy country.
_ESCAPE = 3
BROKE_OUT = "broke out of"


def fall_back(war: WarDraft, dice: Dice, force: Force) -> dict[str, int]:
    """Gives the die of each unit that tried to break out. Its caller tells the units' fates."""
    if not war.serving(force):
        return {}
    if (place := _line_of_retreat(war, force)) is None:
        return _break_out(war, dice, force)
    war.tell("aftermath", f"{force.name} falls back to {war.place_name(place)}.", force.side)
    if not crossing(war, force.side, war.is_heavy(force), force.place, place):
        _abandon_heavy(war, force)
    _arrive(war, force, place, came=force.place)
    return {}


def _line_of_retreat(war: War, force: Force) -> str | None:
    """The way it came or was going; else a place in supply, with friends, nearest to a source."""
    campaign, side, heavy = war.campaign, force.side, war.is_heavy(force)
    fed = supplied(campaign, war.holders, side)
    sources = [place.id for place in campaign.places.values() if place.source == side]
    wanted = next_stop(war, force, force.target) if force.caught == "leaving" else force.came
    overrun = {enemy.came for enemy in war.at(force.place, 1 - side)}

    def is_open(place: str) -> bool:
        if war.holders[place] == 1 - side or not crossing(war, side, False, force.place, place):
            return False
        return bool(war.at(place, side)) or not (war.at(place, 1 - side) or place in overrun)

    def drawbacks(place: str) -> tuple[bool, bool, bool, bool, int]:
        home = (turns_to(campaign, side, False, source).get(place, 999) for source in sources)
        barred = not crossing(war, side, heavy, force.place, place)
        contested = bool(war.at(place, 1 - side))
        return contested, barred, place != wanted, place not in fed, min(home, default=0)

    return min(filter(is_open, campaign.links[force.place]), key=drawbacks, default=None)


def _arrive(war: WarDraft, force: Force, place: str, came: str) -> None:
    state = {"order": "hold", "target": "", "progress": 0, "dug": False, "caught": ""}
    war.change(force, place=place, came=came, fought=True, **state)
    if not war.at(place, 1 - force.side):
        take(war, place, force.side)


def _abandon_heavy(war: WarDraft, force: Force) -> None:
    for unit in filter(war.campaign.is_heavy, war.serving(force)):
        war.lose(unit, f"abandoned at {war.place_name(force.place)}")


def _break_out(war: WarDraft, dice: Dice, force: Force) -> dict[str, int]:
    """With friendly ground near, each fit unit on foot may slip through. The rest are taken."""
    campaign, side, here = war.campaign, force.side, war.place_name(force.place)
    fed, need = supplied(campaign, war.holders, side), campaign.number("escape_on")
    havens = [
        place
        for place in within(campaign, force.place, _ESCAPE)
        if war.holders[place] == side and place in fed and not war.at(place, 1 - side)
    ]
    ending = f"breaks out for {war.place_name(havens[0])}" if havens else "surrenders"
    war.tell("aftermath", f"{force.name} has no line of retreat, and {ending}.", side)
    _abandon_heavy(war, force)
    runners, volley = war.fighters(force) if havens else [], f"escape/{len(war.battles) + 1}"
    rolls = {}
    for unit in war.serving(force):
        name = campaign.units[unit].name
        if unit in runners:
            ask = f"{name} ({war.name(side)}) tries to slip through: one D6, {need} or more."
            faces = dice.take(Throw(f"{volley}/{force.place}/{unit}", ask, side, volley=volley))
            rolls[unit] = faces[0]
            if faces[0] >= need:
                war.amend(unit, f"{BROKE_OUT} {here}")
                continue
        war.lose(unit, f"taken prisoner at {here}", prisoner=True)
    if havens:
        _arrive(war, force, havens[0], came="")
    return rolls


def disband_empty(war: WarDraft, secretly: bool = False) -> None:
    """A force with nobody fit to fight is struck off. Its wounded and guns join the nearest."""
    for force in [force for force in war.forces.values() if not war.fighters(force)]:
        near = within(war.campaign, force.place, len(war.campaign.places))
        others = [other for other in war.army(force.side) if war.fighters(other)]
        heir = min(others, key=lambda other: near.index(other.place), default=None)
        rest = war.serving(force)
        wounded = [unit for unit in rest if not war.campaign.is_support(unit)]
        if heir is None and wounded:
            # A side's last force turns out its walking wounded.
            for unit in wounded:
                war.amend(unit, "back with its force, for want of anyone else", state=PRESENT)
            continue
        for unit in rest:
            if heir:
                war.amend(unit, f"transferred to {heir.name}", force=heir.id)
            else:
                war.lose(unit, f"lost with {force.name}")
        if heir:
            war.change(heir, size=war.forces[heir.id].size + force.size)
        del war.forces[force.id]
        led = f", and {force.leader.name}'s command with it" if force.leader else ""
        if secretly:
            war.confide("note", f"{force.name} is no more{led}.", force.side)
            continue
        war.tell("aftermath", f"{force.name} is no more{led}.", force.side)
        war.set(
            sightings=tuple(tuple(s for s in seen if s.force != force.id) for seen in war.sightings)
        )
