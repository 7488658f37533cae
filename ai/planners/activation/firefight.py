"""What a shot is worth under the card rules, and who is shooting at whom."""

from functools import cached_property
from typing import TypeVar

from ai.considerations import Appraisal
from campaigns.engine import Unit, stats
from campaigns.engine.scoring import fielded, points
from campaigns.memo import Memo
from campaigns.rules.cards.hits import Shot, aim
from campaigns.rules.cards.observation import blind, sight_range, spotters
from campaigns.rules.cards.shooting import Attack, attacks
from campaigns.table.lattice import Row

D = TypeVar("D", float, Row)


class Firefight(Appraisal):
    def severity(self, outcome: str, target: Unit) -> float:
        """A unit shoots at full effect until its last hit, so the last hits are worth the most."""
        full, weight = self.rules.types[target.type].strength, self.doctrine

        def standing(left: int) -> float:
            return float((max(left, 0) / full) ** weight["finishing"])

        return standing(target.strength) - standing(target.strength - int(outcome))

    def worth(self, unit: Unit) -> float:
        """More, the nearer its loss would bring its side to breaking."""
        left = self._margins[unit.side]
        share = min(self.rules.price(unit.type) / max(left, 0.5), 1.0)
        return super().worth(unit) * (1 + self.doctrine["breaking"] * share**2)

    def is_decisive(self, unit: Unit) -> bool:
        """Whether its loss would end the battle."""
        return self.rules.price(unit.type) >= self._margins[unit.side]

    @cached_property
    def pressure(self) -> float:
        """How hard to press: harder each turn, while the objectives are not in our favour."""
        view = self.view
        mine, theirs = (view.holders.count(side) for side in (view.side, 1 - view.side))
        if mine > theirs or view.scenario.sides[view.side].exit_turn:
            return 1.0
        limit = view.scenario.sides[1 - view.side].exit_turn or view.scenario.turns
        return 1 + self.doctrine["behind"] * (1 if mine < theirs else 0.5) * view.turn / limit

    def backing(self, unit: Unit, enemy: Unit) -> float:
        """An enemy's shots at the friends that are one move from joining a unit's fight with it."""
        return sum(
            self.blow(enemy, friend)
            for friend in self.view.friends
            if friend.id != unit.id
            and friend.id not in self.lines(enemy)
            and friend.type not in self.doctrine.standoff
            and self.view.distance(friend, enemy) <= self.range + self.rules.pace(friend)
        )

    @cached_property
    def _margins(self) -> list[float]:
        view = self.view
        return [fielded(view, s) / 2 - points(view, view.army(s, "lost")) for s in (0, 1)]

    def taken(self, shot: Shot, target: Unit) -> float:
        """The worth that a shot is expected to take."""
        key = (
            self.doctrine.basis,
            shot.least,
            *(c for c, _ in shot.changes),
            "on",
            target.strength,
        )
        share = self.rules.memo.get(key, lambda: self.harm(shot.odds(self.rules), target))
        return share * self.worth(target)

    def blow(self, firer: Unit, target: Unit, covered: bool = False, flak: bool = False) -> float:
        """The same, for any two units wherever they stand."""
        profile = self.rules.profile

        def share() -> float:
            shot = aim(self.rules, firer, target, "cover" * covered, flak)
            return self.harm(shot.odds(self.rules), target)

        key = (self.doctrine.basis, firer.type, firer.traits, profile(target), covered, flak)
        return self.rules.memo.get(key, share) * self.worth(target)

    def attack_value(self, attack: Attack) -> float:
        return self.taken(attack.shot(self.view), attack.target)

    def kills(self, shot: Shot, target: Unit) -> float:
        odds = shot.odds(self.rules)
        return sum(float(p) for hits, p in odds.items() if int(hits) >= target.strength)

    def active(self, side: int) -> list[Unit]:
        return self.view.army(side) + self.view.army(side, "support")

    def attacks(self, unit: Unit) -> list[Attack]:
        return self._known.get(("attacks", unit.id), lambda: attacks(self.view, unit))

    def lines(self, unit: Unit) -> dict[str, float]:
        """What a shot at each of its present targets is worth, for a unit of either side."""

        def weigh() -> dict[str, float]:
            return {attack.target.id: self.attack_value(attack) for attack in self.attacks(unit)}

        return self._known.get(("lines", unit.id), weigh)

    def best_line(self, unit: Unit) -> float:
        return max(self.lines(unit).values(), default=0.0)

    def observed(self, firer: Unit, but: str = "") -> list[Unit]:
        """The enemies that a firer's observers see, one of those observers aside."""

        def look() -> list[Unit]:
            eyes = [unit for unit in spotters(self.view, firer) if unit.id not in (but, firer.id)]
            enemies = self.view.army(1 - firer.side)
            return [e for e in enemies if any(not blind(self.view, unit, e) for unit in eyes)]

        return self._known.get(("observed", firer.side, but), look)

    @cached_property
    def _known(self) -> Memo:
        return Memo(2_000)

    def shellers(self, side: int) -> list[Unit]:
        return [unit for unit in self.active(side) if "indirect" in stats(self.rules, unit)]

    def is_posted(self, unit: Unit) -> bool:
        """Whether it stands on the objective that it was given."""
        goal = self.goals[unit.id]
        return (
            goal.aim in ("keep", "take") and self.table.distance(unit.spot, goal.at) <= goal.radius
        )

    def is_marching(self, unit: Unit) -> bool:
        """Whether it is well short of its goal, with no enemy near."""
        goal, near = self.goals[unit.id], self.range * 1.5
        short = self.way(unit, goal.at, goal.radius)[self.here(unit)]
        far = short > self.doctrine.standoff.get(unit.type, 0) * 1.25
        return bool(far) and all(self.view.distance(unit, e) > near for e in self.view.enemies)

    def moves(self, unit: Unit, distance: D) -> D:
        """The cards that it takes to go so far. A house rule may give a unit no move at all."""
        return distance / (self.rules.pace(unit) or 1.0)

    def rate(self, unit: Unit) -> float:
        """The share of its cards on which it may fire: only the red ones, off the table."""
        return 1.0 if unit.at else 0.5

    @cached_property
    def range(self) -> float:
        return sight_range(self.view)

    @cached_property
    def horizon(self) -> float:
        """How many turns after this one a position is expected to last."""
        return min(self.doctrine["horizon"], self.turns_left - 1)
