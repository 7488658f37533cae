"""Where a commander thinks that hidden enemies are, from what it has and has not seen."""

import math
from collections.abc import Sequence
from dataclasses import field
from random import Random

from ai.ground import turns_to
from campaigns.engine import Unit, View, World, rules_of
from campaigns.records import Record
from campaigns.table import Point

# How many of the rule set's guesses each hidden unit's place is drawn from.
_GUESSES = 8
_MEMORY = 3


class Trace(Record, tag="ai.Trace"):
    at: Point
    turn: int


class Belief(Record, tag="ai.Belief"):
    """`seen` is where each enemy was last seen, and `trodden` where its own units have been."""

    seen: dict[str, Trace] = field(default_factory=dict)
    trodden: tuple[Trace, ...] = ()

    def after(self, view: View) -> "Belief":
        seen = self.seen | {enemy.id: Trace(enemy.spot, view.turn) for enemy in view.enemies}
        recent = [trace for trace in self.trodden if view.turn - trace.turn < _MEMORY]
        now = [Trace(unit.spot, view.turn) for unit in view.friends]
        return Belief(seen, (*recent, *now) if view.unseen else ())

    def weight(self, view: View, unit: Unit, at: Point, clues: Sequence[Point] = ()) -> float:
        """How much likelier than the rules' own guess a hidden unit is to be on a spot."""
        table = view.table

        def nearness(spots: Sequence[Point]) -> float:
            return max((math.exp(-table.distance(at, s) / table.grid) for s in spots), default=0.0)

        held = zip(view.scenario.objectives, view.holders, strict=True)
        weight = 1 + 8 * nearness([objective.at for objective, by in held if by == unit.side])
        weight *= 1 + 20 * nearness(clues)
        squad = [enemy.spot for enemy in view.enemies if unit.group and enemy.group == unit.group]
        weight *= 1 + 8 * nearness(squad)
        if any(table.distance(at, trace.at) <= table.grid / 2 for trace in self.trodden):
            weight *= 0.1
        if last := self.seen.get(unit.id):
            beyond = turns_to(view, unit, table.distance(at, last.at)) - (view.turn - last.turn)
            weight *= max(math.exp(-3 * max(beyond, 0)), 1e-6)
        return weight

    def guess(self, view: View, rng: Random, clues: Sequence[Point] = ()) -> World:
        """One world that fits the view, and is likely by this belief."""
        world = rules_of(view).guess(view, rng)
        units = dict(world.units)
        for unit in view.unseen:
            spots = [rules_of(view).hiding_place(view, unit, rng) for _ in range(_GUESSES)]
            spots += [self.seen[unit.id].at] if unit.id in self.seen else []
            weights = [self.weight(view, unit, at, clues) for at in spots]
            units[unit.id] = units[unit.id].but(at=rng.choices(spots, weights)[0])
        return world.but(units=units)
