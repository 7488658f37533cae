"""Sharing out a volley: who fires at whom, who throws a grenade, and who keeps quiet."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ai.choice import Choice, scored
from ai.planners.squad_points.appraisal import Skirmish
from ai.planners.squad_points.picture import harm
from campaigns.engine import Unit
from campaigns.rules.pips.combat import firing, under_fire
from campaigns.rules.pips.figures import GRENADE, Weapon, did, has_grenade, weapon_named, weapons
from campaigns.rules.pips.fire_orders import OpenFire
from campaigns.rules.pips.targets import can_shoot, cannot_fire, caught
from campaigns.rules.pips.volley import Aim, teams

_LOOKS = 8


class Shot(NamedTuple):
    firer: Unit
    weapon: Weapon
    target: Unit
    attack: int
    defence: int
    # What its burst does to other enemies.
    splash: float


class Gunnery:
    def __init__(self, field: Skirmish) -> None:
        self.field, self.view, self.rules = field, field.view, field.rules
        self.aimed: dict[str, list[Shot]] = {}

    def _harm(self, attack: int, defence: int, target: Unit) -> float:
        return harm(self.rules, self.field.doctrine, attack, defence, target)

    def shots(self, firer: Unit) -> Iterator[Shot]:
        """A figure's most promising legal shots, none with a friend in its burst."""
        field, view, rules = self.field, self.view, self.rules
        arms, moved = weapons(rules, firer)[:1], did(view, firer, "moved")
        arms += [weapon_named(rules, GRENADE)] if has_grenade(rules, firer) else []
        cell, known = field.here(firer), len(view.enemies)
        for weapon in arms:
            promise = field.enemy.shots(firer, moved, weapon)[:known, cell]
            far, found = field.enemy.far[:known, cell], 0
            for index in np.lexsort((far, -promise)).tolist():
                target = view.enemies[index]
                if far[index] > weapon.range + 1.5 or (found > 1 and not promise[index]):
                    continue
                safe = found < _LOOKS and not caught(view, weapon, target, view.friends)
                if safe and can_shoot(view, firer, weapon, target):
                    found += 1
                    yield self._shot(
                        firer, weapon, target, firing(rules, firer, weapon, moved).total
                    )

    def _shot(self, firer: Unit, weapon: Weapon, target: Unit, attack: int) -> Shot:
        view, splash, lot = self.view, 0.0, self.field.enemy.lots[target.id]
        for unit in caught(view, weapon, target, view.enemies):
            if unit not in lot:
                share = self._harm(attack, under_fire(view, unit, firer, weapon).total, unit)
                splash += share * self.field.worth(unit)
        defence = under_fire(view, target, firer, weapon).total
        return Shot(firer, weapon, target, attack, defence, splash)

    def value(self, shots: list[Shot]) -> float:
        """What some shots at one group are worth together, once the rules have teamed them."""
        if not shots:
            return 0.0
        tables = self.rules.tables
        ranked = sorted(shots, key=lambda shot: (not shot.weapon.burst, -shot.attack))
        bursts = sum(bool(shot.weapon.burst) for shot in shots)
        left = 1.0
        for lead, helpers in zip(
            ranked, teams(bursts, len(shots), tables["fire"]["supporters"]), strict=False
        ):
            defence = lead.defence + helpers * tables["modifiers"]["support"]
            left *= 1 - self._harm(lead.attack, defence, lead.target)
        stake = sum(map(self.field.worth, self.field.enemy.lots[shots[0].target.id]))
        return stake * (1 - left) + sum(shot.splash for shot in shots)

    def _key(self, shot: Shot) -> str:
        return self.field.enemy.lots[shot.target.id][0].id

    def adds(self, shot: Shot) -> float:
        others, weight = self.aimed.get(self._key(shot), []), self.field.doctrine
        spent = shot.weapon.id == GRENADE and shot.firer.type != GRENADE
        price = weight["grenade"] * (spent and self.field.turns_left > 1)
        return self.value([*others, shot]) - self.value(others) - price

    def plan(self) -> list[Unit]:
        """Fills `aimed`, and returns those who hold their fire. The best weapons choose first, and
        then everyone thinks again in the light of what the others chose."""
        able = [unit for unit in self.view.friends if not cannot_fire(self.view, unit)]
        choices = {unit.id: shots for unit in able if (shots := list(self.shots(unit)))}
        order = sorted(choices, key=lambda unit: -choices[unit][0].attack)
        chosen: dict[str, Shot] = {}
        for unit in order * 2:
            if old := chosen.pop(unit, None):
                self.aimed[self._key(old)].remove(old)
            gain, best = max(((self.adds(s), s) for s in choices[unit]), key=lambda pair: pair[0])
            if gain > (self.field.doctrine["gives_away"] if best.firer.hidden else 0):
                chosen[unit] = best
                self.aimed.setdefault(self._key(best), []).append(best)
        return [unit for unit in able if unit.id in choices and unit.id not in chosen]


def open_fire(field: Skirmish) -> Choice:
    """The order that ends the turn, with every target named."""
    side, gunnery = field.view.side, Gunnery(field)
    quiet = gunnery.plan() if field.view.enemies else []
    ranked = sorted(filter(None, gunnery.aimed.values()), key=lambda shots: -gunnery.value(shots))
    aims = [
        Aim(s.firer.id, s.target.id, GRENADE * (s.weapon.id == GRENADE != s.firer.type))
        for shots in ranked
        for s in sorted(shots, key=lambda shot: (shot.target.id, shot.weapon.id == GRENADE))
    ]
    order = OpenFire(side, (*aims, *(Aim(unit.id) for unit in quiet)))
    weighed = [
        scored(f"Fire at {shots[0].target}", {"harm dealt": gunnery.value(shots)})
        for shots in ranked[:3]
    ]
    reason = "nothing else is worth a point"
    if ranked:
        target = ranked[0][0].target
        size = len(field.enemy.lots[target.id])
        why = f"one result hits all {size} in that group" if size > 1 else "it does most harm there"
        reason = f"the weight of fire goes on {target}: {why}"
    return Choice(order, reason, tuple(weighed))
