"""Whether to board a carrier, and when to get out."""

from ai import considerations as measure
from ai.considerations import Stand
from ai.context import Context
from ai.scoring import Scorer
from ai.tasks import turns_to
from ai.threat_map import HERE
from campaigns.engine import Unit
from campaigns.tactics import Ride

# The turns of march that getting on and off a carrier is reckoned to cost.
_BOARDING = 2.0


def _turns_saved(context: Context, rider: Unit, carrier: Unit) -> float:
    """How much sooner the carrier would have him at his task."""
    task, cell = context.tasks[rider.id], context.space.cell(carrier.spot)
    walks = context.turns(rider)[cell]
    drives = turns_to(context.prices, carrier, task, context.profile(rider).pace)[cell]
    return float(min(walks, context.turns_left) - drives)


def _danger(context: Context, carrier: Unit) -> float:
    """The share of a carrier that is at risk where it stands."""
    risk = -measure.exposure(context, Stand(carrier, HERE))[0]
    return float(risk / context.prices.whole(carrier))


def boarding(scorer: Scorer, action: Ride) -> dict[str, float]:
    context, (*riders, carrier) = scorer.context, action.units
    trail = context.mind.trails.get(riders[0].id)
    leaving = context.tasks[riders[0].id].aim == "leave"
    if (trail and trail.has_ridden and not leaving) or _danger(context, carrier) > 0.1:
        return {}
    saved = _turns_saved(context, riders[0], carrier) - _BOARDING
    gain = context.weight["lift"] * saved * sum(map(scorer.drive, riders))
    stands = (Stand(rider, HERE, 1.0, [rider.id]) for rider in riders)
    shots = sum(measure.harm_dealt(context, stand)[0] for stand in stands)
    # The march that they and the carrier would make this turn is put off, not lost.
    rivals = sum(map(scorer.drive, action.units)) * (saved > 0) * (action.cost > 0)
    return {"turns saved": gain + rivals, "harm dealt": -float(shots)}


def time_to_get_out(context: Context, rider: Unit) -> float:
    """In turns of march gained, and below 0 if he should ride on."""
    view, carrier = context.view, context.profile(rider).carrier
    assert carrier is not None
    if context.tasks[rider.id].aim == "leave" and context.profile(carrier).pace:
        return -1.0
    trail = context.mind.trails.get(carrier.id)
    stalled = trail is not None and view.turn - trail.turn >= (4 if view.table.hexes else 2)
    pressed = stalled or _danger(context, carrier) > 0.15 or context.turns_left < 3
    return 3.0 if pressed or _turns_saved(context, rider, carrier) < 1.2 else -1.0
