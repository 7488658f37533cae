"""What one order could do for one unit: each hex that it can reach, and each task."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ai.goals import may_leave
from ai.planners.command_cards.field import Field
from ai.planners.command_cards.stakes import MOST_DICE
from ai.planners.command_cards.survey import Array
from campaigns.engine import Unit
from campaigns.rules.battlecry.actions import Declare, cannot_fire
from campaigns.rules.battlecry.card_types import Card
from campaigns.rules.battlecry.engineering import Bridge, Clear, Dig, Mine, Task
from campaigns.rules.battlecry.ground import edge, known_mines
from campaigns.rules.battlecry.movement import UnitOrder, Withdraw, cannot_move
from campaigns.rules.battlecry.movers import Steps, marches
from campaigns.rules.battlecry.transports import Load, Unload, exits
from campaigns.rules.battlecry.units import kind
from campaigns.table import Point

RISK = "safety"


class Reach(NamedTuple):
    """A unit's hexes, its own first. `terms` are what each gains over staying there."""

    spots: list[Point]
    cells: Array
    terms: dict[str, Array]
    dice: Array
    shut: Array
    calls: Array


class Errand(NamedTuple):
    order: UnitOrder
    reason: str
    gain: float


class Prospect(NamedTuple):
    """A unit under one card. `dice` are those that it could throw this turn."""

    unit: Unit
    reach: Reach
    total: Array
    dice: Array
    calls: Array
    errand: Errand | None


def measure(field: Field, unit: Unit, spots: list[Point]) -> Reach:
    view, weight, here = field.view, field.doctrine, field.ground
    cells, its = field.cells(spots), kind(view, unit)
    dice, calls = field.dice(unit, spots, cells), field.calls(unit, cells)
    shots = field.tables[0, field.each, np.clip(dice, 0, MOST_DICE)].max(axis=1, initial=0)
    terms = field.progress(unit, spots)
    terms[RISK] = -weight["harm_risked"] * field.risk(unit, spots, cells)
    terms["field of fire"] = weight["field_of_fire"] * (shots + calls)
    terms["cover"] = weight["cover"] * field.survey.shelter[field.side][cells]
    company = [here.stacks.get(at) for at in spots]
    if its.calls:
        hosts = [stack.unit if stack else None for stack in company]
        # An attached figure cannot be hit, and goes where its unit goes.
        terms[RISK] = terms[RISK] * [host is None for host in hosts]
        terms["joins a unit"] = np.array([escort(field, unit, h) if h else 0.0 for h in hosts])
    elif not here.stack(unit).figure:
        met = [stack.figure if stack else None for stack in company]
        terms["joins a lone man"] = np.array([escort(field, f, unit) if f else 0.0 for f in met])
    terms = {name: row - row[0] for name, row in terms.items()}
    terms["effort"] = -weight["effort"] * (np.arange(len(spots)) > 0)
    return Reach(spots, cells, terms, dice, field.shut(unit, spots), calls)


def escort(field: Field, figure: Unit, host: Unit) -> float:
    """What an officer or an observer is worth with a unit."""
    worth = field.doctrine.worth.get(host.type, 1.0) ** 0.5 * field.leads(figure, host)
    return float(field.doctrine["officer"] * (0.5 + worth * (host.strength > 1)))


class Prospects:
    """Measures each unit once, however many cards could order it."""

    def __init__(self, field: Field) -> None:
        self.field = field
        self._measured: dict[tuple[str, int], Reach] = {}

    def of(self, unit: Unit, card: Card, may_move: bool = True) -> Prospect:
        field, view = self.field, self.field.view
        pace = card.pace(view, unit) if may_move and not cannot_move(view, card, unit) else 0
        mover = Steps(view, unit, pace)
        if (unit.id, pace) not in self._measured:
            mined = known_mines(view, unit.side)
            spots = [unit.spot, *(at for at in mover.spots() if at not in mined)]
            self._measured[unit.id, pace] = measure(field, unit, spots)
        reach = self._measured[unit.id, pace]
        may_fire = ~field.survey.no_fire[reach.cells] & (not kind(view, unit).moves_or_fires)
        may_fire[0] = True
        may_fire &= not (cannot_fire(view, card, unit) or view.notes.get("named"))
        dice = np.maximum(reach.dice + card.bonus, 0) * may_fire[:, None] * card.shots
        calls = reach.calls * may_fire
        if field.ground.officer_with(unit):
            calls = calls * ~dice.any(axis=1)
        errands = _errands(field, unit, card, mover) if may_move else ()
        errand = max(errands, key=lambda errand: errand.gain, default=None)
        if card.runs and not view.notes.get("named"):
            risk = reach.terms[RISK] * (1 - field.doctrine["runs_after"])
            reach = reach._replace(terms=reach.terms | {RISK: risk})
        return Prospect(unit, reach, sum(reach.terms.values(), np.zeros(1)), dice, calls, errand)


