"""The enemy as one side knows or suspects it, and its fire over the whole table.

None of this changes while the side spends its points, so it is drawn once a turn.
"""

from collections.abc import Hashable
from typing import cast

import numpy as np

from ai.considerations import Cells
from ai.doctrine import Doctrine
from campaigns.engine import RuleSet, TapeRules, Unit, View
from campaigns.memo import Memo
from campaigns.rules.pips.combat import chances, defending, firing
from campaigns.rules.pips.figures import (
    GRENADE,
    SUPPRESSED,
    Weapon,
    can_harm,
    groups,
    vehicle,
    weapon_named,
    weapons,
)
from campaigns.rules.pips.spotting import flashes
from campaigns.table import EDGES, Point
from campaigns.table.lattice import Row, off_arcs
from campaigns.table.waypoints import distances, inside


def worth(rules: RuleSet, doctrine: Doctrine, unit: Unit) -> float:
    return rules.types[unit.type].points + doctrine["leader"] * bool(unit.note("leads"))


def harm(rules: RuleSet, doctrine: Doctrine, attack: int, defence: int, target: Unit) -> float:
    """The share of a target that one throw is expected to take, by the rules' exact odds."""

    def expect() -> float:
        odds = chances(rules, attack, defence, target)
        return sum(float(p) * doctrine.harm.get(outcome, 0.0) for outcome, p in odds.items())

    return rules.memo.get((doctrine.basis, attack, defence, rules.profile(target)), expect)


def harm_each(
    rules: RuleSet, doctrine: Doctrine, attack: int, weapon: Weapon, defence: int, target: Unit
) -> float:
    """What one firer adds, whether he throws for himself or shares a throw with supporters."""

    def best() -> float:
        team = 1 if weapon.burst else rules.tables["fire"]["supporters"] + 1
        each = rules.tables["modifiers"]["support"]
        return max(
            harm(rules, doctrine, attack, defence + each * helpers, target) / (helpers + 1)
            for helpers in range(team)
        )

    return rules.memo.get((doctrine.basis, attack, weapon.id, defence, rules.profile(target)), best)


def protection(view: View) -> tuple[Cells, Cells]:
    """What cover adds to a figure's score at each waypoint, and what cover and height add."""
    table, tables = view.table, view.rules.tables

    def find() -> tuple[Cells, Cells]:
        cover = np.zeros(len(table.lattice), dtype=np.intp)
        for kind, name in reversed(tables["shelter"].items()):
            # Not the very rim: the order should still work when the base is a little off.
            cover[inside(table, (kind,), table.slack / 5)] = tables["modifiers"][name]
        return cover, cover + inside(table, ("hill",), 0.2) * tables["modifiers"]["uphill"]

    return table.kept.get("protection", find)


