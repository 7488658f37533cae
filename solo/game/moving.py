"""The player's moves: forgiving their tape, and keeping their standing orders."""

from campaigns.engine import Decision, Leg, Order, Phase, View, listed
from campaigns.engine.marches import Onward, SetMarches, marches, onward
from campaigns.engine.moves import Reading
from campaigns.engine.names import find_units
from campaigns.errors import Illegal
from solo.game.answers import Correct
from solo.game.run import Run

MARCH_HELP = {
    "march": "march: units that were sent to a far place go the next leg of the way",
    "halt": "halt r1 r2 | halt: end their standing orders, or everyone's",
}


def offered(decision: Decision, view: View) -> Onward | None:
    """The next leg, if Enter means it. Where units act one by one, their decision offers it."""
    return onward(decision, view) if isinstance(decision, Phase) else None


def give_order(run: Run, decision: Decision, view: View, line: str, exact: bool) -> None:
    """A typed order. Unless it is `exact`, a move in it that is too long is cut short."""
    reading = Reading.of(view, cuts=not exact)
    order = decision.parse(reading, line)
    if not order.suits_any(decision):
        decision.check(view, order)
    goals = reading.goals if line.startswith("move ") else {}
    bound = tuple(Leg(unit, goals[unit]) for unit in reading.short_of_goal if unit in goals)
    halted = tuple(unit for unit in reading.moved if unit in marches(view))
    _apply(run, SetMarches(view.side, bound, halted), order)
    if reading.cut:
        run.cut = True
        units = [view.units[unit] for unit in reading.cut]
        who = listed(units) if len(units) < 4 else f"{units[0]} and {len(units) - 1} others"
        after = " The next leg will be offered." * any(u in reading.goals for u in reading.cut)
        run.note(f"Too far for one move: {who} went as far as possible.{after}")


def march(run: Run, view: View, leg: Onward | None, by: str = "player") -> None:
    if leg is None:
        raise Illegal("Nobody can march on now. Send a unit to a far place first: 'move r1 to d4'.")
    _apply(run, SetMarches(view.side, halted=leg.arriving), leg.order, by)


def halt(run: Run, view: View, who: str) -> None:
    named = view.friends if who in ("", "all") else find_units(view, who, view.side)
    if not (units := [unit for unit in named if unit.id in marches(view)]):
        raise Illegal("There is no standing order to end. 'done' leaves units where they are.")
    run.apply(Correct(SetMarches(view.side, halted=tuple(unit.id for unit in units))), "player")
    run.note(f"Halted: {listed(units)}.")


def _apply(run: Run, change: SetMarches, order: Order, by: str = "player") -> None:
    if change.bound or change.halted:
        run.apply(Correct(change), by)
    run.apply(order, by)
