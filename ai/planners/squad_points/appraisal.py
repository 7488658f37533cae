"""What a place is worth to a figure, alone or in a group of some size."""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial

import numpy as np

from ai.considerations import Cells, Terms
from ai.curves import ramp
from ai.goals import Goal, assign_goals
from ai.planners.squad_points.crossfire import Crossfire
from campaigns.engine import Unit
from campaigns.rules.pips.figures import middle
from campaigns.rules.pips.squads import leaders, squads
from campaigns.table.lattice import Mask, Row
from campaigns.table.waypoints import distances


class Skirmish(Crossfire):
    @cached_property
    def goals(self) -> dict[str, Goal]:
        """A platoon sends whole squads to its objectives, and a few odd men follow the nearest."""
        view, force = self.view, squads(self.view, self.view.side).values()
        guides = {men[0].group: middle(men) for men in force if len(men) > self.doctrine["team"]}
        if len(guides) < 3 or view.scenario.sides[view.side].exit_turn:
            return assign_goals(view, self.doctrine, self.journey)
        sketch = view.but(units={unit.id: unit for unit in (*guides.values(), *view.enemies)})
        goals = assign_goals(sketch, self.doctrine, self.journey)

        def guide(unit: Unit) -> Unit:
            return guides.get(unit.group) or min(guides.values(), key=partial(view.distance, unit))

        return {unit.id: goals[guide(unit).id] for unit in view.friends}

    @cached_property
    def _standing(self) -> Row:
        return self._within(self.view.on_table(), self.rules.base * 1.2)

    def vacant(self, unit: Unit) -> Mask:
        mask: Mask = self._standing <= (distances(self.table, unit.spot) < self.rules.base * 1.2)
        return mask

    def standing(self, unit: Unit, cells: Cells, size: int, lot: Sequence[Unit]) -> Terms:
        """What a figure gains at each cell, by moving there. The last cell is staying put."""
        weight, goal = self.doctrine, self.goals[unit.id]
        terms: Terms = {"objective": self.objective(unit, cells)}
        if goal.aim == "take" and self.behind:
            terms["objective"] *= weight["pressing"]
        if goal.aim != "leave" and unit is lot[0]:
            terms["objective"] += self.claim(lot)[cells]
        terms["cover"] = np.where(self.covered[cells], weight["cover"] * self.worth(unit), 0.0)
        if self.turns_left > 1 and size > 1:
            march = self.way(unit, goal.at, goal.radius)[cells] / (self.rules.pace(unit) or 1)
            terms["points saved"] = weight["bunching"] * (1 - 1 / size) * np.minimum(march, 3)
        if not unit.note("leads"):
            terms["command"] = weight["in_command"] * self._commanded(unit)[cells]
        if self.enemy.sources:
            dealt, field = (row[cells] for row in self._best_shots(unit))
            ahead, round_about = self.shot_from_here(unit)
            dealt[-1], field[-1] = ahead, (field[-1] + ahead) / 2 if round_about else field[-1]
            risk = self.danger(unit, cells, size, lot)
            terms["harm dealt"] = weight["harm_dealt"] * dealt
            if self.turns_left > 1:
                # By next turn a fat target will have moved, and this figure may have been hit.
                most, alive = weight["best_field"], np.maximum(1 - risk / self.worth(unit), 0)
                terms["field of fire"] = (
                    weight["field_of_fire"] * alive * most * -np.expm1(-field / most)
                )
            if self.turns_left > 1 or self.view.side == self.view.scenario.first:
                terms["harm risked"] = -risk
        if unit.hidden:
            kept = self.covered[cells] | (cells == self.here(unit))
            terms["stays hidden"] = np.where(kept, weight["unseen"] * self.worth(unit), 0.0)
        return terms

    def _commanded(self, unit: Unit) -> Row:
        if (key := ("command", unit.group)) not in self._rows:
            radius = self.rules.tables["command"]["radius"] - 1
            self._rows[key] = np.minimum(self._within(leaders(self.view, unit), radius), 1.0)
        return self._rows[key]

    @cached_property
    def _posts(self) -> list[tuple[Mask, float, set[str]]]:
        """Each objective: its waypoints, what a first figure there is worth, and who is there."""
        view, found = self.view, []
        late = 1 + self.doctrine["urgency"] * 2 * ramp(self.turns_left, 5, 1)
        guard = view.scenario.sides[view.side].exit_turn and self.view.turn > 0
        for objective, holder in zip(view.scenario.objectives, view.holders, strict=True):
            area = distances(self.table, objective.at) <= objective.radius - 0.3
            gaps = {u.id: self.table.distance(u.spot, objective.at) for u in view.on_table()}
            mine = {
                u.id
                for u in view.friends
                if gaps[u.id] <= objective.radius and self.rules.claims(u)
            }
            nearest = min((gaps[enemy.id] for enemy in view.enemies), default=np.inf)
            if holder == view.side:
                share = 0.2 + 0.8 * ramp(nearest - objective.radius, 32, 20)
                share *= 2 if guard else 1
            else:
                share = 0.25 if nearest <= objective.radius else 1.0
            found.append((area, self.doctrine["claim"] * late * share, mine))
        return found

    def claim(self, lot: Sequence[Unit]) -> Row:
        """One man is enough to take an objective, or to keep the enemy from taking it."""
        row, ids = np.zeros(len(self.lattice)), {unit.id for unit in lot}
        if any(map(self.rules.claims, lot)):
            for area, value, there in self._posts:
                if there <= ids:
                    row[area] += value
        return row

    def _name(self, index: int) -> str:
        source = self.enemy.sources[index]
        return source.name if source.label == "?" else str(source)

    def phrases(self, term: str, unit: Unit, cell: int) -> Iterator[str]:
        if term in ("harm dealt", "field of fire"):
            shots = self._shots_at(unit, cell)
            index = shots.argmax() if shots.any() else self.enemy.far[:, cell].argmin()
            yield f"bears on {self._name(int(index))}"
        elif term == "harm risked":
            threats = self.enemy.threats(unit)
            eased = threats[:, self.here(unit)] - threats[:, cell]
            if eased.max() > 0:
                yield f"is safer from {self._name(int(eased.argmax()))}"
            elif any(unit in lot for lot in self.lots if lot[1:]):
                yield "opens out, so that one shot cannot hit several"
            else:
                yield "keeps its distance, so that one burst cannot hit several"
        elif term == "objective" and (post := self._post_at(cell)):
            yield post
        elif term == "points saved":
            yield "closes up, so that one point will move them all"
        elif term == "stays hidden":
            yield "keeps to cover"
        elif term == "command":
            yield "comes back within reach of its leader"
        else:
            yield from super().phrases(term, unit, cell)

    def _post_at(self, cell: int) -> str:
        objectives = zip(self.view.scenario.objectives, self.view.holders, self._posts, strict=True)
        for objective, holder, (area, _, _) in objectives:
            if area[cell] and not self.view.scenario.sides[self.view.side].exit_turn:
                return f"{'holds' if holder == self.view.side else 'takes'} {objective.name}"
        return ""
