"""What the player is shown of these rules: the reference, unit states and odds."""

from collections.abc import Sequence
from typing import ClassVar

from campaigns.engine import Board, Odds, Presenter, TapeRules, Unit, View
from campaigns.errors import Illegal
from campaigns.rules.pips.command import points_left
from campaigns.rules.pips.figures import (
    ABANDONED,
    SUPPRESSED,
    arc_in_bases,
    groups,
    plays,
    vehicle,
    weapon_against,
    weapons,
)
from campaigns.rules.pips.spotting import flash_mark, flashes
from campaigns.rules.pips.squads import points
from campaigns.table import Feature, Point, heading

_WITHOUT = {
    "each_figure_fires": "all who share a target fire together",
    "each_combatant_throws": "a melee is one die a side",
    "full_push_back": "a push-back stops at cover",
    "crews_always_abandon": "a crew leaves its weapon only when moved",
    "all_hide": "only a defender starts hidden",
    "wounds_spare_defence": "a wound halves defence and melee too",
}


class PipsPresenter(Presenter):
    rules: TapeRules

    odds_tags: ClassVar[tuple[str, ...]] = ("soft-cover", "hard-cover", "suppressed")
    reference: ClassVar[str] = """\
Each turn: D6+2 points a squad, spend them, then everyone fires, then melee. Points are not saved.
A figure, or a group with bases touching: move 1 point, spot 1, unsuppress 2. A move costs double
  for a crewed weapon, over 24" from the leader, or through bad going.
Move in good/bad going: infantry 10/6, crew 6/4, cavalry 18/12, jeep 24/18, truck and half-track
  18/15, tank 15/12. Infantry and cavalry assault 15", into base contact.
Range/value: rifle 24/3, SMG 15/4, pistol 10/3, LMG 36/5, HMG 48/5, grenade 10/5, rocket 15/5,
  gun 60/5, mortar 12-60/4, flamethrower 15/4. Arc 45 degrees each way.
Each side throws D6 + its value. Target: soft cover +1, hard +2, bunker +3, uphill +1,
  suppressed -1, from behind -1, each who fires 'together' in support -1 (two at most).
  Firer: moved -1.
Beaten by 1: pushed back. By 2-3: suppressed as well. By 4: wounded or damaged. Doubled: destroyed.
Figures that touch suffer as one. Melee: infantry 4, elite 5, militia 2, crew 3, cavalry 4.
A hidden figure cannot be fired at until it is spotted, even if it fires."""

    def remarks(self) -> Sequence[str]:
        lines = [words for rule, words in _WITHOUT.items() if not plays(self.rules, rule)]
        lines += ["the arc is one base either way"] * arc_in_bases(self.rules)
        return [f"In this game {'; '.join(lines)}."] if lines else []

    def attack_odds(self, firer: Unit, target: Unit, distance: float, tags: set[str]) -> Odds:
        if not weapons(self.rules, firer):
            raise Illegal(f"The {firer.name} has no weapon. Choose another firer.")
        if (weapon := weapon_against(self.rules, firer, target)) is None:
            raise Illegal(
                f"The {firer.name} may not fire at the {target.name}: it cannot harm it. "
                "Try a grenade, rocket, tank-gun or flamethrower."
            )
        if SUPPRESSED in tags and vehicle(self.rules, target):
            raise Illegal("A vehicle is never suppressed. Leave out 'suppressed'.")
        cover = next((tag for tag in ("hard-cover", "soft-cover") if tag in tags), "")
        if odds := self.rules.shot_odds(firer, target.mark(*tags & {SUPPRESSED}), distance, cover):
            return dict(odds)
        raise Illegal(
            f'The {firer.name} fires from {weapon.least:g}" to {weapon.range:g}"; that is '
            f'{distance:g}". Give a range between them.'
        )

    def state(self, unit: Unit) -> list[str]:
        extras = {"leader": unit.note("leads"), "grenade thrown": unit.note("thrown")}
        return super().state(unit) + [word for word, so in extras.items() if so and unit.at]

    def casualty(self, unit: Unit) -> str:
        return "wrecked" if vehicle(self.rules, unit) else "lost, lay down"

    def pose(self, unit: Unit) -> str:
        return f", facing {heading(unit.facing)}"

    def litter(self, view: Board) -> Sequence[Feature]:
        def small(kind: str, name: str, at: Point) -> Feature:
            x, y, half = *at, self.rules.base / 2
            return Feature(kind, name, "oval", ((x - half, y - half), (x + half, y + half)))

        marks = (flash_mark(view.table, f.at) for side in (0, 1) for f in flashes(view, side))
        found = [small("flash", "Unspotted fire", at) for at in dict.fromkeys(marks)]
        for unit in view.units.values():
            if ABANDONED in unit.marks and unit.at and unit.note("weapon_at"):
                found.append(small("weapon", f"Weapon of {unit.name}", unit.note("weapon_at")))
            elif unit.status == "lost" and vehicle(self.rules, unit) and unit.note("fell"):
                found.append(small("wreck", f"Wreck of {unit.name}", unit.note("fell")))
        return found

    def status(self, view: View) -> Sequence[str]:
        lines = [f"You have {points_left(view)}."] if points(view, view.side) else []
        if lots := [lot for lot in groups(self.rules, view.friends) if len(lot) > 1]:
            bunches = "; ".join(" ".join(unit.label for unit in lot) for lot in lots)
            lines.append(f"Bases touching: {bunches}.")
        if fired := flashes(view, 1 - view.side):
            squares = dict.fromkeys(view.table.square(flash.at) for flash in fired)
            lines.append(f"Unspotted fire came from {', '.join(squares)}.")
        return lines
