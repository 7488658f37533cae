"""The shots that the AI may choose among, with their odds, and the volley that they make."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import cast

from campaigns.engine import Odds, Unit, View
from campaigns.rules.pips.combat import chances, firing, under_fire
from campaigns.rules.pips.figures import (
    ABANDONED,
    DAMAGED,
    GRENADE,
    SUPPRESSED,
    WOUNDED,
    Weapon,
    did,
    groups,
    has_grenade,
    plays,
    weapon_named,
    weapons,
)
from campaigns.rules.pips.fire_orders import Direct, OpenFire
from campaigns.rules.pips.targets import cannot_fire, caught, targets
from campaigns.rules.pips.volley import Aim, teams
from campaigns.tactics import Action, Attack, Effects, Pick

# The marks that change a figure's odds.
STATES = frozenset({SUPPRESSED, WOUNDED, DAMAGED, ABANDONED})
# The nearest targets that a figure weighs.
_TARGETS = 6


@dataclass(frozen=True, eq=False, kw_only=True)
class _Shot(Attack):
    arm: Weapon
    score: int


class FireOptions:
    def __init__(self, view: View, effects: Callable[[Odds, Unit], Effects]) -> None:
        self.view, self.rules, self._effects = view, view.rules, effects

    @cached_property
    def lots(self) -> dict[str, list[Unit]]:
        """Each enemy's group, himself first."""
        lots = groups(self.rules, self.view.enemies)
        return {u.id: [u, *(o for o in lot if o is not u)] for lot in lots for u in lot}

    @cached_property
    def _armed(self) -> dict[str, list[tuple[Weapon, Unit]]]:
        """The shots open to each figure that has any."""
        view, found = self.view, {}
        for unit in (unit for unit in view.friends if not cannot_fire(view, unit)):
            arms = weapons(self.rules, unit)[:1]
            arms += [weapon_named(self.rules, GRENADE)] * has_grenade(self.rules, unit)
            if seen := [(w, t) for w in arms for t in islice(targets(view, unit, w), _TARGETS)]:
                found[unit.id] = seen
        return found

    def shots(self) -> Iterator[Action]:
        view, rules = self.view, self.rules
        for key, shots in self._armed.items():
            firer = view.units[key]
            for weapon, target in shots:
                spare_one = weapon.id == GRENADE and has_grenade(rules, firer)
                score = firing(rules, firer, weapon, did(view, firer, "moved")).total
                defence = self._defence(firer, weapon, target)
                struck = {unit.id: (unit, defence) for unit in self.lots[target.id]}
                for unit in caught(view, weapon, target, view.on_table()):
                    struck.setdefault(unit.id, (unit, self._defence(firer, weapon, unit)))
                yield _Shot(
                    kind="grenade" if spare_one else "fire",
                    order=Direct(view.side, (Aim(key, target.id, GRENADE * spare_one),)),
                    units=(firer,),
                    effects=tuple((u, self._throw(score, each, u)) for u, each in struck.values()),
                    spends=1.5 * spare_one,
                    reveals=firer.hidden,
                    arm=weapon,
                    score=score,
                )

    def together(self, attacks: Sequence[Attack], unit: Unit) -> tuple[list[Effects], list[Attack]]:
        """The joint throws of those who fire at a unit's group, and the attacks left over."""
        group = {mate.id for mate in self.lots[unit.id]}
        aimed = [attack for attack in attacks if attack.effects[0][0].id in group]
        if len(aimed) < 2:
            return [], list(attacks)
        shots = sorted(cast(list[_Shot], aimed), key=lambda shot: (not shot.arm.burst, -shot.score))
        bursts = sum(bool(shot.arm.burst) for shot in shots)
        sizes = teams(bursts, len(shots), self.rules.tables["fire"]["supporters"])
        joint = []
        for shot, size in zip(shots, sizes, strict=False):
            defence = self._defence(shot.units[0], shot.arm, shot.effects[0][0], size)
            joint.append(self._throw(shot.score, defence, unit))
        return joint, [attack for attack in attacks if attack not in aimed]

    def volley(self, picks: Sequence[Pick]) -> OpenFire:
        """It names every figure's target, and holds the fire of those who have none."""
        aims = [aim for pick in picks if isinstance(o := pick.order, Direct) for aim in o.aims]
        aims.sort(key=lambda aim: (aim.target, aim.weapon))
        if plays(self.rules, "each_figure_fires"):
            shared = Counter(self.lots[aim.target][0].id for aim in aims)
            aims = [a.but(together=shared[self.lots[a.target][0].id] > 1) for a in aims]
        quiet = [key for key in self._armed if all(aim.unit != key for aim in aims)]
        return OpenFire(self.view.side, (*aims, *map(Aim, quiet)))

    def _defence(self, firer: Unit, weapon: Weapon, target: Unit, helpers: int = 0) -> int:
        key, view = ("defence", firer.id, weapon.id, target.id, helpers), self.view
        return view.kept(key, lambda: under_fire(view, target, firer, weapon, helpers).total)

    def _throw(self, score: int, defence: int, unit: Unit) -> Effects:
        key = ("throw", score, defence, unit.type, unit.marks & STATES)
        return self.rules.memo.get(
            key, lambda: self._effects(chances(self.rules, score, defence, unit), unit)
        )
