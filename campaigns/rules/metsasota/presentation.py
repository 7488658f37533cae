"""What the player is shown of these rules: the reference, unit states and odds."""

from collections.abc import Sequence
from typing import ClassVar

from campaigns.engine import Odds, Presenter, TapeRules, Unit, View, stats
from campaigns.errors import Illegal
from campaigns.rules.metsasota.bases import PANICKING, PINNED, UNDER_FIRE, leader, points
from campaigns.rules.metsasota.fire import aim, exempt, reach
from campaigns.rules.metsasota.hiding import hides_again


class MetsasotaPresenter(Presenter):
    rules: TapeRules

    odds_tags: ClassVar[tuple[str, ...]] = ("cover", "prepared", "pinned", "panicking", "burst")
    reference: ClassVar[str] = """\
Each turn: roll leader points, spend them, then every base fires at its nearest visible enemy.
Move 20 cm; 10 cm under fire or to fire as well. Half in woods, buildings and rocks; a quarter in
  swamp and rivers. Vehicles need a road for woods, swamp and rivers.
Range: rifle and LMG 40, SMG 20, HMG 50, mortar, gun and tank 80. Small arms harm armour within 10.
Against men: 3-4 pinned, 5 panic, 6 wiped out. Within 5 cm: 3 pinned, 4-6 wiped out.
Small arms against vehicles: 5 pinned, 6 immobilised.
Guns against vehicles: 3 shaken, 4 pinned, 5 immobilised, 6 blown up.
Cover -2, prepared -3, pinned -2, panicking +1, unarmoured +2.
Infantry wipes out the pinned within 5 cm and the panicking within 10: pin them, then close in.
A pin lifts after an enemy turn in which nobody shoots at the base, or when it retires or advances
  out of its place.
A base in cover is hidden unless it fires, is seen in the open, or has an enemy within 10 cm."""

    def remarks(self) -> Sequence[str]:
        return () if hides_again(self.rules) else ("In this game only deployment hides a base.",)

    def attack_odds(self, firer: Unit, target: Unit, distance: float, tags: set[str]) -> Odds:
        row, burst = stats(self.rules, firer), "burst" in tags
        weapon = row.get("weapon", "small-arms" * ("range" in row))
        if not weapon:
            raise Illegal(f"A {firer.name} does not fire. Choose another firer.")
        if self.rules.types[target.type].support:
            raise Illegal(f"A {target.name} is off the table. Choose a target that is on it.")
        if burst and ("burst" not in row or weapon != "small-arms"):
            raise Illegal("Only an LMG or an HMG fires a burst here. Leave out 'burst'.")
        if (states := tags & {PINNED, PANICKING}) and exempt(self.rules, target):
            raise Illegal("'pinned' and 'panicking' change only fire at men. Leave them out.")
        if len(states) > 1:
            raise Illegal("A base is pinned or panicking, never both. Leave one out.")
        # Beyond direct range, guns fire indirectly.
        if weapon == "small-arms" and distance > (limit := reach(self.rules, firer, target)):
            raise Illegal(
                f"A {firer.name} reaches {limit:g} cm against a {target.name}; that is "
                f"{distance:g}. Give a shorter range."
            )
        cover = next((tag for tag in ("prepared", "cover") if tag in tags), "")
        target = target.mark(*states)
        return aim(self.rules, firer, target, distance, cover, burst).odds(self.rules)

    def markers(self, unit: Unit) -> tuple[str, ...]:
        return tuple(marker for marker in super().markers(unit) if marker != UNDER_FIRE)

    def state(self, unit: Unit) -> list[str]:
        under_fire = unit.status == "table" and UNDER_FIRE in unit.marks
        return super().state(unit) + [UNDER_FIRE] * under_fire

    def status(self, view: View) -> Sequence[str]:
        chief = leader(view, view.side)
        mine, theirs = points(view, view.side), points(view, 1 - view.side)
        led = f" {chief} commands." if chief and chief.type != "leader" else ""
        return [f"Leader points: you have {mine}, the enemy {theirs}.{led}"]
