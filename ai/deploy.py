"""Setting out: each unit goes where it would want to be for its task, so that it need not move."""

from collections import Counter
from collections.abc import Sequence
from random import Random

import numpy as np

from ai import considerations as measure
from ai.considerations import Stand
from ai.context import Context
from ai.scoring import Scorer, total
from campaigns.engine import Deploy, Leg, Unit
from campaigns.engine.deployment import zone_placer
from campaigns.table import EDGES, step
from campaigns.table.lattice import Row
from campaigns.tactics import Cells

# A party starts in formation if it has this many turns to march, and no fire to fear. In a force
# of many it does so regardless, since they could not all be moved one by one.
_FAR, _MANY = 1.0, 24
_RANKS = {"line": 0, "support": 1, "transport": 2, "leader": 3}


def deploy(context: Context, rng: Random) -> Deploy | None:
    """None when every unit has its place already, or the zone has no room."""
    view, profile = context.view, context.profile
    waiting = view.army(view.side, "waiting")
    parties = context.tactics.parties(waiting)
    rng.shuffle(parties)
    parties.sort(key=lambda party: (bool(profile(party[0]).seats), _RANKS[profile(party[0]).role]))
    line_up = LineUp(context)
    for party in parties:
        line_up.place(party)
    if not waiting or len(line_up.legs) < len(waiting):
        return None
    return Deploy(view.side, tuple(line_up.legs[unit.id] for unit in waiting))


class LineUp:
    def __init__(self, context: Context) -> None:
        self.context, self.scorer, self.space = context, Scorer(context), context.space
        self.legs: dict[str, Leg] = {}
        self._zones: dict[str, Cells] = {}
        army = (*context.view.friends, *context.view.army(context.view.side, "waiting"))
        self._lanes = Counter(context.profile(unit).lane for unit in army)

    def place(self, party: Sequence[Unit]) -> None:
        if len(party) > 1 and self._form_up(party):
            return
        for unit in party:
            cells, scores = self._scores(unit)
            if mate := self.legs.get(party[0].id) or self._fare(unit):
                gaps = self.space.distances(mate.to)[cells] / self.space.table.grid
                scores = scores - (0.03 if unit in party[1:] else 1.0) * gaps
            ranked = (self.space.points[cell] for cell in cells[np.argsort(-scores, kind="stable")])
            placed = list(self.legs.values())
            legs = (self.context.tactics.deploy(unit, at, placed) for at in ranked)
            if leg := next(filter(None, legs), None):
                self._stand(unit, leg)

    def _stand(self, unit: Unit, leg: Leg) -> None:
        self.legs[unit.id] = leg
        self.context.line.place(unit, leg.to, 0.0)

    def company(self, unit: Unit) -> int:
        """The friends who can be expected to share its fire. Men draw none away from a tank."""
        return min(self._lanes[self.context.profile(unit).lane] - 1, 2)

    def _scores(self, unit: Unit) -> tuple[Cells, Row]:
        context = self.context
        if unit.type not in self._zones:
            spots = zone_placer(context.view, unit).spots()
            self._zones[unit.type] = np.array([*map(self.space.cell, spots)], dtype=np.intp)
        # Its first shot counts, or it would be set out in hiding and step out on the first turn.
        stand = Stand(unit, self._zones[unit.type], 1.0, [unit.id], self.company(unit))
        scores = total(self.scorer.this_turn(stand) | self.scorer.later_turns(stand))
        # The enemy is not yet in sight, and bunched men are a gift to him.
        scores = scores - context.weight["spacing"] * measure.crowding(context, stand)
        return self._zones[unit.type], scores

    def _fare(self, carrier: Unit) -> Leg | None:
        """The unit on foot that has furthest to go, for a carrier to start beside."""
        context, pace = self.context, self.context.profile(carrier).pace

        def march(leg: Leg) -> float:
            unit = context.view.units[leg.unit]
            slow = context.profile(unit).role == "line" and context.profile(unit).pace * 2 < pace
            return float(context.turns(unit)[self.space.cell(leg.to)]) * slow

        leg = max(self.legs.values(), key=march, default=None)
        return leg if leg and context.profile(carrier).seats and march(leg) > 2 else None

    def _form_up(self, party: Sequence[Unit]) -> bool:
        """Stand a party side by side, if it has a march ahead."""
        context, guide = self.context, party[0]
        cells, scores = self._scores(guide)
        spacing = context.profile(guide).spacing
        risk = -measure.harm_risked(context, Stand(guide, cells, together=[guide.id]))
        across = EDGES[context.view.scenario.sides[guide.side].edge] + 90
        for index in np.argsort(-(scores - risk * len(party)), kind="stable")[:20].tolist():
            exposed = risk[index] > 0.1 and len(context.tasks) <= _MANY
            if not spacing or context.turns(guide)[cells[index]] < _FAR or exposed:
                return False
            middle, legs = self.space.points[cells[index]], list[Leg]()
            for number, unit in enumerate(party):
                at = step(middle, across, (number - len(party) // 2) * spacing)
                apart = all(
                    self.space.table.distance(at, leg.to) > self.space.room
                    for leg in self.legs.values()
                )
                apart = apart and context.tactics.has_room(at, [*self.legs.values(), *legs])
                if not apart or not (leg := context.tactics.deploy(unit, at, legs)):
                    break
                legs.append(leg)
            else:
                for unit, leg in zip(party, legs, strict=True):
                    self._stand(unit, leg)
                return True
        return False
