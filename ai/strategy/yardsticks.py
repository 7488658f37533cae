"""What `rush` and `hold` do on the map. They are fixed: never weaken them."""

from campaigns.engine import Order
from campaigns.theatre import Directive, EndOrders, WarView
from campaigns.theatre.routes import next_stop, turns_to


def rush(view: WarView) -> Order:
    """Each force marches on the nearest enemy place, and attacks it from next door."""
    side = view.side
    for force in view.forces.values():
        away = turns_to(view.campaign, side, view.is_heavy(force), force.place)
        theirs = [place for place in away if view.holders[place] == 1 - side]
        theirs = theirs or [place for place in away if view.holders[place] is None]
        if force.ordered or not theirs:
            continue
        place = min(theirs, key=lambda p: (away[p], -view.campaign.places[p].value))
        reported = any(sighting.place == place for sighting in view.sightings)
        verb = "attack" if reported and next_stop(view, force, place) == place else "move"
        return Directive(side, verb, (force.id,), place)
    return EndOrders(side)


def hold(view: WarView) -> Order:
    """Each force digs in where it stands."""
    verb = "dig" if view.campaign.plays("fieldworks") else "hold"
    idle = tuple(force.id for force in view.forces.values() if force.order != verb)
    return Directive(view.side, verb, idle) if idle else EndOrders(view.side)
