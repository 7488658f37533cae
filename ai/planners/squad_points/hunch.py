"""Guessing where the hidden enemy is, and bids to search there."""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial

import numpy as np

from ai.planners.squad_points.appraisal import Skirmish
from ai.planners.squad_points.bids import SPOT, Bid, bid
from ai.planners.squad_points.picture import protection
from campaigns.engine import Unit
from campaigns.rules.pips.combat import NONE, chances, searching
from campaigns.rules.pips.figures import groups
from campaigns.rules.pips.orders import Spend, Spot, can_spot
from campaigns.rules.pips.spotting import flashes, keenest, overlooked, searches
from campaigns.table import Point
from campaigns.table.lattice import Row
from campaigns.table.waypoints import distances, from_edge


class Hunch:
    """Where the hidden enemy may be, from the ground, its fire and the searches already made."""

    def __init__(self, field: Skirmish) -> None:
        self.field, self.view = field, field.view
        self.cover = protection(field.view)[0]
        self.fired = flashes(self.view, 1 - self.view.side)[-len(self.view.unseen) :]

    @cached_property
    def belief(self) -> Row:
        """The hidden figures expected at each waypoint."""
        field, view = self.field, self.view
        army = view.scenario.sides[1 - view.side]
        depth = from_edge(field.table, army.edge)
        likely = np.where(depth <= army.zone[1], 1.0, 0.3 * (depth <= army.zone[1] + 6 * view.turn))
        likely *= np.where(self.cover > 0, 1.0, 0.03)
        for objective in view.scenario.objectives:
            likely *= 1 + 5 * (distances(field.table, objective.at) <= objective.radius * 2)
        belief = likely / (likely.sum() or 1) * (len(view.unseen) - len(self.fired))
        cleared = [
            (look.turn, overlooked(view, look.eye, look.at) & (self.cover < look.margin))
            for look in searches(view)
        ]
        for turn, area in cleared:
            belief[area] *= min(0.1 * (view.turn - turn), 1.0)
        for flash in self.fired:
            cell = field.lattice.nearest(flash.at)
            after = flash.turn + (view.side == view.scenario.first)
            if not any(turn >= after and area[cell] for turn, area in cleared):
                # A machine gun is more worth finding than a rifle.
                size = (
                    view.rules.types[flash.weapon].points if flash.weapon in view.rules.types else 1
                )
                belief[cell] += (size + 0.5) / max(view.turn - flash.turn, 1)
        return np.asarray(belief)

    @cached_property
    def areas(self) -> tuple[list[Point], Row]:
        """A few spots worth searching round, and the figures expected near each by waypoint."""
        field, radius = self.field, self.view.rules.tables["spotting"]["radius"]
        left, spots, rows = self.belief.copy(), list[Point](), []
        while len(spots) < 6 and left.max() > 1e-3:
            near = distances(field.table, field.lattice.points[int(left.argmax())]) <= radius * 0.8
            middle = [
                float(np.average(axis[near], weights=left[near]))
                for axis in (field.lattice.x, field.lattice.y)
            ]
            spots.append((float(round(middle[0])), float(round(middle[1]))))
            area = distances(field.table, spots[-1]) <= radius - 0.5
            rows.append(self.belief * area)
            left[area | near] = 0
        return spots, np.array(rows).reshape(len(rows), len(left))

    def _finds(self, lot: Sequence[Unit]) -> Row:
        """The figures that a group expects to find in each area."""
        field, eye = self.field, keenest(self.view, lot)
        mine, theirs = (score.total for score in searching(self.view, eye, len(lot) - 1))
        man, levels = eye.but(type="rifle"), range(self.cover.min(), self.cover.max() + 1)
        odds = [1 - float(chances(field.rules, mine, theirs + b, man).get(NONE, 0)) for b in levels]
        seen = np.array(odds)[self.cover - levels[0]] * field.sight.row(eye.spot)
        # An enemy who is too far off to shoot at can wait.
        near = np.where(distances(field.table, eye.spot) <= 30, 1.0, 0.4)
        return np.asarray(self.areas[1] @ (seen * near))

    def bids(self, squad: Sequence[Unit]) -> Iterator[list[Bid]]:
        """For each area, a search by whoever in a squad is best placed."""
        view, weight = self.view, self.field.doctrine
        lots = groups(view.rules, [unit for unit in squad if can_spot(view, unit)])
        if not lots or not self.areas[0]:
            return
        finds = np.array([self._finds(lot) for lot in lots])
        cost = view.rules.tables["command"]["costs"]["spot"]
        for index, at in enumerate(self.areas[0]):
            best = int(finds[:, index].argmax())
            found = weight["spotted"] * float(np.sqrt(1 + 2 * finds[best, index]) - 1)
            order = Spot(tuple(unit.id for unit in lots[best]), at)
            terms = {"enemy found": found, "effort": -weight["effort"] * 2}
            yield [bid(cost, terms, SPOT, partial(self._search, order))]

    def _search(self, order: Spot) -> tuple[Spend, str]:
        radius = self.view.rules.tables["spotting"]["radius"]
        if any(self.view.table.distance(f.at, order.at) <= radius for f in self.fired):
            return order, "looks for whoever fired from there"
        return order, "that is likely ground for an enemy to hide in"
