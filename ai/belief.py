"""Where a commander thinks that hidden enemies are, from what it has and has not seen."""

from collections import Counter
from dataclasses import field
from functools import cached_property
from random import Random

import numpy as np

from ai.habits import Habits, across, goals, is_straight
from campaigns.engine import HIDDEN, Objective, Unit, View, World
from campaigns.records import Record
from campaigns.table import Point, inward
from campaigns.table.lattice import Row
from campaigns.tactics import tactics_for

# The turns for which it trusts that ground it has walked is empty.
_MEMORY = 6
# The most places in which it suspects an enemy at once.
_SUSPECTS = 5


class Trace(Record, tag="ai.Trace"):
    at: Point
    turn: int


class Belief(Record, tag="ai.Belief"):
    """`seen` is where each enemy was last seen, and `trodden` where its own units have been.
    Enemies who are `halted` have not moved since the turn before. If the player is one
    who waits, those who have `stirred` have been seen to make for a goal even so."""

    seen: dict[str, Trace] = field(default_factory=dict)
    trodden: tuple[Trace, ...] = ()
    habits: Habits = field(default_factory=Habits)
    halted: frozenset[str] = frozenset()
    stirred: frozenset[str] = frozenset()

    def after(self, view: View) -> "Belief":
        seen = self.seen | {enemy.id: Trace(enemy.spot, view.turn) for enemy in view.enemies}
        recent = {t.at: t for t in self.trodden if view.turn - t.turn < _MEMORY}
        recent |= {unit.spot: Trace(unit.spot, view.turn) for unit in view.friends}
        halted = (e.id for e in view.enemies if e.id in self.seen and self.seen[e.id].at == e.at)
        trodden = tuple(recent.values()) if view.unseen else ()
        return Belief(seen, trodden, self.habits, frozenset(halted), self._stirred(view))

    def _stirred(self, view: View) -> frozenset[str]:
        known = (e for e in view.enemies if e.id in self.seen and self.habits.waits(view))
        return self.stirred.union(
            e.id for e in known if is_straight(view, self.seen[e.id].at, e.spot, goals(view))
        )

    def is_rooted(self, view: View, enemy: Unit) -> bool:
        """Whether an enemy is expected to stay where he is."""
        return self.habits.waits(view) and enemy.id not in self.stirred

    def safe(self, view: View) -> list[Objective]:
        """Its objectives that need no guard, since every enemy within three squares is rooted."""
        if not self.habits.waits(view):
            return []
        held = zip(view.scenario.objectives, view.holders, strict=True)
        own = (objective for objective, holder in held if holder == view.side)
        gone = {unit.id for unit in view.army(1 - view.side, "lost")}
        spots, table = [self.seen[key].at for key in self.stirred - gone], view.table
        return [o for o in own if all(table.separation(at, o.at) > table.grid * 3 for at in spots)]


