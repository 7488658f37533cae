"""Adding the considerations by a doctrine's weights, into what a place is worth to a unit."""

from collections.abc import Hashable
from statistics import median_high

import numpy as np

from ai import considerations as measure
from ai.considerations import Stand, cells_of
from ai.context import Context
from ai.curves import ramp
from ai.routes import best_onward
from ai.tasks import Task
from ai.threat_map import EVERYWHERE, HERE
from campaigns.engine import Unit
from campaigns.table.lattice import Row

Terms = dict[str, Row]


def total(terms: Terms) -> Row:
    row: Row = sum(terms.values(), np.zeros(1))
    return row


class Scorer:
    def __init__(self, context: Context) -> None:
        self.context, self.weight = context, context.weight
        self._kept: dict[Hashable, Terms] = {}

    def this_turn(self, stand: Stand) -> Terms:
        context, weight = self.context, self.weight
        size = max(len(context.view.friends) / 12, 1)
        stake = size * (weight["claim"] + weight["last_word"] / context.turns_left**2)
        crowd = measure.crowding(context, stand)
        terms = {"claim": stake * measure.claim(context, stand)}
        if context.threats.enemies:
            risk = measure.harm_risked(context, stand) * (1 + crowd)
            terms["harm risked"] = weight["harm_risked"] * risk
            if stand.is_firing and self._seeks_fire(stand.unit):
                terms["harm dealt"] = weight["harm_dealt"] * measure.harm_dealt(context, stand)
        if context.turns_left > 1 and crowd.any():
            exposed = self._outlook(stand.unit)["exposure"][cells_of(context, stand)]
            terms["spacing"] = weight["spacing"] * crowd * exposed
        return terms

    def later_turns(self, stand: Stand) -> Terms:
        """What it gains by staying in a place, and by the best place that this leads on to."""
        context, foresight = self.context, self.weight["foresight"]
        if context.turns_left == 1:
            return {}
        outlook, cells = self._outlook(stand.unit), cells_of(context, stand)
        terms = {name: row[cells] for name, row in outlook.items()}
        onward = terms.pop("way ahead")
        if stand.where is HERE or stand.ground is not None:
            terms = self._staying(stand)
        ahead = np.maximum(onward - total(terms), 0)
        return terms | {"way ahead": foresight * ahead}

    def _seeks_fire(self, unit: Unit) -> bool:
        """A carrier delivers its men first."""
        return not self.context.profile(unit).riders

    def drive(self, unit: Unit) -> float:
        """What a turn's march towards its task is worth to a unit."""
        return self.context.kept(("drive", unit.id), lambda: self._drive(unit))

    def _drive(self, unit: Unit) -> float:
        context, view, weight = self.context, self.context.view, self.weight
        task, worth = context.tasks[unit.id], context.prices.worth(unit)
        if task.aim == "leave":
            return weight["leave"] * worth
        deadline = view.scenario.sides[1 - view.side].exit_turn or view.scenario.turns
        mine, theirs = (view.holders.count(side) for side in (view.side, 1 - view.side))
        short = 0.0 if mine > theirs else 1.0 if mine < theirs else 0.5
        pressure = 1 + weight["behind"] * short * min(view.turn / deadline, 1)
        if short:
            pressure += (
                weight["impatience"] * short * context.kept(task, lambda: self._waited(task))
            )
        turns = float(context.turns(unit)[context.space.cell(unit.at)]) if unit.at else 0.0
        # Under fire a march is slower, so the clock presses well before the last turn.
        late = round(ramp(context.turns_left - 2 * turns, 6, 0) * 3) / 3
        heft = worth**0.5 + len(context.profile(unit).riders) / 2
        drive = weight["advance"] * heft * pressure * (1 + weight["urgency"] * late)
        if task.aim == "take" and short and view.rules.claims(unit) and turns <= context.turns_left:
            drive += weight["last_chance"] * self._is_last_chance(task, turns) * max(worth, 1)
        return float(drive)

    def _is_last_chance(self, task: Task, turns: float) -> bool:
        """Whether it must set off now, or a friend must who is up to a turn behind it."""
        context = self.context
        mates = (u for u in context.view.friends if context.tasks[u.id] == task)
        marches = (
            context.turns(u)[context.space.cell(u.spot)] for u in mates if not context.standoff(u)
        )
        near = (march for march in marches if march <= min(turns + 1, context.turns_left))
        return bool(context.turns_left - max(near, default=turns) < 1)

    def _waited(self, task: Task) -> int:
        """The turns for which those on their way to a task have stood with no shot.

        They grow impatient together, so that they go in together.
        """
        context, waits = self.context, {}
        for unit in (unit for unit in context.view.friends if context.tasks[unit.id] == task):
            trail = context.mind.trails.get(unit.id)
            if trail and context.profile(unit).pace and not measure.is_posted(context, unit):
                waits[unit.id] = context.view.turn - trail.turn
        if not waits or not median_high(waits.values()):
            return 0
        waiting = [context.view.units[key] for key, turns in waits.items() if turns]
        shots = context.shots(waiting)
        waits |= {key: 0 for key, row in shots.items() if row.any()}
        return min(median_high(waits.values()), 4)

    def _staying(self, stand: Stand) -> Terms:
        context, weight, unit = self.context, self.weight, stand.unit
        task, lasts = context.tasks[unit.id], min(context.turns_left - 1, 2) / 2
        turns = measure.advance(context, stand)
        there = turns == 0
        terms = {
            "advance": self.drive(unit) * turns,
            "cover": lasts * weight["cover"] * measure.cover(context, stand),
            "overwatch": lasts * weight["overwatch"] * measure.overwatch(context, stand) * there,
            "exposure": turns * 0.0,
        }
        if task.aim in ("take", "keep") and not context.standoff(unit):
            terms["objective"] = weight[f"objective_{task.aim}"] * there
        if context.threats.enemies:
            shots = measure.field_of_fire(context, stand) * self._seeks_fire(unit)
            terms["field of fire"] = lasts * weight["field_of_fire"] * shots
            terms["exposure"] = lasts * weight["exposure"] * measure.exposure(context, stand)
        if context.profile(unit).spots_for and context.view.enemies:
            terms["observation"] = (
                lasts * weight["observation"] * measure.observation(context, stand)
            )
        if unit.hidden:
            terms["ambush"] = lasts * weight["ambush"] * measure.ambush(context, stand)
        if context.profile(unit).role == "leader":
            terms["leader safety"] = weight["leader_safety"] * measure.leader_safety(context, stand)
        cells = cells_of(context, stand)
        return terms | {name: row[cells] for name, row in context.tactics.preferences(unit).items()}

    def _outlook(self, unit: Unit) -> Terms:
        """Every cell as a place to stay, and the best that it leads to. Alike units share it."""
        context, weight = self.context, self.weight
        if unit.id in context.line.units and unit.marks == context.line.units[unit.id].marks:
            unit = context.line.units[unit.id]
        profile = context.profile(unit)
        who = (unit.type, unit.group, unit.hidden) if context.space.alike else unit.id
        kind = (who, profile.weapon, profile.body, profile.role, len(profile.riders))
        if (key := (kind, context.tasks[unit.id], self.drive(unit))) not in self._kept:
            terms = self._staying(Stand(unit, EVERYWHERE))
            value = total(terms)
            toll = weight["haste"] * self.drive(unit) - weight["route_risk"] * terms["exposure"]
            moves = profile.pace and context.turns_left > 2
            onward = (
                best_onward(context.space, unit, value, toll / profile.pace) if moves else value
            )
            self._kept[key] = terms | {"way ahead": onward}
        return self._kept[key]