def _errands(field: Field, unit: Unit, card: Card, mover: Steps) -> Iterator[Errand]:
    view, its = field.view, kind(field.view, unit)
    if may_leave(view) and mover.way_off is not None:
        reason = f"gets away by the {edge(view, unit.side)} edge"
        yield Errand(Withdraw((unit.id,)), reason, field.leaving(unit) * 3)
    if view.notes.get("named") or its.calls:
        return
    if card.shots and its.rides:
        yield from _lifts(field, unit)
    if (card.digs or (its.builds and card.move != 0)) and not field.ground.aboard(unit):
        for task, reason, gain in _tasks(field, unit, card):
            if not task.fault(view) and task.at not in view.ruled("barred", unit):
                yield Errand(task, reason, gain)


def _lifts(field: Field, unit: Unit) -> Iterator[Errand]:
    view, here, weight, goal = field.view, field.ground, field.doctrine, field.goal(unit)
    if here.aboard(unit):
        spots = [at for at in exits(view, unit) if at not in known_mines(view, unit.side)]
        if spots and goal.aim != "leave" and (field.march(unit) <= 2 or field.contact(unit) <= 3):
            terms = measure(field, unit, [unit.spot, *spots]).terms
            total = sum(terms.values(), np.zeros(1))[1:]
            order = Declare(Unload(unit.id, spots[int(total.argmax())]))
            yield Errand(order, "gets out to fight", 2 * weight["lift"] + max(total.max(), 0))
    elif field.wants_lift(unit):
        for at in here.table.neighbours(unit.spot):
            stack = here.stacks.get(at)
            if not stack or not kind(view, stack.front).carries or stack.front.side != unit.side:
                continue
            if stack.passenger or (stack.figure and here.stack(unit).figure):
                continue
            if at not in view.ruled("barred", unit):
                order = Declare(Load(unit.id, stack.front.id))
                yield Errand(order, f"rides to {goal.name}", weight["lift"] * field.march(unit) / 4)


def _tasks(field: Field, unit: Unit, card: Card) -> Iterator[tuple[Task, str, float]]:
    view, here, weight, goal = field.view, field.ground, field.doctrine, field.goal(unit)
    spot, table = [unit.spot], here.table
    cover = view.rules.tables["terrain"]["trench"]["cover"]
    bare, dug = (field.risk(unit, spot, field.cells(spot), dice)[0] for dice in (0, cover))
    staying = goal.aim == "keep" and table.distance(unit.spot, goal.at) <= 1
    lasting = weight["fieldwork"] * (staying or kind(view, unit).moves_or_fires)
    if goal.aim != "leave":
        yield Dig(unit.id, unit.spot), "digs in", weight["harm_risked"] * (bare - dug) + lasting
    if card.digs:
        return
    way, home = marches(view, (goal.at,)), edge(view, unit.side)
    for at in (unit.spot, *table.neighbours(unit.spot)):
        if at in here.stacks and here.stacks[at].front.side != unit.side:
            continue
        row = table.from_edge(at, home)
        if at in view.notes.get("mines", ()) and way.get(at, 99) < way.get(unit.spot, 0):
            yield Clear(unit.id, at), f"opens the way to {goal.name}", 2 * weight["mines"]
        if staying and row > table.from_edge(unit.spot, home) and at not in field.objectives:
            yield Mine(unit.id, at), f"guards the approach to {goal.name}", weight["mines"]
        if "river" in here.tiles[at].kinds and table.from_edge(goal.at, home) > row:
            waiting = sum(
                table.from_edge(u.spot, home) < row and table.distance(u.spot, at) <= 3
                for u in view.friends
                if kind(view, u).arm == "vehicle"
            )
            gain = weight["bridge"] * (1 + waiting) * (3 if unit.note("bridging") == at else 1)
            yield Bridge(unit.id, at), "makes a crossing", gain
