"""Why an order was given, in words. Each names the unit's task, and says only what is so.

The enemy reads them, so they name no hidden unit, card or mine.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from ai import considerations as measure
from ai.bids import Bid
from ai.context import Context
from ai.damage import expected
from ai.threat_map import HERE
from campaigns.engine import Unit, listed
from campaigns.tactics import Attack, Leave, Manoeuvre, Option, Ride, Screen, Search, Work

SAVING = "saving for a fire mission"


def reason(context: Context, given: Sequence[Bid]) -> str:
    """One reason if it is the same for all, and otherwise each with whom it is for."""
    if isinstance(given[0].action, Attack):
        return _fire(context, given)
    whose: dict[str, list[Unit]] = {}
    for bid in given:
        whose.setdefault(_reason(context, bid, detailed=len(given) == 1), []).extend(
            bid.action.units
        )
    if len(whose) == 1:
        return next(iter(whose))
    return "; ".join(f"{_named(units)} {words}" for words, units in whose.items())


def _named(units: Sequence[Unit]) -> str:
    groups = {unit.group for unit in units}
    if len(units) > 2:
        return groups.pop() if len(groups) == 1 and all(groups) else f"{len(units)} of them"
    return listed(unit.name for unit in units)


def purpose(context: Context, unit: Unit) -> str:
    """A unit's task: "to take Hay Barn"."""
    task = context.tasks[unit.id]
    if task.aim == "leave":
        return f"to fall back to {task.name}"
    if task.aim == "hunt":
        return f"to hunt {task.name}"
    if not context.standoff(unit):
        return f"to {'take' if task.aim == 'take' else 'hold'} {task.name}"
    if context.profile(unit).role == "support":
        return f"to cover {task.name}"
    return f"to follow the men to {task.name}"


def _reason(context: Context, bid: Bid, detailed: bool) -> str:
    action = bid.action
    match action:
        case Search():
            return "to find who is hiding there"
        case Screen():
            return "to blind those who have yet to fire"
        case Option():
            return _option(bid)
        case Leave():
            return "to get away while it can"
        case Ride():
            return f"{purpose(context, action.units[0])} sooner"
        case Work() if not action.units:
            return ""
        case Work():
            deed = "bars the enemy's way" if action.delay > 0 else "opens the way"
            return f"{purpose(context, action.units[0])}: it {deed}"
    assert isinstance(action, Manoeuvre)
    task, detail = purpose(context, action.units[0]), _detail(context, bid)
    # A move that does not bring its task nearer must say what it does gain.
    return f"{task}: it {detail}" if detail and (detailed or not _closes(context, bid)) else task


def _closes(context: Context, bid: Bid) -> bool:
    unit = bid.action.units[0]
    turns, cell = context.turns(unit), context.space.cell
    return bid.spot is not None and turns[cell(bid.spot)] < turns[cell(unit.spot)]


def _detail(context: Context, bid: Bid) -> str:
    """The greatest gain besides the march, if the table bears it out."""
    unit, view, terms = bid.action.units[0], context.view, bid.terms
    where = np.array([context.space.cell(bid.spot)]) if bid.spot else HERE
    known, before = len(view.enemies), view.units[unit.id].but(at=unit.at)

    def gain(*names: str) -> float:
        return sum(terms.get(name, 0.0) for name in names)

    found = {"": max(gain("advance", "way ahead") / 2, 1e-6) if _closes(context, bid) else 1e-6}
    shots = context.threats.outgoing(unit, where).now[:known, 0]
    if shots.any():
        found[f"bears on {view.enemies[int(shots.argmax())]}"] = gain("harm dealt", "field of fire")
    threats = (
        context.threats.incoming(*pair).later[:known, 0] for pair in ((before, HERE), (unit, where))
    )
    if (eased := np.subtract(*threats)).max(initial=0) > 0:
        safer = f"is safer from {view.enemies[int(eased.argmax())]}"
        found[safer] = gain("harm risked", "exposure")
    if bid.spot and gain("cover") > 0 and (pieces := view.table.features_at(bid.spot)):
        found[f"has cover in {pieces[0].name}"] = gain("cover", "exposure", "harm risked") * 1.01
    elif getattr(bid.action, "ground", None):
        found["is harder to hit"] = gain("cover", "exposure", "harm risked") + 1e-3
    for foe, _ in bid.action.effects[:1] if gain("harm done") > 0 else ():
        found[f"goes in on {foe}"] = gain("harm done") * 10
    found["finds a target for the guns"] = gain("observation") * 2
    found["is back in hand"] = gain("back in hand")
    found["opens out"] = gain("spacing") * 2
    found["keeps out of harm's way"] = gain("leader safety")
    # The search's gain has no one name, so any that the table bears out comes before it.
    found["is better placed for your reply"] = 1.5e-6 * (gain("looking ahead") > 0)
    return max(found, key=found.__getitem__)


def _option(bid: Bid) -> str:
    gains = {name: value for name, value in bid.terms.items() if value > 0}
    if bid.action.units:
        return "its own turn is worth more than the hits that it could save"
    top = max(gains, key=gains.__getitem__, default="")
    words = {"what it allows": "its orders gain most", "harm done": "it costs you most"}
    words |= {"losses": "its side needs the men", "": "it has nothing better"}
    return words.get(top, f"for {top}")


def _fire(context: Context, given: Sequence[Bid]) -> str:
    harm: dict[str, float] = {}
    for bid in given:
        for unit, effects in bid.action.effects[:1]:
            harm[unit.id] = harm.get(unit.id, 0.0) + float(expected(effects)[0]) + 1e-6
    if not harm:
        return "to stay hidden until it has a better shot"
    target = context.view.units[max(harm, key=harm.__getitem__)]
    if given[0].action.kind == "pause":
        return f"to lay on {target}"
    if len(given) > 1:
        return f"the weight of fire goes on {target}"
    kill = float(expected(given[0].action.effects[0][1])[1])
    if kill >= 0.3:
        return f"to finish {target}, at {kill:.0%}"
    return f"{target} is its best target"


def for_waiting(context: Context, bids: Sequence[Bid], kept: Mapping[str, float] | None) -> str:
    """Why it does nothing more."""
    if kept and SAVING in kept:
        return "to save for a fire mission"
    if all(bid.action.spends for bid in bids):
        return ""  # Any reason would show what it holds.
    units = {unit.id: unit for bid in bids for unit in bid.action.units}
    if len(units) == 1 and (unit := next(iter(units.values()))).at and not unit.hidden:
        there = measure.is_posted(context, unit)
        return purpose(context, unit) if there else "it would lose more than it gained by moving"
    return "nothing else is worth doing"
