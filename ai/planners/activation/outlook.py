"""What each spot is worth to one unit, and the words for why it goes there."""

import math
from functools import cached_property

import numpy as np

from ai.considerations import Terms
from ai.goals import may_leave
from ai.planners.activation.exchanges import Exchanges
from campaigns.rules.cards.bases import is_observer
from campaigns.rules.cards.deck import cards
from campaigns.table.lattice import Row


class Outlook(Exchanges):
    def _observing(self) -> Row:
        """What friendly mortars and guns gain from targets that only this unit would see."""
        field, gain = self.field, np.zeros(len(self.cells))
        for firer in field.shellers(self.unit.side):
            values = {
                e.id: field.blow(firer, e, bool(field.rules.cover(self.view, e)))
                for e in self.enemies
            }
            has = max((values[e.id] for e in field.observed(firer, self.unit.id)), default=0.0)
            best = np.max([self.engaged[e.id] * values[e.id] for e in self.enemies], axis=0)
            turns = field.horizon * field.rate(firer) + (firer.id in cards(self.view))
            gain += np.maximum(best - has, 0) * turns
        return gain

    def _guarding(self) -> Row:
        """Objectives that turn on this unit alone: one that an enemy could walk onto unless it is
        there, and one that it could take by being there. They count most as time runs out."""
        field, view, row = self.field, self.view, np.zeros(len(self.cells))
        weight = field.doctrine
        stake = weight["guard"] + weight["last_word"] / field.turns_left**2
        if field.goals[self.unit.id].aim == "leave" and may_leave(view):
            return row
        for objective, holder in zip(view.scenario.objectives, view.holders, strict=True):
            at, radius = objective.at, objective.radius
            friends = (friend for friend in view.friends if friend.id != self.unit.id)
            if any(math.dist(friend.spot, at) <= radius for friend in friends):
                continue
            gaps = {enemy.id: math.dist(enemy.spot, at) - radius for enemy in self.enemies}
            if holder == self.unit.side:
                matters = any(gaps[e.id] <= field.rules.pace(e) for e in self.enemies)
            else:
                matters = holder is None or all(gap > 0 for gap in gaps.values())
            there = np.hypot(self.x - at[0], self.y - at[1]) <= radius - field.table.slack / 4
            there[-1] = math.dist(self.unit.spot, at) <= radius
            row += stake * matters * there
        return row

    @cached_property
    def _advance(self) -> Row:
        return self.field.objective(self.unit, self.cells)

    def effort(self) -> Row:
        """Every move costs the player's hands: more for a fidget, and more for going back."""
        weight, unit = self.field.doctrine, self.unit
        gone = np.hypot(self.x - unit.spot[0], self.y - unit.spot[1])
        cost: Row = weight["effort"] + weight["fidget"] * (gone < self.field.rules.base * 1.5)
        spot, turn = unit.note("came_from", (unit.spot, 0))
        if turn >= self.view.turn - 2:
            back = np.hypot(self.x - spot[0], self.y - spot[1]) < math.dist(spot, unit.spot) * 0.8
            cost += weight["second_thoughts"] * back
        # On the march, a short leg to line up with a bridge is as needful as a long one.
        ahead = self._advance - self._advance[-1]
        if self.field.is_marching(unit) and ahead.max() > 0:
            cost = np.where(ahead >= ahead.max() * 0.8, np.minimum(cost, ahead.max() / 5), cost)
        # Two bases do not fit on the very rim of the table.
        table = self.field.table
        room = np.min([self.x, self.y, table.width - self.x, table.depth - self.y], axis=0)
        cost += weight["effort"] * (room < self.field.rules.base / 2)
        cost[-1] = 0.0
        return cost

    @cached_property
    def terms(self) -> Terms:
        field, unit, weight = self.field, self.unit, self.field.doctrine
        terms: Terms = {
            "objective": self._advance * field.pressure + self._guarding(),
            "cover": weight["cover"] * field.worth(unit) * self.sheltered * bool(field.horizon),
            "support": weight["support"] * field.support(unit, self.cells),
        }
        if self.enemies:
            left = field.worth(unit) * field.severity(str(unit.strength), unit)
            soon, later = np.sum(list(self.threats.values()), axis=0)
            best = np.max(list(self.prospects.values()), axis=0)
            # It need not stay in a fight that goes badly, and can be lost only once.
            later = later - weight["breaks_off"] * np.maximum(later - best, 0)
            doom = 1 - np.exp(-(soon + later) / left)
            lasts = 1 - weight["cut_short"] * doom
            terms["field of fire"] = weight["field_of_fire"] * best * lasts
            terms["harm risked"] = -weight["harm_risked"] * left * doom
            if is_observer(field.rules, unit):
                terms["observing"] = weight["observing"] * self._observing() * lasts
        return terms

    def gains(self, index: int) -> dict[str, float]:
        """What one cell has over staying put."""
        return {name: float(row[index] - row[-1]) for name, row in self.terms.items()}

    def reason(self, index: int, gains: dict[str, float]) -> str:
        """The two biggest gains of a move, in words."""
        top = sorted(gains, key=lambda name: -gains[name])[:2]
        telling = [name for name in top if gains[name] > max(gains[top[0]] / 4, 0)]
        return ", and ".join(self._phrase(n, index) for n in telling) or "finds better ground"

    def _phrase(self, term: str, index: int) -> str:
        units = self.view.units
        if term == "field of fire":
            prey = units[max(self.prospects, key=lambda e: self.prospects[e][index])]
            if not self.engaged[prey.id][index]:
                return f"works towards a shot at {prey}"
            return f"{'bears on' if self._in_arc(prey)[index] else 'flanks'} {prey}"
        if term == "harm risked":
            eased = {e: (row[:, -1] - row[:, index]).sum() for e, row in self.threats.items()}
            return f"is safer from {units[max(eased, key=eased.__getitem__)]}"
        if term == "observing":
            return "finds a target for the guns behind it"
        if term == "support":
            return "keeps in touch with its neighbours"
        return next(self.field.phrases(term, self.unit, int(self.cells[index])), "takes cover")
