"""Nick Nascati's rules as the engine sees them."""

from collections.abc import Hashable, Mapping, Sequence
from random import Random
from typing import Any, ClassVar

from campaigns.engine import (
    Agenda,
    Board,
    Draft,
    Odds,
    Scenario,
    Stride,
    TapeRules,
    Unit,
    View,
    deployments,
    stats,
)
from campaigns.engine.strides import Placer
from campaigns.errors import Illegal
from campaigns.rules.pips.combat import chances, defending, fire_odds, firing
from campaigns.rules.pips.command import points_left
from campaigns.rules.pips.figures import (
    ABANDONED,
    DAMAGED,
    SUPPRESSED,
    WOUNDED,
    Weapon,
    allowance,
    can_harm,
    groups,
    plays,
    vehicle,
    weapons,
)
from campaigns.rules.pips.movement import March, Stand, terrain_for
from campaigns.rules.pips.pregame import RollOff
from campaigns.rules.pips.sequence import Turn
from campaigns.rules.pips.spotting import defender, find_close, flashes
from campaigns.rules.pips.squads import Appoint, points
from campaigns.table import Feature, Point, heading
from campaigns.table.routes import Going

_TELLING = frozenset({SUPPRESSED, WOUNDED, DAMAGED, ABANDONED})


class Pips(TapeRules, tag="rules.pips.Pips"):
    id: ClassVar[str] = "pips"
    name: ClassVar[str] = "DBA-style Skirmish"
    credit: ClassVar[str] = "Nick Nascati's WWII skirmish rules, after DBA"
    unit: ClassVar[str] = "in"
    states: ClassVar[tuple[str, ...]] = (SUPPRESSED, WOUNDED, DAMAGED, ABANDONED)
    lasting: ClassVar[tuple[str, ...]] = (WOUNDED, DAMAGED)
    traits: ClassVar[tuple[str, ...]] = (
        *("leader", "commander", "mounted"),
        *("regular", "elite", "militia", "veteran"),
    )
    terrain: ClassVar[tuple[str, ...]] = (
        *("wood", "building", "hill", "rocks", "swamp", "lake", "field", "orchard"),
        *("river", "road", "bridge", "ford", "hedge", "wall", "fence", "trench", "bunker"),
    )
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

    def opening(self, scenario: Scenario) -> Agenda:
        diced = not scenario.under_way and any(scenario.option(s, "pregame") for s in (0, 1))
        return (*((RollOff(),) if diced else deployments(scenario)), Appoint(), Turn())

    def muster(self, rng: Random) -> list[dict[str, Any]]:
        """One squad: each special weapon takes the place of a rifleman while the points last."""
        army, types = self.tables["army"], self.types
        men = list(army["core"])
        rest = types[army["rest"]].points
        spare = army["points"] - army["figures"] * rest
        spare -= sum(types[kind].points - rest for kind in (army["leader"], *men))
        for kind in rng.sample(army["draw"], len(army["draw"]) // 2):
            if (extra := types[kind].points - rest) <= spare:
                men.append(kind)
                spare -= extra
        men += [army["rest"]] * (army["figures"] - 1 - len(men))
        leader = {"type": army["leader"], "name": "Sergeant", "traits": ["leader"]}
        squad = [leader, *({"type": kind} for kind in sorted(men, key=list(types).index))]
        return [entry | {"group": "Squad"} for entry in squad]

    def going(self, unit: Unit) -> Going:
        """For choosing a route. The move itself is all good going or all bad: see `March`."""
        bad, barred = terrain_for(self, unit)
        return Going(tuple((kind, 2.0) for kind in bad), barred)

    def stride(self, board: Board, unit: Unit) -> Stride:
        return March(board, unit)

    def placer(self, board: Board, unit: Unit, zone: tuple[float, float] | None) -> Placer:
        return Stand(board, unit, zone)

    def pace(self, unit: Unit) -> float:
        return float(allowance(self, unit, "good"))

    def shelter(self, unit: Unit) -> Mapping[str, str]:
        kinds: Mapping[str, str] = self.tables["shelter"]
        return kinds

    def _against(self, firer: Unit, target: Unit) -> Weapon | None:
        return next((w for w in weapons(self, firer) if can_harm(self, w, target)), None)

    def bands(self, firer: Unit, target: Unit) -> tuple[float, ...]:
        if (weapon := self._against(firer, target)) is None:
            return ()
        return (weapon.least - 0.01, weapon.range) if weapon.least else (weapon.range,)

    def shot_odds(self, firer: Unit, target: Unit, distance: float, cover: str) -> Odds:
        weapon = self._against(firer, target)
        if weapon is None or not weapon.least <= distance <= weapon.range:
            return {}
        attack, defence = firing(self, firer, weapon), defending(self, target, cover)
        return chances(self, attack.total, defence.total, target)

    def odds_now(self, board: Board, firer: Unit, target: Unit) -> Odds:
        weapon = self._against(firer, target)
        if weapon is None or not super().odds_now(board, firer, target):
            return {}
        return fire_odds(board, firer, weapon, target)

    def attack_odds(self, firer: Unit, target: Unit, distance: float, tags: set[str]) -> Odds:
        if not weapons(self, firer):
            raise Illegal(f"The {firer.name} has no weapon. Choose another firer.")
        if (weapon := self._against(firer, target)) is None:
            raise Illegal(
                f"The {firer.name} may not fire at the {target.name}: it cannot harm it. "
                "Try a grenade, rocket, tank-gun or flamethrower."
            )
        if SUPPRESSED in tags and vehicle(self, target):
            raise Illegal("A vehicle is never suppressed. Leave out 'suppressed'.")
        cover = next((tag for tag in ("hard-cover", "soft-cover") if tag in tags), "")
        if odds := self.shot_odds(firer, target.mark(*tags & {SUPPRESSED}), distance, cover):
            return dict(odds)
        raise Illegal(
            f'The {firer.name} fires from {weapon.least:g}" to {weapon.range:g}"; that is '
            f'{distance:g}". Give a range between them.'
        )

    def hides(self, board: Board, unit: Unit) -> bool:
        in_cover = plays(self, "all_hide") and bool(self.cover(board, unit))
        return in_cover or unit.side == defender(board)

    @property
    def finds_within(self) -> float:
        return float(self.tables["spotting"]["found"])

    def settle(self, world: Draft) -> None:
        find_close(world)

    def stuck(self, unit: Unit) -> bool:
        return bool(unit.marks & {SUPPRESSED, DAMAGED})

    def claims(self, unit: Unit) -> bool:
        return SUPPRESSED not in unit.marks and bool(stats(self, unit)["weapons"])

    def worth(self, unit: Unit) -> float:
        return super().worth(unit) / (2 if unit.marks & {WOUNDED, DAMAGED} else 1)

    def profile(self, unit: Unit) -> Hashable:
        return (unit.type, unit.marks & _TELLING)

    def state(self, unit: Unit) -> list[str]:
        extras = {"leader": unit.note("leads"), "grenade thrown": unit.note("thrown")}
        return super().state(unit) + [word for word, so in extras.items() if so and unit.at]

    def pose(self, unit: Unit) -> str:
        return f", facing {heading(unit.facing)}"

    def facings(self, unit: Unit) -> tuple[float, ...]:
        return (unit.facing,)

    def litter(self, view: Board) -> Sequence[Feature]:
        def small(kind: str, name: str, at: Point) -> Feature:
            x, y, half = *at, self.base / 2
            return Feature(kind, name, "oval", ((x - half, y - half), (x + half, y + half)))

        found = [
            small("flash", "Unspotted fire", flash.at)
            for side in (0, 1)
            for flash in flashes(view, side)
        ]
        for unit in view.units.values():
            if ABANDONED in unit.marks and unit.at and unit.note("weapon_at"):
                found.append(small("weapon", f"Weapon of {unit.name}", unit.note("weapon_at")))
            elif unit.status == "lost" and vehicle(self, unit) and unit.note("fell"):
                found.append(small("wreck", f"Wreck of {unit.name}", unit.note("fell")))
        return found

    def status(self, view: View) -> Sequence[str]:
        lines = [f"You have {points_left(view)}."] if points(view, view.side) else []
        if lots := [lot for lot in groups(self, view.friends) if len(lot) > 1]:
            bunches = "; ".join(" ".join(unit.label for unit in lot) for lot in lots)
            lines.append(f"Bases touching: {bunches}.")
        if fired := flashes(view, 1 - view.side):
            squares = dict.fromkeys(view.table.square(flash.at) for flash in fired)
            lines.append(f"Unspotted fire came from {', '.join(squares)}.")
        return lines