class Suspicion:
    """A belief applied to one view: for each hidden enemy, its chance of being in each cell."""

    def __init__(self, view: View, belief: Belief) -> None:
        self.view, self.belief, self.tactics = view, belief, tactics_for(view)
        self.space = self.tactics.space

    @cached_property
    def rows(self) -> dict[str, Row]:
        view, space = self.view, self.space
        if not view.unseen:
            return {}
        places, clues, cleared = self.tactics.hiding()
        places = places * (1 - 0.95 * cleared) + 1e-6
        for trace in self.belief.trodden:
            places[space.distances(trace.at) <= view.table.grid / 2] *= 0.1
        anywhere, rows, signs = places * self._likely(), {}, list(clues[-len(view.unseen) :])
        for unit in view.unseen:
            sign = next((clue for clue in reversed(signs) if clue.of in (unit.id, unit.type)), None)
            signs = [clue for clue in signs if clue is not sign]
            traces = [trace for trace in (sign, self.belief.seen.get(unit.id)) if trace]
            row = anywhere
            if traces:
                last = max(traces, key=lambda trace: trace.turn)
                # Most who hide stay where they are.
                since = max(view.turn - last.turn - 1, 0) * (not self.belief.is_rooted(view, unit))
                spread = space.room / 3 + self.tactics.profile(unit).pace * since / 6
                row = places * np.exp(-space.distances(last.at) / spread) + anywhere * 1e-5
            rows[unit.id] = row / row.sum()
        return rows

    def _likely(self) -> Row:
        """With no sign of a unit: in its zone or a little beyond, and near what its side holds."""
        view, space = self.view, self.space
        army = view.scenario.sides[1 - view.side]
        depth = space.from_edge(army.edge)
        pace = self.tactics.profile(view.unseen[0]).pace
        likely = np.where(depth <= army.zone[1], 1.0, 0.3)
        likely[depth > army.zone[1] + pace * view.turn * 0.6] = 1e-3
        for objective, holder in zip(view.scenario.objectives, view.holders, strict=True):
            near = space.ranges(objective.at) <= objective.radius * 2
            likely[near] = (
                np.maximum(likely[near], 1.0) * 6 if holder == 1 - view.side else likely[near] * 2
            )
        if flank := self.belief.habits.expected(view):
            sides = view.table.kept.get(
                ("across", army.edge), lambda: np.array([across(view, at) for at in space.points])
            )
            likely[sides * flank < -0.25] *= 0.2
        return likely

    @cached_property
    def density(self) -> Row:
        """The hidden enemies to expect in each cell."""
        return sum(self.rows.values(), np.zeros(len(self.space.points)))

    @cached_property
    def suspects(self) -> list[tuple[Unit, float]]:
        """Stand-ins where hidden enemies are thickest, each with how many it stands for."""
        view, space, found = self.view, self.space, list[tuple[Unit, float]]()
        left, facing = self.density.copy(), inward(view.scenario.sides[1 - view.side].edge)
        while len(found) < _SUSPECTS and left.max() > 1e-4:
            at = space.points[int(left.argmax())]
            near = space.distances(at) <= view.table.grid
            kinds = Counter[str]()
            for unit in view.unseen:
                kinds[unit.type] += self.rows[unit.id][near].sum() * view.rules.worth(unit)
            model = next(unit for unit in view.unseen if unit.type == kinds.most_common(1)[0][0])
            stand_in = model.but(id=f"?{len(found)}", status="table", at=at, facing=facing)
            found.append((stand_in, float(left[near].sum())))
            left[near] = 0.0
        return found

    @cached_property
    def awaited(self) -> list[tuple[Unit, float]]:
        """Stand-ins for an enemy who has yet to deploy, along the front of his zone.

        By his habits they keep to one flank, or have the armour count double.
        """
        view, space, army = self.view, self.space, self.view.scenario.sides[1 - self.view.side]
        if not (units := sorted(view.army(1 - view.side, "waiting"), key=lambda unit: unit.type)):
            return []
        habits, depth, line = self.belief.habits, space.from_edge(army.edge), army.zone[1]
        front = np.flatnonzero(depth == depth[depth <= line].max(initial=0))
        spots = (space.points[cell] for cell in front.tolist())
        front = front[[across(view, at) * habits.flank > -0.2 for at in spots]]
        count = min(len(units), len(front), _SUSPECTS)
        found = []
        for number in range(count):
            share = (number + 0.5) / count
            unit, cell = units[int(len(units) * share)], front[int(len(front) * share)]
            place = {"status": "table", "at": space.points[cell], "facing": inward(army.edge)}
            many = len(units) / count * (1 + (unit.type in habits.armour))
            found.append((unit.but(id=f"!{number}", **place), many))
        return found

    def hidden(self, rng: Random) -> list[Unit]:
        """The hidden enemies, in places that are likely by this belief."""
        return [
            unit.but(status="table", at=at).mark(HIDDEN)
            for unit in self.view.unseen
            for at in rng.choices(self.space.points, self.rows[unit.id].tolist())
        ]

    def guess(self, rng: Random) -> World:
        """One world that fits the view."""
        view = self.view
        known = view.units | {unit.id: unit for unit in self.hidden(rng)}
        units = {unit.id: known[unit.id] for unit in view.scenario.units} | known
        return view.but(units=units).as_world(self.tactics.guess_secrets(rng))
