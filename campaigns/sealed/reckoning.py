"""The table as the enemy commander imagines it, from its own orders and the player's answers."""

from itertools import cycle
from statistics import fmean, median

from campaigns.engine import Unit, View
from campaigns.sealed.groups import IN_PLAY, Group, true_groups
from campaigns.sealed.places import between, fronts, pressed
from campaigns.table import Point
from campaigns.tactics import tactics_for

# The share of a full move that troops make good in a turn, with terrain and the enemy in the way.
_GOING = 0.75


def spearhead(view: View, goal: Point) -> Point:
    """How far the player has probably come toward a spot by now."""
    table, army = view.table, view.scenario.sides[1 - view.side]
    troops = (unit.but(status="table", at=goal) for unit in view.army(1 - view.side, IN_PLAY))
    pace = median([tactics_for(view).profile(unit).pace for unit in troops] or [0.0])
    come = fmean(army.zone) + _GOING * pace * (view.turn - 1)
    share = min(come / max(table.from_edge(goal, army.edge), 1e-9), 1.0)
    return between(view, table.on_edge(goal, army.edge), goal, share)


def is_threatened(view: View, at: Point) -> bool:
    """Whether the player presses at the front nearest to a spot, and could be close by now."""
    table, places = view.table, fronts(view)
    nearest = min(places, key=lambda name: table.distance(places[name], at))
    return nearest == pressed(view) and table.distance(spearhead(view, at), at) <= table.depth / 4


def marched(view: View, group: Group) -> Group:
    """A group one turn nearer to its goal."""
    if group.role == "guns" or group.intention is None:
        return group
    pace, goal = tactics_for(view).profile(view.units[group.units[0]]).pace, group.intention.goal
    way = view.table.distance(group.at, goal)
    return group.but(at=between(view, group.at, goal, pace / way) if pace < way else goal)


def survivors(view: View, group: Group) -> list[Unit]:
    """Nobody says which of a group have fallen, so its last are taken to have."""
    count = round(len(group.units) * group.left + 0.01)
    return [view.units[unit] for unit in group.units[:count]]


def imagined(view: View) -> View:
    """Its groups stand where it reckons them. Most of the player's units are where they press,
    and the rest on what they hold."""
    places, them = fronts(view), 1 - view.side
    owners = zip(view.scenario.objectives, view.holders, strict=True)
    spots = [objective.at for objective, holder in owners if holder == them]
    if front := pressed(view):
        spots[:0] = [spearhead(view, places[front])] * (len(spots) + 1)
    spots = spots or [spearhead(view, at) for at in places.values()]
    posts = [*zip(view.army(them, IN_PLAY), cycle(spots))]
    units = {unit.id: unit for unit in view.units.values() if unit.status != IN_PLAY}
    for group in true_groups(view):
        if group.role != "guns":
            units |= {key: view.units[key].but(status="lost") for key in group.units}
            posts += [(unit, group.at) for unit in survivors(view, group)]
    units |= {unit.id: unit.but(status="table", at=at) for unit, at in posts}
    return view.but(units=units)


def share_lost(view: View) -> float:
    """How far its reported losses have taken it toward being beaten: 1 is beaten."""
    victory = tactics_for(view).victory()
    lost = sum(
        victory.stakes.get(unit, 0.0) * (1 - group.left)
        for group in true_groups(view)
        for unit in group.units
    )
    return lost / max(victory.margins[view.side], 1e-9)