class Picture:
    """`sources` are the spotted enemies, then those suspected. Each has a row in every array."""

    def __init__(self, view: View, doctrine: Doctrine) -> None:
        self.view, self.doctrine, self.table = view, doctrine, view.table
        self.rules = cast(TapeRules, view.rules)
        suspects = self._suspects()
        self.sources = [*view.enemies, *(unit for unit, _ in suspects)]
        self.count = np.array([1.0] * len(view.enemies) + [count for _, count in suspects])
        shape, sight = (len(self.sources), len(self.table.lattice)), self.rules.sight(self.table)
        self.far = np.array([distances(self.table, u.spot) for u in self.sources]).reshape(shape)
        self.seen = np.array([sight.row(u.spot) for u in self.sources], dtype=bool).reshape(shape)
        self.lots = {unit.id: lot for lot in groups(self.rules, view.enemies) for unit in lot}
        self._kept = Memo(500)

    def _suspects(self) -> list[tuple[Unit, float]]:
        """Stand-ins for hidden enemies: where fire has come from, and on what the enemy holds."""
        view, side, types = self.view, 1 - self.view.side, self.rules.types
        facing = EDGES[view.scenario.sides[view.side].edge]

        def stand_in(kind: str, at: Point) -> Unit:
            name = f"whoever is at {self.table.square(at)}"
            return Unit(f"?{at}", side, kind, name, "?", status="table", at=at, facing=facing)

        fired = flashes(view, side)[-len(view.unseen) :] if view.unseen else []
        found = [(stand_in(f.weapon if f.weapon in types else "rifle", f.at), 1.0) for f in fired]
        held = [
            o for o, by in zip(view.scenario.objectives, view.holders, strict=True) if by == side
        ]
        if (left := len(view.unseen) - len(fired)) and held:
            each = self.doctrine["suspected"] * left / len(held)
            found += [(stand_in("rifle", objective.at), each) for objective in held]
        return found

    def _covers(self, index: int, weapon: Weapon) -> Row:
        """How surely one enemy weapon bears on each waypoint next turn."""
        unit, weight, far = self.sources[index], self.doctrine, self.far[index]

        def sweep() -> Row:
            seen = np.where(self.seen[index], 1.0, 0.6 if weapon.indirect else 0.0)
            now = seen * ((far <= weapon.range + 0.3) & (far >= weapon.least))
            if not vehicle(self.rules, unit) and unit.label != "?":
                off = off_arcs(unit.facing, self.table.lattice.bearings(unit.spot))
                now *= np.where(off <= self.rules.tables["fire"]["arc"], 1.0, weight["enemy_turns"])
            near = (far <= weapon.range + self.rules.pace(unit) * 0.7) & (far >= weapon.least)
            later = weight["enemy_closes"] * near * np.maximum(seen, weight["round_corner"])
            return np.asarray(np.maximum(now, later))

        key = (weight, self.rules.profile(unit), unit.spot, unit.facing, unit.label == "?", weapon)
        return self.table.rows.get(key, sweep)

    def threats(self, target: Unit) -> Row:
        """For each enemy and waypoint: the share of a friend there that its whole fire takes."""

        def sweep() -> Row:
            rules, bonus = self.rules, protection(self.view)[1]
            own, levels = defending(rules, target).total, range(bonus.min(), bonus.max() + 1)
            rows = np.zeros(self.far.shape)
            for index, enemy in enumerate(self.sources):
                down = SUPPRESSED in enemy.marks and not enemy.note("lost_turn")
                ready = self.count[index] * (self.doctrine["suppressed_fires"] if down else 1.0)
                for weapon in weapons(rules, enemy):
                    if can_harm(rules, weapon, target):
                        attack = firing(rules, enemy, weapon).total
                        chart = [
                            ready * harm_each(rules, self.doctrine, attack, weapon, own + b, target)
                            for b in levels
                        ]
                        rows[index] += np.array(chart)[bonus - levels[0]] * self._covers(
                            index, weapon
                        )
            return rows

        return self._kept.get(("threats", self.rules.profile(target)), sweep)

    def prize(self, enemy: Unit, weapon: Weapon) -> float:
        """The worth that a shot at an enemy puts at stake: its group, and some of its burst."""

        def add() -> float:
            lot, rules = self.lots.get(enemy.id, [enemy]), self.rules
            near = [
                other
                for other in (self.view.enemies if weapon.burst else ())
                if self.view.distance(enemy, other) <= weapon.burst / 2 and other not in lot
            ]
            return sum(worth(rules, self.doctrine, unit) for unit in (*lot, *near))

        return self._kept.get(("prize", enemy.id, weapon.burst), add)

    def shots(self, firer: Unit, moved: bool, weapon: Weapon) -> Row:
        """For each enemy and waypoint: what a shot from there is worth."""

        def sweep() -> Row:
            rules, bonus = self.rules, protection(self.view)[1]
            attack, values = firing(rules, firer, weapon, moved).total, []
            for index, enemy in enumerate(self.sources):
                defence = defending(rules, enemy).total + int(bonus[self.cell(enemy)])
                share = harm_each(rules, self.doctrine, attack, weapon, defence, enemy)
                sure = 1.0 if index < len(self.view.enemies) else self.doctrine["suspected"]
                values.append(
                    sure * share * self.prize(enemy, weapon) * can_harm(rules, weapon, enemy)
                )
            # Half an inch keeps it from counting on a range that is only just made.
            reach = (self.far <= weapon.range - 0.5) & (self.far >= weapon.least + weapon.burst / 2)
            rows: Row = np.array(values)[:, None] * (
                reach if weapon.indirect else reach & self.seen
            )
            return rows

        return self._kept.get(("shots", self.rules.profile(firer), moved, weapon.id), sweep)

    def all_shots(self, firer: Unit, moved: bool, grenade: bool) -> Row:
        """The same for all of a figure's weapons, or for its `grenade` where that is better."""

        def sweep() -> Row:
            rows = np.zeros(self.far.shape)
            for weapon in weapons(self.rules, firer):
                rows += self.shots(firer, moved, weapon)
            if grenade:
                thrown = self.shots(firer, moved, weapon_named(self.rules, GRENADE))
                rows = np.maximum(rows, thrown - self.doctrine["grenade"])
            return rows

        return self._kept.get(("all", self.rules.profile(firer), moved, grenade), sweep)

    def cell(self, unit: Unit) -> int:
        return self.table.lattice.nearest(unit.spot)


def picture(view: View, doctrine: Doctrine) -> Picture:
    enemies = tuple(
        (u.id, u.at, u.facing, u.marks, u.note("lost_turn"), u.note("leads")) for u in view.enemies
    )
    known: Hashable = (enemies, tuple(flashes(view, 1 - view.side)), len(view.unseen), view.holders)
    key = (doctrine.basis, view.side, view.scenario.sides[view.side].edge, known)
    return view.table.kept.get("pictures", lambda: Memo(4)).get(
        key, lambda: Picture(view, doctrine.basis)
    )
