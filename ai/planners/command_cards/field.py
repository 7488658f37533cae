"""Where each unit is going, and what each hex does to get it there."""

from functools import cached_property

import numpy as np

from ai.goals import Goal, assign_goals
from ai.planners.command_cards.crossfire import Crossfire
from ai.planners.command_cards.survey import Array
from campaigns.engine import Unit
from campaigns.rules.battlecry.ground import edge
from campaigns.rules.battlecry.movers import marches
from campaigns.rules.battlecry.specials import back_row
from campaigns.rules.battlecry.units import kind
from campaigns.table import Point


class Field(Crossfire):
    def _journey(self, unit: Unit, at: Point, radius: float) -> float:
        pace = kind(self.view, unit).move
        turns = marches(self.view, (at,), pace or 1).get(unit.spot, 30.0)
        return turns if pace or not turns else 30.0 + turns

    @cached_property
    def goals(self) -> dict[str, Goal]:
        return assign_goals(self.view, self.doctrine, self._journey)

    def goal(self, unit: Unit) -> Goal:
        """A transport goes where its passenger is wanted."""
        rider = self.ground.stack(unit).passenger if self.ground.in_front(unit) else None
        goal = self.goals[(rider or unit).id]
        quarry = self.ground.stacks.get(goal.at) if goal.aim == "hunt" else None
        return goal._replace(name=str(quarry.front)) if quarry else goal

    @cached_property
    def urgency(self) -> float:
        """Ground counts for more as time runs out, and most for the side that is short of it."""
        view, armies = self.view, self.view.scenario.sides
        deadline = armies[1 - self.side].exit_turn or view.scenario.turns
        ahead = view.holders.count(self.side) > view.holders.count(1 - self.side)
        late = min(view.turn / deadline, 1.0)
        return 1 + self.doctrine["urgency"] * (late**3 / 2 if ahead else late)

    def contact(self, unit: Unit) -> float:
        return min((self.view.distance(unit, enemy) for enemy in self.enemies), default=99)

    def march(self, unit: Unit) -> float:
        """The hexes that a unit has still to go."""
        far = self.view.table.distance(unit.spot, self.goal(unit).at)
        return far - self.doctrine.standoff.get(unit.type, 0)

    def wants_lift(self, unit: Unit) -> bool:
        if not kind(self.view, unit).rides or self.ground.aboard(unit) or self.march(unit) < 4:
            return False
        return self.contact(unit) > (2 if self.goal(unit).aim == "leave" else 4)

    def _fare(self, unit: Unit) -> Unit | None:
        """Whom an empty transport should wait for."""
        view = self.view
        if not kind(view, unit).carries or self.ground.stack(unit).passenger:
            return None
        near = (u for u in view.friends if view.distance(unit, u) <= 3 and self.wants_lift(u))
        return min(near, key=lambda rider: view.distance(unit, rider), default=None)

    def progress(self, unit: Unit, spots: list[Point]) -> dict[str, Array]:
        view, weight, goal = self.view, self.doctrine, self.goal(unit)
        pace = kind(view, unit).move or 1
        if goal.aim == "leave":
            way = marches(view, back_row(view, self.side), pace)
            turns = np.array([way.get(at, 30.0) for at in spots])
            return {f"heads for the {edge(view, self.side)} edge": -self.leaving(unit) * turns}
        if fare := self._fare(unit):
            gaps = np.array([view.table.distance(at, fare.spot) for at in spots])
            return {f"stands by to carry {fare}": -weight["lift"] * np.maximum(gaps - 1, 0)}
        way = marches(view, (goal.at,), pace)
        carrying = self.ground.stack(unit).passenger is not None
        short = (1 if carrying else max(weight.standoff.get(unit.type, 0), goal.radius - 1)) / pace
        turns = np.maximum(np.array([way.get(at, 30.0) for at in spots]) - short, 0)
        terms = {f"closes on {goal.name}": -weight["advance"] * self.urgency * turns}
        # One flag destroys a unit there, and it may be turns before a card gets it away.
        last = np.array([not self.ground.behind(at, self.side) for at in spots])
        terms["gets off the back row"] = -weight["back_row"] * last
        for objective, holder in zip(view.scenario.objectives, view.holders, strict=True):
            if objective.at in spots and view.rules.claims(unit):
                there = np.array([at == objective.at for at in spots])
                name = f"{'holds' if holder == self.side else 'takes'} {objective.name}"
                terms[name] = weight["objective"] * self.urgency * there
        return terms

    def leaving(self, unit: Unit) -> float:
        """What a turn's march home is worth: more for a unit with more of the side's points."""
        types = self.view.rules.types
        army = sum(types[friend.type].points for friend in self.view.friends)
        party = sum(types[member.type].points for member in self.ground.party(unit))
        return self.doctrine["leave"] * (0.3 + 3 * party / army)
