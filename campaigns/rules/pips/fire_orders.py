"""Naming targets and opening fire, which cost no points."""

from itertools import groupby
from typing import ClassVar

from campaigns.engine import Agenda, Dice, Draft, ForSide, Odds, Unit, View
from campaigns.engine.names import on_table
from campaigns.errors import Illegal
from campaigns.rules.pips.combat import fire_odds
from campaigns.rules.pips.figures import GRENADE, Weapon, has_grenade, named, weapon_named, weapons
from campaigns.rules.pips.melee import Melee
from campaigns.rules.pips.orders import sighted
from campaigns.rules.pips.targets import can_shoot, cannot_fire, check_shot
from campaigns.rules.pips.volley import Aim, Volley


def _weapon(view: View, aim: Aim) -> Weapon:
    """The weapon meant: the grenade, or the first that can make the shot."""
    firer, target = view.units[aim.unit], view.units[aim.target]
    if aim.weapon == GRENADE:
        return weapon_named(view.rules, GRENADE)
    arms = weapons(view.rules, firer)
    return next((weapon for weapon in arms if can_shoot(view, firer, weapon, target)), arms[0])


class Direct(ForSide, tag="rules.pips.Direct"):
    """Names targets for the volley, at no cost."""

    aims: tuple[Aim, ...] = ()

    def actors(self) -> tuple[str, ...]:
        return tuple(aim.unit for aim in self.aims)

    def aim(self) -> str | None:
        return next((aim.target for aim in self.aims if aim.target), None)

    def _runs(self, view: View) -> list[tuple[list[Unit], Unit | None, str, bool]]:
        runs = groupby(self.aims, lambda aim: (aim.target, aim.weapon, aim.together))
        return [
            ([view.units[a.unit] for a in run], view.units[at] if at else None, weapon, together)
            for (at, weapon, together), run in runs
        ]

    def clauses(self, view: View) -> str:
        return " and ".join(
            f"{' '.join(unit.label for unit in lot)} at "
            f"{target.tag(view.side) if target else 'nobody'}{' with grenade' if weapon else ''}"
            f"{' together' * together}"
            for lot, target, weapon, together in self._runs(view)
        )

    def say(self, view: View) -> str:
        return f"fire {self.clauses(view)}"

    def label(self, view: View) -> str:
        return "; ".join(
            f"{named(lot)} will {'throw a grenade' if weapon else 'fire'} at {target or 'nobody'}"
            f"{' together' * together}"
            for lot, target, weapon, together in self._runs(view)
        )

    def odds(self, view: View) -> Odds:
        if len(self.aims) != 1 or not (aim := self.aims[0]).target:
            return {}
        return fire_odds(view, view.units[aim.unit], _weapon(view, aim), view.units[aim.target])

    def check(self, view: View) -> None:
        for aim in self.aims:
            firer = on_table(view.units[aim.unit])
            if not aim.target:
                continue
            if why := cannot_fire(view, firer):
                raise Illegal(f"{firer} {why}, so it cannot fire. Choose another figure.")
            if aim.weapon and not has_grenade(view.rules, firer):
                raise Illegal(f"{firer} has no spare grenade. Only a rifleman carries one: 'fire'.")
            target = sighted(view, aim.target)
            check_shot(view, firer, _weapon(view, aim), target)

    def take_aim(self, world: Draft) -> None:
        for aim in self.aims:
            world.put(world.units[aim.unit].noted(aim=aim, aimed=world.turn))

    def run(self, world: Draft, dice: Dice) -> Agenda:
        self.take_aim(world)
        text = f"{self.label(world.view(self.side))}."
        world.tell("order", text, self.side, seen_by=self.side, units=self.actors(), gist="")
        return ()


class OpenFire(Direct, tag="rules.pips.OpenFire"):
    """Ends the orders: everyone fires, and then the melees are fought."""

    ends_phase: ClassVar[bool] = True

    def say(self, view: View) -> str:
        return f"volley {self.clauses(view)}" if self.aims else "done"

    def label(self, view: View) -> str:
        return "Fire, fight any melee, and end the turn"

    def run(self, world: Draft, dice: Dice) -> Agenda:
        self.take_aim(world)
        return (Volley(self.side), Melee(self.side))
